"""Builds the gate's program from a git revision, or from the working tree.

Every build starts from a fresh copy of the sources, so both sides are built alike, no stale object
can creep in, and the working tree is only read. ccache makes a second build of anything cheap.
"""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from output import Refusal

PROGRAM = "nqueens-gate"
# From the usage message of a program that has all the commands that the gate gives.
USAGE = "turns CASE"


def git(repository: Path, *arguments: str) -> bytes:
    done = subprocess.run(["git", "-C", repository, *arguments], capture_output=True)
    if done.returncode != 0:
        raise Refusal(f"git {arguments[0]} failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def commit_everything(folder: Path) -> None:
    """For the scratch repositories of trials and tests."""
    git(folder, "init")
    git(folder, "add", "--all")
    git(folder, "-c", "user.name=scratch", "-c", "user.email=scratch@example.invalid",
        "-c", "commit.gpgsign=false", "commit", "--no-verify", "--message=scratch")


@dataclass(frozen=True)
class Revision:
    repository: Path
    commit: str | None  # None is the working tree.

    def __str__(self) -> str:
        return self.commit[:12] if self.commit else "the working tree"


def resolve(repository: Path, name: str | None) -> Revision:
    if name is None:
        return Revision(repository, None)
    git(repository, "rev-parse", "--git-dir")
    try:
        commit = git(repository, "rev-parse", "--verify", "--end-of-options", name + "^{commit}")
    except Refusal:
        raise Refusal(f"{name!r} is neither a file nor a commit "
                      "(in a shallow clone, run git fetch --unshallow)") from None
    return Revision(repository, commit.decode().strip())


def export(revision: Revision, folder: Path) -> None:
    """The working tree's sources include new files, unless git ignores them."""
    folder.mkdir(parents=True)
    if revision.commit:
        archive = git(revision.repository, "archive", revision.commit)
        subprocess.run(["tar", "-xC", folder], input=archive, check=True)
        return
    names = git(revision.repository, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in map(os.fsdecode, names.split(b"\0")):
        if (revision.repository / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(revision.repository / name, folder / name)


def require_commands(file: Path, owner: Revision | Path) -> None:
    """The file is a built program, or the source of one, which saves building it in vain."""
    if subprocess.run(["grep", "-qsF", "--", USAGE, file.absolute()]).returncode != 0:
        raise Refusal(f"{owner} is too old for the gate: it has no {PROGRAM} that takes turns; "
                      "use release 1.1 or later")


def build(revision: Revision, folder: Path) -> Path:
    """Returns the program, built under `folder`."""
    source, binary = folder / "source", folder / "build"
    export(revision, source)
    require_commands(source / "bench/gate_main.cpp", revision)
    environment = {"CMAKE_BUILD_PARALLEL_LEVEL": str(len(os.sched_getaffinity(0))), **os.environ,
                   "CCACHE_BASEDIR": str(folder.resolve())}
    if shutil.which("ccache"):
        environment.setdefault("CMAKE_CXX_COMPILER_LAUNCHER", "ccache")
    if shutil.which("ninja"):
        environment.setdefault("CMAKE_GENERATOR", "Ninja")
    configure = ["-S", str(source), "-B", str(binary), "-DCMAKE_BUILD_TYPE=Release",
                 "-DNQUEENS_BUILD_TESTS=OFF", "-DNQUEENS_BUILD_COMMAND=OFF"]
    for arguments in configure, ["--build", str(binary), "--target", PROGRAM]:
        done = subprocess.run(["cmake", *arguments], env=environment, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, errors="replace")
        if done.returncode != 0:
            log = "\n".join(done.stdout.splitlines()[-30:])
            raise Refusal(f"cannot build {PROGRAM} from {revision}:\n{log}")
    return binary / "bin" / PROGRAM
