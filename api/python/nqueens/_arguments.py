"""Turns arguments into the plain values that the compiled module takes, or says what is wrong.

Only their form is checked here. The library judges their meaning, as it does for C and C++.
"""

import operator
import os
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypeVar

from . import _native

Square = tuple[int, int]
Squares = Iterable[Iterable[SupportsIndex]]
FileName = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Shard = tuple[SupportsIndex, SupportsIndex] | str
Turn = Literal["half", "quarter"]

_Item = TypeVar("_Item")
_INT = range(-2**31, 2**31)
_SYMMETRIES = {None: 0, "half": 1, "quarter": 2}


def plain(value: Any) -> Any:
    """A NumPy array as nested lists, and a NumPy scalar as Python's own. It imports no NumPy."""
    kind = type(value)  # A mock or a proxy has every attribute, but its class does not.
    return value.tolist() if hasattr(kind, "ndim") and hasattr(kind, "tolist") else value


def integer(value: SupportsIndex, name: str, allowed: range = _INT) -> int:
    """Takes NumPy's and SageMath's integers too."""
    value = plain(value)
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    number = operator.index(value)
    if number not in allowed:
        raise ValueError(f"{name} is out of range: {number}")
    return number


def flag(value: bool, name: str) -> bool:
    """Is strict, since gpu=0 might mean either no GPU or the first."""
    if not isinstance(plain(value), bool):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def items(values: Iterable[_Item], name: str, kind: str) -> Iterator[_Item]:
    values = plain(values)
    if isinstance(values, (str, bytes, Mapping)) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be {kind}, not {reprlib.repr(values)}")
    return iter(values)


def squares(values: Squares, name: str, n: int) -> tuple[Square, ...]:
    """The squares of (row, column) pairs or of a boolean mask: in order, and each only once."""
    def refusal(what: str) -> TypeError:
        return TypeError(f"{name} must be (row, column) pairs or a boolean mask, not {what}; "
                         "np.argwhere(mask).tolist() gives the pairs of any mask")

    # Each of these can have the shape of pairs, and would then be misread.
    if isinstance(values, tuple) and any(getattr(value, "ndim", 0) for value in values):
        raise refusal("a tuple of arrays, as np.nonzero gives")
    if isinstance(values, Mapping):
        raise refusal("a dict")
    rows = []
    for value in items(values, name, "a list of (row, column) pairs"):
        if isinstance(value, (Mapping, Set)):
            raise refusal(f"a list with a {type(value).__name__} in it")
        rows.append([plain(item)
                     for item in items(value, f"each square of {name}", "a (row, column) pair")])

    if any(rows) and all(isinstance(item, bool) for row in rows for item in row):
        if len(rows) != n or any(len(row) != n for row in rows):
            raise ValueError(f"{name} is a mask, so it must be {n} by {n}")
        return tuple((r, c) for r in range(n) for c in range(n) if rows[r][c])
    if rows and getattr(values, "shape", None) == (n, n):
        raise refusal(f"an array of numbers that is {n} by {n}")
    return tuple(sorted({_square(row, name) for row in rows}))


def _square(pair: list[SupportsIndex], name: str) -> Square:
    if len(pair) != 2:
        raise ValueError(f"each square of {name} must be a (row, column) pair, "
                         f"not {reprlib.repr(pair)}")
    return integer(pair[0], f"a row of {name}"), integer(pair[1], f"a column of {name}")


def file_name(value: FileName, name: str) -> bytes:
    if not isinstance(value, (str, bytes, os.PathLike)):
        raise TypeError(f"{name} must be a path, not {type(value).__name__}")
    encoded = os.fsencode(value)
    if not encoded or b"\0" in encoded:
        raise ValueError(f"{name} must name a file, and {value!r} cannot")
    return encoded


def file_names(values: Iterable[FileName], name: str) -> list[bytes]:
    return [file_name(value, f"each of {name}") for value in items(values, name, "a list of paths")]


def real(value: SupportsFloat, name: str) -> float:
    if not hasattr(plain(value), "__float__"):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    return float(value)


def text(value: str, name: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    return value


def _word(value: str | None, name: str) -> str:
    if value is not None and not text(value, name).isprintable():
        raise ValueError(f"there is no {name} {value!r}")
    return value or ""


def _shard(value: Shard, name: str) -> tuple[int, int, int]:
    """The first index, the number of parts, and the last index."""
    wrong = f"{name} must be (I, K), 'I/K' or 'I-J/K', not {value!r}"
    numbers: tuple[SupportsIndex, ...]
    value = plain(value)
    if isinstance(value, str):
        match = re.fullmatch(r"([0-9]+)(?:-([0-9]+))?/([0-9]+)", value)
        if not match:
            raise ValueError(wrong)
        numbers = int(match[1]), int(match[3]), int(match[2] or match[1])
    elif isinstance(value, (tuple, list)) and len(value) == 2:
        numbers = value[0], value[1], value[0]
    else:
        raise TypeError(wrong)
    index, parts, last = (integer(number, f"a number of {name}", range(2**64))
                          for number in numbers)
    return index, parts, last


def options(queens: Iterable[Square] = (), blocked: Iterable[Square] = (), *,
            row_set: SupportsIndex | None = None, symmetric: Turn | None = None,
            threads: SupportsIndex | None = None, engine: str | None = None,
            simd: str | None = None, gpu: bool = False, devices: Iterable[SupportsIndex] = (),
            checkpoint: FileName | None = None, shard: Shard | None = None,
            part: Shard | None = None, label: str | None = None) -> _native.Options:
    if not isinstance(symmetric, str | None) or symmetric not in _SYMMETRIES:
        raise ValueError(f"symmetric must be 'half' or 'quarter', not {symmetric!r}")
    return _native.Options(
        queens=list(queens),
        blocked=list(blocked),
        row_set=None if row_set is None else integer(row_set, "row_set", range(2**32)),
        symmetric=_SYMMETRIES[symmetric],
        threads=0 if threads is None else integer(threads, "threads"),
        engine=_word(engine, "engine"),
        simd=_word(simd, "simd"),
        checkpoint=None if checkpoint is None else file_name(checkpoint, "checkpoint"),
        gpu=flag(gpu, "gpu"),
        devices=[integer(number, "each of devices")
                 for number in items(devices, "devices", "a list of numbers")],
        shard=None if shard is None else _shard(shard, "shard"),
        part=None if part is None else _shard(part, "part"),
        label=b"" if label is None else os.fsencode(text(label, "label")))
