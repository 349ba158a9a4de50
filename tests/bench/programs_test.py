"""The real programs, as the tools read them."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from gate import REPOSITORY
from output import Refusal
from program import CaseUnavailable, Program, seat
from results import read_results
from revisions import require_commands
from support import ToolTest
from trials import busy_process

BIN = Path(os.environ["NQUEENS_BIN"])


def kernel_counts_cpu_time() -> bool:
    return Path("/proc/stat").exists() and Path("/proc/stat").read_text().split()[1] != "0"


class GateProgramTest(unittest.TestCase):
    program = Program("head", BIN / "nqueens-gate")

    def test_every_case_gets_its_answer(self) -> None:
        # The devices' cases would first compile the kernel. The gate itself checks them.
        work = {case: self.program.work(case)
                for case, threads in self.program.cases().items() if threads > 0}
        self.assertEqual(work["bitboard/scalar/n:12"]["answer"], "14200")
        for count in "nodes", "vectors", "pairs", "memory":
            self.assertGreater(sum(counts[count] for counts in work.values()), 0)

    def test_it_has_the_commands_that_the_gate_asks_for(self) -> None:
        for file in self.program.path, REPOSITORY / "bench/gate_main.cpp":
            require_commands(file, file)
        with self.assertRaisesRegex(Refusal, "too old"):
            require_commands(BIN / "nqueens-bench", BIN)

    def test_an_unknown_case_is_unavailable(self) -> None:
        with self.assertRaises(CaseUnavailable):
            self.program.work("nonsense")
        with self.assertRaises(CaseUnavailable), seat([self.program], "nonsense", True):
            pass

    def test_memory_is_the_programs_own_and_not_its_parents(self) -> None:
        ballast = b"x" * (256 << 20)
        self.assertLess(self.program.work("bitboard/scalar/n:12")["memory"], len(ballast) / 2)

    def test_long_work_takes_many_slices_or_one_whole_turn(self) -> None:
        case = next(case for case in self.program.cases() if case.startswith("dense_piece"))
        with seat([self.program], case, takes_slices=False) as [player]:
            self.assertTrue(player.turn()[1])
        with seat([self.program], case, takes_slices=True) as [player]:
            for _ in range(2):
                slices = 1
                while not player.turn()[1]:
                    slices += 1
                self.assertGreater(slices, 1)

    def test_a_devices_case_is_unavailable_without_a_driver(self) -> None:
        cases = [case for case, threads in self.program.cases().items() if threads == 0]
        if not cases:
            self.skipTest("built without OpenCL")
        with (tempfile.TemporaryDirectory() as empty,
              mock.patch.dict(os.environ, OCL_ICD_VENDORS=empty, OCL_ICD_FILENAMES=""),
              self.assertRaisesRegex(CaseUnavailable, "no OpenCL device")):
            self.program.work(cases[0])


class JoinsProgramTest(unittest.TestCase):
    def run_joins(self, *arguments: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run([BIN / "nqueens-joins", *arguments], capture_output=True, text=True)

    def test_each_named_k_has_both_times_and_they_add_up(self) -> None:
        _, *lines = self.run_joins("scalar", "2", "14", "4", "5").stdout.splitlines()
        rows = {name: [float(word) for word in words] for name, *words in map(str.split, lines)}
        self.assertEqual(list(rows), ["4", "5", "all"])
        for column in 0, 1:
            self.assertGreater(rows["4"][column], 0)
            self.assertAlmostEqual((rows["4"][column] + rows["5"][column]) / rows["all"][column],
                                   1, places=2)

    def test_a_k_that_the_pair_join_cannot_count_is_refused(self) -> None:
        done = self.run_joins("scalar", "1", "14", "7")
        self.assertEqual(done.returncode, 2)
        self.assertIn("cannot count k = 7", done.stderr)


class SuiteTest(ToolTest):
    def test_a_filtered_recording_has_its_answer_counters_and_context(self) -> None:
        path = self.folder / "results.json"
        subprocess.run([BIN / "nqueens-bench", "--benchmark_filter=count/bitboard/scalar/n:8",
                        f"--benchmark_out={path}"], check=True, capture_output=True)
        results = read_results(path)
        case = results.cases["count/bitboard/scalar/n:8"]
        self.assertEqual(case.answer, "92")
        self.assertLessEqual({"solutions_per_second", "nodes_per_second", "speedup"},
                             set(case.counters))
        self.assertLessEqual({"cpu", "simd", "compiler"}, set(results.context))
        # A build from outside a checkout has no commit.
        self.assertIn(f'"{results.context.get("commit", "")}"',
                      (BIN.parent / "parallel/commit.hpp").read_text())

    def test_the_crowded_boards_get_their_answers(self) -> None:
        path = self.folder / "results.json"
        subprocess.run([BIN / "nqueens-bench", "--benchmark_filter=board/(count|list/n:24)",
                        f"--benchmark_out={path}"], check=True, capture_output=True)
        self.assertEqual(read_results(path).cases["board/list/n:24/queens:8"].answer, "16878")

    @unittest.skipUnless(kernel_counts_cpu_time(), "/proc/stat shows no CPU time")
    def test_a_busy_process_shows_as_other_load(self) -> None:
        path = self.folder / "results.json"
        with busy_process():
            subprocess.run([BIN / "nqueens-bench", "--benchmark_filter=count/reference/scalar/n:8",
                            "--benchmark_repetitions=3", f"--benchmark_out={path}"],
                           check=True, capture_output=True)
        [case] = read_results(path).cases.values()
        # It has a CPU to itself, or half of the only one. More load can only raise the figure.
        self.assertGreater(max(case.counters["other_load"]), 0.25)

    def test_a_bad_flag_or_filter_is_status_2(self) -> None:
        for flag in "--nonsense", "--benchmark_filter=nonsense", "--gpu=0,", "--gpu=-1":
            done = subprocess.run([BIN / "nqueens-bench", flag], capture_output=True)
            self.assertEqual(done.returncode, 2)
