"""What the library tells of a count and a machine, and the progress bar."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass

from . import _arguments, _native


@dataclass(frozen=True)
class Progress:
    """How far a count has got.

    fraction is the share of the work that is done, from 0 to 1. seconds includes a checkpoint's
    earlier runs. seconds_left is None until there is a pace to judge by.

    >>> print(Progress(0.25, 30, 90, 1e9))
    25.0% in 30 s, 1 min 30 s left
    """

    fraction: float
    seconds: float
    seconds_left: float | None
    solutions_per_second: float

    def __str__(self) -> str:
        done = f"{_native.format_percent(self.fraction)} in {_native.format_duration(self.seconds)}"
        if not self.seconds_left:
            return done
        return f"{done}, {_native.format_duration(self.seconds_left)} left"


@dataclass(frozen=True)
class Estimate:
    """What a count would take on this machine.

    seconds is the likely time, within a range from seconds_low to seconds_high. memory_bytes is an
    upper bound, the GPUs' own memory aside. If is_rough, the sample saw little of the work.
    """

    seconds: float
    seconds_low: float
    seconds_high: float
    memory_bytes: int
    engine: str
    threads: int
    is_rough: bool

    def __str__(self) -> str:
        time = _native.format_estimate(self.seconds, self.seconds_low, self.seconds_high,
                                       self.is_rough)
        return f"{time}, in up to {_native.format_bytes(self.memory_bytes)}"


@dataclass(frozen=True)
class Device:
    """An OpenCL device. Its number is what count() takes in `devices`."""

    number: int
    name: str
    memory_bytes: int
    is_gpu: bool


Watcher = Callable[[Progress], object]


@contextmanager
def _plain_line(label: str) -> Iterator[Watcher]:
    def show(progress: Progress) -> None:
        print(f"\r{label}: {progress!s:<50}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        print(file=sys.stderr)


@contextmanager
def _tqdm_bar(label: str) -> Iterator[Watcher]:
    from tqdm.auto import tqdm

    # tqdm's own time left would take a checkpoint's work for this run's, so the library's is shown.
    with tqdm(total=1, desc=label, bar_format="{desc} |{bar}| {unit}", unit="") as bar:
        def show(progress: Progress) -> None:
            bar.n, bar.unit = progress.fraction, str(progress)
            bar.refresh()

        yield show


def _watcher(progress: Watcher | bool | None, label: str) -> AbstractContextManager[Watcher | None]:
    progress = _arguments.plain(progress)
    if progress is None or progress is False:
        return nullcontext()
    if callable(progress):
        return nullcontext(progress)
    if progress is not True:
        raise TypeError(f"progress must be a function, True or False, not {progress!r}")
    from importlib.util import find_spec

    return (_tqdm_bar if find_spec("tqdm") else _plain_line)(label)


@contextmanager
def watching(progress: Watcher | bool | None, label: str
             ) -> Iterator[Callable[[float, float, float | None, float], object] | None]:
    """Gives the compiled module's callback, if any, that a `progress` argument stands for."""
    with _watcher(progress, label) as watcher:
        def report(fraction: float, seconds: float, left: float | None, rate: float) -> None:
            if watcher is not None:
                watcher(Progress(fraction, seconds, left, rate))

        yield None if watcher is None else report


def warner(depth: int = 1) -> Callable[[str], None]:
    """The compiled module's callback for warnings. The user's code is this many calls up."""
    return lambda text: warnings.warn(text, RuntimeWarning, stacklevel=2 + depth)
