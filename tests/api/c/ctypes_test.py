"""The shared library, as another language meets it: by its name and its binary layout alone.

The structs here are those of version 1.1. They stand for every program that was built then, so they
must never be changed to follow the header.
"""

import ctypes as c
import doctest
import re
import subprocess
import tempfile
import threading
import unittest
import zlib
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[3]
LIBRARY = c.CDLL("libnqueens_c.so.1")
LIBRARY.nqueens_last_error.restype = c.c_char_p
LIBRARY.nqueens_stop_new.restype = c.c_void_p
OK, FAILED, BAD_ARGUMENT, CANCELLED = range(4)


def struct(**members: Any) -> Any:
    return type("Struct", (c.Structure,), {"_fields_": list(members.items())})


Total = struct(high=c.c_uint64, low=c.c_uint64, text=c.c_char * 40)
Square = struct(row=c.c_int, column=c.c_int)
Progress = struct(size=c.c_size_t, fraction=c.c_double, seconds=c.c_double,
                  seconds_left=c.c_double, solutions_per_second=c.c_double)
Forecast = struct(size=c.c_size_t, seconds=c.c_double, seconds_low=c.c_double,
                  seconds_high=c.c_double, memory_bytes=c.c_uint64, threads=c.c_int,
                  is_rough=c.c_int)
Device = struct(size=c.c_size_t, name=c.c_char_p, memory_bytes=c.c_uint64, number=c.c_int,
                is_gpu=c.c_int)
OnProgress = c.CFUNCTYPE(c.c_int, c.POINTER(Progress), c.c_void_p)
Visitor = c.CFUNCTYPE(c.c_int, c.POINTER(c.c_int), c.c_int, c.c_void_p)
Options = struct(
    size=c.c_size_t, queens=c.POINTER(Square), queen_count=c.c_size_t, blocked=c.POINTER(Square),
    blocked_count=c.c_size_t, row_set=c.POINTER(c.c_uint32), symmetric=c.c_int, threads=c.c_int,
    engine=c.c_char_p, simd=c.c_char_p, checkpoint=c.c_char_p, shard_index=c.c_uint64,
    shard_parts=c.c_uint64, shard_last=c.c_uint64, on_progress=OnProgress, on_warning=c.c_void_p,
    context=c.c_void_p, stop=c.c_void_p, devices=c.POINTER(c.c_int), device_count=c.c_size_t,
    gpu=c.c_int, reserved=c.c_int)
NAUCK = {"queens": (Square * 2)((3, 3), (4, 1)), "queen_count": 2}


def options(**members: Any) -> Any:
    return c.byref(Options(size=c.sizeof(Options), **members))


def count(n: int, **members: Any) -> tuple[int, Any]:
    total = Total()
    return LIBRARY.nqueens_count(n, options(**members), c.byref(total)), total


class CtypesTest(unittest.TestCase):
    def test_exports_just_what_the_header_declares(self) -> None:
        path = next(line.split(maxsplit=5)[5] for line in
                    Path("/proc/self/maps").read_text().splitlines() if "libnqueens_c" in line)
        symbols = subprocess.check_output(["nm", "--dynamic", "--defined-only", path], text=True)
        header = (ROOT / "api/include/nqueens/nqueens.h").read_text()
        self.assertEqual({line.split()[2] for line in symbols.splitlines()},
                         set(re.findall(r"\b(nqueens_\w+)\(", header)))

    def test_each_member_is_where_it_was(self) -> None:
        for n, members, expected in (
                (8, NAUCK, 2), (8, {"blocked": (Square * 1)((0, 0)), "blocked_count": 1}, 88),
                (12, {"row_set": c.pointer(c.c_uint32(0xd92))}, 35), (12, {"symmetric": 2}, 8),
                (12, {"engine": b"split", "simd": b"scalar", "threads": 1}, 14200),
                (12, {"shard_parts": 3, "shard_last": 2}, 14200)):
            status, total = count(n, **members)
            self.assertEqual((status, total.high, total.low), (OK, 0, expected), members)

    def test_a_total_over_64_bits(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "q8.txt")
            count(8, checkpoint=bytes(file), **NAUCK)
            lines = [line.rsplit(" ", 1)[0] for line in file.read_text().splitlines()]
            words = next(line for line in lines if line.startswith("unit ")).split()
            larger = f"unit {words[1]} {int(words[2]) + (5 << 64)} {words[3]}"
            checksum = zlib.crc32(f"{lines[0]}\n{larger}".encode())
            file.write_text(re.sub(f"(?m)^unit {words[1]} .*", f"{larger} {checksum:08x}",
                                   file.read_text()))
            status, total = count(8, checkpoint=bytes(file), **NAUCK)
        self.assertEqual((status, total.high, total.low), (OK, 5, 2))
        self.assertEqual(int(total.text), (5 << 64) + 2)

    def test_solutions(self) -> None:
        seen = []
        keep = Visitor(lambda columns, n, _: seen.append(columns[:n]) or 0)
        self.assertEqual(LIBRARY.nqueens_for_each_solution(4, None, keep, None), OK)
        self.assertEqual(seen, [[1, 3, 0, 2], [2, 0, 3, 1]])

    def test_estimate(self) -> None:
        forecast = Forecast(size=c.sizeof(Forecast))
        status = LIBRARY.nqueens_estimate(13, options(threads=1), c.c_double(1), c.byref(forecast))
        self.assertEqual((status, forecast.threads), (OK, 1))
        self.assertTrue(0 < forecast.seconds_low < forecast.seconds < forecast.seconds_high)

    def test_devices(self) -> None:
        seen = []
        keep = c.CFUNCTYPE(c.c_int, c.POINTER(Device), c.c_void_p)(
            lambda device, _: seen.append((device[0].number, device[0].memory_bytes > 0)) or 0)
        self.assertEqual(LIBRARY.nqueens_for_each_device(keep, None), OK)
        self.assertEqual(seen, [(number, True) for number in range(len(seen))])

    def test_another_thread_cancels_and_has_its_own_error(self) -> None:
        stop = c.c_void_p(LIBRARY.nqueens_stop_new())
        started = threading.Event()
        ends = []

        def long_count() -> None:
            status, _ = count(26, stop=stop, on_progress=OnProgress(lambda *_: started.set() or 0))
            ends.append((status, LIBRARY.nqueens_last_error()))

        thread = threading.Thread(target=long_count, daemon=True)
        thread.start()
        self.assertTrue(started.wait(60))
        self.assertEqual(count(8, engine=b"magic")[0], BAD_ARGUMENT)
        LIBRARY.nqueens_stop_request(stop)
        thread.join()
        LIBRARY.nqueens_stop_free(stop)
        self.assertEqual(ends, [(CANCELLED, b"the count was cancelled")])
        self.assertIn(b"magic", LIBRARY.nqueens_last_error())

    def test_the_example_in_the_manual(self) -> None:
        page = (ROOT / "docs/c.md").read_text().replace("```", "")
        example = doctest.DocTestParser().get_doctest(page, {}, "c.md", None, 0)
        failed, tried = doctest.DocTestRunner().run(example)
        self.assertEqual((failed, tried > 0), (0, True))
