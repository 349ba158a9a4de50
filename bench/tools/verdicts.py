"""The gate's rules: what a pair of measurements means, and what all of them mean together."""

import enum
from dataclasses import dataclass
from typing import Iterable, Mapping

from intervals import Ratio

# A process's peak moves by this much with the pages of libraries that happen to be mapped.
MEMORY_SLACK_BYTES = 1 << 20


class Verdict(enum.Enum):
    OK = "ok"
    BETTER = "better"
    REGRESSION = "regression"
    INCONCLUSIVE = "inconclusive"
    # These four say why a case was not compared, and have no effect on the others.
    NEW = "new"
    GONE = "gone"
    SKIPPED = "skipped"
    ZERO = "zero"


@dataclass(frozen=True)
class Finding:
    """One row of the gate's table."""

    case: str
    measure: str
    verdict: Verdict
    base: str | float | None = None  # An answer is text, since it may not fit in a float.
    head: str | float | None = None
    ratio: Ratio | None = None
    control: Ratio | None = None
    note: str = ""


def judge_presence(base: Iterable[str], head: Iterable[str]) -> tuple[list[str], list[Finding]]:
    """The cases that both sides have, and a finding for each of the others."""
    base, head = list(base), list(head)
    return ([case for case in head if case in base],
            [Finding(case, "case", Verdict.NEW) for case in head if case not in base] +
            [Finding(case, "case", Verdict.GONE) for case in base if case not in head])


def judge_answer(case: str, base: str, head: str) -> Finding:
    return Finding(case, "answer", Verdict.OK if base == head else Verdict.REGRESSION, base, head)


def judge_count(case: str, measure: str, base: float, head: float, threshold: float) -> Finding:
    """For a count that is the same on every run, so needs no interval."""
    if base == 0 or head == 0:
        return Finding(case, measure, Verdict.ZERO, base, head)
    verdict = Verdict.OK
    if head - base > base * threshold:
        verdict = Verdict.REGRESSION
    elif base - head > base * threshold:
        verdict = Verdict.BETTER
    return Finding(case, measure, verdict, base, head, Ratio(*[head / base] * 3))


def judge_work(case: str, base: Mapping[str, float], head: Mapping[str, float]) -> list[Finding]:
    """Work may fall but not rise, even from nothing. What neither side counts is left out."""
    findings = []
    for measure in base:
        if measure not in head:
            continue
        if base[measure] > 0:
            findings.append(judge_count(case, measure, base[measure], head[measure], threshold=0))
        elif head[measure] > 0:
            findings.append(Finding(case, measure, Verdict.REGRESSION, 0, head[measure],
                                    note="up from zero"))
    return findings


def judge_memory(case: str, base: int, head: int, threshold: float) -> Finding:
    return judge_count(case, "memory", base, head, max(threshold, MEMORY_SLACK_BYTES / base))


def judge_time(ratio: Ratio, control: Ratio | None, threshold: float) -> Verdict:
    """Decides only when the whole interval is on one side of the threshold.

    The control is the base against itself. If that seems to have moved, the machine cannot tell a
    change of this size just now, whatever the interval says.
    """
    limit = 1 + threshold
    if control and not 1 / limit <= control.estimate <= limit:
        return Verdict.INCONCLUSIVE
    if ratio.low > limit:
        return Verdict.REGRESSION
    if ratio.high > limit:
        return Verdict.INCONCLUSIVE
    return Verdict.BETTER if ratio.high < 1 / limit else Verdict.OK


def overall(findings: Iterable[Finding]) -> Verdict:
    """A gate that could compare nothing has not passed."""
    verdicts = {finding.verdict for finding in findings}
    if Verdict.REGRESSION in verdicts:
        return Verdict.REGRESSION
    if Verdict.INCONCLUSIVE in verdicts or not verdicts & {Verdict.OK, Verdict.BETTER}:
        return Verdict.INCONCLUSIVE
    return Verdict.OK
