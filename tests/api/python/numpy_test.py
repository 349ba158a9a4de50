"""NumPy's arrays and scalars as arguments. The package itself never imports NumPy."""

import contextlib
import io
import unittest

import nqueens
import numpy as np
from nqueens import Board
from support import brute_force, python

NAUCK = ((3, 3), (4, 1))


def mask_of(n, squares):
    mask = np.zeros((n, n), dtype=bool)
    for square in squares:
        mask[square] = True
    return mask


class NumPyTest(unittest.TestCase):
    def test_the_package_does_not_import_it(self):
        script = "import nqueens, sys; print(nqueens.count(8, queens=[(3, 3)]), *sys.modules)"
        count, *modules = python("-c", script).stdout.split()
        self.assertEqual(count, "8")
        self.assertNotIn("numpy", modules)

    def test_a_boolean_array_is_a_mask(self):
        chance = np.random.default_rng(1850)
        for n in (0, 1, 2, 2, 2, 3, 5, 6, 7):
            mask = chance.random((n, n)) < 0.3
            squares = [(r, c) for r in range(n) for c in range(n) if mask[r, c]]
            self.assertEqual(Board(n, mask, mask.tolist()), Board(n, squares, squares))
            self.assertEqual(nqueens.count(n, blocked=mask), len(brute_force(n, blocked=squares)))
        self.assertEqual(nqueens.count(Board(8), queens=mask_of(8, NAUCK)), 2)
        for shape in ((7, 7), (8, 2), (2, 8)):
            self.assertRaisesRegex(ValueError, "blocked is a mask, so it must be 8 by 8",
                                   nqueens.count, 8, blocked=np.ones(shape, dtype=bool))

    def test_an_array_of_pairs_is_squares(self):
        mask = mask_of(8, NAUCK)
        for pairs in (np.argwhere(mask), list(np.argwhere(mask)), zip(*np.nonzero(mask)),
                      np.array(NAUCK, dtype=np.uint8)):
            self.assertEqual(Board(8, pairs).queens, NAUCK)
        self.assertEqual(nqueens.count(8, queens=np.argwhere(mask_of(8, []))), 92)
        self.assertEqual(Board(2, np.argwhere(np.eye(2)).tolist()).queens, ((0, 0), (1, 1)))

    def test_what_only_looks_like_pairs_is_refused(self):
        cases = [(8, np.nonzero(mask_of(8, NAUCK[:marks]))) for marks in (0, 1, 2)]
        cases += [(8, dict(NAUCK)), (8, [dict(NAUCK)]), (8, dict.fromkeys(NAUCK))]
        cases += [(n, np.eye(n, dtype=kind)) for n in (1, 2, 8) for kind in (int, float)]
        for n, value in cases:
            for name in ("queens", "blocked"):
                with self.subTest(n=n, value=value):
                    self.assertRaisesRegex(TypeError, rf"^{name} .*np\.argwhere",
                                           nqueens.count, n, **{name: value})

    def test_its_scalars_do_for_pythons(self):
        self.assertEqual(nqueens.count(np.int8(8), threads=np.uint64(1), gpu=np.False_,
                                       progress=np.False_, shard=(np.int64(0), np.int64(1))), 92)
        self.assertEqual(nqueens.count(12, row_set=np.uint32(0xd92)), 35)
        self.assertEqual(len(list(nqueens.solutions(8, unique=np.True_))), 12)
        with contextlib.redirect_stderr(io.StringIO()) as shown:
            self.assertEqual(nqueens.count_unique(8, progress=np.True_), 12)
        self.assertIn("\n", shown.getvalue())

    def test_its_errors_name_the_argument(self):
        for name, value in (("n", np.True_), ("n", np.array([8])), ("threads", np.float64(1)),
                            ("gpu", np.int64(0)), ("gpu", np.array([True])),
                            ("queens", np.array([1, 3])), ("queens", np.array(3)),
                            ("blocked", np.array([[1.0, 2.0]])), ("progress", np.int64(1)),
                            ("devices", np.array([0.5]))):
            with self.subTest(name=name, value=value):
                self.assertRaisesRegex(TypeError, rf"\b{name} must", nqueens.count,
                                       **{"n": 8, name: value})
