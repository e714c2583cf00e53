"""What a handed-in file says: whose it is, and which values it records. Nothing in it is run."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from bandit_lib.homework.dice import plain_id
from bandit_lib.homework.sheet import NO_ID

from ..cells import Notebook, source
from ..handins import Delivery

_TYPED = re.compile(r"""^student_id\s*=\s*(?:"([^"\n]*)"|'([^'\n]*)'|(\d+))""", re.MULTILINE)
_SALVAGED = re.compile(r'student_id = \\"([^"\\]{1,100})\\"')
_WEEK = re.compile(r"""Sheet\(\s*student_id,\s*["'](\w+)["']""")
_RECORD = re.compile(r'^\{"homework": .*', re.MULTILINE)
_GAPS = r"""\s*,\s*\{(?:\s*["'][^"'\n]+["']\s*:\s*\.\.\.(?:\s*,)?)*\s*\}"""  # as in the handout
_FILLED_IN = re.compile(rf"""^[ \t]*sheet\.hand_in\(\s*["'](\w+)["'](?!{_GAPS})""", re.MULTILINE)
_LONGEST_ID = 100


@dataclass
class Paper:
    """One file that was handed in."""

    path: str
    problem: str = ""  #: Why it could not be read.
    student_id: str = ""
    weeks: set[str] = field(default_factory=set)  #: The codes of the handouts that it comes from.
    run_as: set[str] = field(default_factory=set)  #: The IDs under which answers were recorded.
    answers: dict[str, dict[str, Any]] = field(default_factory=dict)
    unrecorded: list[str] = field(default_factory=list)  #: Typed in, but with no saved output.
    time: str = ""  #: Of its latest answer.


def read_paper(delivery: Delivery, week: str) -> Paper:
    """Read a file, keeping its latest answer to each of this week's questions."""
    paper = Paper(delivery.path, delivery.problem)
    if delivery.notebook is None:
        found = _SALVAGED.search(delivery.content[:100_000].decode(errors="replace"))
        paper.student_id = _usable(found[1]) if found else ""
        return paper
    code = "\n".join(source(c) for c in delivery.notebook["cells"] if c["cell_type"] == "code")
    records = sorted(_records(delivery.notebook), key=lambda record: record["time"])
    # An empty record, as from a stub left below the student's own cell, withdraws no answer.
    ranked = sorted(records, key=lambda record: bool(record["answer"]))
    latest = {record["question"]: record for record in ranked if record["homework"] == week}
    paper.weeks = {*_WEEK.findall(code), *(record["homework"] for record in records)}
    paper.answers = {name: record["answer"] for name, record in latest.items()}
    latest = {name: record for name, record in latest.items() if record["answer"]}
    paper.run_as = {_usable(record["id"]) for record in latest.values()}
    paper.time = max((record["time"] for record in latest.values()), default="")
    paper.unrecorded = [name for name in _FILLED_IN.findall(code) if name not in latest]
    typed = [_usable("".join(forms)) for forms in _TYPED.findall(code)]
    recorded = [_usable(record["id"]) for record in records]
    paper.student_id = next(filter(None, [*reversed(typed), *reversed(recorded)]), "")
    return paper


def _usable(student_id: str) -> str:
    plain = plain_id(student_id)[:_LONGEST_ID]
    return "" if plain in NO_ID else plain


def _records(notebook: Notebook) -> list[dict[str, Any]]:
    found = []
    for cell in notebook["cells"]:
        texts = [output.get("text", "") for output in cell.get("outputs", [])]
        lines = [line for text in texts for line in (text if isinstance(text, list) else [text])]
        for line in _RECORD.findall("".join(map(str, lines))):
            with suppress(ValueError, LookupError, RecursionError):
                record = json.loads(line)
                words = [record[key] for key in ("homework", "id", "question", "time")]
                if isinstance(record["answer"], dict) and all(isinstance(w, str) for w in words):
                    found.append(record)
    return found
