"""What the tests of the Python package share."""

import os
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterable
from itertools import permutations


class InScratchFolder(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)


def python(*arguments: str) -> subprocess.CompletedProcess[str]:
    """Runs another interpreter, and fails rather than wait for ever."""
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True,
                          timeout=120, check=False)


def brute_force(n: int, queens: Iterable[tuple[int, int]] = (),
                blocked: Iterable[tuple[int, int]] = ()) -> list[tuple[int, ...]]:
    return [columns for columns in permutations(range(n))
            if all(columns[row] == column for row, column in queens)
            and all(columns[row] != column for row, column in blocked)
            and len({row + column for row, column in enumerate(columns)}) == n
            and len({row - column for row, column in enumerate(columns)}) == n]
