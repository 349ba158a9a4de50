"""Level 2's counts, from valgrind.

Valgrind makes a case twenty times as long, and a count depends only on what is run. So counts are
remembered, as ccache remembers objects, and a base that has been seen before costs nothing.
"""

import contextlib
import hashlib
import os
import re
import subprocess
import tempfile
from pathlib import Path

from program import CaseUnavailable, Program

MEASURED_FUNCTION = "nqueens_measured"
# It simulates no cache here, but would still refuse some of those that CPUs report.
CACHEGRIND = ["valgrind", "--quiet", "--tool=cachegrind", "--cache-sim=no", "--branch-sim=no",
              "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64"]


def countable_cases(program: Program) -> set[str]:
    """Valgrind's CPU lacks some instruction sets, such as AVX-512."""
    return set(program.run("list", under=["valgrind", "--quiet", "--tool=none"]))


def count_instructions(program: Program, case: str) -> int:
    """Of the case alone, without start-up and preparation: see bench/mark.hpp."""
    with tempfile.TemporaryDirectory() as folder:
        program.run("once", case, under=[*CACHEGRIND, f"--cachegrind-out-file={folder}/%p"])
        counts = sorted(int(file.read_bytes().rpartition(b"summary:")[2])
                        for file in Path(folder).iterdir())
    if len(counts) != 3:  # Two marks, and the program's end.
        raise CaseUnavailable(f"{program.side}: it does not mark what to count; give its revision")
    return counts[1] - counts[0]


def profile(program: Program, case: str) -> str:
    """Callgrind's, which also tells the instructions of each function."""
    with tempfile.TemporaryDirectory() as folder:
        program.run("once", case, under=[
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
        digest.update(Path(os.fsdecode(file)).read_bytes())
    digest.update(output_of("grep", "-Em1", "^(flags|Features)", "/proc/cpuinfo"))
    return digest.digest()


class InstructionCounter:
    """One program's counts. Each is remembered in a file of its own."""

    def __init__(self, program: Program, recounts: bool) -> None:
        self.program, self.recounts = program, recounts
        self.fingerprint = _fingerprint(program)
        caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        self.folder = Path(caches, "nqueens-gate")

    def count(self, case: str) -> int:
        file = self.folder / hashlib.sha256(self.fingerprint + case.encode()).hexdigest()
        with contextlib.suppress(OSError):
            # Without its line's end, a file may have been cut short.
            if not self.recounts and re.fullmatch(rb"\d+\n", remembered := file.read_bytes()):
                return int(remembered)
        count = count_instructions(self.program, case)
        with contextlib.suppress(OSError):  # A read-only home only makes the next run slower.
            self.folder.mkdir(parents=True, exist_ok=True)
            file.write_text(f"{count}\n")
        return count
