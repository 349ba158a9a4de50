"""Tables as aligned text and as Markdown. Cells may come from users' files, and stay plain text."""

import re
from typing import Sequence

Row = Sequence[str]


def plain(text: str) -> str:
    """On one line, with no terminal escapes."""
    return "".join(character if character.isprintable() else " " for character in text)


def markdown_text(text: str) -> str:
    # An underscore inside a word is no emphasis, and case names are full of them.
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![a-z\d])_|_(?![a-z\d])", r"\\\g<0>", plain(text))


def _without_empty_columns(header: Row, rows: Sequence[Row]) -> list[list[str]]:
    used = [i for i in range(len(header)) if any(row[i] for row in rows)]
    return [[row[i] for i in used] for row in (header, *rows)]


def text_table(header: Row, rows: Sequence[Row]) -> str:
    table = _without_empty_columns(header, rows)
    widths = [max(map(len, column)) for column in zip(*table)]
    return "".join("  ".join(plain(cell).ljust(width) for cell, width in zip(row, widths)).rstrip()
                   + "\n" for row in table)


def markdown_table(header: Row, rows: Sequence[Row]) -> str:
    table = [list(map(markdown_text, row)) for row in _without_empty_columns(header, rows)]
    table.insert(1, ["---"] * len(table[0]))
    return "".join(f"| {' | '.join(row)} |\n" for row in table)


def three_digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def duration(seconds: float) -> str:
    for unit, scale in ("s", 1.0), ("ms", 1e-3), ("us", 1e-6):
        if seconds >= scale:
            return f"{three_digits(seconds / scale)} {unit}"
    return f"{three_digits(seconds * 1e9)} ns"
