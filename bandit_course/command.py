"""The `bandit-course` command."""

import argparse
import os
import sys
from itertools import takewhile
from pathlib import Path

from . import reports
from .copying import copy_chapters
from .progress import Progress, read_progress

DEFAULT_FOLDER = Path("my-course")
_DEFAULT = f"default: {DEFAULT_FOLDER}"


def main(arguments: list[str] | None = None) -> None:
    """Run `open` (the default), `copy` or `progress`."""
    words = sys.argv[1:] if arguments is None else arguments
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words = ["open", *words]
    ours = words
    if words[0] == "open" and not {"-h", "--help"} & set(words):
        ours = list(takewhile(lambda word: not word.startswith("-"), words))
    options = _parser().parse_args(ours)
    # A console that lacks a folder's script should still get the report.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        if options.command == "progress":
            _report(options.folders, options.csv)
        else:
            _copy(options.folder)
    except OSError as error:
        sys.exit(f"bandit-course: cannot write {error.filename or 'the output'}: {error.strerror}")
    if options.command == "open":
        _open(options.folder, words[len(ours) :])


def _parser() -> argparse.ArgumentParser:
    about = "A course on multi-armed bandits. With no command, it runs 'open'."
    parser = argparse.ArgumentParser("bandit-course", description=about)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, does in {
        "open": "copy the chapters, and open JupyterLab on them with any options that follow DIR",
        "copy": "add the chapters that DIR lacks, and keep all that it has",
    }.items():
        commands.add_parser(name, help=does, description=does).add_argument(
            "folder", metavar="DIR", nargs="?", type=Path, default=DEFAULT_FOLDER, help=_DEFAULT
        )
    does = "show each exercise's last saved check, for one learner or for several"
    progress = commands.add_parser("progress", help=does, description=does)
    progress.add_argument(
        "folders", metavar="DIR", nargs="*", type=Path, default=[DEFAULT_FOLDER], help=_DEFAULT
    )
    progress.add_argument(
        "--csv", metavar="FILE", nargs="?", const="-", help="write CSV to FILE, or print it"
    )
    return parser


def _copy(folder: Path) -> None:
    if folder.is_file():
        sys.exit(f"bandit-course: {folder} is a file, and the chapters need a folder")
    added, kept = copy_chapters(folder)
    print(f"Added {len(added)} of the {len(added + kept)} chapters to {folder.resolve()}")
    if kept:
        print("Kept your own copies, untouched:", *kept, sep="\n  ")


def _open(folder: Path, options: list[str]) -> None:
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # this environment's kernel, which has bandit_lib
    from jupyterlab.labapp import main as lab  # here, because it is slow to load

    sys.stdout.flush()
    lab(
        [
            f"--ServerApp.root_dir={folder.resolve()}",
            "--LabApp.default_url=/lab/tree/00_start.ipynb",
            f"--ContentsManager.pre_save_hook={__package__}.saving.before_save",
            *options,
        ]
    )


def _report(folders: list[Path], csv: str | None) -> None:
    if csv not in (None, "-") and not str(csv).lower().endswith(".csv"):
        sys.exit(f"bandit-course: --csv takes a .csv file, got {csv}. Put the folders before it.")
    if learners := [read_progress(folder) for folder in folders if folder.is_dir()]:
        _write(learners, csv)
    if strays := [str(folder) for folder in folders if not folder.is_dir()]:
        sys.exit(f"bandit-course: not a folder, so not counted: {', '.join(strays)}")


def _write(learners: list[Progress], csv: str | None) -> None:
    if csv == "-":
        sys.stdout.buffer.write(reports.spreadsheet(learners).encode("utf-8"))
    elif csv:
        # Excel needs the byte-order mark to read UTF-8.
        Path(csv).write_text(reports.spreadsheet(learners), encoding="utf-8-sig")
        print(f"Wrote {csv}")
    else:
        print(reports.whole_class(learners) if learners[1:] else reports.one_learner(learners[0]))
