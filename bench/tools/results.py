"""Reads the JSON that Google Benchmark writes, for the reports and for the gate.

A file is a flat list of rows. A row is one repetition of a case, or an aggregate of its
repetitions, such as their mean. Names need not be unique, and older versions of the library wrote
fewer fields, so most of the work here is to find which case a row belongs to.

A file may come from any program, so a bad figure costs only its own case. A file is refused only if
it is too large, or if its rows cannot be sorted into cases.
"""

import collections
import json
import os
import re
import reprlib
import statistics
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeGuard

from output import Refusal, plain, short
from verdicts import Mean, summarised_log_mean, trimmed_log_mean

# The whole suite, with ten repetitions, is about 1.2 MB and 1,600 rows.
MOST_BYTES = 64 << 20
MOST_ROWS = 200_000
SAVE_FEWER = "save fewer cases in one file, with --benchmark_filter"

SECONDS_PER_UNIT = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
# bench/suite_main.cpp writes these. Its label is what tells its cases from another program's.
WORK_COUNTS = ("nodes", "vectors", "pairs")
COUNTERS = (*WORK_COUNTS, "solutions_per_second", "nodes_per_second", "speedup", "other_load")
ANSWER_LABEL = re.compile(r"answer=(\d{1,39})")
WRONG_ANSWER = "wrong answer"

# The library's aggregates, each with one that it always writes beside it.
COMPANIONS = {"mean": "stddev", "median": "mean", "stddev": "mean", "BigO": "RMS", "RMS": "BigO"}
# Older versions print a value that is not finite as C does, which is not JSON.
C_NOT_FINITE = re.compile(rb'(?<=": )-?(inf|nan)(?=,?\r?\n)')

Row = dict[str, Any]


@dataclass
class Case:
    """Every repetition of one benchmark."""

    seconds: list[float] = field(default_factory=list)
    aggregates: dict[str, float] = field(default_factory=dict)  # In seconds, by name.
    repetitions: int = 1  # How many the aggregates stand for.
    counters: dict[str, list[float]] = field(default_factory=dict)  # Only the usable values.
    answer: str | None = None
    error: str | None = None  # Why it failed, or was skipped.
    has_failed: bool = False
    bad_time: str | None = None  # Why one of its times cannot be used.

    @property
    def is_wrong(self) -> bool:
        return self.error is not None and self.error.startswith(WRONG_ANSWER)

    def counter(self, name: str) -> float | None:
        """The median over the repetitions."""
        return statistics.median(values) if (values := self.counters.get(name)) else None

    @cached_property
    def log_time(self) -> Mean | None:
        """None if the case did not finish, or a time is zero, missing or bad."""
        if self.error or self.bad_time:
            return None
        if self.seconds:
            return trimmed_log_mean(self.seconds) if min(self.seconds) > 0 else None
        if self.aggregates.get("mean", 0) == 0:
            return None
        count = self.repetitions if "stddev" in self.aggregates else 1
        return summarised_log_mean(self.aggregates["mean"], self.aggregates.get("stddev", 0), count)

    @cached_property
    def median_seconds(self) -> float:
        """Of a case that has a log_time."""
        return statistics.median(self.seconds or [self.aggregates["mean"]])

    @cached_property
    def spread(self) -> float | None:
        """The standard deviation of the times, over their mean. One repetition has none."""
        if len(self.seconds) > 1 and any(self.seconds):
            return statistics.stdev(self.seconds) / statistics.fmean(self.seconds)
        if "stddev" in self.aggregates and self.aggregates.get("mean"):
            return self.aggregates["stddev"] / self.aggregates["mean"]
        return None


@dataclass
class Results:
    """One recording: a file that a benchmark program saved."""

    path: Path
    context: dict[str, str]  # Without the empty values, and with the long ones cut short.
    load_average: float | None  # Over the minute before it began.
    cases: dict[str, Case]  # In the order in which the program registered them.


def _text(value: Any) -> str:
    return value if isinstance(value, str) else reprlib.repr(value)


def _is_usable(value: Any) -> TypeGuard[float]:
    """The bounds keep every ratio and square of two such numbers finite."""
    return type(value) in (int, float) and (value == 0 or 1e-30 <= value <= 1e30)


def _amount(row: Row, key: str) -> float:
    if not _is_usable(value := row.get(key)):
        raise ValueError(f'"{key}" is {reprlib.repr(value)}, not 0 or a number from 1e-30 to 1e30')
    return value


def _seconds(row: Row) -> float:
    unit = row.get("time_unit")
    if not isinstance(unit, str) or unit not in SECONDS_PER_UNIT:
        raise ValueError(f'"time_unit" is {reprlib.repr(unit)}, not ns, us, ms or s')
    return _amount(row, "real_time") * SECONDS_PER_UNIT[unit]


def _repetitions(row: Row) -> int:
    """Where an aggregate does not say, two is the cautious guess: it gives the widest interval."""
    key = "iterations" if "run_type" in row and not row.get("repetitions") else "repetitions"
    return max(1, int(_amount(row, key))) if key in row else 2


