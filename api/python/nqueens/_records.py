"""What a count's checkpoints hold, how to check them, and the page that reports on them."""

import json
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, SupportsFloat, SupportsIndex

from . import _arguments, _native
from ._arguments import FileName, Shard
from ._reports import Watcher, warner, watching

Recount = Literal["slow", "fast", "again"]

_RECOUNTS = {None: None, "slow": 0, "fast": 1, "again": 2}
_NATURAL = range(2**64)


@dataclass(frozen=True)
class Confirmed:
    """The units for which a second run found the same count.

    The shares are from 0 to 1. `by` gives the units for each means: "checker", "other-hardware",
    "other-join", "other-simd" or "same-code".
    """

    units: int
    work_share: float
    total_share: float
    by: dict[str, int]


@dataclass(frozen=True)
class Run:
    """One process's spell of counting or checking. What it did not record is an empty string."""

    id: str
    units: int
    wrong: int
    seconds: float
    started: str
    version: str
    commit: str
    cpu: str
    label: str


@dataclass(frozen=True)
class Machine:
    """The runs with one label or, of those with none, one CPU or device.

    job_seconds is what the whole job would take it, at its pace so far. `checked` is how many of
    its units another run counted too, and `recounts` how many of others' it counted again.
    """

    name: str
    runs: int
    units: int
    seconds: float
    job_seconds: float | None
    checked: int
    wrong: int
    recounts: int


@dataclass(frozen=True)
class Status:
    """What checkpoints hold. print() shows it as the command does.

    solutions is None unless every unit is done and nothing is wrong. `fault` says why the counts
    cannot all be right, if so. `running` is None where that cannot be known.
    """

    n: int
    units: int
    done: int
    missing: int
    conflicts: int
    fraction: float
    seconds: float
    seconds_left: float | None
    solutions: int | None
    fault: str | None
    running: bool | None
    confirmed: Confirmed
    machines: tuple[Machine, ...] = field(repr=False)
    runs: tuple[Run, ...] = field(repr=False)
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True)
class WrongUnit:
    """A count that `run` wrote, and that differs from its recount."""

    unit: int
    run: str
    count: int
    recount: int


@dataclass(frozen=True)
class Verification:
    """What verify() found. It is true only if it `passed`.

    It has passed if no recount differs and the total, if there is one, can be right. After a repair
    it speaks of the copy. `by` gives the units that each means recounted, and print() says what
    those cannot catch.
    """

    passed: bool
    recounted: int
    by: dict[str, int]
    wrong: tuple[WrongUnit, ...]
    solutions: int | None
    fault: str | None
    confirmed: Confirmed
    seed: int
    _text: str = field(repr=False)

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True)
class Report:
    """A page to publish beside the checkpoints, as `markdown` and as `json`.

    solutions is None for an incomplete or conflicting count. subtotals has the sum of each k that
    is known, and sha256 the hash of each file, by its name.
    """

    solutions: int | None
    subtotals: dict[int, int]
    confirmed: Confirmed
    sha256: dict[str, str] = field(repr=False)
    unproved: tuple[str, ...] = field(repr=False)
    markdown: str = field(repr=False)
    json: str = field(repr=False)

    def __str__(self) -> str:
        return self.markdown

    def _repr_markdown_(self) -> str:
        return self.markdown


def status(checkpoints: Iterable[FileName]) -> Status:
    """Describes one count's checkpoints, even while they are being written, or if they conflict."""
    data, text = _native.status(_arguments.file_names(checkpoints, "checkpoints"), warner())
    found = json.loads(data)
    machines = (Machine(**{name: one[name] for name in Machine.__annotations__})
                for one in found["machines"])
    runs = (Run(**{name: one.get(name, "") for name in Run.__annotations__})
            for one in found["runs"])
    return Status(found["n"], found["units"], found["done"], found["missing"], found["conflicts"],
                  found["fraction"], found["seconds"], found["seconds_left"], _solutions(found),
                  found.get("fault"), found["running"], _confirmed(found), tuple(machines),
                  tuple(runs), text.rstrip())


