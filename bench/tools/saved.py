"""The gate on two saved Google Benchmark files.

They hold answers, work counts and times, but no instruction counts, no pairs and no control.
"""

import math

from results import WORK_COUNTS, Case, Results
from verdicts import (Finding, Verdict, judge_answer, judge_presence, judge_time, judge_work,
                      unpaired_ratio)


def _compare_work(name: str, base: Case, head: Case) -> list[Finding]:
    """Only for the suite's own cases. Another program's `nodes` may be anything, such as a rate."""
    before, after = ({measure: round(count) for measure in WORK_COUNTS
                      if (count := case.counter(measure)) is not None} for case in (base, head))
    unusable = [Finding(name, measure, Verdict.SKIPPED, note="not a count")
                for measure in WORK_COUNTS
                if measure in base.counters and measure in head.counters
                and not (measure in before and measure in after)]
    return judge_work(name, before, after) + unusable


def _compare_time(name: str, base: Case, head: Case, threshold: float) -> Finding:
    for side, case in ("base", base), ("head", head):
        if case.bad_time:
            return Finding(name, "time", Verdict.INCONCLUSIVE, note=f"{side}: {case.bad_time}")
    means = base.log_time, head.log_time
    seconds = [math.exp(mean.value) if mean else 0.0 for mean in means]
    if not means[0] or not means[1]:
        return Finding(name, "time", Verdict.ZERO, seconds[0], seconds[1])
    ratio = unpaired_ratio(means[0], means[1])
    return Finding(name, "time", judge_time(ratio, None, threshold), seconds[0], seconds[1], ratio,
                   note="needs --benchmark_repetitions" if ratio.high == math.inf else "")


def compare_saved(base: Results, head: Results, levels: set[int],
                  time_threshold: float) -> list[Finding]:
    wrong = [Finding(name, "answer", Verdict.REGRESSION, note=f"head: {case.error}")
             for name, case in head.cases.items() if case.is_wrong]
    shared, unshared = judge_presence(base.cases, head.cases)
    findings = []
    for name in shared:
        before, after = base.cases[name], head.cases[name]
        if after.is_wrong:
            continue
        if before.error or after.error:
            note = f"head: {after.error}" if after.error else f"base: {before.error}"
            # Before version 1.8 an error is the only way to skip a case, so a case that fails on
            # both sides may only lack its hardware.
            broke = after.has_failed and not before.error
            findings.append(Finding(name, "case", Verdict.REGRESSION if broke else Verdict.SKIPPED,
                                    note=note))
            continue
        if 1 in levels:
            if before.answer and after.answer:
                findings.append(judge_answer(name, before.answer, after.answer))
                findings += _compare_work(name, before, after)
        if 3 in levels:
            findings.append(_compare_time(name, before, after, time_threshold))
    return wrong + findings + unshared
