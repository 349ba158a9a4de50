"""The figures that the reports show, worked out from one recording of the suite.

bench/suite.cpp names each case FAMILY/SETTING/SETTING/..., and this file is where the tools take
those names apart. A figure is the median of a case's repetitions, and carries their spread.
"""

import math
import re
import statistics
from dataclasses import dataclass
from typing import Collection, Iterable, Mapping

from output import markdown_table
from results import Results

FAMILIES = {"count": "Whole counts, on one thread", "threads": "Threads",
            "mirror": "Mirror halving", "depth": "Split depth, on every CPU",
            "part": "The split's parts", "unit": "Sample units of large boards",
            "board": "Crowded boards, on one thread", "gpu": "Sample units on devices",
            "score": "The pieces of nqueens bench", "": "Other cases"}
FASTEST = "fastest"  # In a row's name: the instruction set that each recording's counts would use.
CONTEXT = {"CPU": "cpu", "CPUs": "num_cpus", "instruction set": "simd", "compiler": "compiler",
           "commit": "commit", "date": "date"}

# Each pattern's groups are the engine, the instruction set, and the setting that varies.
BY_SIZE = re.compile(r"count/(\w+)/([\w-]+)/n:(\d{1,2})")
BY_THREADS = re.compile(r"threads/(\w+)/([\w-]+)/n:\d+/threads:([1-9]\d{0,5})")


@dataclass(frozen=True)
class Figure:
    value: float
    spread: float | None  # The standard deviation over the mean. One repetition has none.


@dataclass(frozen=True)
class Series:
    """One engine's cases on one instruction set."""

    engine: str
    instruction_set: str
    cases: dict[int, str]  # By the setting that varies, in rising order.


def quotient(above: Figure | None, below: Figure | None) -> Figure | None:
    """The spreads of independent figures add as squares."""
    if not above or not below:
        return None
    if above is below or above.spread is None or below.spread is None:
        return Figure(above.value / below.value, None)
    return Figure(above.value / below.value, math.hypot(above.spread, below.spread))


def seconds(results: Results, name: str) -> Figure | None:
    """None if the case is not there, did not finish, or took no time."""
    case = results.cases.get(name)
    if not case or not case.log_time:
        return None
    return Figure(case.median_seconds, case.spread)


def rate(results: Results, name: str, counter: str = "solutions_per_second") -> Figure | None:
    """A counter that is a constant over the time, and so has the time's spread."""
    time = seconds(results, name)
    value = time and results.cases[name].counter(counter)
    return Figure(value, time.spread) if time and value else None


def speedup(results: Results, name: str, other: str) -> Figure | None:
    """How many times as fast the case is as the other."""
    time = seconds(results, name)
    return quotient(time if other == name else seconds(results, other), time)


def against_reference(results: Results, name: str) -> Figure | None:
    """On the same board. If a filter left the reference's case out, the suite timed it aside."""
    match = BY_SIZE.fullmatch(name)
    measured = speedup(results, name, f"count/reference/scalar/n:{match[3]}") if match else None
    return measured or rate(results, name, "speedup")


def engine_series(results: Results, pattern: re.Pattern[str]) -> list[Series]:
    """One for each engine, the fastest first, on the instruction set that a count would use.

    Where the recording has no cases of that one, the engine's fastest stands in.
    """
    found: dict[tuple[str, str], dict[int, str]] = {}
    for name in results.cases:
        if (match := pattern.fullmatch(name)) and rate(results, name):
            found.setdefault((match[1], match[2]), {})[int(match[3])] = name

    def top_rate(series: Series) -> float:
        return max(point.value for name in series.cases.values() if (point := rate(results, name)))

    every = [Series(*key, dict(sorted(cases.items()))) for key, cases in found.items()]
    every.sort(key=lambda s: (s.instruction_set == results.context.get("simd"), top_rate(s)))
    best = {series.engine: series for series in every}  # The last of each engine stays.
    return sorted(best.values(), key=top_rate, reverse=True)


def _with_setting(name: str, old: str | None, new: str | None) -> str:
    return "/".join(new if new and setting == old else setting for setting in name.split("/"))


def lined_up(recordings: Collection[Results]) -> list[str]:
    """The rows for all their cases. Machines whose fastest instruction sets differ share a row."""
    do_differ = len({results.context.get("simd") for results in recordings} - {None}) > 1
    return [_with_setting(name, results.context.get("simd"), FASTEST if do_differ else None)
            for results in recordings for name in results.cases]


def case_in(results: Results, row: str) -> str:
    """The recording's own name for one of those rows."""
    return row if row in results.cases else _with_setting(row, FASTEST, results.context.get("simd"))


def by_family(names: Iterable[str]) -> dict[str, list[str]]:
    families: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        family = name.partition("/")[0]
        families.setdefault(family if family in FAMILIES else "", []).append(name)
    return families


def _load(results: Results) -> list[str]:
    """What other processes used while the cases ran, and the load average before they began."""
    loads = [load for case in results.cases.values()
             for load in case.counters.get("other_load", [])]
    return [f"{statistics.mean(loads):.2f} CPUs, at most {max(loads):.2f}" if loads else "",
            "" if results.load_average is None else f"{results.load_average:.3g}"]


def recordings_table(recordings: Mapping[str, Results]) -> str:
    """Where, when and beside what other work each recording was made."""
    rows = [[label, *(results.context.get(key, "") for key in CONTEXT.values()),
             *_load(results)] for label, results in recordings.items()]
    return markdown_table(["recording", *CONTEXT, "other load", "load average before"], rows)
