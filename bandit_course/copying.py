"""Give a learner their own copy of the notebooks."""

from pathlib import Path

from .files import write_whole
from .folder import Settings, check_target
from .notebooks import as_bytes
from .stamps import digest


def copy_chapters(
    folder: Path, source: Path | None = None, language: str = ""
) -> tuple[list[str], list[str]]:
    """Add the files that `folder` lacks. Return the names of the notebooks added and kept."""
    settings = Settings.read(folder, source, language)
    edition = settings.edition()
    check_target(folder, edition)
    chapters = edition.chapters
    folder.mkdir(parents=True, exist_ok=True)
    absent = {name: text for name, text in edition.modules.items() if not (folder / name).exists()}
    settings.modules |= {name: module_digest(text) for name, text in absent.items()}
    settings.write(folder)
    for name, text in absent.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(folder / name, text)
    added, kept = [], []
    for name, chapter in chapters.items():
        path = folder / f"{name}.ipynb"
        if path.exists() and path.stat().st_size:
            kept.append(path.name)
        else:
            write_whole(path, as_bytes(chapter.notebook))
            added.append(path.name)
    return added, kept


def module_digest(content: bytes) -> str:
    return digest(content.decode(errors="backslashreplace"))
