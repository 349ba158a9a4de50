"""A checkpoint answers the question that was asked, and a fork does not keep it locked."""

import nqueens
from support import InScratchFolder, python

LOCK_AND_FORK = """
import multiprocessing
import nqueens

pools = []

def start_a_pool_and_stop(progress):
    pools.append(multiprocessing.get_context("fork").Pool(1))  # Its worker stays idle.
    try:
        pools[0].apply(nqueens.count, (22,), {"checkpoint": "q.txt"})
    except RuntimeError as error:
        print(error)
    raise TimeoutError

def stop(progress):
    raise TimeoutError

for callback in start_a_pool_and_stop, stop:
    try:
        nqueens.count(22, threads=1, checkpoint="q.txt", progress=callback)
    except TimeoutError:
        print("counted")
pools[0].terminate()
"""


class CheckpointTest(InScratchFolder):
    def test_a_forked_child_neither_takes_the_lock_nor_keeps_it(self) -> None:
        done = python("-W", "ignore", "-c", LOCK_AND_FORK)
        self.assertRegex(done.stdout, r"\Aq.txt is in use .*\ncounted\ncounted\n\Z", done.stderr)

    def test_count_unique_is_recorded(self) -> None:
        self.assertEqual(nqueens.count_unique(8, checkpoint="q.txt"), 12)
        with open("q.txt", encoding="ascii") as file:
            self.assertRegex(file.read(), r"\nnote \w{12} unique=yes ")

    def test_a_shard_that_would_not_add_up_is_refused(self) -> None:
        nqueens.count(8, engine="tightest", checkpoint="q.txt")
        with self.assertRaisesRegex(ValueError, "--engine tightest to every shard"):
            nqueens.count(8, shard=(0, 2), checkpoint="q.txt")
