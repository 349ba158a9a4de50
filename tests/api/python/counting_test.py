"""Counts, listings and estimates, and the arguments that they refuse."""

import os
import random
import re
import warnings
import zlib
from itertools import islice
from pathlib import Path
from typing import Any

import nqueens
from support import InScratchFolder, brute_force, python

NAUCK = [(3, 3), (4, 1)]


class Index:
    """An integer that is no int, as NumPy's and SageMath's are."""

    def __init__(self, value: int) -> None:
        self.value = value

    def __index__(self) -> int:
        return self.value


class CountTest(InScratchFolder):
    def test_published_counts(self) -> None:
        self.assertEqual([nqueens.count(n) for n in (0, 1, 2, 8, 17)], [1, 1, 0, 92, 95815104])
        self.assertIs(type(nqueens.count(8)), int)
        self.assertEqual(nqueens.count_unique(12), 1787)
        self.assertEqual(nqueens.count(12, symmetric="half"), 80)
        self.assertEqual(nqueens.count(12, symmetric="quarter"), 8)
        self.assertEqual(nqueens.count(12, row_set=0xd92), 35)

    def test_random_boards_agree_with_brute_force(self) -> None:
        chance = random.Random(1)
        found = 0
        for engine in (None, "split", "tightest", "bitboard", "reference") * 8:
            n = chance.randint(4, 7)
            squares = [(row, column) for row in range(n) for column in range(n)]
            board = {"queens": chance.sample(squares, chance.randint(0, 1)),
                     "blocked": chance.sample(squares, chance.randint(0, n))}
            expected = brute_force(n, **board)
            self.assertEqual(nqueens.count(n, engine=engine, **board), len(expected), board)
            self.assertEqual(list(nqueens.solutions(n, **board)), expected, board)
            found += len(expected)
        self.assertGreater(found, 50)

    def test_takes_any_integers_and_iterables(self) -> None:
        queens = (iter([Index(row), Index(column)]) for row, column in NAUCK)
        self.assertEqual(nqueens.count(Index(8), queens=queens, threads=Index(1)), 2)
        self.assertEqual(nqueens.count(8, queens={3: 3, 4: 1}.items(), simd="scalar"), 2)

    def test_a_total_over_64_bits(self) -> None:
        file = Path("q8.txt")
        nqueens.count(8, queens=NAUCK, checkpoint=file)
        header = file.read_text().splitlines()[0].rsplit(" ", 1)[0]

        def enlarge(line: re.Match[str]) -> str:
            text = f"unit 0 {int(line[1]) + 2**100} {line[2]}"
            checksum = zlib.crc32(f"{header}\n{text}".encode())
            return f"{text} {checksum:08x}"

        file.write_text(re.sub(r"(?m)^unit 0 (\d+) (\w+) .*", enlarge, file.read_text()))
        self.assertEqual(nqueens.count(8, queens=NAUCK, checkpoint=file), 2**100 + 2)

    def test_parts_add_up_as_the_commands_do(self) -> None:
        one = nqueens.count(15, engine="split", part=(0, 3))
        self.assertEqual(python("-m", "nqueens", "15", "--engine=split", "--part=0/3").stdout,
                         f"part 0/3: {one}\n")
        self.assertEqual(one + nqueens.count(15, engine="split", part="1-2/3"), 2279184)

    def test_shards_add_up_as_the_commands_do(self) -> None:
        one = nqueens.count(14, shard=(0, 3), checkpoint="a")
        two = nqueens.count(14, shard="1-2/3", checkpoint=b"b")
        self.assertEqual(python("-m", "nqueens", "14", "--shard", "0/3").stdout,
                         f"shard 0/3: {one}\n")
        self.assertEqual(one + two, 365596)
        self.assertEqual(nqueens.merge(Path().iterdir()), 365596)
        self.assertRaisesRegex(RuntimeError, "missing", nqueens.merge, ["a"])
        self.assertRaisesRegex(TypeError, "list of paths", nqueens.merge, "a")

    def test_trouble_with_a_checkpoint(self) -> None:
        self.assertRaises(FileNotFoundError, nqueens.count, 8, checkpoint="none/q8.txt")
        name = os.fsdecode(b"q\xff.txt")
        nqueens.count(8, checkpoint=name)
        self.assertRaisesRegex(ValueError, r"q\\xff", nqueens.count, 9, checkpoint=name)
        with open(name, "a") as file:
            file.write("rubbish\n")
        for call in (lambda: nqueens.count(8, checkpoint=name), lambda: nqueens.merge([name])):
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                self.assertEqual(call(), 92)
            self.assertEqual([(each.category, each.filename) for each in caught],
                             [(RuntimeWarning, __file__)])

    def test_a_device_counts(self) -> None:
        if not nqueens.list_devices():
            self.skipTest("there is no OpenCL device")
        device = nqueens.list_devices()[0]
        self.assertEqual(nqueens.count(8, devices=[device.number], checkpoint="q8.txt"), 92)
        self.assertIn("simd=opencl", Path("q8.txt").read_text())

    def test_estimate(self) -> None:
        found = nqueens.estimate(15, threads=1, engine="bitboard", sample_seconds=1)
        self.assertTrue(0 < found.seconds_low < found.seconds < found.seconds_high)
        self.assertEqual((found.engine, found.threads), ("bitboard", 1))
        self.assertRegex(str(found), r"\(.* to .*\), in up to \d")
        self.assertRaises(ValueError, nqueens.estimate, 8, sample_seconds=0)
        self.assertRaisesRegex(TypeError, "a number", nqueens.estimate, 8, sample_seconds="1")


