"""The program in docs/checkpoints.md must read the files that the command writes."""

import subprocess
import sys
import tempfile
import unittest
from os import environ
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs/checkpoints.md").read_text(encoding="utf-8")
PROGRAM = PAGE.split("```python\n")[1].split("```")[0]


def read(file: Path) -> tuple[int, str]:
    done = subprocess.run([sys.executable, "-c", PROGRAM, file], capture_output=True, text=True,
                          check=False)
    return done.returncode, done.stdout


class ReaderTest(unittest.TestCase):
    def test_it_gives_the_total_of_a_sound_file_and_of_no_other(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "q10.txt")
            subprocess.check_output([Path(environ["NQUEENS_BIN"], "nqueens"), "10",
                                     "--checkpoint", file])
            self.assertEqual(read(file), (0, "724\n"))
            file.write_text(file.read_text().replace("\nunit 0 ", "\nunit 0 1"))
            self.assertEqual(read(file), (1, ""))
