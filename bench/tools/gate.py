"""The command behind scripts/perf-gate: says whether one revision is as right and fast as another.

Times alone would not do. On a shared machine they vary by more than the slowdowns that matter. So
the gate first compares what load cannot change, which is answers, work counts, memory and
instructions, and then times the two sides in turns. levels.py does that for two programs, and
saved.py does what it can for two saved files. verdicts.py has the rules that both go by.
"""

import argparse
import math
import shutil
import sys
import tempfile
from pathlib import Path

from levels import Comparison
from output import Parser, Refusal, start_tool
from program import CaseFailed, CaseUnavailable, Program
from results import read_results
from revisions import PROGRAM, Revision, build, require_commands, resolve
from saved import compare_saved
from summary import Summary, summarise
from verdicts import Finding, Verdict, overall

REPOSITORY = Path(__file__).resolve().parents[2]
EXIT_STATUS = {Verdict.OK: 0, Verdict.REGRESSION: 1, Verdict.INCONCLUSIVE: 3}
EPILOG = """\
exit status: 0 no regression, 1 regression, 2 bad arguments or a failed build, 3 inconclusive

examples:
  scripts/perf-gate main                    the working tree against main
  scripts/perf-gate HEAD~3 HEAD --levels 1,2
  scripts/perf-gate before.json after.json  two saved Google Benchmark files
"""


def levels(text: str) -> set[int]:
    names = {name.strip() for name in text.split(",")}
    if not names <= {"1", "2", "3"}:
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of 1, 2 and 3, such as 1,2")
    return set(map(int, names))


def amount(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def percentage(text: str) -> float:
    return amount(text.removesuffix("%")) / 100


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = Parser(prog="scripts/perf-gate", epilog=EPILOG,
                    description="Checks that HEAD is as right and as fast as BASE.",
                    formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("base", metavar="BASE",
        help=f"a git revision, a built {PROGRAM}, or a Google Benchmark JSON file")
    add("head", metavar="HEAD", nargs="?", help="the same (default: the working tree)")
    add("--levels", type=levels, default="1,2,3", metavar="LIST",
        help="1 answers, work and memory, 2 instructions, 3 time (default: %(default)s)")
    add("--memory-threshold", type=percentage, default="10", metavar="PERCENT",
        help="the rise in peak memory that is allowed (default: %(default)s)")
    add("--instruction-threshold", type=percentage, default="2", metavar="PERCENT",
        help="the rise in instructions that is allowed (default: %(default)s)")
    add("--time-threshold", type=percentage, default="7", metavar="PERCENT",
        help="the rise in time that is allowed (default: %(default)s)")
    add("--time-limit", type=amount, default="40", metavar="SECONDS",
        help="when level 3 stops timing the cases still undecided (default: %(default)s)")
    add("--recount", action="store_true",
        help="count instructions anew, even those of a program that was counted before")
    add("--fail-on-gone", action="store_true",
        help="count a case that only BASE has as a regression")
    add("--all", action="store_true", help="also print the rows that did not change")
    add("--markdown", type=Path, metavar="FILE", help="also write the table as Markdown")
    add("--json", type=Path, metavar="FILE", help="also write the findings as JSON")
    return parser.parse_args(arguments)


def say(news: str) -> None:
    print(f"perf-gate: {news}", file=sys.stderr, flush=True)


def compare_programs(base: Program, head: Program, options: argparse.Namespace) -> list[Finding]:
    try:
        comparison = Comparison(base, head)
    except (CaseFailed, CaseUnavailable) as failure:
        raise Refusal(f"cannot list the cases of {failure}") from None
    findings = []
    if 1 in options.levels:
        say("level 1: answers, work and memory")
        findings += comparison.answers_and_work(options.memory_threshold)
    if 2 in options.levels:
        say("level 2: instructions")
        findings += comparison.instructions(options.instruction_threshold, options.recount)
    if 3 in options.levels:
        say("level 3: time")
        findings += comparison.times(options.time_threshold, options.time_limit)
    return findings + comparison.unshared


def program_of(side: str, source: Revision | Path, scratch: Path) -> Program:
    if isinstance(source, Path):
        return Program(side, source.resolve())
    say(f"building {source}")
    return Program(side, build(source, scratch / side))


def compare_code(options: argparse.Namespace, repository: Path) -> Summary:
    def source_of(name: str | None) -> Revision | Path:
        return Path(name) if name and is_program(name) else resolve(repository, name)

    base, head = source_of(options.base), source_of(options.head)
    for source in base, head:
        if isinstance(source, Path):
            require_commands(source, source)
    if 2 in options.levels and not shutil.which("valgrind"):
        raise Refusal("level 2 needs valgrind; install it, or use --levels 1,3")
    with tempfile.TemporaryDirectory(prefix="perf-gate-") as scratch:
        findings = compare_programs(program_of("base", base, Path(scratch)),
                                    program_of("head", head, Path(scratch)), options)
    return summarise(str(base), str(head), findings, options.fail_on_gone)


def is_program(name: str | None) -> bool:
    return name is not None and Path(name).name == PROGRAM and Path(name).is_file()


def is_saved(name: str | None) -> bool:
    if name is None or is_program(name):
        return False
    return name.endswith(".json") or (Path(name).exists() and not Path(name).is_dir())


def compare(options: argparse.Namespace, repository: Path) -> Summary:
    if is_saved(options.base) != is_saved(options.head):
        raise Refusal("give two saved files, or revisions, but not one of each")
    if not is_saved(options.base):
        return compare_code(options, repository)

    if options.levels == {2}:
        raise Refusal("saved files hold no instruction counts; use levels 1 and 3")
    before, after = read_results(Path(options.base)), read_results(Path(options.head))
    if before.context.get("cpu") != after.context.get("cpu"):
        say("the files come from different CPUs, so their times say little about the code")
    findings = compare_saved(before, after, options.levels, options.time_threshold)
    return summarise(options.base, options.head, findings, options.fail_on_gone)


def check_outputs(options: argparse.Namespace) -> None:
    """Comes first, so that a mistyped path neither wastes the builds nor overwrites an input."""
    inputs = [Path(name).resolve() for name in (options.base, options.head)
              if is_saved(name) or is_program(name)]
    for path in [path for path in (options.markdown, options.json) if path]:
        if path.is_dir() or not path.parent.is_dir():
            raise Refusal(f"cannot write {path}: name a file in a folder that exists")
        if path.resolve() in inputs:
            raise Refusal(f"{path} is an input; write to another file")


def main(arguments: list[str], repository: Path = REPOSITORY) -> int:
    options = parse(arguments)
    check_outputs(options)
    summary = compare(options, repository)
    print(summary.text(options.all), end="", flush=True)
    if options.markdown:
        options.markdown.write_text(summary.markdown(), encoding="utf-8")
    if options.json:
        options.json.write_text(summary.json(), encoding="utf-8")
    return EXIT_STATUS[overall(summary.findings)]


if __name__ == "__main__":
    start_tool("perf-gate", main)
