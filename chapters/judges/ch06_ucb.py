"""Exercises of chapter 06."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

import numpy as np

from bandit_lib.course.answers import NotYet, as_arm, show
from bandit_lib.course.judge_answers import expect_choice, expect_formula, expect_number, parts
from bandit_lib.course.judge_functions import Inputs, call, subject
from bandit_lib.course.registry import exercise
from bandit_lib.protocols import Floats, Ints

Bonus = Callable[[Ints, int, float], Floats]

C_INSIDE = "c has slipped inside the square root. It multiplies the whole root."
BASE_10 = "That is the logarithm to base 10. Use the natural one, `np.log`."
BASE_2 = "That is the logarithm to base 2. Use the natural one, `np.log`."
NO_ROOT = "The square root is missing."
NO_LOG = "The logarithm is missing."
UNTRIED = (
    "An untried arm counts as maximal, whatever c and the estimates are. The formula can't say "
    "so: N = 0 gives NaN at t = 1 (0/0) or at c = 0 (0 × ∞), and NaN fails every comparison. "
    "Deal with untried arms before you divide."
)
WRONG_BONUSES: dict[str, Bonus] = {
    C_INSIDE: lambda N, t, c: np.sqrt(c * np.log(t) / N),
    BASE_10: lambda N, t, c: c * np.sqrt(np.log10(t) / N),
    BASE_2: lambda N, t, c: c * np.sqrt(np.log2(t) / N),
    NO_ROOT: lambda N, t, c: c * np.log(t) / N,
    NO_LOG: lambda N, t, c: c * np.sqrt(t / N),
    "The bonus is being ignored.": lambda N, t, c: np.zeros(N.shape),
    "The bonus is added, not subtracted.": lambda N, t, c: -c * np.sqrt(np.log(t) / N),
    "The bonus is not being multiplied by c.": lambda N, t, c: np.sqrt(np.log(t) / N),
    "N belongs inside the square root.": lambda N, t, c: c * np.sqrt(np.log(t)) / N,
    "Take the logarithm of t alone, then divide.": lambda N, t, c: c * np.sqrt(np.log(t / N)),
    "Our rule has no 2 under the root: c covers that.": (
        lambda N, t, c: c * np.sqrt(2 * np.log(t) / N)
    ),
    "t already counts from 1: don't add 1.": lambda N, t, c: c * np.sqrt(np.log(t + 1) / N),
    "Use t itself. The counts add up to t − 1.": lambda N, t, c: c * np.sqrt(np.log(t - 1) / N),
    "Adding 1 to N changes every arm's bonus. Treat untried arms separately.": (
        lambda N, t, c: c * np.sqrt(np.log(t) / (N + 1))
    ),
}


@exercise
def confidence_width(answer: Any) -> str:
    expect_formula(
        answer,
        "sigma * sqrt(2*log(1/p) / n)",
        {"sigma": (2, 0.7, 3.1), "n": (4, 9, 31), "p": (0.01, 0.23, 0.0007)},
        {
            "That is u². Take its square root.": "2*sigma**2 * log(1/p) / n",
            "A minus sign is lost: ln p is negative.": "sigma * sqrt(2*log(p) / n)",
            "The 2 has gone missing.": "sigma * sqrt(log(1/p) / n)",
            "Under the root it is σ², so outside it is σ.": "sqrt(2*sigma * log(1/p) / n)",
        },
    )
    return "It is the standard error σ/√n, times a factor that grows very slowly as p shrinks."


@exercise
def ucb_by_hand(answer: Any) -> str:
    mistakes = {d: float(bonus(np.array(1), 10, 2)) for d, bonus in WRONG_BONUSES.items()}
    expect_number(answer, 2 * np.sqrt(np.log(10)), 0.006, mistakes)
    return "After one pull, the agent still allows that this arm may be worth 3."


def _bonus(N: Ints, t: int, c: float) -> Floats:
    return np.where(N == 0, np.inf, c * np.sqrt(np.log(t) / N))


def _bounds(case: Inputs, bonus: Bonus = _bonus) -> Floats:
    return np.array(case["Q"]) + bonus(np.array(case["N"]), case["t"], case["c"])


def _ucb_cases() -> list[Inputs]:
    """Return moments that a run could reach, the plainest first."""
    cases = [
        ([1.0, 0.8, -1.0], [100, 4, 25], 2.0),
        ([1.0, 0.8], [4, 100], 2.0),
        ([0.0, 2.0, 0.5], [3, 8, 5], 1.0),
        ([-5.0, -3.0, -9.0, -4.0], [2, 6, 1, 7], 0.5),
        ([0.0, 0.0, 0.0], [0, 0, 0], 2.0),
        ([9.0, 0.0], [1, 0], 2.0),
        ([1.0, 0.0, 3.0, 0.0], [2, 0, 1, 0], 0.0),
        ([1e30, -1e30, 0.0], [5, 0, 1], 0.01),
        ([-2e30, -1e30], [1, 9], 2.0),
        ([1e-30, 3e-30, 2e-30], [1, 5, 2], 0.0),
        ([1.0, 1.0 + 1e-12, 1.0], [4, 4, 4], 1.0),
        ([0.0, 1.0, 1.0], [3, 3, 3], 2.0),
        ([0.7], [0], 1.0),
        ([0.7], [6], 1.0),
    ]
    # Arm 0's estimate leads by a little less, or a little more, than the last arm's extra bonus.
    settings = [([8, 1], 2.0), ([3, 2], 0.5), ([40, 9, 3], 3.0), ([10**6] * 11 + [50], 0.25)]
    for margin, digits in [(0.6, 2), (0.25, 2), (0.1, 3), (0.02, 4), (1e-3, 6), (1e-9, 12)]:
        for N, c in settings:
            extra = float(np.ptp(_bonus(np.array(N), sum(N) + 1, c)))
            for lead in (extra * (1 - margin), extra * (1 + margin)):
                cases.append(([round(lead, digits), *[-2.0] * (len(N) - 2), 0.0], N, c))
    return [{"Q": Q, "N": N, "t": sum(N) + 1, "c": c} for Q, N, c in cases]


@exercise
def ucb(answer: Any) -> str:
    def choice(case: Inputs) -> int:
        errors = (ZeroDivisionError, ValueError, IndexError) if 0 in case["N"] else ()
        arm = call(answer, case, dict.fromkeys(errors, UNTRIED))
        lead = f"{subject(case)} returned"
        if 0 in case["N"] and (arm is None or (isinstance(arm, int) and arm < 0)):
            raise NotYet(f"{lead} {show(arm)}, where I expected an arm. {UNTRIED}")
        return as_arm(arm, len(case["Q"]), lead)

    def maximises(arm: int, case: Inputs, bonus: Bonus = _bonus) -> bool:
        bounds = _bounds(case, bonus)
        return bool(bounds[arm] == bounds.max())

    cases = _ucb_cases()
    choice(cases[0])  # lets one call's prints through
    slips: list[str] = []
    note_nans = np.errstate(invalid="call", call=lambda kind, _: slips.append(kind))
    with redirect_stdout(io.StringIO()), note_nans:
        choices = [(choice(case), case) for case in cases]
    all_tried = [(arm, case) for arm, case in choices if 0 not in case["N"]]
    for arm, case in choices:
        if maximises(arm, case):
            continue
        causes = [UNTRIED] * (0 in case["N"]) + [
            diagnosis
            for diagnosis, bonus in WRONG_BONUSES.items()
            if all(maximises(*each, bonus) for each in all_tried)
        ]
        bounds = _bounds(case)
        digits = 4
        if bounds.max() - bounds[arm] < 0.002 * max(1, abs(bounds[arm])):
            digits = 13
            causes.append("This is a close call: don't round, add noise, or add anything to N.")
        raise NotYet(
            f"{subject(case)} chose arm {arm}. The bounds are {show(bounds, digits)}, so I "
            f"expected arm {bounds.argmax()}. {''.join(causes[:1])}".strip()
        )
    if slips:
        return (
            "Every choice is right, but your function makes a NaN on the way (0/0, for an untried "
            "arm), and NumPy will warn of it. A NaN that gets as far as the bounds is a trap: "
            "`np.argmax` takes it for the maximum, and `==` does not. It is safer to deal with "
            "untried arms before you divide."
        )
    return "Untried arms come first, and after that the highest bound wins."


@exercise
def ucb_pulls_of_a_worse_arm(answer: Any) -> str:
    expect_formula(
        answer,
        "c**2 * log(t) / d**2",
        {"c": (2, 0.7, 3.1), "d": (0.5, 1.3, 0.11), "t": (1000, 37, 90001)},
        {
            "c stands outside the root, so squaring squares it too.": "c * log(t) / d**2",
            "Squaring both sides squares d too.": "c**2 * log(t) / d",
            "Square both sides to free N from the root.": "c * log(t) / d",
            "That is √N.": "c * sqrt(log(t)) / d",
            "That is 1/N.": "d**2 / (c**2 * log(t))",
        },
    )
    return "An arm twice as far behind gets a quarter of the pulls."


@exercise
def ucb_spike(answer: Any) -> str:
    reward, fall, deeper = parts(answer, "reward", "fall", "deeper")
    mistakes = {
        "That is the best arm's value, but one noisy pull often points to another arm.": 1.539,
        "That is the highest first reward. Part of it was luck, which won't repeat.": 2.176,
        "A first reward is a value plus noise, so its standard deviation is √2, not 1.": 0.7695,
    }
    expect_number(reward, 1.088, 0.01, mistakes, "Your reward at step 11")
    wrong = {
        "a": "That often happens, but it is useful news: a greedy agent earns *more* at step 12.",
        "c": "ln t is the same for every arm, and ln 12 is less than 4% above ln 11.",
    }
    expect_choice(fall, "b", wrong, "Your reason for the fall")
    wrong_c = {1: "A second pull cuts an arm's bonus by 29%. For which c is that the larger cut?"}
    expect_choice(deeper, 2, wrong_c, "Your c for the deeper fall")
    return "At step 11 the bonuses are equal and cancel, so for one step UCB is purely greedy."


@exercise
def change_of_units(answer: Any) -> str:
    c, initial = parts(answer, "c", "initial")
    mistakes = {
        "The estimates now differ by 100 times as much, and the bonus must keep up.": 2,
        "Adding 50 to every estimate doesn't change which bound is highest.": 250,
        "c stands outside the root, so it scales just as the estimates do.": 20_000,
    }
    expect_number(c, 200, 0.001, mistakes, "Your c")
    mistakes = {
        "The initial estimate is a guess at a reward, so the extra 50 applies to it too.": 500,
        "An estimate of 5 is no longer optimistic when a typical arm pays 50.": 5,
    }
    expect_number(initial, 550, 0.001, mistakes, "Your initial estimate")
    return "UCB needs to know the scale of the rewards. Optimism needs their level as well."
