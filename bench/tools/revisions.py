"""Builds the gate's program from a git revision, or from the working tree.

Every build starts from a fresh copy of the sources, so both sides are built alike, no stale object
can creep in, and the working tree is only read. ccache makes a second build of anything cheap.
"""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from errors import Refusal

PROGRAM = "nqueens-gate"

# What the gate needs of a program that older revisions lack: the files of each thing, and the edits
# of bench/gate_main.cpp that use it. They change nothing that is measured.
MEASURED_RUN = "nqueens_measured(run_once);"
LOANS = {
    ("turns.cpp", "turns.hpp"): {
        'words[0] != "once"': 'words[0] != "turns" && words[0] != "once"',
        MEASURED_RUN: f'if (command == "turns") take_turns(run_once); {MEASURED_RUN}'},
    ("mark.hpp",): {MEASURED_RUN: f"mark_instructions(); {MEASURED_RUN} mark_instructions();"},
}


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


def lend_protocol(source: Path) -> None:
    main = source / "bench/gate_main.cpp"
    for files, edits in LOANS.items():
        if not main.exists() or (source / "bench" / files[0]).exists():
            continue
        for name in files:
            shutil.copy(Path(__file__).parents[1] / name, source / "bench")
        text = main.read_text(encoding="utf-8")
        for old, new in edits.items():
            text = text.replace(old, new)
        main.write_text(f'#include "bench/{files[0]}"\n{text}', encoding="utf-8")


def build(revision: Revision, folder: Path) -> Path:
    """Returns the program, built under `folder`."""
    source, binary = folder / "source", folder / "build"
    export(revision, source)
    lend_protocol(source)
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
