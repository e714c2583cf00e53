"""The marks as a spreadsheet, as a page for each student, and as a summary of the class."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from bandit_lib.course.language import _

from ..spreadsheets import aligned, as_text
from ..stamps import digest
from .gradebook import Row
from .marking import Mark
from .roster import Roster
from .week import Week

_PAGE = """<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif; }}
body {{ margin: 2rem auto; max-width: 46rem; padding: 0 1rem; }}
table {{ border-collapse: collapse; width: 100%; }}
td, th {{ border-bottom: 1px solid #8888; padding: 0.3rem 0.6rem; text-align: left; }}
th, td:last-child {{ white-space: nowrap; }}
</style>
<h1>{title}</h1>
{body}
</html>
"""


def spreadsheet(week: Week, rows: list[Row], roster: Roster) -> Iterator[list[str | float]]:
    """Yield the gradebook's heading and rows."""
    ours = [*(question.name for question in week.questions), "total", "note"]
    theirs = [f"roster {c}" if c.casefold() in ("id", *ours) else c for c in roster.columns]
    yield ["id", *map(as_text, theirs), *ours]
    for row in rows:
        words = roster.rows.get(row.student_id, [row.student_id, *[""] * len(theirs)])
        points = [*(mark.points for mark in row.marks), row.total]
        marks = [round(n, 6) for n in points] if row.marks else [""] * (len(ours) - 1)
        yield [*map(_cell, words), *marks, as_text(" ".join(row.notes))]


def _cell(text: str) -> str:
    """Leave alone a number that a spreadsheet keeps, so that a gradebook can import the ID."""
    return text if re.fullmatch(r"[1-9][0-9]{0,10}", text) else as_text(text)


def page_name(student_id: str) -> str:
    """Return a file name that is safe on any system, and is no other student's."""
    safe = "".join(c if c.isalnum() or c in "-_" else f"%{ord(c):x}." for c in student_id)
    is_device = re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", safe)  # on Windows
    is_fit = len(safe.encode()) < 100 and not is_device
    return f"{safe if is_fit else f'{safe[:20]}~{digest(student_id)}'}.html"


def page(week: Week, row: Row) -> str:
    """Return one student's feedback. The teacher's notes, which may name others, stay out."""
    whole = sum(question.points for question in week.questions)
    score = _("{points:g} of {total:g} points").format(points=row.total, total=whole)
    title = _("{title}: feedback for {id}").format(title=week.title, id=row.student_id)
    body = [f"<p><strong>{score}</strong></p>", *map(_section, row.marks)]
    return _PAGE.format(language=week.language, title=html.escape(title), body="\n".join(body))


def _section(mark: Mark) -> str:
    def line(tag: str, *cells: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{_marked_up(cell)}</{tag}>' for cell in cells)}</tr>"

    lines = [line("th", _("Part"), _("Your answer"), _("The right answer"), _("Points"))]
    for key, part in mark.question.parts.items():
        given = str(mark.given[key]) if key in mark.given else _("not answered")
        earned = part.points if key in mark.given and key not in mark.wrong else 0
        right = _rounded(mark.right[key], part.places)
        lines.append(line("td", f"`{key}`", given, right, f"{earned:g} / {part.points:g}"))
    cause = _("Your answer is just what this slip gives: {cause}").format(cause=mark.cause)
    why = f"\n<p>{_marked_up(cause)}</p>" if mark.cause else ""
    return f"<h2>{_marked_up(_(mark.question.title))}</h2>\n<table>{''.join(lines)}</table>{why}"


def _rounded(value: Any, places: int) -> str:
    text = ", ".join(f"{x:z.{places}f}" for x in np.ravel(value))
    return f"[{text}]" if isinstance(value, list) else text


def _marked_up(text: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(text))


def summary(week: Week, rows: list[Row]) -> list[str]:
    """List the questions from the hardest down, each with its commonest known mistake."""
    table = []
    for i, question in enumerate(week.questions):
        if marks := [row.marks[i] for row in rows if row.marks]:
            share = sum(mark.points for mark in marks) / (question.points * len(marks))
            causes = Counter(mark.cause for mark in marks if mark.cause)
            common = [f"{n} × {cause}" for cause, n in causes.most_common(1)] or ["-"]
            wrong = str(sum(bool(mark.wrong) for mark in marks))
            table.append((share, [question.name, f"{share:.0%}", wrong, *common]))
    heading = _("Hardest first"), _("Mean mark"), _("Wrong"), _("Commonest known mistake")
    return aligned([heading, *(line for _share, line in sorted(table))]) if table else []
