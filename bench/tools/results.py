"""Reads the JSON that Google Benchmark writes, for the report and for the gate."""

import json
import math
import re
import statistics
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from errors import Refusal
from intervals import Mean, summarised_log_mean, trimmed_log_mean
from verdicts import WORK_COUNTS

SECONDS_PER_UNIT = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
# bench/suite_main.cpp writes these.
COUNTERS = (*WORK_COUNTS, "solutions_per_second", "nodes_per_second", "speedup")
ANSWER_LABEL = re.compile(r"answer=(\d+)")
WRONG_ANSWER = "wrong answer"


@dataclass
class Case:
    """Every repetition of one benchmark."""

    seconds: list[float] = field(default_factory=list)
    aggregates: dict[str, float] = field(default_factory=dict)  # In seconds, by name.
    repetitions: int = 1
    counters: dict[str, list[float]] = field(default_factory=dict)
    answer: str | None = None
    error: str | None = None  # Why it was skipped, or failed.

    @property
    def is_wrong(self) -> bool:
        return self.error is not None and self.error.startswith(WRONG_ANSWER)

    def counter(self, name: str) -> float | None:
        """The median over the repetitions."""
        return statistics.median(self.counters[name]) if name in self.counters else None

    def log_time(self) -> Mean | None:
        """None if a time is zero or missing."""
        if self.seconds:
            return trimmed_log_mean(self.seconds) if min(self.seconds) > 0 else None
        if self.aggregates.get("mean", 0) == 0:
            return None
        count = self.repetitions if "stddev" in self.aggregates else 1
        return summarised_log_mean(self.aggregates["mean"], self.aggregates.get("stddev", 0), count)


@dataclass
class Results:
    path: Path
    context: dict[str, Any]
    cases: dict[str, Case]


def _number(row: dict[str, Any], key: str) -> float:
    value = row.get(key)
    if isinstance(value, bool) or not isinstance(value, (int, float)) or not 0 <= value < math.inf:
        raise ValueError(f'"{key}" is {json.dumps(value)}, not a finite number from 0 up')
    return value


def _seconds(row: dict[str, Any]) -> float:
    unit = row.get("time_unit")
    if not isinstance(unit, str) or unit not in SECONDS_PER_UNIT:
        raise ValueError(f'"time_unit" is {json.dumps(unit)}, not ns, us, ms or s')
    return _number(row, "real_time") * SECONDS_PER_UNIT[unit]


def _add_row(cases: dict[str, Case], row: Any) -> None:
    name = row.get("run_name", row.get("name")) if isinstance(row, dict) else None
    if not isinstance(name, str):
        raise ValueError("it has no name")
    aggregate = row.get("aggregate_name")
    if aggregate and aggregate not in ("mean", "stddev"):
        return
    case = cases.setdefault(name.removesuffix("/real_time"), Case())
    if row.get("error_occurred") or row.get("skipped"):
        if not case.is_wrong:
            case.error = str(row.get("error_message") or row.get("skip_message") or "skipped")
        return

    if aggregate:
        case.aggregates[aggregate] = _seconds(row)
        case.repetitions = max(1, int(_number(row, "repetitions")))
    else:
        case.seconds.append(_seconds(row))
    if not aggregate or (aggregate == "mean" and not case.seconds):
        for counter in COUNTERS:
            if counter in row:
                case.counters.setdefault(counter, []).append(_number(row, counter))
    if label := ANSWER_LABEL.fullmatch(str(row.get("label", "")).strip()):
        case.answer = label[1]


def read_results(path: Path) -> Results:
    try:
        document = json.loads(path.read_bytes())  # Takes UTF-16 and byte-order marks too.
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{path} is not JSON ({error}); save it with --benchmark_out=FILE") from None
    rows = document.get("benchmarks") if isinstance(document, dict) else None
    if not isinstance(rows, list) or not rows:
        raise Refusal(f'{path} has no "benchmarks"; save it with --benchmark_out=FILE')

    cases: dict[str, Case] = {}
    for number, row in enumerate(rows, start=1):
        try:
            _add_row(cases, row)
        except ValueError as error:
            raise Refusal(f"{path}, benchmark {number}: {error}") from None
    context = document.get("context")
    return Results(path, context if isinstance(context, dict) else {}, cases)
