"""Level 3, on made-up players that share a made-up machine."""

import collections
import contextlib
import itertools
import os
import random
import threading
from typing import Callable, Iterator
from unittest import mock

import timing
from levels import stand_ins
from program import Program
from support import ToolTest
from verdicts import Finding, Verdict

SLICE = 0.0015


class Machine:
    """Its speed halves or doubles about every twenty turns."""

    def __init__(self) -> None:
        self.random = random.Random(1)
        self.is_slow = False

    def speed(self) -> float:
        self.is_slow ^= self.random.random() < 0.05
        return 0.5 if self.is_slow else 1


class MadeUpPlayer:
    def __init__(self, machine: Machine, work: float, queued: float) -> None:
        self.machine, self.work, self.left, self.queued = machine, work, work, queued

    def turn(self) -> tuple[float, bool]:
        speed = self.machine.speed()
        if self.left > SLICE * speed:
            self.left -= SLICE * speed
            return SLICE, False
        seconds, self.left = self.left / speed, self.work
        return seconds, True

    def share_queued(self) -> float:
        return self.queued


class TimingTest(ToolTest):
    def compare(self, slowdown: Callable[[str], float], threads: dict[str, int], queued: float = 0,
                time_limit: float = 0) -> list[Finding]:
        """`slowdown` is asked for the head's at each sitting."""
        random.seed(1)
        machine = Machine()
        self.sittings: collections.Counter[str] = collections.Counter()
        self.cpus: dict[str, int] = {}

        @contextlib.contextmanager
        def seat(_: list[Program], case: str, takes_slices: bool) -> Iterator[list[MadeUpPlayer]]:
            self.sittings[case] += 1
            self.cpus[case] = len(os.sched_getaffinity(0))
            yield [MadeUpPlayer(machine, 0.05 * work, queued) for work in (1, slowdown(case), 1)]

        (self.folder / "program").touch()
        base, head = (Program(side, self.folder / "program") for side in ("base", "head"))
        # One sitting at a time, and one in each pass, so that the seeds settle everything.
        with mock.patch.multiple(timing, seat=seat, MOST_AT_ONCE=1, SHARE_SECONDS=0,
                                 GRACE_SECONDS=0):
            return timing.compare_times(base, head, threads, 0.07, time_limit)

    def test_turns_tell_15_percent_on_a_machine_whose_speed_keeps_halving(self) -> None:
        findings = self.compare({"same": 1, "slower": 1.15}.__getitem__, {"same": 1, "slower": 1},
                                time_limit=60)
        self.assertEqual([f.verdict for f in findings], [Verdict.OK, Verdict.REGRESSION])

    def test_one_unlucky_process_does_not_decide(self) -> None:
        luck = itertools.chain([1.5], itertools.repeat(1.0))
        [finding] = self.compare(lambda _: next(luck), {"a": 1}, time_limit=60)
        self.assertIs(finding.verdict, Verdict.OK)

    def test_only_undecided_cases_sit_again(self) -> None:
        luck = itertools.chain([0.8, 1.2] * 4, itertools.repeat(1.0))
        self.compare(lambda case: next(luck) if case == "noisy" else 0.2, {"plain": 1, "noisy": 1},
                     time_limit=60)
        self.assertEqual(self.sittings["plain"], timing.FEWEST_SITTINGS)
        self.assertGreater(self.sittings["noisy"], 8)

    def test_a_regression_needs_six_sittings_and_then_ends_the_wait_for_the_others(self) -> None:
        luck = itertools.cycle([0.8, 1.4])
        findings = self.compare(lambda case: next(luck) if case == "noisy" else 3,
                                {"slower": 1, "noisy": 1}, time_limit=60)
        self.assertEqual([f.verdict for f in findings], [Verdict.REGRESSION, Verdict.INCONCLUSIVE])
        self.assertEqual(self.sittings, {"slower": 6, "noisy": 6})

    def test_sittings_at_the_same_time_have_a_cpu_each(self) -> None:
        allowed = os.sched_getaffinity(0)
        together = threading.Barrier(min(len(allowed), timing.MOST_AT_ONCE))

        def own_cpu(_: int) -> int:
            together.wait()
            [cpu] = os.sched_getaffinity(0)
            return cpu

        with timing.pinned_pool() as pool:
            self.assertEqual(len(set(pool.map(own_cpu, range(together.parties)))), together.parties)
        self.assertEqual(os.sched_getaffinity(0), allowed)

    def test_a_piece_is_timed_on_avx2_only_where_that_is_its_fastest(self) -> None:
        on_avx2 = ["dense_piece/avx2/n:24", "dense_join/avx2/n:22"]
        self.assertEqual(stand_ins(on_avx2), set())
        for simd in "avx512", "avx512-popcnt":
            self.assertEqual(stand_ins(on_avx2 + [case.replace("avx2", simd) for case in on_avx2]),
                             {"dense_piece/avx2/n:24"})

    def test_a_slowdown_at_the_threshold_is_not_called_ok(self) -> None:
        [finding] = self.compare(lambda _: 1.07, {"a": 1})
        self.assertIs(finding.verdict, Verdict.INCONCLUSIVE)

    def test_threads_are_not_pinned_and_not_judged_on_a_busy_machine(self) -> None:
        cpus = len(os.sched_getaffinity(0))
        if cpus < 2:
            self.skipTest("needs two CPUs")
        one, two = self.compare(lambda _: 2, {"one": 1, "two": 2}, queued=0.5)
        self.assertEqual(self.cpus, {"one": 1, "two": cpus})
        self.assertEqual((one.verdict, two.verdict), (Verdict.REGRESSION, Verdict.SKIPPED))
        self.assertIn("too busy", two.note)
        self.assertIs(self.compare(lambda _: 2, {"two": 2})[0].verdict, Verdict.REGRESSION)
