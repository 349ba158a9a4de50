"""The commit that a build takes for its own, and that its runs record."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "parallel/machine/commit.cmake"
BIN = Path(os.environ["NQUEENS_BIN"])


def commit_in(header):
    return header.read_text().split('"')[1]


class ScratchTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)


@unittest.skipUnless(shutil.which("git"), "needs git")
class LookupTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.source = self.folder / "the source"
        self.source.mkdir()
        (self.source / "file").write_text("first")
        self.git("init")
        self.git("add", "file")
        self.git("commit", "--message", "Start")
        self.commit = self.git("rev-parse", "HEAD")[:12]

    def git(self, *arguments):
        settings = ["user.name=test", "user.email=test@invalid", "commit.gpgSign=false",
                    "tag.gpgSign=false"]
        flags = [word for setting in settings for word in ("-c", setting)]
        return subprocess.run(["git", "-C", self.source, *flags, *arguments], check=True,
                              capture_output=True, text=True).stdout

    def look_up(self, source, **environment):
        header = self.folder / "commit.hpp"
        subprocess.run([os.environ["CMAKE"], f"-DSOURCE={source}", f"-DHEADER={header}", "-P",
                        SCRIPT], check=True, env=os.environ | environment)
        return commit_in(header)

    def test_it_is_the_hash_even_where_there_is_a_tag(self):
        self.git("tag", "--message", "A release", "v1")
        self.assertEqual(self.look_up(self.source), self.commit)

    def test_a_change_is_marked(self):
        (self.source / "file").write_text("second")
        self.assertEqual(self.look_up(self.source), f"{self.commit}-dirty")

    def test_a_checkout_may_have_another_owner(self):
        self.assertEqual(self.look_up(self.source, GIT_TEST_ASSUME_DIFFERENT_OWNER="1"),
                         self.commit)

    def test_a_second_working_tree_has_it_too(self):
        self.git("worktree", "add", "--detach", self.folder / "second")
        self.assertEqual(self.look_up(self.folder / "second"), self.commit)

    def test_a_copy_inside_another_repository_has_none(self):
        (self.source / "copy").mkdir()
        self.assertEqual(self.look_up(self.source / "copy"), "")

    def test_without_git_the_build_goes_on(self):
        self.assertEqual(self.look_up(self.source, PATH=str(self.folder)), "")


class RunTest(ScratchTest):
    def test_a_run_records_the_commit_if_the_build_has_one(self):
        built = commit_in(BIN.parent / "parallel/commit.hpp")
        checkpoint = self.folder / "q8.txt"
        subprocess.run([BIN / "nqueens", "8", "--checkpoint", checkpoint], check=True,
                       capture_output=True)
        recorded = {word for word in checkpoint.read_text().split() if word.startswith("commit=")}
        self.assertEqual(recorded, {f"commit={built}"} if built else set())
