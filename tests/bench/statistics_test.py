"""The intervals and the verdicts, on made-up samples whose truth is known."""

import collections
import math
import random
import unittest

from verdicts import (Finding, Mean, Ratio, Verdict, judge_count, judge_memory, judge_time,
                      judge_work, overall, paired_ratio, summarised_log_mean, trimmed_log_mean,
                      unpaired_ratio)

THRESHOLD = 0.07


def noisy(rng: random.Random, count: int, seconds: float, noise: float,
          stalls: float = 0) -> list[float]:
    """A share `stalls` of the samples takes up to five times as long."""
    return [seconds * rng.lognormvariate(0, noise) *
            (rng.uniform(1, 5) if rng.random() < stalls else 1) for _ in range(count)]


def verdicts(slowdown: float, noise: float, stalls: float = 0) -> collections.Counter[Verdict]:
    """Of 200 gates with 30 rounds each."""
    rng = random.Random(1)
    tally: collections.Counter[Verdict] = collections.Counter()
    for _ in range(200):
        base, head, again = (noisy(rng, 30, s, noise, stalls) for s in (1, slowdown, 1))
        tally[judge_time(paired_ratio(base, head), paired_ratio(base, again), THRESHOLD)] += 1
    return tally


class IntervalTest(unittest.TestCase):
    def test_margins_match_the_tables_of_t(self) -> None:
        exact = Mean(0, 0, 1000)
        for freedom, value in {1: 63.657, 2: 9.925, 7: 3.499, 30: 2.750}.items():
            ratio = unpaired_ratio(exact, Mean(0, 0.01 ** 2, freedom))
            self.assertAlmostEqual(100 * math.log(ratio.high), value, places=3)

    def test_a_worked_example(self) -> None:
        # Kept: 1, 2, 3. Winsorised: 1, 1, 2, 3, 3, whose squares about the mean add up to 4.
        ratio = paired_ratio([1] * 5, [math.exp(x / 100) for x in (3, -40, 1, 90, 2)])
        self.assertAlmostEqual(math.log(ratio.estimate), 0.02)
        self.assertAlmostEqual(math.log(ratio.high), 0.02 + 0.09925 * math.sqrt(4 / 6), places=5)

    def test_intervals_cover_the_truth_99_times_in_100(self) -> None:
        rng = random.Random(2)
        paired_misses = unpaired_misses = 0
        for _ in range(1000):
            base, head = noisy(rng, 18, 1, 0.05, 0.1), noisy(rng, 18, 1.2, 0.05, 0.1)
            paired = paired_ratio(base, head)
            unpaired = unpaired_ratio(trimmed_log_mean(base), trimmed_log_mean(head[:10]))
            paired_misses += not paired.low <= 1.2 <= paired.high
            unpaired_misses += not unpaired.low <= 1.2 <= unpaired.high
        self.assertIn(paired_misses, range(1, 21))
        self.assertIn(unpaired_misses, range(1, 21))

    def test_pairs_cancel_drift(self) -> None:
        base = [1 + step / 10 for step in range(12)]
        ratio = paired_ratio(base, [1.1 * seconds for seconds in base])
        self.assertAlmostEqual(ratio.low, 1.1)
        self.assertAlmostEqual(ratio.high, 1.1)

    def test_one_sample_bounds_nothing(self) -> None:
        ratio = unpaired_ratio(trimmed_log_mean([1]), trimmed_log_mean([2, 2, 2]))
        self.assertEqual(ratio, Ratio(2, 0, math.inf))

    def test_a_summary_gives_nearly_the_interval_of_its_samples(self) -> None:
        base = trimmed_log_mean([1, 1, 1])
        samples = unpaired_ratio(base, trimmed_log_mean([1.98, 2, 2.02]))
        summary = unpaired_ratio(base, summarised_log_mean(2, 0.02, 3))
        self.assertAlmostEqual(summary.high, samples.high, places=3)


