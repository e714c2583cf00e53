"""Exercises of chapter 02."""

from typing import Any

import numpy as np

from bandit_lib.course.answers import NotYet, show
from bandit_lib.course.judge_answers import expect_formula, expect_number, parts
from bandit_lib.course.judge_functions import expect_shares, expect_values
from bandit_lib.course.registry import exercise
from bandit_lib.protocols import Floats, Ints

FIRST_MAXIMUM = "`np.argmax` returns the first maximum: draw among all of them."
LAST_MAXIMUM = "A tie always goes to the last arm: draw among all the tied arms."
NEAR_TIE = (
    "Close estimates are being treated as tied. Compare with `==`, not `np.isclose`, and don't "
    "round them or add noise."
)
ESTIMATES = [
    [0.2, 0.9, 0.5],
    [1.0, 1.0, 0.0],
    [-3.0, -1.0, -2.0],
    [0.0, 0.0, 0.0, 0.0, 0.0],
    [-1.0, -5.0, -1.0, -2.0, -1.0, -7.0],
    [1.0, 1.0 + 1e-13, 0.0],
    [2e-30, 1e-30],
    [-2e30, -1e30, -1e30],
    [0.7],
]


@exercise
def sample_average(answer: Any) -> str:
    def totals(A: Ints, R: Floats, k: int) -> Floats:
        return np.bincount(A, R, k).astype(float)

    def counts(A: Ints, k: int) -> Ints:
        return np.bincount(A, minlength=k)

    def right(A: Ints, R: Floats, k: int, default: float) -> Floats:
        return np.where(counts(A, k) > 0, totals(A, R, k) / counts(A, k), default)

    histories = [
        ([0, 1, 0], [1.0, 5.0, 2.0], 2, 0.0),
        ([0, 2, 2, 0], [1.0, -3.0, -2.0, 4.0], 4, 0.5),
        ([1, 1, 0], [2.0, -2.0, 0.0], 3, 7.0),
        ([1, 1, 1], [1.0, 1.0, 2.0], 2, 0),
        ([4, 0, 4], [3e12, -1e12, 2e12], 6, -1e12),
        ([0, 0], [1e-7, 4e-7], 1, 0.0),
        (np.zeros(0, int), np.zeros(0), 3, -1.0),
    ]
    names = ("actions", "rewards", "k", "default")
    unpulled = "An arm that was never pulled has no average: give it `default`."
    expect_values(
        answer,
        right,
        [dict(zip(names, history, strict=True)) for history in histories],
        {
            "Those are totals: divide each by its arm's count.": lambda A, R, k, d: np.where(
                counts(A, k), totals(A, R, k), d
            ),
            "Divide by the number of pulls of that arm, not of all arms.": lambda A, R, k, d: (
                np.where(counts(A, k), totals(A, R, k) / len(A), d)
            ),
            f"That NaN is 0/0. {unpulled}": lambda A, R, k, d: right(A, R, k, np.nan),
            unpulled: lambda A, R, k, d: right(A, R, k, 0),
            "Rewards can sum to 0. Test the count, not the total.": lambda A, R, k, d: np.where(
                totals(A, R, k) != 0, right(A, R, k, d), d
            ),
            "`np.full(k, 0)` holds integers, and drops fractions. Ask for `dtype=float`.": (
                lambda A, R, k, d: right(A, R, k, d).astype(type(d))
            ),
        },
        hints={ZeroDivisionError: unpulled},
    )
    return "Each arm is judged on its own rewards, and an untried arm keeps the default."


def greedy_shares(Q: list[float], tolerance: float = 0.0) -> Floats:
    is_top = np.array(Q) >= max(Q) - tolerance
    return is_top / is_top.sum()


def tie_mistakes(Q: list[float]) -> dict[str, Floats]:
    """Return how each known slip in a greedy choice would share out the pulls."""
    top, only = np.flatnonzero(greedy_shares(Q)), np.eye(len(Q))
    return {
        FIRST_MAXIMUM: only[top[0]],
        LAST_MAXIMUM: only[top[-1]],
        NEAR_TIE: greedy_shares(Q, 1e-8),
    }


