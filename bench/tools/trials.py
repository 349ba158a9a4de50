"""The command behind scripts/gate-trials: checks the gate for false alarms and for misses.

Each trial calls the real scripts/perf-gate. Two compare a build of the working tree with itself.
The others compare it with a scratch copy in which they have planted regressions. Nothing is built
twice, so the seconds shown are those after the builds. A trial's first attempt counts every
instruction anew, which is the gate's slowest case. The others remember the counts, as for a user.
"""

import argparse
import collections
import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

from faults import FAULTS, Fault
from gate import REPOSITORY
from levels import profile
from output import Parser, Refusal, start_tool
from program import Program
from revisions import Revision, build, commit_everything

TRIALS = ["quiet", "busy", *FAULTS]
ATTEMPTS = {"quiet": 20, "busy": 10, "stall": 10}  # Any other trial has one.
PERCENT_TO_PASS = {"quiet": 95, "busy": 80, "stall": 90}  # Any other must pass every attempt.


@contextlib.contextmanager
def busy_process() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


def instructions_per_call(fault: Fault, program: Program) -> float:
    """What the kernel executes in its case, with all that it calls."""
    cases = [case for case in program.cases() if re.match(fault.case, case)]
    calls = re.findall(rf"^cfn=nqueens::[\w:]*::{fault.kernel}\(.*\)\ncalls=(\d+) .*\n\S+ (\d+)",
                       profile(program, cases[0]) if cases else "", re.MULTILINE)
    if not calls:
        raise Refusal(f"no case that matches {fault.case} calls {fault.kernel}")
    return sum(int(cost) for _, cost in calls) / sum(int(count) for count, _ in calls)


def build_with(faults: list[Fault], base: Program, folder: Path) -> Program:
    """From the base's own copy of the sources, in case the working tree has changed."""
    repository = folder / "repository"
    shutil.copytree(base.path.parents[2] / "source", repository)
    commit_everything(repository)
    for fault in faults:
        text = fault.planted(repository, instructions_per_call(fault, base) if fault.kernel else 0)
        (repository / fault.file).write_text(text, encoding="utf-8")
    return Program("head", build(Revision(repository, None), folder))


@dataclass(frozen=True)
class Trial:
    name: str
    base: Program
    head: Program
    levels: str

    def call_gate(self, attempt: int) -> dict[str, Any]:
        """Prints the verdict, and every finding that did not pass."""
        output, started = self.head.path.with_name("findings.json"), time.monotonic()
        done = subprocess.run([REPOSITORY / "scripts/perf-gate", self.base.path, self.head.path,
                               "--levels", self.levels, "--all", "--json", output,
                               *(["--recount"] if attempt == 0 else [])],
                              capture_output=True, text=True)
        if done.returncode not in (0, 1, 3):
            raise Refusal(f"the gate failed in the trial {self.name}:\n{done.stderr}")
        result: dict[str, Any] = json.loads(output.read_text())
        print(f"{self.name}: {result['verdict']} after {time.monotonic() - started:.0f} s, "
              f"at a load average of {os.getloadavg()[0]:.1f}")
        for line in done.stdout.splitlines():
            if re.search(r"  (REGRESSION|inconclusive|undecided)", line):
                print("  " + re.sub(" {3,}", "  ", line))
        sys.stdout.flush()
        return result

    def passes_unchanged_code(self, attempts: int) -> int:
        """In how many attempts. One false alarm spoils them all."""
        with busy_process() if self.name == "busy" else contextlib.nullcontext():
            tally = collections.Counter(self.call_gate(i)["verdict"] for i in range(attempts))
        print(f"{self.name}: {tally['regression']} false alarms and {tally['inconclusive']} "
              f"inconclusive in {attempts} attempts")
        return 0 if tally["regression"] else tally["ok"]

    def catches_faults(self, attempts: int) -> int:
        """In how many attempts every fault is found in its own case, and no answer has changed."""
        caught = 0
        for attempt in range(attempts):
            findings = self.call_gate(attempt)["findings"]
            failed = [f for f in findings if f["verdict"] == "regression"]
            caught += (all(any(f["measure"] == fault.measure and re.match(fault.case, f["case"])
                               for f in failed) for fault in FAULTS[self.name])
                       and not any(f["measure"] == "answer" for f in failed))
        print(f"{self.name}: caught in {caught} of {attempts} attempts")
        return caught


def passes(name: str, base: Program, scratch: Path, options: argparse.Namespace) -> bool:
    attempts = (options.attempts or ATTEMPTS[name]) if name in ATTEMPTS else 1
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        trial = Trial(name, base, build_with(FAULTS.get(name, []), base, Path(folder)),
                      options.levels)
        passed = (trial.catches_faults if name in FAULTS else trial.passes_unchanged_code)(attempts)
    return 100 * passed >= PERCENT_TO_PASS.get(name, 100) * attempts


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = Parser(prog="scripts/gate-trials", description="Puts scripts/perf-gate to the test.",
                    epilog="trials: " + ", ".join(TRIALS))
    parser.add_argument("trials", metavar="TRIAL", nargs="*", help="default: all")
    parser.add_argument("--runs", dest="attempts", metavar="RUNS", type=int,
                        help="of quiet, busy and stall (default: 20, 10 and 10)")
    parser.add_argument("--levels", default="1,2,3", metavar="LIST", help="as for the gate")
    options = parser.parse_args(arguments)
    if unknown := set(options.trials) - set(TRIALS):
        parser.error(f"there is no trial {min(unknown)!r}")
    if options.attempts is not None and options.attempts < 1:
        parser.error("--runs must be at least 1")
    return options


def main(arguments: list[str]) -> int:
    options = parse(arguments)
    for name in options.trials or TRIALS:
        for fault in FAULTS.get(name, []):
            fault.planted(REPOSITORY)  # A stale pattern is refused now, and not after the builds.
    with tempfile.TemporaryDirectory(prefix="gate-trials-") as folder:
        scratch = Path(folder)
        base = Program("base", build(Revision(REPOSITORY, None), scratch / "base"))
        failed = [name for name in options.trials or TRIALS
                  if not passes(name, base, scratch, options)]
    print(f"The gate failed: {', '.join(failed)}" if failed else "The gate passed every trial.")
    return 1 if failed else 0


if __name__ == "__main__":
    start_tool("gate-trials", main)
