"""The gate on saved Google Benchmark files."""

import contextlib
import io
import math
import os
import random
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any, Sequence

import gate
from output import Refusal
from results import read_results
from support import ToolTest, repetitions, unpadded

STEADY = (10, 10.01, 9.99, 10.02, 9.98)
SLOWER = (12, 12.01, 11.99, 12.02, 11.98)
OURS = {"label": "answer=92"}  # As on every case of the suite.


def failure(name: str, message: str = "out of memory") -> dict[str, Any]:
    return {"name": f"{name}/real_time", "error_occurred": True, "error_message": message}


def old_aggregates(name: str, times: Sequence[float]) -> list[dict[str, Any]]:
    """As the library wrote them before it had "run_type"."""
    values = {"mean": statistics.mean(times), "median": statistics.median(times),
              "stddev": statistics.stdev(times)}
    return [{"name": f"{name}_{suffix}", "iterations": 1000, "real_time": value, "time_unit": "ms"}
            for suffix, value in values.items()]


class SavedFilesTest(ToolTest):
    def compare(self, base: list[dict[str, Any]], head: list[dict[str, Any]],
                *options: str) -> tuple[int, dict[str, str]]:
        return self.gate(self.save("base.json", base), self.save("head.json", head), *options)

    def test_each_verdict_has_its_status(self) -> None:
        base = repetitions("a", *STEADY)
        self.assertEqual(self.compare(base, base), (0, {"a time": "ok"}))
        self.assertEqual(self.compare(base, repetitions("a", *SLOWER)),
                         (1, {"a time": "regression"}))
        for times in (5, 20, 10, 8, 15), (20,):
            self.assertEqual(self.compare(base, repetitions("a", *times)),
                             (3, {"a time": "inconclusive"}))

    def test_thresholds_and_levels_are_options(self) -> None:
        base, head = (repetitions("a", *times, nodes=7, **OURS) for times in (STEADY, SLOWER))
        self.assertEqual(self.compare(base, head, "--time-threshold", "25%")[0], 0)
        self.assertEqual(self.compare(base, head, "--levels", "1"),
                         (0, {"a answer": "ok", "a nodes": "ok"}))

    def test_only_the_suites_counters_are_exact_work(self) -> None:
        def compare(**label: str) -> tuple[int, dict[str, str]]:
            return self.compare(repetitions("a", *SLOWER, nodes=5e8, **label),
                                repetitions("a", *STEADY, nodes=6e8, **label))

        self.assertEqual(compare(), (0, {"a time": "better"}))
        self.assertEqual(compare(label="my own"), (0, {"a time": "better"}))
        self.assertEqual(compare(**OURS),
                         (1, {"a answer": "ok", "a nodes": "regression", "a time": "better"}))

    def test_a_bad_time_leaves_only_its_own_case_undecided(self) -> None:
        good = repetitions("a", *STEADY) + repetitions("b", *STEADY)
        slips = [{"real_time": time} for time in (-1, math.nan, math.inf, None, "1", [], 1e300)]
        for slip in *slips, {"time_unit": "h"}:
            bad = repetitions("b", *STEADY) + [repetitions("b", 10)[0] | slip]
            self.assertEqual(self.compare(good, repetitions("a", *SLOWER) + bad),
                             (1, {"a time": "regression", "b time": "inconclusive"}))
            self.assertEqual(self.compare(repetitions("a", *STEADY) + bad, good),
                             (3, {"a time": "ok", "b time": "inconclusive"}))

    def test_a_bad_aggregate_matters_only_without_the_repetitions(self) -> None:
        good = repetitions("a", *STEADY)
        bad = repetitions("a", -1, aggregate_name="mean")
        self.assertEqual(self.compare(good, good + bad), (0, {"a time": "ok"}))
        self.assertEqual(self.compare(good, bad), (3, {"a time": "inconclusive"}))

    def test_cases_that_cannot_be_compared_spoil_nothing(self) -> None:
        both = repetitions("a", *STEADY) + repetitions("zero", 0, 0)
        base = both + repetitions("gone", 1) + repetitions("skips", 1) + [
            failure("never runs"), failure("mended")]
        head = both + repetitions("new", 1) + repetitions("mended", 1) + [
            failure("never runs"), {"name": "skips", "skipped": True}]
        self.assertEqual(self.compare(base, head), (0, {
            "a time": "ok", "zero time": "zero", "gone case": "gone", "new case": "new",
            "skips case": "skipped", "never runs case": "skipped", "mended case": "skipped"}))

    def test_a_case_that_ran_in_the_base_and_fails_in_the_head_is_a_regression(self) -> None:
        base = repetitions("a", *STEADY)
        skipped = {"name": "a/real_time", "skipped": True}
        for head in [failure("a")], base + [failure("a")], [failure("a"), skipped]:
            for levels in "1", "3":
                self.assertEqual(self.compare(base, head, "--levels", levels),
                                 (1, {"a case": "regression"}))

    def test_a_case_that_is_gone_is_named_last_and_can_be_a_failure(self) -> None:
        head = repetitions("a", *STEADY)
        base = head + repetitions("b", 1) + repetitions("c", 1)
        for option, status, verdict in [("--levels=3", 0, "gone"),
                                        ("--fail-on-gone", 1, "regression")]:
            with contextlib.redirect_stdout(io.StringIO()) as output:
                self.assertEqual(self.compare(base, head, option),
                                 (status, {"a time": "ok", "b case": verdict, "c case": verdict}))
            self.assertTrue(output.getvalue().splitlines()[0].endswith(" Gone: b, c."))
        self.assertEqual(self.compare(head, base, "--fail-on-gone")[0], 0)

    def test_namesakes_are_paired_by_the_order_of_their_indices(self) -> None:
        base = repetitions("a", *STEADY, family_index=0) + repetitions("a", *SLOWER, family_index=1)
        # A new case has moved the indices, and the rows are shuffled, as by random interleaving.
        head = (repetitions("a", *SLOWER, family_index=2) + repetitions("new", 1, family_index=0) +
                repetitions("a", *SLOWER, family_index=1))
        random.Random(1).shuffle(head)
        self.assertEqual(self.compare(base, head), (
            1, {"a time": "regression", "a #2 time": "ok", "new case": "new"}))

    def test_namesakes_are_told_apart_in_every_layout(self) -> None:
        def rows(layout: str, times: Sequence[float], place: int) -> list[dict[str, Any]]:
            return {
                "one family": repetitions("a", *times, family_index=0,
                                          per_family_instance_index=place),
                "no indices": [row | {"repetition_index": index}
                               for index, row in enumerate(repetitions("a", *times))],
                "old": repetitions("a", *times) + old_aggregates("a/real_time", times),
                "old aggregates": old_aggregates("a", times)}[layout]

        for layout in "one family", "no indices", "old", "old aggregates":
            base = rows(layout, STEADY, 0) + rows(layout, STEADY, 1)
            head = rows(layout, SLOWER, 0) + rows(layout, STEADY, 1)
            self.assertEqual(self.compare(base, head),
                             (1, {"a time": "regression", "a #2 time": "ok"}), layout)

    def test_a_counter_that_is_not_finite_costs_only_itself(self) -> None:
        base = repetitions("a", *STEADY, nodes=7, pairs=7, **OURS)
        for value in math.inf, -math.inf, math.nan, None, -1, 10**400, "7":
            head = repetitions("a", *SLOWER, nodes=value, pairs=7, speedup=value, **OURS)
            self.assertEqual(self.compare(base, head), (1, {
                "a answer": "ok", "a time": "regression", "a nodes": "skipped", "a pairs": "ok"}))

    def test_inf_and_nan_as_c_prints_them_are_read(self) -> None:
        path = self.folder / "old.json"
        path.write_text('{"benchmarks": [{"name": "a\\": inf,", "real_time": 2, "time_unit": "s",\n'
                        '"speedup": inf,\r\n"nodes": -nan\n}]}')
        [(name, case)] = read_results(path).cases.items()
        self.assertEqual((name, case.seconds, case.counter("speedup")), ('a": inf,', [2], None))

    def test_the_aggregates_of_an_old_file_are_not_cases(self) -> None:
        rows = repetitions("a", *STEADY) + old_aggregates("a/real_time", STEADY) + [
            {"name": "a_BigO", "real_coefficient": 2.5}, {"name": "a_RMS", "rms": 0.1}]
        self.assertEqual(self.compare(rows, rows), (0, {"a time": "ok"}))

    def test_a_case_may_be_named_like_an_aggregate(self) -> None:
        def case(name: str, **fields: str) -> list[dict[str, Any]]:
            return [row | {"name": name} for row in repetitions("", *STEADY, **fields)]

        rows = case("alone_mean")
        for suffix in "mean", "stddev":
            rows += case(f"old_{suffix}") + old_aggregates(f"old_{suffix}", STEADY)
            rows += case(f"new_{suffix}", run_type="iteration")
        self.assertEqual(self.compare(rows, rows), (0, {f"{name} time": "ok" for name in (
            "alone_mean", "old_mean", "old_stddev", "new_mean", "new_stddev")}))

    def test_answers_are_exact_and_a_wrong_one_fails(self) -> None:
        base = repetitions("a", 1, label=f"answer={2**64}")
        wrong = [failure("a", "wrong answer: 1, not 2")]
        for head in repetitions("a", 1, label=f"answer={2**64 + 1}"), wrong:
            self.assertEqual(self.compare(base, head, "--levels", "1"),
                             (1, {"a answer": "regression"}))

    def test_units_encodings_and_aggregates_read_the_same(self) -> None:
        base = self.save("base.json", repetitions("a", *STEADY))
        aggregates = [{"name": f"a_{name}", "run_name": "a", "aggregate_name": name,
                       "repetitions": 5, "real_time": time, "time_unit": "us"}
                      for name, time in {"mean": 1e4, "stddev": 15, "cv": float("nan")}.items()]
        for encoding in "utf-8-sig", "utf-16":
            self.assertEqual(self.gate(base, self.save("head.json", aggregates, encoding)),
                             (0, {"a time": "ok"}))

    def test_the_verdict_and_the_changes_come_first_and_the_rest_is_folded(self) -> None:
        steady = repetitions("steady", *STEADY)
        files = steady + repetitions("slowed", *STEADY), steady + repetitions("slowed", *SLOWER)
        for flags in [], ["--all"]:
            with contextlib.redirect_stdout(io.StringIO()) as output:
                self.compare(*files, "--markdown", str(self.folder / "table.md"), *flags)
            self.assertRegex(output.getvalue(), r"\ARegression: .*\n\ncase .*\nslowed ")
            self.assertEqual("\nsteady " in output.getvalue(), bool(flags))
        self.assertRegex(unpadded(self.folder / "table.md"),
                         r"(?s)Regression.*\| slowed .*<details>.*: 1 row<.*\| steady .*</details>")

    def test_the_files_of_nqueens_bench_are_read(self) -> None:
        scores = str(gate.REPOSITORY / "tests/score/fixtures/standard-1.json")
        status, verdicts = self.gate(scores, scores, "--levels", "1")
        self.assertEqual((status, verdicts["score/split/n:26/pairs/threads:all answer"]), (0, "ok"))

    def test_a_name_stays_text_in_markdown(self) -> None:
        rows = repetitions("a|<b>\n_c_", *STEADY)
        self.compare(rows, rows, "--markdown", str(self.folder / "table.md"))
        self.assertIn(r"| a\|\<b\> \_c\_ | time | 10 ms | 10 ms | +0.0% |",
                      unpadded(self.folder / "table.md"))

    def test_what_looks_like_a_number_is_printed_as_it_stands(self) -> None:
        rows = repetitions("1e5", 1, label=f"answer={2**64 + 1}")
        self.compare(rows, rows, "--levels", "1", "--markdown", str(self.folder / "table.md"))
        self.assertIn(f"| 1e5 | answer | {2**64 + 1} |", unpadded(self.folder / "table.md"))

    def test_a_name_that_the_locale_cannot_print_is_escaped(self) -> None:
        path = self.save("a.json", repetitions("\u00b5", *STEADY))
        done = subprocess.run([sys.executable, "-B", gate.__file__, path, path, "--all"], text=True,
                              capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
        self.assertEqual(done.returncode, 0)
        self.assertIn("\\xb5", done.stdout)

    def test_a_bad_file_is_refused_with_its_cause(self) -> None:
        good, bad = self.save("good.json", repetitions("a", 1)), self.folder / "bad.json"
        bad_index = '{"benchmarks": [{"name": "a", "family_index": "first"}]}'
        for text, cause in {"": "not JSON", '{"benchmarks": [': "not JSON", "[]": "has no",
                            '{"benchmarks": [3]}': "no name", bad_index: "family_index"}.items():
            bad.write_text(text)
            with self.assertRaisesRegex(Refusal, cause):
                self.gate(good, str(bad))

    def test_bad_arguments_get_one_line_and_status_2(self) -> None:
        good = self.save("good.json", repetitions("a", 1))
        before = Path(good).read_text()
        slips: list[list[str]] = [
            [], [good], [good, "missing.json"], [good, good, "--levels", "4"],
            [good, good, "--time-threshold", "nan"], [good, good, "--json", good]]
        for arguments in slips:
            done = subprocess.run([sys.executable, "-B", gate.__file__, *arguments],
                                  capture_output=True, text=True)
            self.assertEqual((done.returncode, done.stdout, done.stderr.count("\n")), (2, "", 1))
        self.assertEqual(Path(good).read_text(), before)
