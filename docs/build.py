"""Build the course as a static site from the committed notebooks. Nothing is executed.

python docs/build.py [FOLDER]     the default is build/site
"""

import re
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

from bandit_course.copying import copy_chapters
from bandit_lib.course.records import METADATA_KEY

DOCS = Path(__file__).resolve().parent

CONTENTS = """
```{toctree}
:hidden:
:glob:
:caption: Part I

chapters/0*
chapters/10*
```
```{toctree}
:hidden:
:glob:
:caption: Part II

chapters/1[1-9]*
```
```{toctree}
:hidden:
:glob:
:caption: Manual

docs/*
reference
CHANGELOG
```
"""

REFERENCE = """\
Library reference
=================

bandit_lib
----------

.. automodule:: bandit_lib

bandit_lib.course
-----------------

.. automodule:: bandit_lib.course
"""


def gather(source: Path) -> None:
    """Lay out the pages as they lie in the repository, so that their links hold."""
    shutil.copytree(DOCS, source / "docs")
    shutil.copy(DOCS.parent / "CHANGELOG.md", source)
    readme = (DOCS.parent / "README.md").read_text(encoding="utf-8")
    (source / "index.md").write_text(readme + CONTENTS, encoding="utf-8")
    (source / "reference.rst").write_text(REFERENCE, encoding="utf-8")
    (source / "chapters").mkdir()
    names, _ = copy_chapters(source / "downloads")
    for name in names:
        notebook = nbformat.read(source / "downloads" / name, 4)
        for_the_web(notebook, name)
        nbformat.write(notebook, source / "chapters" / name)


def for_the_web(notebook: nbformat.NotebookNode, name: str) -> None:
    """Add a download link and alt text, and drop the prompts to attempt an exercise."""
    title, _, opening = notebook.cells[0].source.partition("\n")
    link = f"{{download}}`Download this notebook <../downloads/{name}>`"
    notebook.cells[0].source = f"{title}\n\n{link} to use its exercises and widgets.\n{opening}"
    for cell, following in zip(notebook.cells, notebook.cells[1:], strict=False):
        if cell.cell_type == "code":
            cell.outputs = [o for o in cell.outputs if METADATA_KEY not in o.get("metadata", {})]
            if any("image/png" in output.get("data", {}) for output in cell.outputs):
                caption = " ".join(following.source.split("\n\n")[0].split()[1:])
                cell.metadata["mystnb"] = {"image": {"alt": re.sub(r"[$`\\]", "", caption)}}


if __name__ == "__main__":
    site = sys.argv[1] if sys.argv[1:] else str(DOCS.parent / "build" / "site")
    with tempfile.TemporaryDirectory() as folder:
        gather(Path(folder, "source"))
        options = ["--fail-on-warning", "--quiet", "-c", str(DOCS), "-d", f"{folder}/doctrees"]
        if status := build_main([*options, f"{folder}/source", f"{folder}/site"]):
            sys.exit(status)
        shutil.copytree(f"{folder}/site", site, dirs_exist_ok=True)
    print(f"Open {Path(site, 'index.html')}")
