"""The gate's rules: what a pair of measurements means, and what all of them mean together.

A count is the same every time, and is simply compared. A time is judged by a confidence interval on
the ratio of head to base.

Timings have a long right tail, and one pre-empted sample would carry a plain mean away. So the
estimate is a trimmed mean of logarithms, with Student's interval on the winsorised variance (Tukey
and McLaughlin for pairs, Yuen for two independent samples). SciPy's own standard error of a trimmed
mean is not used: it assumes that exactly the trimmed share was cut, which is far from true of a few
samples, and it cannot start from a saved mean and deviation.
"""

import enum
import math
from dataclasses import dataclass
from typing import Iterable, Mapping, Sequence

import numpy
from scipy import stats

CONFIDENCE = 0.99
TRIMMED_SHARE = 0.2  # Of each end.


@dataclass(frozen=True)
class Ratio:
    """Head over base: above 1 is slower."""

    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class Mean:
    """An estimated mean of logarithms."""

    value: float
    variance: float  # Of the estimate, not of the samples.
    freedom: float  # The degrees of freedom of that variance.


def trimmed_log_mean(samples: Sequence[float]) -> Mean:
    """Of one or more positive samples. A single one leaves no degree of freedom."""
    logs = numpy.log(samples)
    value = float(stats.trim_mean(logs, TRIMMED_SHARE))
    kept = len(stats.trimboth(logs, TRIMMED_SHARE))
    if kept == 1:
        return Mean(value, 0, 0)
    squares = float(stats.mstats.winsorize(logs, TRIMMED_SHARE).var()) * len(logs)
    return Mean(value, squares / (kept * (kept - 1)), kept - 1)


def summarised_log_mean(mean: float, deviation: float, count: int) -> Mean:
    """For samples of which only the mean and the standard deviation were saved."""
    return Mean(math.log(mean), (deviation / mean) ** 2 / count, count - 1)


def _ratio(log: Mean) -> Ratio:
    if log.freedom == 0:
        return Ratio(math.exp(log.value), 0, math.inf)
    critical = stats.t.ppf((1 + CONFIDENCE) / 2, log.freedom)
    margin = math.exp(min(critical * math.sqrt(log.variance), 100))  # More could overflow.
    estimate = math.exp(log.value)
    return Ratio(estimate, estimate / margin, estimate * margin)


def paired_ratio(base: Sequence[float], head: Sequence[float]) -> Ratio:
    """For samples taken in pairs, so that the machine's drift cancels within each."""
    return _ratio(trimmed_log_mean([h / b for b, h in zip(base, head, strict=True)]))


def unpaired_ratio(base: Mean, head: Mean) -> Ratio:
    """For samples taken at different times, as in two saved files."""
    variance = base.variance + head.variance
    freedom = min(base.freedom, head.freedom)
    if freedom > 0 and variance > 0:  # Welch's degrees of freedom.
        freedom = 1 / sum((side.variance / variance) ** 2 / side.freedom for side in (base, head))
    return _ratio(Mean(head.value - base.value, variance, freedom))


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
    base, head = dict.fromkeys(base), dict.fromkeys(head)  # In order, and quick to search.
    return ([case for case in head if case in base],
            [Finding(case, "case", Verdict.NEW) for case in head if case not in base] +
            [Finding(case, "case", Verdict.GONE) for case in base if case not in head])


def judge_answer(case: str, base: str, head: str) -> Finding:
    return Finding(case, "answer", Verdict.OK if base == head else Verdict.REGRESSION, base, head)


def judge_count(case: str, measure: str, base: float, head: float, threshold: float) -> Finding:
    """For a count that is the same every time, so needs no interval."""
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
