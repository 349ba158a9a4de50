"""The Python in docs/units.md defines the unit lists, so the engines must list the same units."""

import json
import os
import random
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

COMMAND = Path(os.environ["NQUEENS_BIN"], "nqueens")
PAGE = (Path(__file__).parents[2] / "docs/units.md").read_text(encoding="utf-8")
DEFINITION: dict[str, Any] = {}
exec("".join(re.findall(r"```python\n(.*?)```", PAGE, re.S)), DEFINITION)

Squares = set[tuple[int, int]]


def engine_units(n: int, squares: Squares | None = None, most: int = 10**9) -> list[Any]:
    """The number of units, and then the first of them."""
    masks = [sum(1 << c for r, c in squares if r == row) for row in range(n)] if squares else []
    program = Path(os.environ["NQUEENS_BIN"], "print_split_units")
    text = subprocess.check_output([str(word) for word in (program, n, most, *masks)])
    return [json.loads(line) for line in text.splitlines()]


class SplitUnitsTest(unittest.TestCase):
    def expect_same(self, defined: Any, n: int, squares: Squares | None = None) -> int:
        count, *listed = engine_units(n, squares)
        units = [[[list(item) for item in part] for part in unit[:3]] for unit in defined]
        self.assertEqual(len(units), count, f"n = {n}")
        for number, unit in enumerate(units):
            self.assertTrue(unit == listed[number], f"unit {number} of n = {n} differs")
        return len(units)

    def test_open_boards(self) -> None:
        for n in range(18):
            self.expect_same(DEFINITION["open_board"](n), n)

    def test_boards_with_closed_squares(self) -> None:
        chance = random.Random(1)
        units = 0
        for n in range(2, 15):
            for share in (0.9, 0.5, 0.3):
                squares = {(r, c) for r in range(n) for c in range(n) if chance.random() < share}
                squares = squares - {(0, 0)} | {(0, 1)}
                units += self.expect_same(DEFINITION["other_board"](n, squares), n, squares)
        self.assertGreater(units, 500)

    def test_long_lists_of_odd_halves_are_cut_into_parts(self) -> None:
        for k, parts in ((7, 4), (9, 2), (10, 2)):
            squares = {(r, c) for r in range(28) for c in range(28)
                       if ((r + c) % 2 == 0) == (r < 2 * k)}
            self.assertEqual(self.expect_same(DEFINITION["other_board"](28, squares), 28, squares),
                             parts)

    def test_parts(self) -> None:
        for n, count in ((9, 2), (16, 3), (17, 100), (22, 7)):
            program = Path(os.environ["NQUEENS_BIN"], "print_split_units")
            owners = subprocess.check_output([program, str(n), "parts", str(count)]).split()
            self.assertEqual(DEFINITION["owners"](n, count), list(map(int, owners)))

    def test_table_of_unit_counts(self) -> None:
        sizes, counts = ([int(cell.replace(",", "")) for cell in row.split("|")] for row in
                         re.findall(r"\| n \|(.*)\|\n.*\n\| units of the open board \|(.*)\|",
                                    PAGE)[0])
        self.assertEqual([engine_units(n, most=0)[0] for n in sizes], counts)


def board(n, blocked, mirrored=False):
    """The open squares, the same every time."""
    draw = random.Random(n)
    squares = {(r, c) for r in range(n) for c in range(n) if draw.random() >= blocked}
    return squares | {(r, n - 1 - c) for r, c in squares} if mirrored else squares


def nqueens(n, squares, *arguments):
    grid = "".join("".join("x."[(r, c) in squares] for c in range(n)) + "\n" for r in range(n))
    return subprocess.run(
        [COMMAND, *arguments, "--board", "-"],
        input=grid, text=True, capture_output=True, check=True,
    ).stdout


class SearchUnitsTest(unittest.TestCase):
    """The definitions give the counts that checkpoints record, unit by unit."""

    def check(self, n, squares, units, count_options, list_options=()):
        listed = nqueens(n, squares, "list", "--format", "columns", *list_options).splitlines()
        solutions = [{(r, int(c) - 1) for r, c in enumerate(line.split())} for line in listed]
        self.assertTrue(solutions)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "checkpoint.txt")
            nqueens(n, squares, "count", "--checkpoint", file, *count_options)
            recorded = re.findall(r"^unit (\d+) (\d+)", file.read_text(), re.M)
        expected = [
            (number, weight * sum(map(set(queens).issubset, solutions)))
            for number, (queens, weight) in enumerate(units)
        ]
        self.assertEqual(sorted((int(unit), int(count)) for unit, count in recorded), expected)

    def test_bitboard(self):
        for n, squares in [(9, board(9, 0)), (11, board(11, 0.4, True)), (15, board(15, 0.5))]:
            units = DEFINITION["bitboard_units"](n, squares)
            self.check(n, squares, units, ["--engine", "bitboard"])

    def test_tightest(self):
        for n, blocked in [(1, 0), (8, 0), (10, 0), (15, 0.4), (20, 0.6), (26, 0.72)]:
            squares = board(n, blocked)
            units = DEFINITION["tightest_units"](n, squares)
            self.check(n, squares, units, ["--engine", "tightest"])

    def test_turns(self):
        for name, quarter_turns, n, squares in [
            ("half", 2, 1, board(1, 0)),
            ("half", 2, 13, board(13, 0)),
            ("half", 2, 16, board(16, 0.1)),
            ("half", 2, 16, board(16, 0.3, True)),
            ("quarter", 1, 17, board(17, 0)),
            ("quarter", 1, 20, board(20, 0.03)),
        ]:
            options = ["--symmetric", name]
            units = DEFINITION["turn_units"](n, squares, quarter_turns)
            self.check(n, squares, units, options, options)
