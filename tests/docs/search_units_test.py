"""The Python in the docs' specifications gives the counts that checkpoints record, unit by unit."""

import random
import re
import subprocess
import tempfile
import unittest
from os import environ
from pathlib import Path

COMMAND = Path(environ["NQUEENS_BIN"], "nqueens")
DOCS = Path(__file__).parents[2] / "docs"
SPEC = {}
for page in ("bitboard-units.md", "search-units.md"):
    for code in re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.S):
        exec(code, SPEC)


def board(n, blocked, mirrored=False):
    """The open squares, the same on every run."""
    draw = random.Random(n)
    squares = {(r, c) for r in range(n) for c in range(n) if draw.random() >= blocked}
    return squares | {(r, n - 1 - c) for r, c in squares} if mirrored else squares


def nqueens(n, squares, *arguments):
    grid = "".join("".join("x."[(r, c) in squares] for c in range(n)) + "\n" for r in range(n))
    return subprocess.run(
        [COMMAND, *arguments, "--board", "-"],
        input=grid, text=True, capture_output=True, check=True,
    ).stdout


class Specifications(unittest.TestCase):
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
            self.check(n, squares, SPEC["units"](n, squares), ["--engine", "bitboard"])

    def test_tightest(self):
        for n, blocked in [(1, 0), (8, 0), (10, 0), (15, 0.4), (20, 0.6), (26, 0.72)]:
            squares = board(n, blocked)
            self.check(n, squares, SPEC["tightest_units"](n, squares), ["--engine", "tightest"])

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
            self.check(n, squares, SPEC["turn_units"](n, squares, quarter_turns), options, options)
