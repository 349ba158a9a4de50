"""Files that are too large, or that hold huge values or very many cases."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path
from unittest import mock

import gate
import report
from output import Refusal
from results import MOST_BYTES, MOST_ROWS, read_results
from support import ToolTest, repetitions
from verdicts import judge_presence

HUGE = "x" * 5_000_000


class CountedName(str):
    """Counts how often any two are compared."""

    comparisons = 0
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        CountedName.comparisons += 1
        return str.__eq__(self, other)


class LimitsTest(ToolTest):
    def confined(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        """As under `ulimit -v 2000000`."""
        return subprocess.run(
            [sys.executable, "-B", *arguments], capture_output=True, text=True,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2_048_000_000,) * 2))

    def test_gigabytes_or_an_endless_file_are_refused_in_one_line(self) -> None:
        large = self.save("large.json", repetitions("a", 1))
        os.truncate(large, 5 << 30)
        for command in ((gate.__file__, large, large), (gate.__file__, "/dev/zero", large),
                        (report.__file__, self.folder, large)):
            done = self.confined(*command)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertRegex(done.stderr, r"\A.* is over 64 MB; .*\n\Z")

    def test_a_file_of_just_the_limit_is_read(self) -> None:
        path = Path(self.save("a.json", repetitions("a", 1)))
        path.write_text(path.read_text().ljust(MOST_BYTES))
        self.assertEqual(list(read_results(path).cases), ["a"])

    def test_too_many_rows_are_refused(self) -> None:
        with self.assertRaisesRegex(Refusal, "over 200,000 rows"):
            read_results(Path(self.save("a.json", [{}] * (MOST_ROWS + 1))))

    def test_a_lack_of_memory_is_one_line(self) -> None:
        with (mock.patch("sys.stderr") as stderr, mock.patch("signal.signal"),
              self.assertRaises(SystemExit) as end):
            gate.start_tool("tool", mock.Mock(side_effect=MemoryError))
        self.assertEqual(end.exception.code, 2)
        self.assertEqual("".join(call.args[0] for call in stderr.write.call_args_list),
                         "tool: there is not enough memory for these files\n")

    def test_no_huge_value_is_echoed(self) -> None:
        rows = [repetitions(key, 1)[0] | {key: value} for key, value in {
            "real_time": HUGE, "time_unit": [HUGE], "label": "answer=" + "1" * 10**6}.items()]
        rows += repetitions("failed", 1, error_occurred=True, error_message=HUGE)
        base, head = self.save("a.json", rows + repetitions(HUGE, 1)), self.save("b.json", rows)
        refused = self.save("c.json", repetitions("a", 1, family_index=HUGE))
        for files, status in ((base, head), 3), ((head, refused), 2):
            done = self.confined(gate.__file__, *files)
            self.assertEqual(done.returncode, status)
            self.assertLess(len(done.stdout + done.stderr), 5000)

    def test_a_number_of_a_million_digits_costs_only_its_case(self) -> None:
        path = self.folder / "a.json"
        path.write_text(json.dumps({"benchmarks": repetitions("a", 7) + repetitions("b", 1)})
                        .replace("7", "7" * 10**6))
        self.assertEqual([bool(case.bad_time) for case in read_results(path).cases.values()],
                         [True, False])

    def test_many_cases_of_one_name_are_numbered(self) -> None:
        """In quadratic time this would take over ten minutes."""
        rows = [{"name": "a", "family_index": i, "skipped": True} for i in range(100_000)]
        names = list(read_results(Path(self.save("a.json", rows))).cases)
        self.assertEqual(names, ["a", *(f"a #{number}" for number in range(2, 100_001))])

    def test_cases_are_paired_without_comparing_each_with_all(self) -> None:
        base, head = ([CountedName(i) for i in range(first, 1000 + first)] for first in (0, 1))
        shared, unshared = judge_presence(base, head)
        self.assertEqual((len(shared), len(unshared)), (999, 2))
        self.assertLess(CountedName.comparisons, 10_000)
