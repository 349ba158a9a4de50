"""The gate on two built programs: answers, work and memory, then instructions, then time."""

import itertools
import os
from concurrent.futures import ThreadPoolExecutor

from program import Program, guarded
from timing import compare_times
from verdicts import Finding, judge_answer, judge_count, judge_memory, judge_presence, judge_work


class Comparison:
    def __init__(self, base: Program, head: Program) -> None:
        self.base, self.head = base, head
        self.threads = head.cases()
        self.shared, self.unshared = judge_presence(base.cases(), self.threads)
        self.cpus = len(os.sched_getaffinity(0))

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

        return [finding for case in self.threads
                for finding in guarded(case, "answer", lambda: compare(case))]

    def instructions(self, threshold: float) -> list[Finding]:
        """Level 2. Load cannot change a count, so the cases run side by side."""
        def compare(case: str) -> list[Finding]:
            head, base = self.head.instructions(case), self.base.instructions(case)
            return [judge_count(case, "instructions", base, head, threshold)]

        cases = [case for case in self.shared if self.threads[case] == 1]
        with ThreadPoolExecutor(self.cpus) as pool:
            found = pool.map(lambda c: guarded(c, "instructions", lambda: compare(c)), cases)
            return list(itertools.chain(*found))

    def times(self, threshold: float, time_limit: float) -> list[Finding]:
        """Level 3. A device's case is left out, since its time would be that of the driver."""
        threads = {case: self.threads[case] for case in self.shared if self.threads[case] > 0}
        return compare_times(self.base, self.head, threads, threshold, time_limit)
