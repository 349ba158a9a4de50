"""A program that runs one case a turn at a time. bench/turns.hpp has its side of the protocol."""

import contextlib
import select
import subprocess
import tempfile
import time
from pathlib import Path
from typing import IO, Iterator, Protocol

from program import TIMEOUT_SECONDS, CaseFailed, Program

USAGE_STATUS = 2


class Player(Protocol):
    def turn(self) -> tuple[float, bool]:
        """Its seconds, and whether a run ended in it."""

    def share_queued(self) -> float:
        """The time that its threads have waited for a CPU, over the time that they have had one."""


class LivePlayer:
    """One process, which waits between its turns."""

    def __init__(self, program: Program, process: subprocess.Popen[bytes], errors: IO[bytes],
                 takes_slices: bool) -> None:
        assert process.stdin and process.stdout
        self.program, self.process, self.errors = program, process, errors
        self.requests, self.replies = process.stdin, process.stdout
        self.request = b"s" if takes_slices else b"w"
        self.deadline = time.monotonic() + TIMEOUT_SECONDS

    def _reply(self) -> bytes:
        """Empty if the process has ended. A run that never ends still answers every turn."""
        left = self.deadline - time.monotonic()
        if left <= 0 or not select.select([self.replies], [], [], left)[0]:
            raise CaseFailed(self.program.side, f"no answer in {TIMEOUT_SECONDS} s")
        return self.replies.read(4096)  # One line, which a pipe delivers whole.

    def _check_end(self) -> None:
        status = self.process.wait()
        self.errors.seek(0)
        self.program.check(status, self.errors.read().decode(errors="replace"))

    def is_ready(self) -> bool:
        """False if the program does not know of turns."""
        if self._reply():
            return True
        if self.process.wait() != USAGE_STATUS:
            self._check_end()
        return False

    def turn(self) -> tuple[float, bool]:
        with contextlib.suppress(BrokenPipeError):
            self.requests.write(self.request)
        match self._reply().split():
            case [nanoseconds, ended] if nanoseconds.isdigit():
                return int(nanoseconds) / 1e9, ended == b"1"
            case []:
                self._check_end()
        raise CaseFailed(self.program.side, "it broke off its turn")

    def share_queued(self) -> float:
        running = queued = 0
        for file in Path(f"/proc/{self.process.pid}/task").glob("*/schedstat"):
            with contextlib.suppress(OSError):  # A thread may have just ended.
                fields = file.read_text().split()
                running, queued = running + int(fields[0]), queued + int(fields[1])
        return queued / running if running else 0


class FreshPlayer:
    """For a program that cannot take turns: each is a whole process, which times itself."""

    def __init__(self, program: Program, case: str) -> None:
        self.program, self.case = program, case

    def turn(self) -> tuple[float, bool]:
        return self.program.seconds(self.case), True

    def share_queued(self) -> float:
        return 0


@contextlib.contextmanager
def seat(programs: list[Program], case: str, takes_slices: bool) -> Iterator[list[Player]]:
    """A player for each program. All are of one kind, since the kinds' times are not comparable."""
    with contextlib.ExitStack() as stack:
        live = []
        for program in programs:
            errors = stack.enter_context(tempfile.TemporaryFile())
            process = stack.enter_context(subprocess.Popen(
                [program.path, "turns", case], bufsize=0, stdin=subprocess.PIPE,
                stdout=subprocess.PIPE, stderr=errors))
            stack.callback(process.kill)
            live.append(LivePlayer(program, process, errors, takes_slices))
        if all(player.is_ready() for player in live):
            yield list(live)
        else:
            yield [FreshPlayer(program, case) for program in programs]
