"""Which judge belongs to which exercise."""

import importlib
import pkgutil
from collections.abc import Callable
from functools import cache
from importlib.metadata import entry_points
from typing import Any

Judge = Callable[[Any], str]

_REGISTERED: dict[str, Judge] = {}


def exercise(judge: Judge) -> Judge:
    """Register a judge under its own name.

    A judge takes the reader's answer, and returns a closing remark or raises `NotYet`.
    """
    if judge.__name__ in _REGISTERED:
        raise ValueError(f"two exercises are called {judge.__name__}")
    _REGISTERED[judge.__name__] = judge
    return judge


@cache
def judges() -> dict[str, Judge]:
    """Return every judge by its exercise's name."""
    for entry in entry_points(group="bandit_lib.judges"):
        for module in pkgutil.iter_modules(entry.load().__path__):
            importlib.import_module(f"{entry.module}.{module.name}")
    return _REGISTERED
