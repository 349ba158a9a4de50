"""Runs one build of nqueens-gate. bench/gate_main.cpp describes what it takes and prints."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Sequence

from verdicts import Finding, Verdict

# A case takes less than a second, or seconds under valgrind: one that takes this long has hung.
TIMEOUT_SECONDS = 300
UNAVAILABLE_STATUS = 3


class CaseFailed(Exception):
    """A crash, a hang or a wrong answer."""

    def __init__(self, side: str, cause: str) -> None:
        super().__init__(f"{side}: {cause}")
        self.side = side


class CaseUnavailable(Exception):
    """The machine lacks something, such as an OpenCL device."""


def guarded(case: str, measure: str, compare: Callable[[], list[Finding]]) -> list[Finding]:
    """A head that fails is a regression. A base that fails leaves nothing to compare with."""
    try:
        return compare()
    except CaseFailed as failure:
        verdict = Verdict.REGRESSION if failure.side == "head" else Verdict.SKIPPED
        return [Finding(case, measure, verdict, note=str(failure))]
    except CaseUnavailable as lack:
        return [Finding(case, measure, Verdict.SKIPPED, note=str(lack))]


@dataclass(frozen=True)
class Program:
    side: str  # "base" or "head"
    path: Path

    def check(self, status: int, errors: str) -> None:
        """Raises what an ended process's status means."""
        cause = (errors.strip().splitlines() or [f"status {status}"])[-1]
        if status == UNAVAILABLE_STATUS:
            raise CaseUnavailable(cause)
        if status != 0:
            raise CaseFailed(self.side, cause if status > 0 else f"killed by signal {-status}")

    def run(self, *arguments: str, under: Sequence[str] = ()) -> Any:
        """What the command prints."""
        try:
            done = subprocess.run([*under, self.path, *arguments], capture_output=True, text=True,
                                  errors="replace", timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise CaseFailed(self.side, f"no answer in {TIMEOUT_SECONDS} s") from None
        self.check(done.returncode, done.stderr)
        return json.loads(done.stdout)

    def cases(self) -> dict[str, int]:
        """Each case's name, and the CPU threads that it uses: none if a device does its work."""
        return dict(self.run("list"))

    def work(self, case: str) -> dict[str, Any]:
        """The answer, the work counts and the peak memory."""
        return dict(self.run("work", case))

    def seconds(self, case: str) -> float:
        return float(self.run("time", case))
