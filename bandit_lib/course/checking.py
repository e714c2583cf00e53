"""`check`: judge an answer, and show the verdict in the notebook."""

import difflib
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython
from IPython.display import display

from .answers import NotYet, code, is_blank, show
from .records import Status, record
from .registry import judges

_OPENINGS = {
    "passed": "✓ **Correct.**",
    "failed": "✗ **Not yet.**",
    "untried": "**Not attempted.**",
}


@dataclass(frozen=True)
class Feedback:
    """The verdict on one answer."""

    exercise: str
    status: Status  #: "passed", "failed" or "untried".
    message: str  #: What the reader is shown, in Markdown.

    @property
    def passed(self) -> bool:
        """Whether the answer is right."""
        return self.status == "passed"

    def _ipython_display_(self) -> None:
        """Show nothing: `check` has already, and would do so twice at the end of a cell."""


def check(exercise: str, answer: Any) -> Feedback:
    """Judge an answer to the named exercise, show the feedback, and return it. It never raises."""
    status, text = _judge(exercise, answer)
    feedback = Feedback(exercise, status, f"{_OPENINGS[status]} {text}")
    if hasattr(get_ipython(), "kernel"):
        bundle = {"text/markdown": feedback.message, "text/plain": feedback.message}
        display(bundle, raw=True, metadata=record(str(exercise), status))
    else:
        print(feedback.message)
    return feedback


def _judge(name: str, answer: Any) -> tuple[Status, str]:
    exercises = judges()
    if not isinstance(name, str):
        return "failed", f"The exercise's name comes first, in quotes. I got {show(name)}."
    if name not in exercises:
        nearest = ", ".join(map(code, difflib.get_close_matches(name, exercises, cutoff=0)))
        return "failed", f"No exercise is called {code(name)}. The nearest names are {nearest}."
    try:
        if is_blank(answer):
            empty = " As it stands, it does nothing and returns None." if callable(answer) else ""
            return "untried", f"Replace `...` with your answer and run the cell again.{empty}"
        # An overflow or 0/0 is reported through the value that it gives.
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            return "passed", exercises[name](answer)
    except NotYet as verdict:
        return "failed", str(verdict)
    except Exception:  # an answer so odd that reading it failed: still no traceback of ours
        return "failed", f"I can't read {show(answer)} as the kind of answer that is asked for."
