"""Boards: reading them, and their pictures."""

import pickle
from pathlib import Path
from xml.etree import ElementTree

import nqueens
from nqueens import Board
from support import InScratchFolder

PUZZLE = Board(5, queens=[(0, 0)], blocked=[(4, 3)])


def shapes(svg: str) -> set[tuple[str, int, int]]:
    """Each shape that is put on a square, with its row and column."""
    uses = ElementTree.fromstring(svg).iterfind(".//{*}use[@x]")
    return {(use.attrib["{http://www.w3.org/1999/xlink}href"], int(use.attrib["y"]),
             int(use.attrib["x"])) for use in uses}


class BoardTest(InScratchFolder):
    def test_it_stands_for_n_and_takes_more_constraints(self) -> None:
        self.assertEqual(list(nqueens.solutions(PUZZLE)), [(0, 3, 1, 4, 2)])
        self.assertEqual(nqueens.count(Board(8, [(3, 3)]), queens=[(4, 1)]), 2)
        self.assertEqual(nqueens.count(PUZZLE, blocked=[(4, 2)]), 0)

    def test_it_is_a_value(self) -> None:
        self.assertEqual({Board(4, [[1, 0], (0, 2), (1, 0)])}, {Board(4, [(0, 2), (1, 0)])})
        self.assertEqual(pickle.loads(pickle.dumps(PUZZLE)), PUZZLE)
        self.assertRaises(AttributeError, setattr, PUZZLE, "n", 6)
        self.assertRaises(ValueError, Board, 4, [(4, 0)])

    def test_it_reads_what_the_command_does(self) -> None:
        Path("grid.txt").write_text(str(PUZZLE), encoding="utf-16")
        self.assertEqual(Board.read("grid.txt"), PUZZLE)
        self.assertEqual(Board.parse(str(PUZZLE).replace("Q", "♛")), PUZZLE)
        self.assertEqual(Board.parse("2Q5/8/8/1Q6/8/8/8/8 w - - 0 1"), Board(8, [(0, 2), (3, 1)]))

    def test_it_refuses_what_is_no_grid(self) -> None:
        Path("grid.txt").write_text("Q...\n..?.\n....\n....\n")
        self.assertRaisesRegex(ValueError, "'grid.txt': line 2", Board.read, "grid.txt")
        self.assertRaisesRegex(ValueError, "too large", Board.read, "/dev/zero")
        self.assertRaises(FileNotFoundError, Board.read, "none.txt")
        self.assertRaises(TypeError, Board.parse, None)

    def test_pictures(self) -> None:
        marks = {("#fixed", 0, 0), ("#blocked", 4, 3)}
        self.assertEqual(shapes(PUZZLE._repr_svg_()), marks)
        solution = pickle.loads(pickle.dumps(next(nqueens.solutions(PUZZLE))))
        self.assertEqual(shapes(solution._repr_svg_()), marks | {
            ("#queen", 1, 3), ("#queen", 2, 1), ("#queen", 3, 4), ("#queen", 4, 2)})
        self.assertEqual(shapes(next(nqueens.solutions(1))._repr_svg_()), {("#queen", 0, 0)})
