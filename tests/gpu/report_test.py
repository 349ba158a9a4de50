"""scripts/gpu-report and nqueens-gpu-laps, on the device under test. scripts/test-gpu runs this."""

import os
import re
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "gpu-report"
BIN = Path(os.environ["NQUEENS_BIN"])
DEVICE = os.environ.get("NQUEENS_TEST_DEVICE", "0")


class GpuReport(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.report = self.folder / "my report.md"
        self.command = [SCRIPT, f"--gpu={DEVICE}", "--bin", BIN, f"--out={self.report}"]

    def run_script(self, *more):
        return subprocess.run([*self.command, *more], capture_output=True, text=True)

    def test_has_the_device_the_self_test_whole_counts_and_samples_by_each_join(self):
        done = self.run_script("--time-limit", "3000", "--sample", "12")
        text = self.report.read_text()
        self.assertEqual(done.returncode, 0, text)
        self.assertNotIn("ran out", text)
        self.assertRegex(text, r"\n    driver +\S")
        self.assertIn("All checks passed.", text)
        self.assertRegex(text, r"\| second \| (365596|2691008701644) \| [1-9]\d* \| [1-9]\d* \| "
                               r"[\d.]+ \| [1-9]\d*% \| [\d.]+ \|")
        for row, join in (("dense", "dense"), ("sparse", "sparse"), ("tuned", r"\w+")):
            self.assertRegex(text, rf"\| {row} \| {join}, \d+ threads[^|]*\|[^|]*\|"
                                   r"( [\d.e+-]+ \|){6} \d+% \| [1-9]\d* \|")

    def test_keeps_what_it_has_when_it_is_stopped(self):
        with subprocess.Popen(self.command, stderr=subprocess.DEVNULL) as script:
            while not self.report.exists() or "## Self-test" not in self.report.read_text():
                self.assertIsNone(script.poll())
                time.sleep(0.05)
            script.send_signal(signal.SIGTERM)
        self.assertEqual(script.returncode, 128 + signal.SIGTERM)
        self.assertRegex(self.report.read_text(), r"(?s)compute units.*\nStopped after \d+ s\.\n$")

    def test_goes_on_after_a_part_that_fails_or_hangs(self):
        (self.folder / "nqueens-gpu-times").symlink_to(BIN / "nqueens-gpu-times")
        command = self.folder / "nqueens"
        command.write_text('#!/bin/sh\ncase $1 in\n--version) ;;\n'
                           'selftest) echo "# miscounts" >&2; exit 1 ;;\n'
                           '*) exec sleep 999 ;;\nesac\n')
        command.chmod(0o755)
        done = self.run_script("--bin", self.folder, "--time-limit=12", "--sample=12")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(self.report.read_text(),
                         r"(?s)FAILED.*\n    # miscounts\n.*The time ran out.*## Samples")

    def test_refuses_bad_arguments_and_leaves_an_older_report_alone(self):
        self.report.write_text("older")
        for bad in (["--time-limit", "soon"], ["--time-limit"], ["--gpu=0,1"], ["--fast"],
                    ["--bin", self.folder], ["--gpu=1000"], ["--sample=26..24"], ["--sample", "8"]):
            done = self.run_script(*bad)
            self.assertEqual((done.returncode, done.stderr.count("\n")), (2, 1), done.stderr)
            self.assertEqual(self.report.read_text(), "older")


class GpuLaps(unittest.TestCase):
    def test_counts_the_same_work_every_time(self):
        first, second = (subprocess.check_output([BIN / "nqueens-gpu-laps", "20", "6", "4"],
                                                 text=True) for _ in range(2))
        self.assertEqual(first, second)
        laps, lanes = re.search(r": (\S+) laps .* (\d+)% of lanes", first).groups()
        self.assertGreater(float(laps), 1e7)
        self.assertIn(int(lanes), range(50, 100))


if __name__ == "__main__":
    unittest.main()
