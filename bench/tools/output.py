"""What the tools print: a refusal in one line, and tables as aligned text and as Markdown.

Names and values may come from anybody's files. So they are cut short, lose their terminal escapes,
and stay plain text in Markdown.
"""

import argparse
import io
import re
import signal
import sys
from typing import Callable, NoReturn, Sequence

from tabulate import tabulate


class Refusal(Exception):
    """Bad arguments, bad input or a failed build."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message} (see --help)")


def start_tool(name: str, main: Callable[[list[str]], int]) -> NoReturn:
    """Python's own status for an exception is 1, which a caller would take for a regression."""
    # Exiting by an exception lets the temporary folders be removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):  # A case's name may not fit the locale.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except (Refusal, OSError) as error:
        print(f"{name}: {error}", file=sys.stderr)
    except MemoryError:
        print(f"{name}: there is not enough memory for these files", file=sys.stderr)
    except Exception:
        sys.excepthook(*sys.exc_info())
    sys.exit(2)


Row = Sequence[str]

MOST_SHOWN = 200  # Characters of one name or value.


def short(text: str, most: int = MOST_SHOWN) -> str:
    """Without its middle, if it is long. Names of cases often differ only at their ends."""
    return text if len(text) <= most else f"{text[:most // 2 - 1]}…{text[-(most // 2):]}"


def plain(text: str) -> str:
    """On one line, with no terminal escapes."""
    return "".join(character if character.isprintable() else " " for character in text)


def markdown_text(text: str) -> str:
    # An underscore inside a word is no emphasis, and case names are full of them.
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![a-z\d])_|_(?![a-z\d])", r"\\\g<0>", plain(text))


def _table(header: Row, rows: Sequence[Row], style: str, escape: Callable[[str], str]) -> str:
    """Leaves out the empty columns. tabulate escapes nothing, and would round a long answer."""
    used = [i for i in range(len(header)) if any(row[i] for row in rows)]
    names, *cells = ([escape(short(row[i])) for i in used] for row in (header, *rows))
    return f"{tabulate(cells, names, style, disable_numparse=True)}\n"


def text_table(header: Row, rows: Sequence[Row]) -> str:
    return _table(header, rows, "plain", plain)


def markdown_table(header: Row, rows: Sequence[Row]) -> str:
    return _table(header, rows, "github", markdown_text)


def three_digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def duration(seconds: float) -> str:
    for unit, scale in ("s", 1.0), ("ms", 1e-3), ("us", 1e-6):
        if seconds >= scale:
            return f"{three_digits(seconds / scale)} {unit}"
    return f"{three_digits(seconds * 1e9)} ns"


def percent_change(ratio: float) -> str:
    return f"{round(ratio - 1, 3) + 0.0:+.1%}"  # Adding zero makes -0.0 positive.
