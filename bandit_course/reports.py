"""Progress set out for one learner, for a class, and for a spreadsheet."""

from pathlib import Path

from bandit_lib.course.language import N_, _

from .attempts import Standing
from .progress import Catalogue, Progress, catalogue
from .spreadsheets import Rows, aligned, as_text, printable

_HEADINGS = {
    Standing.PASSED: N_("Passed"),
    Standing.FAILED: N_("Failed"),
    Standing.UNTRIED: N_("Untried"),
    Standing.CHANGED: N_("Changed since its check"),
    Standing.UNCHECKED: N_("Answered, not checked"),
}
_ADVICE = {
    Standing.FAILED: N_("Next: try again at exercise {label} in {file}."),
    Standing.UNTRIED: N_("Next: do exercise {label} in {file}."),
    Standing.CHANGED: N_("Next: run exercise {label} in {file} again, and save."),
    Standing.UNCHECKED: N_("Next: run exercise {label} in {file}, and save."),
}


def one_learner(progress: Progress, exercises: Catalogue) -> str:
    """List every exercise by chapter and standing, and say what to do next."""
    standings = _in_use([progress], exercises)
    rows = [[_("Chapter"), *(_(_HEADINGS[standing]) for standing in standings)]]
    for chapter in _chapters(exercises):
        groups = [progress.having(standing, exercises, chapter) for standing in standings]
        rows.append([chapter, *(" ".join(exercises[n].label for n in g) or "-" for g in groups)])
    passed = len(progress.having(Standing.PASSED, exercises))
    total = _("{passed} of {total} exercises pass.").format(passed=passed, total=len(exercises))
    if name := progress.next(exercises):
        attempt, place = progress.counted.get(name), exercises[name]
        # An older copy of a chapter may letter its exercises differently.
        label = (attempt and attempt.label) or place.label
        file = attempt.file if attempt else f"{place.chapter}.ipynb"
        advice = _(_ADVICE[progress.standing(name)]).format(label=label, file=file)
    elif exercises.keys() >= catalogue().keys():
        advice = _("You have finished the course.")
    else:
        advice = _("You have finished them all.")
    return "\n".join([*aligned(rows), "", printable(f"{total} {advice}"), *_notes([progress])])


def whole_class(learners: list[Progress], exercises: Catalogue) -> str:
    """Give each learner a row, with the number of exercises that pass in each chapter."""
    chapters, standings = _chapters(exercises), _in_use(learners, exercises)
    ours = _chapters(catalogue())
    short = [chapter.partition("_")[0] if chapter in ours else chapter for chapter in chapters]
    sizes = [sum(place.chapter == chapter for place in exercises.values()) for chapter in chapters]
    # The name goes last, where a long one cannot upset the columns.
    rows = [[*short, *(_(_HEADINGS[standing]) for standing in standings), _("Next"), _("Folder")]]
    rows.append([*map(str, sizes), str(sum(sizes)), *[""] * len(standings), _("(out of)")])
    for p in learners:
        rows.append(
            [*map(str, _counts(p, exercises, standings)), _next(p, exercises) or "-", p.name]
        )
    return "\n".join([*aligned(rows), *_notes(learners)])


def spreadsheet(learners: list[Progress], exercises: Catalogue) -> Rows:
    """Yield the class's table, with each exercise's standing as well. Programs may rely on it."""
    titles = [name if e.label == name else f"{e.label} {name}" for name, e in exercises.items()]
    ours = {*_chapters(catalogue()), *(f"{e.label} {name}" for name, e in catalogue().items())}
    headings = ["folder", *_chapters(exercises), *Standing, "next", "notes", *titles]
    yield [heading if heading in ours else as_text(heading) for heading in headings]
    for p in learners:
        # Alone, a label such as 2A is read as two in the morning.
        label = _next(p, exercises)
        words = [label and f"exercise {printable(label)}", as_text(" ".join(p.notes))]
        counts = _counts(p, exercises, list(Standing))
        yield [as_text(p.name), *counts, *words, *map(p.standing, exercises)]


def may_replace(path: Path) -> bool:
    """Tell whether a file is absent, empty or an earlier `spreadsheet`, and so not a gradebook."""
    start = path.read_bytes()[:12] if path.exists() else b""
    return not start or b"folder" in start


def _counts(progress: Progress, exercises: Catalogue, standings: list[Standing]) -> list[int]:
    groups = [progress.having(Standing.PASSED, exercises, c) for c in _chapters(exercises)]
    groups += [progress.having(standing, exercises) for standing in standings]
    return list(map(len, groups))


def _in_use(learners: list[Progress], exercises: Catalogue) -> list[Standing]:
    rare = (Standing.CHANGED, Standing.UNCHECKED)
    return [s for s in Standing if s not in rare or any(p.having(s, exercises) for p in learners)]


def _chapters(exercises: Catalogue) -> list[str]:
    return list(dict.fromkeys(place.chapter for place in exercises.values()))


def _next(progress: Progress, exercises: Catalogue) -> str:
    name = progress.next(exercises)
    return exercises[name].label if name else ""


def _notes(learners: list[Progress]) -> list[str]:
    line = _("Note: {learner}: {note}")
    return [printable(line.format(learner=p.name, note=n)) for p in learners for n in p.notes]
