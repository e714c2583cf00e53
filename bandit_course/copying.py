"""Give a learner their own copy of the notebooks."""

import json
from importlib import resources
from pathlib import Path


def copy_chapters(folder: Path) -> tuple[list[str], list[str]]:
    """Add the chapters that `folder` lacks. Return the names of those added and those kept."""
    folder.mkdir(parents=True, exist_ok=True)
    added, kept = [], []
    for source in sorted(resources.files("bandit_chapters").iterdir(), key=lambda f: f.name):
        if not source.name.endswith(".ipynb"):
            continue
        text = _for_a_learner(source.read_text(encoding="utf-8"))
        try:
            with (folder / source.name).open("x", encoding="utf-8") as copy:
                copy.write(text)
            added.append(source.name)
        except FileExistsError:
            kept.append(source.name)
    return added, kept


def _for_a_learner(text: str) -> str:
    notebook = json.loads(text)
    # In a pair, a stale .py would erase the edits made by any editor that lacks Jupytext.
    del notebook["metadata"]["jupytext"]
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            output.get("metadata", {}).pop("series", None)  # the regression tests' record
    return f"{json.dumps(notebook, indent=1, ensure_ascii=False)}\n"
