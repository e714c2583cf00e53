"""The feedback on the corpus: right verdicts, no cause unreviewed, and enough true causes."""

import pytest

from .answers import answers
from .reviewing import GOAL, Outcome, read_ledger, review, wrong_functions

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def results():
    ledger = read_ledger()
    return [review(answer, ledger) for answer in answers()]


def named(results):
    return [f"{r.answer.exercise}: {r.answer.label} -> {r.message}" for r in results]


def test_right_answers_pass_and_wrong_ones_fail(results):
    assert not named(r for r in results if r.misjudged)


def test_every_cause_was_reviewed(results):
    unreviewed = named(r for r in results if r.outcome is Outcome.UNREVIEWED)
    assert not unreviewed, "run `python -m tests.corpus`, and see tests/corpus/ledger.toml"


def test_most_wrong_functions_are_told_a_true_cause(results):
    counts = wrong_functions(results)
    assert counts[Outcome.TRUE_CAUSE] >= GOAL * counts.total()