def _identify(row: Any, names: set[str]) -> tuple[str, str | None]:
    """The name of the row's case, and which aggregate the row is, if it is one."""
    name = row.get("run_name", row.get("name")) if isinstance(row, dict) else None
    if not isinstance(name, str):
        raise ValueError("it has no name")
    if row.get("aggregate_name"):
        return name, _text(row["aggregate_name"])
    # An older file marks an aggregate only by a suffix, which a case's own name may end in too.
    stem, _, suffix = name.rpartition("_")
    if (row.get("run_type") != "iteration" and suffix in COMPANIONS
            and f"{stem}_{COMPANIONS[suffix]}" in names and f"{name}_mean" not in names):
        return stem, suffix
    return name, None


def _starts_a_namesake(case: Case, row: Row, aggregate: str | None) -> bool:
    """Whether the row begins another case with the same name and indices as `case`.

    Without indices only the order tells: a case's repetitions come first, then its aggregates.
    """
    if "family_index" in row and (case.seconds or not aggregate):
        return False
    if aggregate:
        return aggregate in case.aggregates
    return bool(case.aggregates) or row.get("repetition_index") == 0


def _add_row(case: Case, row: Row, aggregate: str | None) -> None:
    if row.get("error_occurred"):
        if not case.is_wrong:
            case.error, case.has_failed = short(_text(row.get("error_message") or "failed")), True
        return
    if row.get("skipped"):
        case.error = case.error or short(_text(row.get("skip_message") or "skipped"))
        return

    try:
        seconds = _seconds(row)
        if aggregate:
            case.repetitions = _repetitions(row)
    except ValueError as cause:
        seconds = 0  # The row still takes its place, which tells namesakes apart.
        if not (aggregate and case.seconds):  # With the repetitions, no aggregate is needed.
            case.bad_time = case.bad_time or str(cause)
    if aggregate:
        case.aggregates[aggregate] = seconds
    else:
        case.seconds.append(seconds)
    if not aggregate or (aggregate == "mean" and not case.seconds):
        for counter in COUNTERS:
            if counter in row:
                value = row[counter]
                case.counters.setdefault(counter, []).extend([value] if _is_usable(value) else [])
    if label := ANSWER_LABEL.fullmatch(_text(row.get("label")).strip()):
        case.answer = label[1]


def _read_cases(rows: list[Any]) -> dict[str, Case]:
    """Cases that share a name become "name", "name #2" and so on.

    They are numbered in the order of their indices. The indices themselves would not match between
    two files, since adding a case moves all that follow it.
    """
    names = {_text(row.get("name")) for row in rows if isinstance(row, dict)}
    found: dict[tuple[tuple[float, ...], str], list[Case]] = {}
    for number, row in enumerate(rows, start=1):
        try:
            name, aggregate = _identify(row, names)
            if aggregate not in (None, "mean", "stddev"):
                continue
            indices = tuple(_amount(row, key) if key in row else 0
                            for key in ("family_index", "per_family_instance_index"))
            namesakes = found.setdefault((indices, name), [])
            if not namesakes or _starts_a_namesake(namesakes[-1], row, aggregate):
                namesakes.append(Case())
            _add_row(namesakes[-1], row, aggregate)
        except ValueError as error:
            raise ValueError(f"has a bad row, number {number}: {error}") from None

    cases: dict[str, Case] = {}
    copies: collections.Counter[str] = collections.Counter()
    for (_, name), namesakes in sorted(found.items(), key=lambda item: item[0][0]):
        label = name = name.removesuffix("/real_time")
        for case in namesakes:
            while label in cases:
                copies[name] += 1
                label = f"{name} #{copies[name] + 1}"
            cases[label] = case
    return cases


def _read_json(path: Path) -> Any:
    with path.open("rb") as file:
        # A pipe has no size, so the reading is bounded too.
        if (os.fstat(file.fileno()).st_size > MOST_BYTES
                or len(data := file.read(MOST_BYTES + 1)) > MOST_BYTES):
            raise ValueError(f"is over {MOST_BYTES >> 20} MB; {SAVE_FEWER}")
    try:
        # json.loads takes UTF-16 and byte-order marks too. A long int would take quadratic time.
        return json.loads(C_NOT_FINITE.sub(b"NaN", data),
                          parse_int=lambda text: int(text) if len(text) < 32 else float(text))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"is not JSON ({error}); save it with --benchmark_out=FILE") from None


def read_results(path: Path) -> Results:
    try:
        document = _read_json(path)
        rows = document.get("benchmarks") if isinstance(document, dict) else None
        if not isinstance(rows, list) or not rows:
            raise ValueError('has no "benchmarks"; save it with --benchmark_out=FILE')
        if len(rows) > MOST_ROWS:
            raise ValueError(f'has over {MOST_ROWS:,} rows of "benchmarks"; {SAVE_FEWER}')
        cases = _read_cases(rows)
    except ValueError as cause:
        raise Refusal(plain(f"{path} {cause}")) from None
    context = document["context"] if isinstance(document.get("context"), dict) else {}
    loads = context.get("load_avg")
    load = loads[0] if isinstance(loads, list) and loads and _is_usable(loads[0]) else None
    return Results(path, {key: short(_text(value)) for key, value in context.items() if value},
                   load, cases)
