"""Level 2's counts, and how they are remembered."""

import itertools
import os
import shutil
import unittest
from pathlib import Path
from unittest import mock

from levels import InstructionCounter, count_instructions, profile
from output import Refusal
from program import Program
from support import ToolTest


@unittest.skipUnless(shutil.which("valgrind"), "needs valgrind")
class CountingTest(ToolTest):
    def test_the_marks_give_the_count_that_callgrind_does(self) -> None:
        program = Program("head", Path(os.environ["NQUEENS_BIN"], "nqueens-gate"))
        case = "dense_query_list/n:26"
        by_callgrind = int(profile(program, case).rpartition("totals:")[2])
        self.assertAlmostEqual(count_instructions(program, case) / by_callgrind, 1, delta=0.001)

    def test_a_program_without_marks_is_not_counted_whole(self) -> None:
        script = self.folder / "program"
        script.write_text("#!/bin/sh\necho null")
        script.chmod(0o755)
        with self.assertRaisesRegex(Refusal, "does not mark"):
            count_instructions(Program("base", script), "a")


class RememberingTest(ToolTest):
    """Each real count is one more than the last."""

    def setUp(self) -> None:
        super().setUp()
        self.cache = self.folder / "cache"
        for patch in (mock.patch.dict(os.environ, XDG_CACHE_HOME=str(self.cache)),
                      mock.patch("levels.count_instructions",
                                 side_effect=itertools.count(101))):
            patch.start()
            self.addCleanup(patch.stop)

    def count(self, code: str = "one", case: str = "a", recounts: bool = False,
              machine: bytes = b"") -> int:
        (self.folder / "program").write_text(code)
        with mock.patch("subprocess.run", return_value=mock.Mock(stdout=machine)):
            return InstructionCounter(Program("head", self.folder / "program"),
                                      recounts).count(case)

    def test_only_the_same_case_of_the_same_program_is_remembered(self) -> None:
        self.assertEqual([self.count(), self.count(code="two"), self.count(case="b"), self.count()],
                         [101, 102, 103, 101])

    def test_a_changed_library_is_counted_anew(self) -> None:
        library = self.folder / "libc.so"
        listing = f"\tlibc.so => {library} (0x7f00)\n".encode()
        for version, expected in ("old", 101), ("old", 101), ("new", 102):
            library.write_text(version)
            self.assertEqual(self.count(machine=listing), expected)

    def test_a_recount_replaces_what_was_remembered(self) -> None:
        self.assertEqual([self.count(), self.count(recounts=True), self.count()], [101, 102, 102])

    def test_a_file_that_was_cut_short_is_not_believed(self) -> None:
        self.count()
        [file] = self.cache.glob("*/*")
        file.write_text("10")
        self.assertEqual(self.count(), 102)

    def test_a_file_that_is_too_long_for_a_count_is_not_believed(self) -> None:
        self.count()
        [file] = self.cache.glob("*/*")
        file.write_text("1" * 10**6 + "\n")
        self.assertEqual(self.count(), 102)

    def test_a_cache_that_cannot_be_written_is_no_error(self) -> None:
        self.cache.touch()
        self.assertEqual([self.count(), self.count()], [101, 102])