def verify(checkpoints: Iterable[FileName], *, sample: SupportsIndex | Literal["all"] | None = None,
           minutes: SupportsFloat | None = None, units: Iterable[SupportsIndex] | None = None,
           runs: Iterable[str] | None = None, shard: Shard | None = None, part: Shard | None = None,
           seed: SupportsIndex | None = None, recount: Recount | None = None,
           threads: SupportsIndex | None = None, gpu: bool = False,
           devices: Iterable[SupportsIndex] = (), into: FileName | None = None,
           label: str | None = None, repair: FileName | None = None,
           progress: Watcher | bool | None = None) -> Verification:
    """Counts some units again, and appends each recount to the files that hold its unit.

    A wrong count raises nothing: see the result. Ctrl-C loses no recount that was finished.

    Args:
        checkpoints: The files of one count.
        sample: How many units to draw, unconfirmed ones first. The default is 20 or, with
            `minutes` or `units`, "all".
        minutes: Stop after this long.
        units, runs, shard, part: Draw only from these units, those of these runs, or this share.
        seed: Draws the same sample as an earlier call did.
        recount: "slow" is the checker. "fast" is another join, instruction set or hardware, and
            the default where the checker would take over a minute. "again" is the fastest code.
        gpu, devices: Have GPUs recount the units that CPUs counted.
        into: Record the recounts in this file, and leave the others as they are.
        repair: Write a copy without the wrong counts to this file.
        threads, label, progress: As for count().
    """
    if not isinstance(recount, str | None) or recount not in _RECOUNTS:
        raise ValueError(f"recount must be 'slow', 'fast' or 'again', not {recount!r}")
    size = _native.default_sample if minutes is None and units is None else None
    if isinstance(sample, str) and sample == "all":
        size = None
    elif sample is not None:
        size = _arguments.integer(sample, "sample", _NATURAL[1:])
    seconds = None if minutes is None else 60 * _arguments.real(minutes, "minutes")
    if seconds is not None and not 0 < seconds < float("inf"):
        raise ValueError("minutes must be finite, and more than 0")
    numbers = [_arguments.integer(unit, "each of units", _NATURAL)
               for unit in _some(units, "units")]
    with watching(progress, "verifying") as on_progress:
        data, text = _native.verify(
            _arguments.file_names(checkpoints, "checkpoints"),
            _arguments.options(threads=threads, gpu=gpu, devices=devices, shard=shard, part=part,
                               label=label),
            [(unit, unit) for unit in numbers],
            [_arguments.text(run, "each of runs") for run in _some(runs, "runs")], size,
            secrets.randbits(32) if seed is None else _arguments.integer(seed, "seed", _NATURAL),
            seconds, _RECOUNTS[recount],
            None if into is None else _arguments.file_name(into, "into"),
            None if repair is None else _arguments.file_name(repair, "repair"),
            on_progress, warner())
    found = json.loads(data)
    wrong = (WrongUnit(one["unit"], one["run"], int(one["count"]), int(one["recount"]))
             for one in found["wrong"])
    return Verification(found["passed"], found["recounted"], _units_by_means(found), tuple(wrong),
                        _solutions(found), found.get("fault"), _confirmed(found),
                        int(found["seed"]), text.rstrip())


def report(checkpoints: Iterable[FileName]) -> Report:
    """Returns the page that `nqueens report` writes: the total, its evidence, and how to check."""
    data, markdown = _native.report(_arguments.file_names(checkpoints, "checkpoints"), warner())
    found = json.loads(data)
    return Report(_solutions(found),
                  {one["k"]: int(one["sum"]) for one in found["subtotals"] if "sum" in one},
                  _confirmed(found), {one["name"]: one["sha256"] for one in found["files"]},
                  tuple(found["unproved"]), markdown, data)


def _some(values: Iterable[Any] | None, name: str) -> list[Any]:
    """An empty list is refused, since the compiled module would take it for no limit at all."""
    found = [] if values is None else list(_arguments.items(values, name, "a list"))
    if values is not None and not found:
        raise ValueError(f"{name} is empty; leave it out to draw from all of them")
    return found


def _solutions(found: dict[str, Any]) -> int | None:
    return int(found["solutions"]) if "solutions" in found else None


def _units_by_means(found: dict[str, Any]) -> dict[str, int]:
    return {means: portion["units"] for means, portion in found["by"].items()}


def _confirmed(found: dict[str, Any]) -> Confirmed:
    own = found["confirmed"]
    return Confirmed(own["units"], own["work_share"], own["total_share"], _units_by_means(own))
