"""The chapters that are installed."""

import json
from functools import cache
from pathlib import Path

import bandit_chapters

from .cells import Chapter

FOLDER = Path(bandit_chapters.__file__).parent


@cache
def chapters() -> list[Chapter]:
    """Return the installed chapters, in order."""
    paths = sorted(FOLDER.glob("[0-9]*.ipynb"))
    return [Chapter(path.stem, json.loads(path.read_bytes())) for path in paths]
