"""The gate on two built programs: answers, work and memory, then instructions, then time."""

import functools
import itertools
import os
import re
from concurrent.futures import ThreadPoolExecutor
from typing import Callable, Iterable

from instructions import InstructionCounter, countable_cases
from program import CaseUnavailable, Program, guarded
from timing import compare_times
from verdicts import Finding, judge_answer, judge_count, judge_memory, judge_presence, judge_work


def side_by_side(compare: Callable[[str], list[Finding]], cases: Iterable[str],
                 measure: str) -> list[Finding]:
    """For the measures that load cannot change."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        found = pool.map(lambda case: guarded(case, measure, lambda: compare(case)), cases)
        return list(itertools.chain(*found))


def stand_ins(cases: Iterable[str]) -> set[str]:
    """The pieces that run on AVX2 only so that valgrind can count them."""
    return {re.sub("/avx512[^/]*/", "/avx2/", case) for case in cases if "_piece/avx512" in case}


class Comparison:
    def __init__(self, base: Program, head: Program) -> None:
        self.base, self.head = base, head
        self.threads = head.cases()
        self.shared, self.unshared = judge_presence(base.cases(), self.threads)

    def answers_and_work(self, memory_threshold: float) -> list[Finding]:
        """Level 1. The program checks its own answer, so even a new case can fail."""
        def compare(case: str) -> list[Finding]:
            head = self.head.work(case)
            if case not in self.shared:
                return []
            base = self.base.work(case)
            findings = [judge_answer(case, base.pop("answer"), head.pop("answer"))]
            peaks = base.pop("memory", 0), head.pop("memory", 0)
            # A worker reuses its last unit's tables, so on several threads the work varies.
            if self.threads[case] <= 1:
                findings += judge_work(case, base, head)
            if self.threads[case] == 1 and all(peaks):
                findings.append(judge_memory(case, *peaks, memory_threshold))
            return findings

        return side_by_side(compare, self.threads, "answer")

    def instructions(self, threshold: float, recounts: bool) -> list[Finding]:
        """Level 2. The base goes first, so that what valgrind cannot run is no regression."""
        base, head = (InstructionCounter(side, recounts) for side in (self.base, self.head))
        countable = functools.cache(countable_cases)

        def compare(case: str) -> list[Finding]:
            if case not in countable(self.base):
                raise CaseUnavailable("valgrind cannot run its instruction set")
            before, after = base.count(case), head.count(case)
            return [judge_count(case, "instructions", before, after, threshold)]

        cases = [case for case in self.shared if self.threads[case] == 1]
        return side_by_side(compare, cases, "instructions")

    def times(self, threshold: float, time_limit: float) -> list[Finding]:
        """Level 3. A device's time would be its driver's, and a stand-in's would cost much and say
        little: the same piece is timed on AVX-512, and the same kernels on AVX2."""
        untimed = stand_ins(self.shared)
        threads = {case: self.threads[case] for case in self.shared
                   if self.threads[case] > 0 and case not in untimed}
        return compare_times(self.base, self.head, threads, threshold, time_limit)