class SolutionsTest(InScratchFolder):
    def test_many_batches_join_up_as_the_command_lists_them(self) -> None:
        cases: list[tuple[int, dict[str, Any], list[str]]] = [
            (12, {}, []), (11, {"unique": True}, ["--unique"]),
            (15, {"symmetric": "half"}, ["--symmetric", "half"]),
            (13, {"queens": [(9, 2)]}, ["--queen", "10,3"])]
        for n, keywords, options in cases:
            text = python("-m", "nqueens", "list", str(n), "--format", "columns", *options).stdout
            listed = [tuple(int(word) - 1 for word in line.split()) for line in text.splitlines()]
            self.assertGreater(len(listed), 300)
            self.assertTrue(list(nqueens.solutions(n, **keywords)) == listed, keywords)

    def test_the_smallest_boards(self) -> None:
        self.assertEqual([list(nqueens.solutions(n)) for n in range(3)], [[()], [(0,)], []])

    def test_they_are_lazy_and_independent(self) -> None:
        one, two = nqueens.solutions(24), nqueens.solutions(24)
        first = list(islice(one, 30))
        self.assertEqual(first, sorted(set(first)))
        self.assertEqual([nqueens.count(24, queens=enumerate(each)) for each in first], [1] * 30)
        self.assertEqual(next(two), first[0])


class BadArgumentsTest(InScratchFolder):
    def test_each_is_refused_by_name(self) -> None:
        cases: list[tuple[type[Exception], str, dict[str, Any]]] = [
            (ValueError, "32", {"n": -1}), (ValueError, "32", {"n": 33}),
            (ValueError, "n is out", {"n": 2**32 + 8}), (TypeError, "n must", {"n": 8.0}),
            (TypeError, "n must", {"n": "8"}), (TypeError, "n must", {"n": True}),
            (ValueError, r"\(8, 0\) of queens is off the 8 by 8 board", {"queens": [(8, 0)]}),
            (ValueError, r"\(0, -1\) of blocked", {"blocked": [(1, 1), (0, -1)]}),
            (ValueError, "row of queens", {"queens": [(2**32, 0)]}),
            (ValueError, "pair", {"blocked": [(1, 2, 3)]}), (TypeError, "pair", {"queens": (3, 3)}),
            (TypeError, "pair", {"queens": "d4"}), (TypeError, "pair", {"queens": [{1, 2}]}),
            (TypeError, "pair", {"queens": None}),
            (TypeError, "column of blocked", {"blocked": [(1, 2.5)]}),
            (ValueError, "row_set", {"row_set": 0x100}), (ValueError, "row_set", {"row_set": -1}),
            (ValueError, "symmetric", {"symmetric": "third"})]
        for error, words, keywords in cases:
            for function in (nqueens.count, nqueens.solutions, nqueens.estimate):
                with self.subTest(function=function, keywords=keywords):
                    self.assertRaisesRegex(error, words, function, **{"n": 8} | keywords)

    def test_those_of_a_count(self) -> None:
        cases: list[tuple[type[Exception], str, dict[str, Any]]] = [
            (ValueError, "threads", {"threads": -1}), (TypeError, "threads", {"threads": 1.5}),
            (ValueError, "split", {"engine": "magic"}), (TypeError, "engine", {"engine": 1}),
            (ValueError, "engine", {"engine": "\udc80"}),
            (ValueError, "simd: .*mmx", {"simd": "mmx"}),
            (TypeError, "gpu", {"gpu": 0}),
            (ValueError, "GPU", {"gpu": True, "engine": "bitboard"}),
            (TypeError, "devices", {"devices": 0}), (ValueError, "OpenCL", {"devices": [999]}),
            (ValueError, "checkpoint", {"checkpoint": ""}),
            (ValueError, "checkpoint", {"checkpoint": "a\0b"}),
            (TypeError, "checkpoint", {"checkpoint": 3}), (TypeError, "shard", {"shard": 3}),
            (ValueError, "shard", {"shard": (3, 3)}), (ValueError, "shard", {"shard": (-1, 3)}),
            (ValueError, "shard", {"shard": "3"}), (ValueError, "shard", {"shard": "2-1/3"}),
            (ValueError, "no engine", {"symmetric": "half", "engine": "split"}),
            (TypeError, "progress", {"progress": "yes"})]
        for error, words, keywords in cases:
            with self.subTest(keywords=keywords):
                self.assertRaisesRegex(error, words, nqueens.count, 8, **keywords)

    def test_unique_takes_no_constraints(self) -> None:
        self.assertRaises(ValueError, nqueens.solutions, 8, unique=True, queens=NAUCK)
        self.assertRaises(ValueError, nqueens.solutions, 8, unique=True, row_set=0)
        self.assertRaises(TypeError, nqueens.count_unique, nqueens.Board(8, NAUCK))
