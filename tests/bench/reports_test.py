"""The report on recordings, and the history of a folder of them."""

import contextlib
from pathlib import Path
from typing import Any, Iterator
from unittest import mock

import matplotlib.figure
from scipy import stats

import report
from output import Refusal
from support import ToolTest, repetitions, unpadded


def count(engine: str, n: int, solutions: int, *times: float,
          **fields: Any) -> list[dict[str, Any]]:
    """A whole count, with its times in milliseconds. `engine` includes the instruction set."""
    return [row | {"solutions_per_second": solutions / row["real_time"] * 1000}
            for row in repetitions(f"count/{engine}/n:{n}", *times, **fields)]


@contextlib.contextmanager
def charts() -> Iterator[list[Any]]:
    """Collects the charts in place of saving them."""
    drawn: list[Any] = []
    with mock.patch.object(matplotlib.figure.Figure, "savefig",
                           lambda figure, *_, **__: drawn.append(figure)):
        yield drawn


def lines(axes: Any) -> list[list[float]]:
    return [[round(y, 3) for y in line.get_ydata()] for line in axes.get_lines()]


def legend(axes: Any) -> list[str]:
    return [text.get_text().strip() for text in axes.get_legend().get_texts()]


class ReportTest(ToolTest):
    def report(self, *files: str) -> str:
        report.main([str(self.folder), *files])
        return unpadded(self.folder / "report.md")

    def test_recordings_stand_side_by_side(self) -> None:
        threads = "threads/split/avx2/n:9/threads:"
        one = (count("split/avx2", 8, 92, 2, speedup=3) +
               repetitions(threads + "1", 30, solutions_per_second=1) +
               repetitions(threads + "2", 20, solutions_per_second=1.5))
        text = self.report(self.save("one.json", one, cpu=r"$\bad$|"),
                           self.save("two.json", count("split/avx2", 8, 92, 1)))
        self.assertIn("| split/avx2/n:8 | 2 ms | 1 ms | 46 k | 92 k | 3x |", text)
        self.assertIn("| split/avx2/n:9/threads:2 | 20 ms | not run | 1.5 | 1.5x |", text)
        self.assertIn(r"| one | \$\\bad\$\| |", text)
        for chart in "solutions.png", "threads.png":
            self.assertIn(chart, text)
            self.assertTrue((self.folder / chart).read_bytes().startswith(b"\x89PNG"))

    def test_two_machines_fastest_instruction_sets_share_a_row(self) -> None:
        wide = count("split/avx512", 8, 92, 1) + count("split/avx2", 8, 92, 2)
        with charts():
            text = self.report(self.save("wide.json", wide, simd="avx512"),
                               self.save("narrow.json", count("split/avx2", 8, 92, 4), simd="avx2"))
        self.assertIn("| split/fastest/n:8 | 1 ms | 4 ms | 92 k | 23 k |\n"
                      "| split/avx2/n:8 | 2 ms | 4 ms | 46 k | 23 k |\n", text)
        self.assertNotIn("not run", text)

    def test_each_engine_is_a_multiple_of_the_reference_with_a_spread(self) -> None:
        rows = (count("reference/scalar", 8, 92, 10, 10, 10) +
                count("reference/scalar", 9, 352, 97, 100, 103) +
                count("split/avx2", 8, 92, 5, 5, 5) + count("split/avx2", 9, 352, 9.6, 10, 10.4) +
                count("split/avx2", 16, 352_000, 100, 100, 100))
        with charts():
            text = self.report(self.save("run.json", rows))
        self.assertIn("| split | avx2 | 9 | 10 ms ±4.0% | 35.2 k ±4.0% | 10x ±5.0% |\n"
                      "| split | avx2 | 16 | 100 ms ±0.0% | 3.52 M ±0.0% | 1,000x ±3.0% |\n"
                      "| reference | scalar | 9 | 100 ms ±3.0% | 3.52 k ±3.0% | 1x |\n", text)
        self.assertIn("| split/avx2/n:8 | 5 ms ±0.0% | 18.4 k ±0.0% | 2x ±0.0% |", text)

    def test_aggregates_alone_give_a_spread(self) -> None:
        rows = (repetitions("a", 10, run_name="a", aggregate_name="mean", repetitions=5) +
                repetitions("a", 0.2, run_name="a", aggregate_name="stddev", repetitions=5))
        self.assertIn("| a | 10 ms ±2.0% |", self.report(self.save("run.json", rows)))

    def test_a_bad_time_or_a_huge_value_costs_only_its_own_cell(self) -> None:
        huge = "x" * 10**6
        rows = repetitions("a", 2) + repetitions("b", -1) + repetitions(huge, 3)
        text = self.report(self.save("one.json", rows, cpu=huge, load_avg=[10**400]))
        self.assertIn("| a | 2 ms |", text)
        self.assertIn('| b | "real_time" is -1', text)
        self.assertLess(len(text), 5000)

    def test_the_load_is_given_for_each_recording(self) -> None:
        rows = repetitions("a", 1, 1, other_load=0) + repetitions("b", 1, other_load=1.5)
        text = self.report(self.save("run.json", rows, load_avg=[0.754883, 9, 9]))
        self.assertIn("| run | 0.50 CPUs, at most 1.50 | 0.755 |", text)
        text = self.report(self.save("run.json", rows, load_avg=[None], cpu=None))
        self.assertIn("| run | 0.50 CPUs, at most 1.50 |\n", text)

    def test_an_engine_has_one_line_on_the_instruction_set_that_a_count_would_use(self) -> None:
        rows = (count("split/sse4", 8, 92, 1) + count("split/avx2", 8, 92, 2) +
                count("bitboard/scalar", 8, 92, 8) + count("bitboard/sse4", 8, 92, 4) +
                count("reference/scalar", 8, 92, 92))
        with charts() as drawn:
            self.report(self.save("run.json", rows, simd="avx2"))
        [axes] = drawn[0].axes
        self.assertEqual(legend(axes), ["split (avx2)", "bitboard (sse4)", "reference (scalar)"])
        self.assertEqual(lines(axes), [[46_000], [23_000], [1000]])


