"""Progress set out for one learner, for a class, and for a spreadsheet."""

import calendar
import csv
import io
import re

from bandit_lib.course.records import STATUSES

from .progress import Progress, catalogue

# What a spreadsheet would take for a formula, a number, a truth value or a date.
_MONTH = "|".join([*calendar.month_name[1:], *calendar.month_abbr[1:], "sept"])
_NOT_TEXT = re.compile(rf"[\W\d]|(true|false)$|({_MONTH})\W*\d[\W\d]*$", re.IGNORECASE)


def one_learner(progress: Progress) -> str:
    """List every exercise by chapter and status, and say what to do next."""
    rows = [["Chapter", *map(str.capitalize, STATUSES)]]
    for chapter in _chapters():
        groups = [progress.having(status, chapter) for status in STATUSES]
        rows.append([chapter, *(" ".join(map(_label, names)) or "-" for names in groups)])
    total = f"{len(progress.having('passed'))} of {len(progress.statuses)} exercises pass."
    if (name := progress.next) is None:
        advice = "You have finished the course."
    else:
        verb = "try again at" if progress.statuses[name] == "failed" else "do"
        advice = f"Next: {verb} exercise {_label(name)} in {catalogue()[name].chapter}.ipynb."
    return "\n".join([*_aligned(rows), "", f"{total} {advice}", *_notes([progress])])


def whole_class(learners: list[Progress]) -> str:
    """Give each learner a row, with the number of exercises that pass in each chapter."""
    chapters = _chapters()
    sizes = [sum(e.chapter == chapter for e in catalogue().values()) for chapter in chapters]
    # The folder goes last, where a long name or a wide script cannot upset the columns.
    rows = [[*(c[:2] for c in chapters), *map(str.capitalize, STATUSES), "Next", "Folder"]]
    rows.append([*map(str, sizes), str(sum(sizes)), "", "", "", "(out of)"])
    rows += [[*map(str, _summary(p)), _printable(p.folder)] for p in learners]
    return "\n".join([*_aligned(rows), *_notes(learners)])


def spreadsheet(learners: list[Progress]) -> str:
    """Return the class's table as CSV, with each exercise's status as well."""
    text = io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    exercises = [f"{_label(name)} {name}" for name in catalogue()]
    table.writerow(["folder", *_chapters(), *STATUSES, "next", "notes", *exercises])
    for p in learners:
        *counts, label = _summary(p)
        # Alone, a label such as 2A is read as two in the morning.
        words = [f"exercise {label}" if p.next else "", _as_text("; ".join(p.notes))]
        table.writerow([_as_text(p.folder), *counts, *words, *p.statuses.values()])
    return text.getvalue()


def _summary(progress: Progress) -> list[int | str]:
    counts = [len(progress.having("passed", chapter)) for chapter in _chapters()]
    counts += [len(progress.having(status)) for status in STATUSES]
    return [*counts, _label(progress.next) if progress.next else "-"]


def _chapters() -> list[str]:
    return sorted({exercise.chapter for exercise in catalogue().values()})


def _label(name: str) -> str:
    return catalogue()[name].label


def _notes(learners: list[Progress]) -> list[str]:
    return [_printable(f"Note: {p.folder}: {note}.") for p in learners for note in p.notes]


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _as_text(text: str) -> str:
    text = _printable(text)
    return f"'{text}" if _NOT_TEXT.match(text) else text
