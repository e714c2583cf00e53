"""The practice exercise of chapter 00."""

from typing import Any

import numpy as np

from bandit_lib.course import exercise, expect_values
from bandit_lib.course.language import _


@exercise
def expected_payout(answer: Any) -> str:
    machines = [
        ([0.0, 1.0, 10.0], [0.5, 0.4, 0.1]),
        ([-2.0, 6.0], [0.875, 0.125]),
        ([3.0, -1.0, 0.5, 2e9], [0.25, 0.5, 0.25, 0.0]),
        ([1e-4, 3e-4], [0.1, 0.9]),
        ([7.0], [1.0]),
    ]
    expect_values(
        answer,
        np.dot,
        [{"prizes": prizes, "chances": chances} for prizes, chances in machines],
        {
            _("That treats the prizes as equally likely: weight each by its chance."): (
                lambda x, p: x.mean()
            ),
            _("The chances already sum to 1, so add the products, and don't average them."): (
                lambda x, p: np.mean(x * p)
            ),
            _("That is the likeliest prize. Every prize counts."): lambda x, p: x[p.argmax()],
        },
    )
    return _("Every exercise in the course works like this one.")