@exercise
def greedy(answer: Any) -> str:
    for Q in ESTIMATES:
        tied = np.count_nonzero(greedy_shares(Q)) > 1
        mistakes = tie_mistakes(Q)
        if max(Q) < 0:
            mistakes["Estimates can all be negative: don't start the search at 0."] = np.eye(
                len(Q)
            )[0]
        expect_shares(answer, {"Q": Q}, greedy_shares(Q), mistakes, calls=2000 if tied else 200)
    return "The highest estimate wins, and tied arms have equal chances."


@exercise
def greedy_chance(answer: Any) -> str:
    mistakes = {
        "That counts only the steps that exploit. An exploring step draws from both arms.": 0.5,
        "That counts only the exploring steps that land on the greedy arm.": 0.25,
    }
    expect_number(answer, 0.75, 0.001, mistakes)
    return "Half the steps exploit, and half of the others land on the greedy arm anyway."


@exercise
def epsilon_greedy(answer: Any) -> str:
    cases = [([1.0, 0.0], 0.5), ([0.1, -0.4, 0.8, 0.3], 0.2), ([-1.0, -1.0, -3.0], 0.3)]
    cases += [([0.0, 3.0, 1.0, 2.0, -1.0], 1.0), ([0.5] + [0.0] * 11, 0.9)]
    for Q, epsilon in cases + [(Q, 0.0) for Q in ESTIMATES]:
        k, top = len(Q), greedy_shares(Q)
        mistakes = {d: (1 - epsilon) * p + epsilon / k for d, p in tie_mistakes(Q).items()}
        if epsilon:
            others = (top == 0) / np.count_nonzero(top == 0)
            all_but_last = np.append(np.ones(k - 1), 0) / (k - 1)
            mistakes |= {
                "Exploring skips the greedy arm. It should draw from all the arms.": (
                    (1 - epsilon) * top + epsilon * others
                ),
                "The test is the wrong way round: ε is the chance of exploring.": (
                    epsilon * top + (1 - epsilon) / k
                ),
                "Exploring never reaches the last arm: `rng.integers(k)` already stops at k − 1.": (
                    (1 - epsilon) * top + epsilon * all_but_last
                ),
                "It never explores.": top,
            }
        expected = (1 - epsilon) * top + epsilon / k
        calls = 2500 if epsilon else 400
        expect_shares(answer, {"Q": Q, "epsilon": epsilon}, expected, mistakes, calls)
    return "Every arm has a chance of at least ε/k, and the greedy arms share the rest."


@exercise
def spot_exploration(answer: Any) -> str:
    certainly, possibly = map(_steps, parts(answer, "certainly", "possibly"))
    reasons = {
        1: "all four estimates were 0, so any arm was a greedy choice",
        2: "arms 1, 2 and 3 were tied at 0, so arm 1 was a greedy choice",
        3: "arm 1 led with an estimate of 1, so it was the greedy choice",
    }
    for step in sorted(certainly & set(reasons)):
        raise NotYet(f"You say that step {step} certainly explored, but {reasons[step]}.")
    if certainly != {4, 5}:
        raise NotYet(
            f"Your list of certain steps, {show(sorted(certainly))}, is missing at least one. "
            "Work out the estimates as they stood *before* each pull."
        )
    if not possibly | certainly >= {1, 2, 3}:
        raise NotYet(
            f"Your list of possible steps, {show(sorted(possibly))}, is too short. An exploring "
            "step draws from all the arms: could it land on a greedy one?"
        )
    return "A non-greedy pull proves that the agent explored. A greedy pull proves nothing."


def _steps(answer: Any) -> set[int]:
    if not isinstance(answer, list | tuple | set | range | np.ndarray):
        raise NotYet(f"I expected a list of steps, such as `[1, 3]`, and got {show(answer)}.")
    if not all(step in range(1, 6) for step in answer):
        raise NotYet(f"The steps are numbered 1 to 5, and you gave {show(answer)}.")
    return set(map(int, answer))


@exercise
def optimal_share_limit(answer: Any) -> str:
    expect_formula(
        answer,
        "1 - epsilon + epsilon/k",
        {"epsilon": (0.1, 0.37, 0.93), "k": (10, 3, 7)},
        {
            "An exploring step sometimes lands on the best arm too.": "1 - epsilon",
            "Exploring draws from all k arms, not from k − 1.": "1 - epsilon + epsilon/(k - 1)",
            "That is the chance of any one of the other arms.": "epsilon/k",
        },
    )
    return "On ten arms that is 91% for ε = 0.1 and 99.1% for ε = 0.01: patience wins in the end."
