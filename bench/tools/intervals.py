"""Confidence intervals on a ratio of times.

Timings have a long right tail, and one pre-empted sample would carry a plain mean away. So the
estimate is a trimmed mean of logarithms, with Student's interval on the winsorised variance (Tukey
and McLaughlin for pairs, Yuen for two independent samples).
"""

import math
import statistics
from dataclasses import dataclass
from typing import Sequence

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
    freedom: int


def t_coverage(t: float, freedom: int) -> float:
    """The chance that Student's variable lies between -t and t, by its finite series."""
    angle = math.atan(t / math.sqrt(freedom))
    odd = freedom % 2
    total, term = 0.0, math.sin(angle) * math.cos(angle) ** odd
    for k in range(odd + 1, freedom, 2):
        total += term
        term *= math.cos(angle) ** 2 * k / (k + 1)
    return (angle + total) * 2 / math.pi if odd else total


def t_critical(freedom: int, confidence: float = CONFIDENCE) -> float:
    low, high = 0.0, 1e4
    while high - low > 1e-6:
        middle = (low + high) / 2
        low, high = (middle, high) if t_coverage(middle, freedom) < confidence else (low, middle)
    return high


def trimmed_log_mean(samples: Sequence[float]) -> Mean:
    """Of one or more positive samples. A single one leaves no degree of freedom."""
    logs = sorted(map(math.log, samples))
    cut = int(TRIMMED_SHARE * len(logs))
    kept = logs[cut:len(logs) - cut]
    if len(kept) == 1:
        return Mean(kept[0], 0, 0)
    winsorised = [kept[0]] * cut + kept + [kept[-1]] * cut
    squares = statistics.variance(winsorised) * (len(logs) - 1)
    return Mean(statistics.fmean(kept), squares / (len(kept) * (len(kept) - 1)), len(kept) - 1)


def summarised_log_mean(mean: float, deviation: float, count: int) -> Mean:
    """For samples of which only the mean and the standard deviation were saved."""
    return Mean(math.log(mean), (deviation / mean) ** 2 / count, count - 1)


def _ratio(log: Mean) -> Ratio:
    if log.freedom == 0:
        return Ratio(math.exp(log.value), 0, math.inf)
    margin = math.exp(min(t_critical(log.freedom) * math.sqrt(log.variance), 100))
    estimate = math.exp(log.value)
    return Ratio(estimate, estimate / margin, estimate * margin)


def paired_ratio(base: Sequence[float], head: Sequence[float]) -> Ratio:
    """For samples taken in pairs, so that the machine's drift cancels within each."""
    return _ratio(trimmed_log_mean([h / b for b, h in zip(base, head, strict=True)]))


def unpaired_ratio(base: Mean, head: Mean) -> Ratio:
    variance = base.variance + head.variance
    freedom = min(base.freedom, head.freedom)
    if freedom > 0 and variance > 0:  # Welch's degrees of freedom.
        freedom = int(1 / sum((side.variance / variance) ** 2 / side.freedom
                              for side in (base, head)) + 1e-9)
    return _ratio(Mean(head.value - base.value, variance, freedom))
