"""Each command in the manual's console blocks must print the lines that follow it."""

import re
import subprocess
import tempfile
import unittest
from os import environ
from pathlib import Path

PAGES = sorted((Path(__file__).parents[2] / "docs").glob("*.md"))
ENVIRONMENT = environ | {"PATH": f"{environ['NQUEENS_BIN']}:{environ['PATH']}"}


def examples(page: Path) -> list[tuple[str, str]]:
    blocks = re.findall(r"```console\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.MULTILINE)


class SessionsTest(unittest.TestCase):
    def test_each_command_prints_what_the_page_says(self) -> None:
        found = [(page.name, *example) for page in PAGES for example in examples(page)]
        self.assertTrue(found)
        for page, command, output in found:
            with self.subTest(page=page, command=command), tempfile.TemporaryDirectory() as folder:
                self.assertEqual(subprocess.check_output(command, shell=True, text=True, cwd=folder,
                                                         env=ENVIRONMENT), output)
