"""Print the corpus's figures, and each cause that awaits review."""

import argparse
import json
import textwrap
from collections import defaultdict

from .answers import answers
from .reviewing import Outcome, read_ledger, review, tally, wrong_functions


def commented(text):
    return textwrap.indent(text.strip(), "#     ", lambda line: True)


def show(heading, results):
    for result in results:
        answer = result.answer
        print(f"# {heading}: {answer.exercise}: {answer.label}")
        print(commented(answer.source), commented(result.message), sep="\n#\n", end="\n\n")


def show_unreviewed(results):
    """Print them as the ledger would hold them."""
    labels = defaultdict(list)
    for result in results:
        if result.outcome is Outcome.UNREVIEWED and result.answer.kind != "right":
            labels[result.answer.exercise, result.cause].append(result.answer.label)
    for (exercise, cause), faults in labels.items():
        print(f"[[{exercise}]]\ncause = {json.dumps(cause, ensure_ascii=False)}")
        print(f"true_of = {json.dumps(faults, ensure_ascii=False, indent=2)}\n")


def show_figures(results):
    for title, counts in {
        "Wrong functions": wrong_functions(results),
        "  of which written": tally(results, "wrong"),
        "Wrong numbers, formulas and settings": tally(results, "value"),
    }.items():
        parts = [
            f"{o.value}: {counts[o]} ({counts[o] / (counts.total() or 1):.1%})" for o in Outcome
        ]
        print(f"# {title}: {counts.total()}. " + "; ".join(parts))
    for title, kind in ("Mutants", "mutant"), ("Right answers", "right"):
        counts = tally(results, kind)
        passed = counts[Outcome.PASSED]
        print(f"# {title}: {counts.total()}. passed: {passed}; refused: {counts.total() - passed}")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.corpus", description=__doc__)
    parser.add_argument("only", nargs="*", help="exercises, or chapters by number (default: all)")
    parser.add_argument(
        "--show",
        choices=[outcome.name.lower() for outcome in Outcome],
        action="append",
        default=[],
        help="also print the wrong answers with this outcome, and their feedback",
    )
    options = parser.parse_args()
    chosen = [
        answer
        for answer in answers()
        if not options.only or {answer.exercise, answer.chapter.name[:2]} & set(options.only)
    ]
    if not chosen:
        parser.error(f"the corpus has no answers to {', '.join(options.only)}")
    ledger = read_ledger()
    results = [review(answer, ledger) for answer in chosen]
    for name in options.show:
        outcome = Outcome[name.upper()]
        show(
            outcome.value, [r for r in results if r.outcome is outcome and r.answer.kind != "right"]
        )
    show_unreviewed(results)
    show("MISJUDGED", [result for result in results if result.misjudged])
    show_figures(results)


if __name__ == "__main__":
    main()
