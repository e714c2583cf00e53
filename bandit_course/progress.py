"""Read a learner's progress from the checks saved in their notebooks. No code of theirs is run."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from bandit_lib.course.records import METADATA_KEY, STATUSES

from . import edition


class Place(NamedTuple):
    """Where an exercise stands."""

    chapter: str
    label: str


@cache
def catalogue() -> dict[str, Place]:
    """Return every exercise by name, in the order of the course."""
    return {n: Place(c.name, e.label) for c in edition.chapters() for n, e in c.exercises.items()}


@dataclass(frozen=True)
class Progress:
    """What one folder of notebooks shows."""

    folder: str
    statuses: dict[str, str]  #: By exercise, in the order of the course.
    notes: list[str]  #: What could not be counted, and why.

    def having(self, status: str, chapter: str | None = None) -> list[str]:
        """Return the exercises with this status, in one chapter or in all."""
        names = [name for name, found in self.statuses.items() if found == status]
        return [name for name in names if chapter in (None, catalogue()[name].chapter)]

    @property
    def next(self) -> str | None:
        """The first exercise that has not passed."""
        return next((name for name, status in self.statuses.items() if status != "passed"), None)


def read_progress(folder: Path) -> Progress:
    """Find each exercise's last saved check, whatever its notebook is now called."""
    records, notes = [], []
    try:
        paths = sorted(path for path in folder.iterdir() if path.suffix.lower() == ".ipynb")
    except OSError as error:
        paths, notes = [], [f"cannot be opened: {error.strerror}"]
    for path in paths:
        try:
            found = _saved_checks(json.loads(path.read_bytes()))
        except OSError as error:
            notes.append(f"{path.name} cannot be read: {error.strerror}")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            notes.append(f"{path.name} is damaged, and was not counted")
        else:
            records += found
            notes += [] if found else [f"{path.name} holds no saved check from this course"]
    if not paths and not notes:
        notes.append("has no notebooks directly inside it")
    # An untried check has no time, so a fresh copy of a chapter never hides earlier work.
    records.sort(key=lambda record: (record["status"] != "untried", str(record.get("time", ""))))
    latest = {record["exercise"]: record["status"] for record in records}
    return Progress(str(folder), {name: latest.get(name, "untried") for name in catalogue()}, notes)


def _saved_checks(notebook: Any) -> list[dict[str, str]]:
    outputs = [output for cell in notebook["cells"] for output in cell.get("outputs", [])]
    records = [output.get("metadata", {}).get(METADATA_KEY, {}) for output in outputs]
    return [r for r in records if r.get("exercise") in catalogue() and r.get("status") in STATUSES]
