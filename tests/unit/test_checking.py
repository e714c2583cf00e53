"""What every check shares. Each exercise's own diagnoses are tested with its chapter."""

import importlib
import math
import re

import numpy as np
import pytest
import sympy

from bandit_lib import course
from bandit_lib.course.answers import code
from bandit_lib.course.judge_shares import plausible


def message(answer, name="expected_payout"):
    return course.check(name, answer).message


def test_a_stub_is_not_attempted():
    def stub(prizes, chances):
        """Return something."""
        ...

    for answer in (stub, ..., {"a": ...}):
        feedback = course.check("expected_payout", answer)
        assert (feedback.status, feedback.passed) == ("untried", False)
        assert "Not attempted" in feedback.message


def test_feedback_gives_the_input_the_result_and_the_expectation():
    found = message(lambda prizes, chances: 2)
    assert all(part in found for part in ("prizes = [0, 1, 10]", "returned `2`", "expected `1.4`"))


def test_an_exception_is_quoted_with_the_readers_own_line():
    def answer(prizes, chances):
        return np.reshape(prizes, (7, 7))

    assert "ValueError" in message(answer)
    assert "at your line `return np.reshape(prizes, (7, 7))`" in message(answer)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda prizes: 1, "should take `(prizes, chances)`"),
        (lambda x, p: None, "`return` missing"),
        (lambda x, p: math.nan, "NaN comes from"),
        (lambda x, p: [1.4], "shape `(1,)`"),
        (lambda x, p: __import__("sys").exit(), "SystemExit"),
        (1.4, "expected a function"),
    ],
)
def test_odd_answers_get_a_sentence(answer, words):
    assert words in message(answer)


def test_inputs_are_fresh_for_each_call():
    def in_place(prizes, chances):
        prizes *= chances
        return prizes.sum()

    assert [course.check("expected_payout", in_place).passed for _ in range(2)] == [True, True]


def test_a_misspelt_name_gets_the_nearest():
    assert "`epsilon_greedy`" in message(max, "epsilon-gredy")


def test_a_formula_may_be_a_sympy_expression():
    epsilon, k = sympy.symbols("epsilon k", positive=True)
    assert course.check("optimal_share_limit", (k - epsilon * (k - 1)) / k).passed


@pytest.mark.parametrize("text", ["<img src=x>", "`<b>`", "``` <b>\n\n<b>", "$x$"])
def test_a_learners_text_stays_inside_one_code_span(text):
    fence, inside = re.fullmatch(r"(`+)([^`\n].*[^`])\1", code(text)).groups()
    assert fence not in inside


@pytest.mark.parametrize(("n", "p"), [(200, 0.5), (1000, 0.01), (1000, 0.3)])
def test_a_right_share_is_rejected_less_than_once_in_four_million(n, p):
    rejected = [m for m in range(n + 1) if not plausible([m, n - m], [p, 1 - p])]
    assert 0 < sum(math.comb(n, m) * p**m * (1 - p) ** (n - m) for m in rejected) < 1 / 4e6


@pytest.mark.parametrize(("text", "passes"), [("3 / 4", True), ("0.75", True), ("1/0", False)])
def test_a_number_may_come_in_quotes(text, passes):
    assert course.check("greedy_chance", text).passed == passes


def test_a_seed_of_its_own_is_diagnosed():
    def greedy(Q, rng):
        return np.random.default_rng(42).choice(np.flatnonzero(Q == Q.max()))

    assert "own seed" in course.check("greedy", greedy).message


def test_a_script_gets_plain_text_even_if_it_imports_the_kernel(capsys):
    importlib.import_module("ipykernel")
    feedback = course.check("expected_payout", ...)
    assert capsys.readouterr().out == f"{feedback.message}\n"
