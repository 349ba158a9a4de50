"""The nqueens command. It is the compiled program, which takes this process's place."""

import os
import sys

from . import _native


def main() -> None:
    program = os.path.join(os.path.dirname(_native.__file__), "bin", "nqueens")
    os.execv(program, ["nqueens", *sys.argv[1:]])


if __name__ == "__main__":
    main()
