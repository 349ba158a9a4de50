"""Level 3: times base, head and control in turns, until each case is decided.

Three things make a ratio of times noisy, and each has its remedy here.
- The machine's speed changes within a fraction of a second. So in a *round*, in which each program
  does the work once, they share one CPU and take turns every 1.5 ms, in random order.
- Something interrupts a round. So a *sitting* has several rounds, and gives their median.
- A process can be lucky or unlucky in where its code and data lie, for as long as it lives. No
  number of rounds would show that. So each sitting has new processes, from new copies of the files,
  and it is the sittings that the interval counts as samples.
"""

import contextlib
import os
import queue
import random
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Mapping

from program import Player, Program, guarded, seat
from verdicts import Finding, Verdict, judge_time, overall, paired_ratio

FEWEST_SITTINGS = 3
SITTINGS_TO_BE_SURE = 6  # Before a case is called a regression, or given up.
SHARE_SECONDS = 0.5  # Of each pass, for a case that is slow to be decided.
GRACE_SECONDS = 10  # For the undecided cases, once a regression has settled the exit status.
MOST_AT_ONCE = 4  # Sittings, each on a CPU of its own. They do share the memory and the last cache.
MOST_ROUNDS = 40  # In a sitting.
MOST_QUEUED = 0.15  # If threads wait more than this share of their time, the machine is busy.
BUSY = "undecided: the machine was too busy to time {} threads"


@dataclass(frozen=True)
class Pace:
    sitting_seconds: float  # Of the slowest player's rounds.
    pause_seconds: float  # After each turn.


ALONE = Pace(0.02, 0)
# Whole turns pair less closely than slices, and oneTBB's threads spin a little after their work.
THREADED = Pace(0.1, 0.002)


def pinned_pool() -> ThreadPoolExecutor:
    """Each thread keeps to a CPU, as does all that it starts, so that CPU never idles between
    turns."""
    allowed = sorted(os.sched_getaffinity(0))
    cpus: queue.SimpleQueue[int] = queue.SimpleQueue()
    for cpu in random.sample(allowed, min(len(allowed), MOST_AT_ONCE)):
        cpus.put(cpu)
    return ThreadPoolExecutor(cpus.qsize(),
                              initializer=lambda: os.sched_setaffinity(0, {cpus.get()}))


def copy_of(program: Program, path: Path) -> Program:
    # Were the file open in this process, another thread's child could keep it from being run.
    subprocess.run(["cp", program.path, path], check=True)
    return Program(program.side, path)


def play_round(players: list[Player], pause: float) -> list[float]:
    """Each player's seconds to do the work once."""
    seconds = [0.0] * len(players)
    unfinished = list(range(len(players)))
    while unfinished:
        for side in random.sample(unfinished, len(unfinished)):
            taken, has_ended = players[side].turn()
            seconds[side] += taken
            if has_ended:
                unfinished.remove(side)
            if pause:
                time.sleep(pause)
    return seconds


def play_rounds(players: list[Player], pace: Pace) -> list[list[float]]:
    rounds: list[list[float]] = []
    while len(rounds) < MOST_ROUNDS and sum(max(times) for times in rounds) < pace.sitting_seconds:
        rounds.append(play_round(players, pace.pause_seconds))
    return rounds


def typical_round(rounds: list[list[float]]) -> list[float]:
    """The base's median time, and the others' at their median ratios to it."""
    if any(0 in times for times in rounds):
        return [min(side) for side in zip(*rounds)]
    base = statistics.median(times[0] for times in rounds)
    return [base * statistics.median(times[side] / times[0] for times in rounds)
            for side in range(len(rounds[0]))]


@dataclass
class Timing:
    """One case's sittings so far."""

    case: str
    threads: int
    sittings: list[list[float]] = field(default_factory=list)  # Base's, head's and control's times.
    busy_sittings: int = 0

    def sit(self, base: Program, head: Program) -> None:
        is_alone = self.threads == 1
        with contextlib.ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="perf-gate-")))
            copies = [copy_of(program, folder / str(number))
                      for number, program in enumerate((base, head, base))]
            players = stack.enter_context(seat(copies, self.case, takes_slices=is_alone))
            rounds = play_rounds(players, ALONE if is_alone else THREADED)
            # Only the control is asked: to pick sittings by a side's luck would tilt the ratio.
            if not is_alone and players[2].share_queued() > MOST_QUEUED:
                self.busy_sittings += 1
            else:
                self.sittings.append(typical_round(rounds))

    def judge(self, threshold: float) -> Finding:
        if self.busy_sittings >= max(SITTINGS_TO_BE_SURE, len(self.sittings)):
            return Finding(self.case, "time", Verdict.SKIPPED, note=BUSY.format(self.threads))
        note = f"{len(self.sittings)} sittings"
        if self.busy_sittings:
            note += f", and {self.busy_sittings} on a busy machine left out"
        if not self.sittings:
            return Finding(self.case, "time", Verdict.INCONCLUSIVE, note=note)
        base, head, again = zip(*self.sittings)
        medians = statistics.median(base), statistics.median(head)
        if min(base + head + again) <= 0:
            return Finding(self.case, "time", Verdict.ZERO, *medians)
        ratio, control = paired_ratio(base, head), paired_ratio(base, again)
        verdict = judge_time(ratio, control, threshold)
        if len(base) < (SITTINGS_TO_BE_SURE if verdict is Verdict.REGRESSION else FEWEST_SITTINGS):
            verdict = Verdict.INCONCLUSIVE
        return Finding(self.case, "time", verdict, *medians, ratio, control, note)


def compare_times(base: Program, head: Program, threads: Mapping[str, int], threshold: float,
                  time_limit: float) -> list[Finding]:
    """Passes over the undecided cases, so that each one's sittings are spread over time.

    At first a pass gives a case one sitting. Later it gives a short case several, which would
    otherwise spend its time waiting for the long ones.
    """
    def extend(timing: Timing, seconds: float) -> list[Finding]:
        end = time.monotonic() + seconds
        while True:
            timing.sit(base, head)
            finding = timing.judge(threshold)
            if finding.verdict is not Verdict.INCONCLUSIVE or time.monotonic() >= end:
                return [finding]

    def visit(timing: Timing) -> None:
        seconds = SHARE_SECONDS if passes >= SITTINGS_TO_BE_SURE else 0
        [findings[timing.case]] = guarded(timing.case, "time", lambda: extend(timing, seconds))

    deadline = time.monotonic() + time_limit
    findings = {case: Finding(case, "time", Verdict.SKIPPED, note="too few CPUs")
                for case in threads}
    undecided = [Timing(case, count) for case, count in threads.items()
                 if count <= len(os.sched_getaffinity(0))]
    passes = 0
    with pinned_pool() as pool:
        while undecided and (passes < SITTINGS_TO_BE_SURE or time.monotonic() < deadline):
            list(pool.map(visit, [timing for timing in undecided if timing.threads == 1]))
            for timing in undecided:
                if timing.threads > 1:  # It needs the machine to itself.
                    visit(timing)
            undecided = [t for t in undecided if findings[t.case].verdict is Verdict.INCONCLUSIVE]
            if overall(findings.values()) is Verdict.REGRESSION:
                deadline = min(deadline, time.monotonic() + GRACE_SECONDS)
            passes += 1
    return list(findings.values())
