"""status, verify and report."""

import hashlib
import json
import zlib
from pathlib import Path

import nqueens
from support import InScratchFolder


def miscount(file, unit):
    """Adds 4 to a unit's count, under a good checksum."""
    lines = [line.rsplit(" ", 1)[0] for line in Path(file).read_text().splitlines()]
    words = next(line for line in lines if line.startswith(f"unit {unit} ")).split()
    lines[lines.index(" ".join(words))] = f"unit {unit} {int(words[2]) + 4} {words[3]}"
    checked = [lines[0], *(f"{lines[0]}\n{line}" for line in lines[1:])]
    Path(file).write_text("".join(f"{line} {zlib.crc32(text.encode()):08x}\n"
                                  for line, text in zip(lines, checked)))


class RecordsTest(InScratchFolder):
    def setUp(self):
        super().setUp()
        self.files = ["a.txt", Path("b.txt")]
        for i, file in enumerate(self.files):
            nqueens.count(14, engine="split", shard=(i, 2), checkpoint=file, label=f"Zoë {i}")

    def test_status_follows_what_verify_confirms(self):
        self.assertIsNone(nqueens.status(self.files[:1]).solutions)
        checked = nqueens.verify(self.files, sample=5, recount="fast", label="night", seed=3)
        self.assertEqual((bool(checked), checked.by, checked.seed), (True, {"other-join": 5}, 3))
        status = nqueens.status(self.files)
        self.assertEqual((status.solutions, status.confirmed), (365596, checked.confirmed))
        self.assertEqual({machine.name: machine.recounts for machine in status.machines},
                         {"Zoë 0": 0, "Zoë 1": 0, "night": 5})
        self.assertIn("5 by the other join", str(status))

    def test_a_wrong_unit_is_a_result_and_a_repair_mends_it(self):
        miscount("a.txt", 6)
        checked = nqueens.verify(self.files, units=[5, 6], into="checks.txt")
        [wrong] = checked.wrong
        self.assertEqual((bool(checked), wrong.unit, wrong.count - wrong.recount), (False, 6, 4))
        self.assertEqual(nqueens.status([*self.files, "checks.txt"]).conflicts, 1)
        self.assertIsNone(nqueens.report(self.files).solutions)
        self.assertTrue(nqueens.verify([*self.files, "checks.txt"], repair="mended.txt"))
        self.assertEqual(nqueens.merge(["mended.txt"]), 365596)

    def test_report(self):
        report = nqueens.report(self.files)
        self.assertEqual((report.solutions, sum(report.subtotals.values())), (365596, 365596))
        self.assertEqual(report.sha256["a.txt"],
                         hashlib.sha256(Path("a.txt").read_bytes()).hexdigest())
        self.assertEqual(json.loads(report.json)["solutions"], "365596")
        self.assertIn("**365596**", report.markdown)

    def test_an_estimate_is_of_what_is_left(self):
        self.assertEqual(nqueens.estimate(14, engine="split", shard=(0, 2),
                                          checkpoint="a.txt").seconds, 0)

    def test_bad_arguments_are_named(self):
        for keywords in ({"sample": 0}, {"minutes": float("nan")}, {"units": []}, {"units": [-1]},
                         {"recount": "quick"}, {"label": "a\nb"}, {"runs": ["nonsense"]}):
            with self.assertRaisesRegex(ValueError, next(iter(keywords)).rstrip("s")):
                nqueens.verify(self.files, **keywords)
        with self.assertRaisesRegex(TypeError, "checkpoints"):
            nqueens.status("a.txt")
