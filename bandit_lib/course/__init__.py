"""Teaching aids for the notebooks: checked exercises, the means to write more, and widgets."""

import importlib
import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any

from .answers import NotYet
from .checking import Feedback, check
from .judge_answers import expect_choice, expect_number, parts, read_number
from .judge_formulas import expect_formula
from .judge_functions import expect_values
from .judge_shares import expect_shares
from .language import set_language
from .registry import exercise

if TYPE_CHECKING:
    from .machine import machine
    from .stepping import step_through
    from .widgets import buttons, choice, explore, slider

__all__ = [
    "Feedback",
    "NotYet",
    "buttons",
    "check",
    "choice",
    "exercise",
    "expect_choice",
    "expect_formula",
    "expect_number",
    "expect_shares",
    "expect_values",
    "explore",
    "machine",
    "parts",
    "read_number",
    "set_language",
    "slider",
    "step_through",
]


class _Package(ModuleType):
    """Loads a widget on first use, since a check has no need of Matplotlib or ipywidgets."""

    def __getattr__(self, name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = {"machine": "machine", "step_through": "stepping"}.get(name, "widgets")
        return getattr(importlib.import_module(f".{module}", __name__), name)

    def __setattr__(self, name: str, value: Any) -> None:
        if not (name in __all__ and isinstance(value, ModuleType)):  # machine.py would hide machine
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return __all__


sys.modules[__name__].__class__ = _Package
