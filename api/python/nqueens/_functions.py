"""The package's functions. Each checks its arguments and calls the C++ library."""

from collections.abc import Iterable, Iterator
from typing import SupportsFloat, SupportsIndex

from . import _arguments, _native
from ._arguments import FileName, Shard, Squares, Turn
from ._board import Board, Solution, board_of
from ._reports import Device, Estimate, Watcher, warner, watching

# Each batch of solutions starts a thread and finds its place in the search again. So batches grow,
# from one that wastes nothing if a single solution is wanted.
_LARGEST_BATCH = 1 << 13


def count(n: SupportsIndex | Board, *, queens: Squares = (), blocked: Squares = (),
          row_set: SupportsIndex | None = None, symmetric: Turn | None = None,
          threads: SupportsIndex | None = None, engine: str | None = None, simd: str | None = None,
          gpu: bool = False, devices: Iterable[SupportsIndex] = (),
          checkpoint: FileName | None = None, shard: Shard | None = None,
          part: Shard | None = None, label: str | None = None,
          progress: Watcher | bool | None = None) -> int:
    """Returns the exact number of solutions.

    It releases the GIL. Ctrl-C, or an exception in `progress`, ends it within a second, with the
    checkpoint saved.

    Args:
        n: The board's size, from 0 to 32, or a Board.
        queens: The (row, column) of each fixed queen, or an n by n boolean mask of them. If two
            attack each other, the count is 0.
        blocked: The squares that hold no queen, in either form.
        row_set: A mask. The queens with even row + column fill exactly its rows; bit r is row r.
        symmetric: "half" or "quarter", for only the solutions that this turn leaves unchanged.
        threads: At most this many. The default is one for each CPU or, with GPUs, none.
        engine: "split", "tightest", "bitboard" or "reference". The default is the fastest.
        simd: An instruction set, such as "avx2" or "scalar". The default is the fastest.
        gpu: Whether to count on every GPU.
        devices: Count on just the devices with these numbers in list_devices().
        checkpoint: Finished work is appended to this file, and a later call resumes from it.
        shard: (I, K) or "I/K" counts only share I of K, from 0, and "I-J/K" shares I to J. The
            counts of all K add up to the total.
        part: In place of `shard`, and in the same forms: a share that keeps neighbouring units
            together, which large boards and GPUs count faster.
        label: A name that the checkpoint records for this run, such as the machine's.
        progress: A function, which the calling thread gives a Progress several times a second.
            True draws a bar with tqdm, or a line of text where that is not installed.

    Raises:
        TypeError, ValueError: An argument is bad, a device is missing, or the checkpoint is
            another count's.
        OSError: The checkpoint cannot be read or written.
        RuntimeError: The threads do not fit in memory, the checkpoint is in use, or a check failed.

    >>> count(8, blocked=[(0, 0)])
    88
    """
    board = board_of(n, queens, blocked)
    options = _arguments.options(board.queens, board.blocked, row_set=row_set, symmetric=symmetric,
                                 threads=threads, engine=engine, simd=simd, gpu=gpu,
                                 devices=devices, checkpoint=checkpoint, shard=shard, part=part,
                                 label=label)
    return _run_count(board.n, options, progress, unique=False)


def count_unique(n: SupportsIndex, *, threads: SupportsIndex | None = None,
                 engine: str | None = None, simd: str | None = None, gpu: bool = False,
                 devices: Iterable[SupportsIndex] = (), checkpoint: FileName | None = None,
                 label: str | None = None, progress: Watcher | bool | None = None) -> int:
    """Returns the number of solutions up to rotation and reflection. See count() for the rest.

    >>> count_unique(8)
    12
    """
    options = _arguments.options(threads=threads, engine=engine, simd=simd, gpu=gpu,
                                 devices=devices, checkpoint=checkpoint, label=label)
    return _run_count(Board(n).n, options, progress, unique=True)


def solutions(n: SupportsIndex | Board, *, queens: Squares = (), blocked: Squares = (),
              row_set: SupportsIndex | None = None, symmetric: Turn | None = None,
              unique: bool = False) -> Iterator[Solution]:
    """Yields the solutions in lexicographic order, each a tuple with the column of each row.

    They are found as they are asked for, on one thread and in constant memory. That is far slower
    than count(), which describes the constraints. With unique=True, which takes no constraints,
    it yields only the first of each class under rotation and reflection.

    >>> list(solutions(4))
    [(1, 3, 0, 2), (2, 0, 3, 1)]
    """
    board = board_of(n, queens, blocked)
    options = _arguments.options(board.queens, board.blocked, row_set=row_set, symmetric=symmetric)
    is_constrained = board.queens or board.blocked or row_set is not None or symmetric
    unique = _arguments.flag(unique, "unique")
    if unique and is_constrained:
        raise ValueError("unique solutions take no constraints: they break the symmetries")
    if row_set is not None:
        _arguments.integer(row_set, "row_set", range(2**board.n))
    return _pull_solutions(board, options, unique)


def estimate(n: SupportsIndex | Board, *, queens: Squares = (), blocked: Squares = (),
             row_set: SupportsIndex | None = None, symmetric: Turn | None = None,
             threads: SupportsIndex | None = None, engine: str | None = None,
             simd: str | None = None, gpu: bool = False, devices: Iterable[SupportsIndex] = (),
             checkpoint: FileName | None = None, shard: Shard | None = None,
             part: Shard | None = None,
             sample_seconds: SupportsFloat = _native.sample_seconds) -> Estimate:
    """Returns the time and memory that count() would take here, with the same arguments.

    It times a sample of the work, for at most about 1.4 times sample_seconds. A checkpoint is only
    read, and the time is for what it lacks.
    """
    board = board_of(n, queens, blocked)
    options = _arguments.options(board.queens, board.blocked, row_set=row_set, symmetric=symmetric,
                                 threads=threads, engine=engine, simd=simd, gpu=gpu,
                                 devices=devices, checkpoint=checkpoint, shard=shard, part=part)
    seconds = _arguments.real(sample_seconds, "sample_seconds")
    return Estimate(*_native.estimate(board.n, options, seconds, warner()))


def merge(checkpoints: Iterable[FileName]) -> int:
    """Returns the total of one count's checkpoints, such as its shards leave.

    Raises RuntimeError, naming the units, if some are missing.
    """
    return _native.merge(_arguments.file_names(checkpoints, "checkpoints"), warner())


def list_devices() -> list[Device]:
    """Returns the devices of every OpenCL driver, or none if this build has no OpenCL."""
    return [Device(*fields) for fields in _native.devices()]


def _run_count(n: int, options: _native.Options, progress: Watcher | bool | None,
               unique: bool) -> int:
    with watching(progress, f"n = {n}") as report:
        return _native.count(n, options, unique, report, warner(depth=2))


def _pull_solutions(board: Board, options: _native.Options, unique: bool) -> Iterator[Solution]:
    has_marks = bool(board.queens or board.blocked)
    after: list[int] = []
    most = 1
    while True:
        batch, is_last = _native.next_solutions(board.n, options, unique, after, most)
        for columns in batch:
            solution = Solution(columns)
            if has_marks:
                solution._board = board
            yield solution
        if is_last:
            return
        after, most = batch[-1], min(4 * most, _LARGEST_BATCH)
