"""Boards and solutions. They are read and drawn by the same C++ code as in the command."""

import os
from dataclasses import dataclass
from typing import SupportsIndex

from . import _arguments, _native
from ._arguments import FileName, Square, Squares


@dataclass(frozen=True, init=False)
class Board:
    """An n by n board with fixed queens and blocked squares, each a (row, column) pair from 0.

    Either may also be given as an n by n boolean mask. A Board can stand for n in count(),
    solutions() and estimate(). Jupyter shows it as a chessboard, and str() gives a grid that
    parse() reads back, unless the board has no squares or has a queen on a blocked one.

    >>> print(Board(4, queens=[(0, 1)], blocked=[(3, 3)]))
    .Q..
    ....
    ....
    ...x
    """

    n: int
    queens: tuple[Square, ...]
    blocked: tuple[Square, ...]

    def __init__(self, n: SupportsIndex, queens: Squares = (), blocked: Squares = ()) -> None:
        object.__setattr__(self, "n", _arguments.integer(n, "n"))
        object.__setattr__(self, "queens", _arguments.squares(queens, "queens", self.n))
        object.__setattr__(self, "blocked", _arguments.squares(blocked, "blocked", self.n))
        _native.check_board(self.n, self.queens, self.blocked)

    @classmethod
    def parse(cls, text: str | bytes) -> "Board":
        """Reads a grid: Q is a fixed queen, x a blocked square and a dot a free one.

        It takes every layout that the command's --board does, such as tables, nested lists and
        FEN. Raises ValueError, naming the line, unless the text holds exactly one board.

        >>> Board.parse("[[0, 1], [0, 0]]")
        Board(n=2, queens=((0, 1),), blocked=())
        """
        if not isinstance(text, (str, bytes)):
            raise TypeError(f"text must be str or bytes, not {type(text).__name__}")
        return cls(*_native.parse_board(text.encode() if isinstance(text, str) else text))

    @classmethod
    def read(cls, path: FileName) -> "Board":
        """Reads a grid from a file, as parse() does from text."""
        name = os.fsdecode(_arguments.file_name(path, "path"))
        with open(name, "rb") as file:
            text = file.read(_native.most_grid_bytes + 1)  # So that an endless file is refused.
        try:
            return cls.parse(text)
        except ValueError as error:
            raise ValueError(f"{name!r}: {error}") from None

    def __str__(self) -> str:
        marks = dict.fromkeys(self.blocked, "x") | dict.fromkeys(self.queens, "Q")
        return "\n".join("".join(marks.get((row, column), ".") for column in range(self.n))
                         for row in range(self.n))

    def _repr_svg_(self) -> str:
        return _native.draw_board(self.n, self.queens, self.blocked, ())


class Solution(tuple[int, ...]):
    """A tuple with the column of each row's queen. Jupyter shows it as a chessboard."""

    _board: Board | None = None  # Set only where there are constraints to draw.

    def _repr_svg_(self) -> str:
        board = self._board or Board(len(self))
        return _native.draw_board(board.n, board.queens, board.blocked, self)


def board_of(n: SupportsIndex | Board, queens: Squares, blocked: Squares) -> Board:
    """The board that a function's first three arguments describe together."""
    if not isinstance(n, Board):
        return Board(n, queens, blocked)
    more = Board(n.n, queens, blocked)
    return Board(n.n, n.queens + more.queens, n.blocked + more.blocked)