class TimeVerdictTest(unittest.TestCase):
    def test_no_change_passes_on_a_quiet_machine(self) -> None:
        self.assertEqual(verdicts(1, noise=0.02), {Verdict.OK: 200})

    def test_no_change_is_never_a_regression_however_noisy(self) -> None:
        for noise, stalls in (0.05, 0.3), (0.3, 0), (0.5, 0.5):
            self.assertEqual(verdicts(1, noise, stalls)[Verdict.REGRESSION], 0)

    def test_15_percent_is_caught_through_stalls(self) -> None:
        self.assertGreater(verdicts(1.15, noise=0.03, stalls=0.05)[Verdict.REGRESSION], 190)

    def test_noise_hides_a_slowdown_as_inconclusive_and_not_as_a_pass(self) -> None:
        tally = verdicts(1.15, noise=0.3)
        self.assertEqual(tally[Verdict.OK], 0)
        self.assertGreater(tally[Verdict.INCONCLUSIVE], 180)

    def test_a_speed_up_is_better(self) -> None:
        self.assertEqual(verdicts(0.8, noise=0.02), {Verdict.BETTER: 200})

    def test_only_the_whole_interval_decides(self) -> None:
        self.assertIs(judge_time(Ratio(1.2, 1.06, 1.3), None, THRESHOLD), Verdict.INCONCLUSIVE)
        self.assertIs(judge_time(Ratio(1.0, 0.9, 1.08), None, THRESHOLD), Verdict.INCONCLUSIVE)
        self.assertIs(judge_time(Ratio(1.1, 1.08, 1.2), None, THRESHOLD), Verdict.REGRESSION)

    def test_a_control_that_moved_decides_nothing(self) -> None:
        for ratio in Ratio(1.2, 1.19, 1.21), Ratio(1, 0.99, 1.01):
            for control in Ratio(1.1, 1.09, 1.11), Ratio(0.9, 0.89, 0.91):
                self.assertIs(judge_time(ratio, control, THRESHOLD), Verdict.INCONCLUSIVE)


class CountVerdictTest(unittest.TestCase):
    def test_instructions_fail_above_the_threshold(self) -> None:
        for head, verdict in {1020: Verdict.OK, 1021: Verdict.REGRESSION, 979: Verdict.BETTER,
                              0: Verdict.ZERO}.items():
            self.assertIs(judge_count("a", "instructions", 1000, head, 0.02).verdict, verdict)

    def test_memory_may_rise_by_the_threshold_or_by_a_megabyte(self) -> None:
        for base, head, verdict in [(100, 110, Verdict.OK), (100, 111, Verdict.REGRESSION),
                                    (4, 5, Verdict.OK), (4, 6, Verdict.REGRESSION)]:
            self.assertIs(judge_memory("a", base << 20, head << 20, 0.1).verdict, verdict)

    def test_work_may_fall_but_not_rise(self) -> None:
        for base, head, expected in [(2**60, 2**60 + 1, [Verdict.REGRESSION]), (5, 5, [Verdict.OK]),
                                     (5, 4, [Verdict.BETTER]), (0, 1, [Verdict.REGRESSION]),
                                     (5, 0, [Verdict.ZERO]), (0, 0, [])]:
            findings = judge_work("a", {"nodes": base}, {"nodes": head})
            self.assertEqual([finding.verdict for finding in findings], expected)

    def test_the_worst_verdict_wins_and_uncompared_cases_count_for_nothing(self) -> None:
        findings = []
        for added, expected in [(Verdict.NEW, Verdict.INCONCLUSIVE), (Verdict.OK, Verdict.OK),
                                (Verdict.GONE, Verdict.OK), (Verdict.SKIPPED, Verdict.OK),
                                (Verdict.ZERO, Verdict.OK),
                                (Verdict.INCONCLUSIVE, Verdict.INCONCLUSIVE),
                                (Verdict.REGRESSION, Verdict.REGRESSION)]:
            findings.append(Finding("a", "time", added))
            self.assertIs(overall(findings), expected)
