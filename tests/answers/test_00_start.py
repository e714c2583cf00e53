import numpy as np
import pytest

from bandit_lib import course


@pytest.mark.parametrize(
    "answer", [np.dot, lambda x, p: sum(a * b for a, b in zip(x, p, strict=True))]
)
def test_right_answers_pass(answer):
    assert course.check("expected_payout", answer).passed


@pytest.mark.parametrize(
    ("answer", "diagnosis"),
    [
        (lambda x, p: np.mean(x), "equally likely"),
        (lambda x, p: np.mean(x * p), "don't average"),
        (lambda x, p: x[np.argmax(p)], "likeliest prize"),
        (lambda x, p: x * p, "expected one number"),
    ],
)
def test_wrong_answers_are_diagnosed(answer, diagnosis):
    assert diagnosis in course.check("expected_payout", answer).message