class HistoryTest(ToolTest):
    def history(self) -> str:
        report.main([str(self.folder / "out"), str(self.folder)])
        return unpadded(self.folder / "out/history.md")

    def test_slow_drift_comes_first_and_one_bad_day_is_not_drift(self) -> None:
        for day in range(8):  # The files' names run against their dates.
            rows = (repetitions("stalled", 30 if day == 7 else 10) +
                    repetitions("creeping", 10 * 1.01 ** day) +
                    (repetitions("recent", 5) if day > 5 else []) +
                    (repetitions("once", 5) if day == 3 else []))
            self.save(f"{9 - day}.json", rows, date=f"2026-03-0{day + 1}T10:00:00+00:00")
        with charts() as drawn:
            text = self.history()
        self.assertIn("| creeping | 8 | 10 ms | 10.7 ms | +7.2% | +7.2% |\n"
                      "| stalled | 8 | 10 ms | 30 ms | +200.0% | +0.0% |\n"
                      "| recent | 2 | 5 ms | 5 ms | +0.0% | +0.0% |\n\n", text)
        [axes] = drawn[0].axes
        self.assertEqual(legend(axes), ["creeping", "stalled", "recent"])
        self.assertEqual(lines(axes)[1], [0] * 7 + [2])
        self.assertEqual(list(axes.get_lines()[2].get_xdata()), [6, 7])

    def test_every_case_has_a_line_but_only_the_first_few_a_name(self) -> None:
        for day in 0, 1:
            self.save(f"{day}.json", [row for case in range(20)
                                      for row in repetitions(f"c{case}", 100 + day * case)])
        with charts() as drawn:
            self.history()
        [axes] = drawn[0].axes
        self.assertEqual(lines(axes)[:20], [[0, case / 100] for case in reversed(range(20))])
        self.assertEqual(legend(axes), ["c19", "c18", "c17", "c16", "c15", "c14",
                                        "14 cases that drift less"])

    def test_what_could_mislead_is_said_and_names_stay_text(self) -> None:
        for cpu in "old", "new":
            self.save(f"{cpu}.json", repetitions(r"_$\bad$|", 1), cpu=cpu, commit=r"$\bad$")
        (self.folder / "<half>.json").write_text('{"benchmarks": [')
        text = self.history()
        for expected in (r"\<half\>.json is not JSON", "different CPUs",
                         "Not every recording has a date", r"| \_\$\\bad\$\| | 2 |"):
            self.assertIn(expected, text)
        self.assertTrue((self.folder / "out/history.png").read_bytes().startswith(b"\x89PNG"))

    def test_a_long_history_is_fitted_through_few_points_and_keeps_its_drift(self) -> None:
        for day in range(450):
            self.save(f"{day:03}.json", repetitions("a", 10 * 2 ** (day / 449)))
        with charts(), mock.patch.object(stats, "theilslopes", wraps=stats.theilslopes) as fit:
            self.assertIn("| a | 450 | 10 ms | 20 ms | +100.0% | +100.0% |", self.history())
        self.assertLessEqual(len(fit.call_args.args[0]), 200)

    def test_too_little_for_a_history_is_refused(self) -> None:
        for name, cause in ("a", "has none"), ("b", "only one"), ("c", "no such pair"):
            with self.assertRaisesRegex(Refusal, cause):
                self.history()
            saved = self.save(f"{name}.json", repetitions(name, 1))
        with self.assertRaisesRegex(Refusal, "one folder"):
            report.main([str(self.folder / "out"), str(self.folder), saved])
        self.assertFalse(Path(self.folder, "out").exists())
