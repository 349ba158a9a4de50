"""The gate on git revisions, of a tiny project whose nqueens-gate is a shell script.

Also the faults that the gate's trials plant.
"""

import itertools
import shutil
import unittest

from faults import FAULTS, TOOLS, Fault
from gate import REPOSITORY
from output import Refusal
from revisions import commit_everything
from support import ToolTest

PROJECT = """\
cmake_minimum_required(VERSION 3.22)
project(tiny NONE)
file(COPY nqueens-gate DESTINATION bin)
add_custom_target(nqueens-gate)
"""


@unittest.skipUnless(shutil.which("git"), "needs git")
class RevisionsTest(ToolTest):
    def setUp(self) -> None:
        super().setUp()
        self.repository.mkdir()
        (self.repository / "CMakeLists.txt").write_text(PROJECT)
        (self.repository / "bench").mkdir()
        (self.repository / "bench/gate_main.cpp").write_text("// usage: turns CASE")
        self.write_program()
        commit_everything(self.repository)

    def write_program(self, cases: str = '"a": 1', nodes: int = 10, seconds: float = 1,
                      first: str = "", counts: str = "", reply: str = "") -> None:
        program = self.repository / "nqueens-gate"
        reply = reply or f"echo {round(seconds * 1e9)} 1"
        program.write_text(f"""#!/bin/sh
            {first}
            case $1 in
              list) echo '{{{cases}}}' ;;
              work) echo '{{"answer": "92", "nodes": {nodes}{counts}}}' ;;
              turns) echo ready; while [ -n "$(head -c 1)" ]; do {reply}; done ;;
              *) echo 'usage: turns CASE' ;;
            esac""")
        program.chmod(0o755)

    def contents(self) -> dict[str, bytes]:
        return {str(p): p.read_bytes() for p in self.repository.rglob("*") if p.is_file()}

    def test_the_working_tree_is_compared_and_left_alone(self) -> None:
        (self.repository / "untracked.cmake").write_text("")
        (self.repository / "CMakeLists.txt").write_text(PROJECT + "include(untracked.cmake)")
        self.write_program(nodes=11, seconds=1.15)
        before = self.contents()
        self.assertEqual(self.gate("HEAD", "--levels", "1,3"), (
            1, {"a answer": "ok", "a nodes": "regression", "a time": "regression"}))
        self.assertEqual(self.contents(), before)

    def test_two_commits_ignore_the_working_tree(self) -> None:
        self.write_program(cases='"a": 1, "b": 1', nodes=9)
        commit_everything(self.repository)
        self.write_program(nodes=99)
        self.assertEqual(self.gate("HEAD~", "HEAD", "--levels", "1,3"), (
            0, {"a answer": "ok", "a nodes": "better", "a time": "ok", "b case": "new"}))

    def test_a_case_that_is_gone_fails_only_when_asked(self) -> None:
        self.write_program(cases='"a": 1, "b": 1')
        commit_everything(self.repository)
        self.write_program()
        self.assertEqual(self.gate("HEAD", "--levels", "1")[0], 0)
        self.assertEqual(self.gate("HEAD", "--levels", "1", "--fail-on-gone"),
                         (1, {"a answer": "ok", "a nodes": "ok", "b case": "regression"}))

    def test_work_on_several_threads_varies_and_is_not_compared(self) -> None:
        self.write_program(cases='"a": 2', nodes=11)
        self.assertEqual(self.gate("HEAD", "--levels", "1"), (0, {"a answer": "ok"}))

    def test_memory_is_compared_where_both_sides_report_it(self) -> None:
        self.write_program(counts=', "memory": 50000000')
        self.assertNotIn("a memory", self.gate("HEAD", "--levels", "1")[1])
        commit_everything(self.repository)
        self.write_program(counts=', "memory": 56000000')
        self.assertEqual(self.gate("HEAD", "--levels", "1")[1]["a memory"], "regression")
        self.assertEqual(self.gate("HEAD", "--levels", "1", "--memory-threshold", "15")[0], 0)

    def test_a_devices_case_has_its_work_compared_and_nothing_else(self) -> None:
        self.write_program(cases='"a": 0', counts=', "bundles": 5, "memory": 10000000')
        commit_everything(self.repository)
        self.write_program(cases='"a": 0', counts=', "bundles": 6, "memory": 90000000', seconds=2)
        self.assertEqual(self.gate("HEAD", "--levels", "1,3"),
                         (1, {"a answer": "ok", "a nodes": "ok", "a bundles": "regression"}))

    def test_a_built_program_can_stand_for_a_revision(self) -> None:
        built = shutil.copy(self.repository / "nqueens-gate", self.folder)
        self.write_program(nodes=11)
        self.assertEqual(self.gate(built, "--levels", "1")[1]["a nodes"], "regression")
        with self.assertRaisesRegex(Refusal, "is an input"):
            self.gate(built, "--markdown", built)

    def test_a_head_that_breaks_off_its_turns_or_garbles_its_answer_is_a_regression(self) -> None:
        for reply in "exit 1", "exit 0", "echo nonsense":
            self.write_program(reply=reply)
            self.assertEqual(self.gate("HEAD", "--levels", "3"), (1, {"a time": "regression"}))
        self.write_program(first='[ "$2" = a ] && exit 0')
        self.assertEqual(self.gate("HEAD", "--levels", "1,3"),
                         (1, {"a answer": "regression", "a time": "regression"}))

    def test_a_base_that_takes_no_turns_is_refused_in_one_line_before_any_build(self) -> None:
        old_program = self.folder / "nqueens-gate"
        old_program.write_text("#!/bin/sh\necho 'usage: time CASE'")
        (self.repository / "CMakeLists.txt").write_text('message(FATAL_ERROR "was built")')
        (self.repository / "bench/gate_main.cpp").write_text("// usage: time CASE")
        commit_everything(self.repository)
        (self.repository / "bench/gate_main.cpp").unlink()
        commit_everything(self.repository)
        for base in str(old_program), "HEAD~", "HEAD":
            with self.assertRaisesRegex(Refusal, r"\A.* is too old for the gate.*\Z"):
                self.gate(base, "HEAD~2", "--levels", "1")

    def test_a_failing_head_is_a_regression_and_a_failing_base_is_skipped(self) -> None:
        self.write_program(first='[ "$2" = a ] && exit 1')
        self.assertEqual(self.gate("HEAD", "--levels", "1"), (1, {"a answer": "regression"}))
        commit_everything(self.repository)
        self.assertEqual(self.gate("HEAD", "HEAD~", "--levels", "1"), (3, {"a answer": "skipped"}))

    def test_noise_that_outlasts_the_time_limit_is_inconclusive(self) -> None:
        flag = f'"{self.folder}/flag"'
        self.write_program(reply=f"rmdir {flag} && echo 2000000000 1 || "
                                 f"{{ mkdir {flag}; echo 500000000 1; }}")
        self.assertEqual(self.gate("HEAD", "--levels", "3", "--time-limit", "0"),
                         (3, {"a time": "inconclusive"}))

    def test_an_unknown_revision_and_a_failed_build_are_refused(self) -> None:
        with self.assertRaisesRegex(Refusal, "neither a file nor a commit"):
            self.gate("nonsense")
        (self.repository / "CMakeLists.txt").write_text('message(FATAL_ERROR "broken")')
        with self.assertRaisesRegex(Refusal, "(?s)from the working tree.*broken"):
            self.gate("HEAD", "--levels", "1")


class FaultsTest(ToolTest):
    def test_every_fault_still_finds_its_place_in_the_sources(self) -> None:
        """The trials are too slow for CI, so a rename would otherwise break them unseen."""
        for fault in itertools.chain(*FAULTS.values()):
            with self.subTest(file=fault.file, pattern=fault.pattern):
                self.assertNotEqual(fault.planted(REPOSITORY).removeprefix(TOOLS),
                                    (REPOSITORY / fault.file).read_text(encoding="utf-8"))

    def test_a_fault_with_no_file_no_place_or_two_places_is_refused(self) -> None:
        fault = Fault("a.cpp", "fast", "slow", "case", "time")
        for text, matches in (None, 0), ("quick", 0), ("fast fast", 2):
            if text:
                (self.folder / "a.cpp").write_text(text)
            with self.assertRaisesRegex(Refusal, f"a.cpp has {matches} matches of fast"):
                fault.planted(self.folder)
