"""Tables as CSV that a spreadsheet reads rightly, and as columns for a terminal."""

import calendar
import csv
import io
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from .files import write_whole

Rows = Iterable[Sequence[str | float]]

# What a spreadsheet would take for a formula, a number, a truth value or a date.
_MONTH = "|".join([*calendar.month_name[1:], *calendar.month_abbr[1:], "sept"])
_NOT_TEXT = re.compile(rf"[\W\d]|(true|false)$|({_MONTH})\W*\d[\W\d]*$", re.IGNORECASE)


def write_csv(rows: Rows, path: Path | None) -> None:
    """Write a file, or print if there is no path. Pass a user's words through `as_text` first."""
    if path:
        write_whole(path, csv_file(rows))
    else:
        sys.stdout.buffer.write(_as_csv(rows).encode())


def csv_file(rows: Rows) -> bytes:
    return _as_csv(rows).encode("utf-8-sig")  # Excel needs the mark


def _as_csv(rows: Rows) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(rows)
    return text.getvalue()


def as_text(text: str) -> str:
    """Keep a spreadsheet from taking words for anything else."""
    text = printable(text)
    return f"'{text}" if _NOT_TEXT.match(text) else text


def printable(text: str) -> str:
    """Spell out the characters that would move a terminal's cursor."""
    return "".join(c if c.isprintable() or c == "\u3000" else ascii(c)[1:-1] for c in text)


def aligned(rows: Iterable[Sequence[str]]) -> list[str]:
    """Pad each column to its widest entry."""
    table = [list(map(printable, row)) for row in rows]
    widths = [max(map(_width, column)) for column in zip(*table, strict=True)]
    return [
        "  ".join(t + " " * (w - _width(t)) for t, w in zip(row, widths, strict=True)).rstrip()
        for row in table
    ]


def _width(text: str) -> int:
    spacing = [c for c in text if not unicodedata.combining(c)]
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)
