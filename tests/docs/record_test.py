"""Runs the commands of docs/record.md, with and without a wrong unit for them to catch."""

import re
import subprocess
import tempfile
import unittest
import zlib
from os import environ
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs/record.md").read_text(encoding="utf-8")
BEFORE, AFTER = PAGE.split("## If a unit is wrong")
ENVIRONMENT = environ | {"PATH": f"{environ['NQUEENS_BIN']}:{environ['PATH']}"}


def plant(file):
    """Adds 4 to a count that no check has met, under a good checksum. Returns its unit."""
    lines = file.read_bytes().splitlines()
    header = lines[0].rsplit(b" ", 1)[0]
    claims = [line.split() for line in lines if line.startswith(b"unit ")]
    units = [words[1] for words in claims]
    words = next(words for words in claims if units.count(words[1]) == 1)
    text = b"unit %s %d %s" % (words[1], int(words[2]) + 4, words[3])
    lines[lines.index(b" ".join(words))] = b"%s %08x" % (text, zlib.crc32(header + b"\n" + text))
    file.write_bytes(b"\n".join(lines) + b"\n")
    return int(words[1])


class RecordTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def shell(self, script):
        return subprocess.run(["bash", "-e", "-c", script], cwd=self.folder, env=ENVIRONMENT,
                              capture_output=True, text=True, check=False)

    def follow(self, text):
        done = self.shell("".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)))
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_a_planted_wrong_unit_is_caught_and_mended_and_stays_on_record(self):
        output = self.follow(BEFORE)
        self.assertIn("\n666090624\n", output)
        self.assertIn("10 by the slow checker, 100 by the other join", output)

        unit = plant(self.folder / "q18/cellar.txt")
        merged = self.shell("nqueens merge q18/*.txt")
        self.assertEqual((merged.returncode, merged.stdout), (1, ""))
        self.assertIn("--sample all --again", merged.stderr)

        self.assertRegex(self.follow(AFTER), f"(?s)unit {unit} differs: .*found it\n")
        report = (self.folder / "q18.md").read_text(encoding="utf-8")
        self.assertIn("The total is **666090624**.", report)
        self.assertIn("Recounts have contradicted 1 count.", report)
        self.follow(report.replace("```bash", "```sh"))

    def test_a_sound_count_has_no_wrong_unit(self):
        self.assertNotIn("found it", self.follow(PAGE))
        self.assertNotIn("contradicted", (self.folder / "q18.md").read_text(encoding="utf-8"))
