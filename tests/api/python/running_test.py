"""A call under way: progress, Ctrl-C, other threads, forks and the interpreter's exit."""

import contextlib
import importlib.util
import io
import json
import os
import signal
import sys
import threading
import time
import unittest
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import nqueens
from support import InScratchFolder, python


class Enough(Exception):
    pass


def has_units(file: str) -> bool:
    return Path(file).exists() and "\nunit " in Path(file).read_text()


def press_ctrl_c_once(is_due: Callable[[], bool]) -> None:
    """From another Python thread, which can run only if the call under test releases the GIL."""
    def wait_and_press() -> None:
        while not is_due():
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with none.
    threading.Thread(target=wait_and_press, daemon=True).start()


class ProgressTest(InScratchFolder):
    def test_it_rises_to_the_whole_on_the_calling_thread(self) -> None:
        for n in (4, 17):
            seen = []
            nqueens.count(n, progress=lambda at: seen.append((at.fraction, threading.get_ident())))
            self.assertEqual(seen, sorted(seen))
            self.assertEqual(seen[-1][0], 1)
            self.assertEqual({thread for _, thread in seen}, {threading.get_ident()})

    def test_an_exception_comes_out_as_itself(self) -> None:
        for n, error in ((26, Enough()), (4, Enough()), (26, StopIteration()), (26, SystemExit(3))):
            with self.assertRaises(type(error)) as caught:
                nqueens.count(n, progress=mock.Mock(side_effect=error))
            self.assertIs(caught.exception, error)

    def test_a_callback_may_count(self) -> None:
        inner = []
        nqueens.count(16, progress=lambda _: inner.append(nqueens.count(12)))
        self.assertEqual(set(inner), {14200})

    def drawn(self) -> str:
        with contextlib.redirect_stderr(io.StringIO()) as stderr:
            self.assertEqual(nqueens.count(14, progress=True), 365596)
        return stderr.getvalue()

    @unittest.skipUnless(importlib.util.find_spec("tqdm"), "tqdm is not installed")
    def test_a_bar_with_tqdm(self) -> None:
        self.assertRegex(self.drawn(), r"n = 14 \|[^ ]+\| 100.0% in .*\n$")

    def test_a_line_without_it(self) -> None:
        with mock.patch.dict(sys.modules, tqdm=None):
            self.assertRegex(self.drawn(), r"\rn = 14: 100.0% in .*\n$")


class InterruptTest(InScratchFolder):
    def test_ctrl_c_ends_a_count_that_would_take_days(self) -> None:
        press_ctrl_c_once(Path("q28.txt").exists)
        self.assertRaises(KeyboardInterrupt, nqueens.count, 28, threads=1, checkpoint="q28.txt")

    def test_ctrl_c_leaves_a_sound_checkpoint_that_nothing_holds(self) -> None:
        press_ctrl_c_once(lambda: has_units("q22.txt"))
        self.assertRaises(KeyboardInterrupt, nqueens.count, 22, threads=1, checkpoint="q22.txt")
        done = python("-m", "nqueens", "status", "q22.txt", "--json")
        status = json.loads(done.stdout)
        self.assertEqual((done.stderr, status["done"] > 0, status["complete"]), ("", True, False))
        self.assertFalse(status["running"])

    def test_an_interrupted_count_resumes(self) -> None:
        def interrupt(_: nqueens.Progress) -> None:
            if has_units("q18.txt"):
                raise KeyboardInterrupt

        with self.assertRaises(KeyboardInterrupt):
            nqueens.count(18, threads=1, checkpoint="q18.txt", progress=interrupt)
        saved = Path("q18.txt").read_text()
        self.assertEqual(nqueens.count(18, checkpoint="q18.txt"), 666090624)
        self.assertTrue(Path("q18.txt").read_text().startswith(saved))

    def test_ctrl_c_ends_an_estimate(self) -> None:
        threads = len(os.listdir("/proc/self/task")) + 1
        press_ctrl_c_once(lambda: len(os.listdir("/proc/self/task")) > threads)
        self.assertRaises(KeyboardInterrupt, nqueens.estimate, 28, sample_seconds=1e6)


class ProcessTest(InScratchFolder):
    def test_threads_count_at_once(self) -> None:
        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(nqueens.count, range(11, 15))),
                             [2680, 14200, 73712, 365596])

    def test_a_forked_child_counts_and_goes_on_listing(self) -> None:
        done = python("-W", "ignore", "-c", """if True:
            import os, nqueens
            rest = nqueens.solutions(10)
            next(rest), nqueens.count(14)
            if os.fork() == 0:
                print(nqueens.count(14), len(list(rest)))
            else:
                print(os.wait()[1])""")
        self.assertEqual((done.stdout, done.stderr), ("365596 723\n0\n", ""))

    def test_the_exit_is_clean_while_a_daemon_thread_counts(self) -> None:
        done = python("-c", """if True:
            import threading, time, nqueens
            class SlowToGo:
                def __del__(self, sleep=time.sleep): sleep(0.2)
            lingering, started = SlowToGo(), threading.Event()
            options = {"progress": lambda _: started.set()}
            threading.Thread(target=nqueens.count, args=[26], kwargs=options, daemon=True).start()
            started.wait()""")
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_the_command(self) -> None:
        self.assertEqual(python("-m", "nqueens", "--version").stdout,
                         f"nqueens {nqueens.__version__}\n")
        self.assertEqual(python("-m", "nqueens", "33").returncode, 2)
