"""The class list, and which student a file's name points to."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from bandit_lib.course.language import _
from bandit_lib.homework.dice import plain_id
from bandit_lib.tables import read_table

from ..edition import Refusal

ID_HEADINGS = ("student id", "student number", "id number", "sis user id", "学号")
_IS_NAME = re.compile(r"name|名|^student$", re.IGNORECASE)
_WORD = re.compile(r"[a-z0-9]+|[^\W_a-z0-9]+")


@dataclass
class Roster:
    """Each student's row by their plain ID: the ID as written, and then the other columns."""

    columns: list[str] = field(default_factory=list)
    rows: dict[str, list[str]] = field(default_factory=dict)


def read_roster(path: Path) -> Roster:
    try:
        table = read_table(path, ["id"], aliases=dict.fromkeys(ID_HEADINGS, "id"))
    except ValueError as error:
        problem = _("The roster {file} can't be read: {cause}")
        raise Refusal(problem.format(file=path, cause=error)) from None
    others = table.drop(columns="id")
    roster, numbers = Roster(list(others.columns)), dict[str, int]()
    for number, written, row in zip(table.index, table["id"], others.to_numpy(), strict=True):
        student_id = plain_id(written.removeprefix("'"))
        if not student_id:
            problem = _("Row {row} of the roster has no ID.")
        elif re.fullmatch(r"\d[.,]\d+e\+\d+", student_id):
            problem = _("A spreadsheet has rounded the ID in row {row} of the roster to {id}.")
        elif numbers.setdefault(student_id, number) != number:
            problem = _("Rows {other} and {row} of the roster have the same ID, {id}.")
        else:
            roster.rows[student_id] = [written.removeprefix("'"), *row]
            continue
        raise Refusal(problem.format(row=number, id=written, other=numbers.get(student_id)))
    return roster


class Names:
    """Knows the IDs and names by which a file may be called after a student."""

    def __init__(self, roster: Roster, others: Iterable[str]) -> None:
        holders = defaultdict(set)
        for student_id in [*roster.rows, *others]:
            holders["".join(_words(student_id))].add(student_id)
        columns = [i for i, column in enumerate(roster.columns, 1) if _IS_NAME.search(column)]
        for student_id, row in roster.rows.items():
            for name in [*(row[i] for i in columns), " ".join(row[i] for i in columns)]:
                words = _words(name)
                # Canvas writes the family name first. A lone first name is too weak a clue.
                for turn in range(len(words) if words[1:] or len(columns) == 1 else 0):
                    holders["".join(words[turn:] + words[:turn])].add(student_id)
        # A very short ID would match "week 1" or "handout (2)".
        self._holders = {key: ids for key, ids in holders.items() if len(key.encode()) > 2}

    def in_path(self, path: str) -> set[str]:
        """Return the students whom a path names."""
        words = _words(path)
        runs = {"".join(words[i : i + n]) for i in range(len(words)) for n in range(1, 6)}
        return set().union(*(self._holders.get(run, set()) for run in runs))


def lookalike(path: str, student_id: str) -> str:
    """Return the one word of a path that has the form of this ID, if it is another."""
    form = re.sub(r"\d", "0", student_id)
    alike = {word for word in _words(path) if re.sub(r"\d", "0", word) == form}
    numbers = [word for word in _words(path) if word.isdecimal() and len(word) > 3]
    # Canvas and Moodle put numbers of their own into a name.
    is_platforms = student_id.isdecimal() and (numbers[1:] or "assignsubmission" in path)
    is_clear = len(alike) == 1 and len(form) > 4 and not is_platforms
    return "".join(alike - {student_id}) if is_clear else ""


def _words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text).casefold()
    return _WORD.findall("".join(c for c in letters if not unicodedata.combining(c)))
