"""The gate on two built programs: answers, work and memory, then instructions, then time.

Load cannot change the first two levels, so their cases share the machine. Valgrind counts the
instructions. Times need more care, and are left to timing.py.
"""

import contextlib
import functools
import hashlib
import itertools
import os
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable, Iterable

from output import Refusal
from program import CaseUnavailable, Program, guarded
from timing import compare_times
from verdicts import Finding, judge_answer, judge_count, judge_memory, judge_presence, judge_work

MEASURED_FUNCTION = "nqueens_measured"
# It simulates no cache here, but would still refuse some of those that CPUs report.
CACHEGRIND = ["valgrind", "--quiet", "--tool=cachegrind", "--cache-sim=no", "--branch-sim=no",
              "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64"]


def countable_cases(program: Program) -> set[str]:
    """Valgrind's CPU lacks some instruction sets, such as AVX-512."""
    return set(program.ask("list", under=["valgrind", "--quiet", "--tool=none"]))


def count_instructions(program: Program, case: str) -> int:
    """Of the case alone, without start-up and preparation: see bench/gate_main.cpp."""
    with tempfile.TemporaryDirectory() as folder:
        program.ask("once", case, under=[*CACHEGRIND, f"--cachegrind-out-file={folder}/%p"])
        counts = sorted(int(file.read_bytes().rpartition(b"summary:")[2])
                        for file in Path(folder).iterdir())
    if len(counts) != 3:  # Two marks, and the program's end.
        raise Refusal(f"the {program.side} does not mark what level 2 counts; use --levels 1,3")
    return counts[1] - counts[0]


def profile(program: Program, case: str) -> str:
    """Callgrind's, which also tells the instructions of each function."""
    with tempfile.TemporaryDirectory() as folder:
        program.ask("once", case, under=[
            "valgrind", "--quiet", "--tool=callgrind", "--compress-strings=no",
            f"--callgrind-out-file={folder}/%p",
            f"--zero-before={MEASURED_FUNCTION}", f"--dump-after={MEASURED_FUNCTION}"])
        return next(Path(folder).glob("*.1")).read_text(errors="replace")


def _fingerprint(program: Program) -> bytes:
    """Of all that a count depends on: the program, its libraries, valgrind, and the CPU's features,
    by which the libraries choose their code."""
    def output_of(*command: str | Path) -> bytes:
        return subprocess.run(command, capture_output=True).stdout

    digest = hashlib.sha256(output_of("valgrind", "--version"))
    for file in program.path, *re.findall(rb"=> (/.*) \(0x", output_of("ldd", program.path)):
        with open(file, "rb") as stream:
            while piece := stream.read(1 << 20):
                digest.update(piece)
    digest.update(output_of("grep", "-Em1", "^(flags|Features)", "/proc/cpuinfo"))
    return digest.digest()


class InstructionCounter:
    """One program's counts.

    Valgrind makes a case twenty times as long, and a count depends only on the code. So each is
    remembered in a file, as ccache remembers objects, and a base that is known costs nothing.
    """

    def __init__(self, program: Program, recounts: bool) -> None:
        self.program, self.recounts = program, recounts
        self.fingerprint = _fingerprint(program)
        caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        self.folder = Path(caches, "nqueens-gate")

    def count(self, case: str) -> int:
        file = self.folder / hashlib.sha256(self.fingerprint + case.encode()).hexdigest()
        with contextlib.suppress(OSError), file.open("rb") as stream:
            # Without its line's end, a file may have been cut short.
            if not self.recounts and re.fullmatch(rb"\d{1,20}\n", remembered := stream.read(32)):
                return int(remembered)
        count = count_instructions(self.program, case)
        with contextlib.suppress(OSError):  # A read-only home only costs time, next time.
            self.folder.mkdir(parents=True, exist_ok=True)
            file.write_text(f"{count}\n")
        return count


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
