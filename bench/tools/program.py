"""Drives one build of nqueens-gate. bench/gate_main.cpp describes what it takes and prints.

A case may crash or hang, so each has a process of its own, with a time limit. A Program is asked
one question by each process. A Player stays alive, and is given turns.
"""

import contextlib
import json
import select
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Callable, Iterator, Sequence

from output import short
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
        cause = short((errors.strip().splitlines() or [f"status {status}"])[-1])
        if status == UNAVAILABLE_STATUS:
            raise CaseUnavailable(cause)
        if status != 0:
            raise CaseFailed(self.side, cause if status > 0 else f"killed by signal {-status}")

    def ask(self, *arguments: str, under: Sequence[str] = ()) -> Any:
        """What the command prints."""
        try:
            done = subprocess.run([*under, self.path, *arguments], capture_output=True, text=True,
                                  errors="replace", timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise CaseFailed(self.side, f"no answer in {TIMEOUT_SECONDS} s") from None
        self.check(done.returncode, done.stderr)
        try:
            return json.loads(done.stdout)
        except ValueError:
            raise CaseFailed(self.side, "its answer is not JSON") from None

    def cases(self) -> dict[str, int]:
        """Each case's name, and the CPU threads that it uses: none if a device does its work."""
        return dict(self.ask("list"))

    def work(self, case: str) -> dict[str, Any]:
        """The answer, the work counts and the peak memory."""
        return dict(self.ask("work", case))


class Player:
    """A process that does one case's work a turn at a time. bench/turns.hpp has the protocol."""

    def __init__(self, program: Program, process: subprocess.Popen[bytes], errors: IO[bytes],
                 takes_slices: bool) -> None:
        assert process.stdin and process.stdout
        self.program, self.process, self.errors = program, process, errors
        self.requests, self.replies = process.stdin, process.stdout
        self.request = b"s" if takes_slices else b"w"
        self.deadline = time.monotonic() + TIMEOUT_SECONDS

    def _reply(self) -> bytes:
        """Empty if the process has ended. Work that never ends still answers every turn."""
        left = self.deadline - time.monotonic()
        if left <= 0 or not select.select([self.replies], [], [], left)[0]:
            raise CaseFailed(self.program.side, f"no answer in {TIMEOUT_SECONDS} s")
        return self.replies.read(4096)  # One line, which a pipe delivers whole.

    def _check_end(self) -> None:
        status = self.process.wait()
        self.errors.seek(0)
        self.program.check(status, self.errors.read().decode(errors="replace"))

    def wait_until_ready(self) -> None:
        if not self._reply():
            self._check_end()
            raise CaseFailed(self.program.side, "it took no turn")

    def turn(self) -> tuple[float, bool]:
        """Its seconds, and whether the work ended in it."""
        with contextlib.suppress(BrokenPipeError):
            self.requests.write(self.request)
        match self._reply().split():
            case [nanoseconds, ended] if nanoseconds.isdigit():
                return int(nanoseconds) / 1e9, ended == b"1"
            case []:
                self._check_end()
        raise CaseFailed(self.program.side, "it broke off its turn")

    def share_queued(self) -> float:
        """The time that its threads have waited for a CPU, over the time that they have had one."""
        on_cpu = queued = 0
        for file in Path(f"/proc/{self.process.pid}/task").glob("*/schedstat"):
            with contextlib.suppress(OSError):  # A thread may have just ended.
                fields = file.read_text().split()
                on_cpu, queued = on_cpu + int(fields[0]), queued + int(fields[1])
        return queued / on_cpu if on_cpu else 0


@contextlib.contextmanager
def seat(programs: list[Program], case: str, takes_slices: bool) -> Iterator[list[Player]]:
    """A player for each program, ready for its first turn."""
    with contextlib.ExitStack() as stack:
        players = []
        for program in programs:
            errors = stack.enter_context(tempfile.TemporaryFile())
            process = stack.enter_context(subprocess.Popen(
                [program.path, "turns", case], bufsize=0, stdin=subprocess.PIPE,
                stdout=subprocess.PIPE, stderr=errors))
            stack.callback(process.kill)
            players.append(Player(program, process, errors, takes_slices))
        for player in players:
            player.wait_until_ready()
        yield players
