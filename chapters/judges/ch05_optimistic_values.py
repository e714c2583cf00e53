"""Exercises of chapter 05."""

from typing import Any

import numpy as np

from bandit_lib.agents import EpsilonGreedy
from bandit_lib.bandits import GaussianBandit
from bandit_lib.course.answers import NotYet, show
from bandit_lib.course.judge_answers import (
    expect_choice,
    expect_formula,
    expect_number,
    parts,
    read_number,
)
from bandit_lib.course.judge_functions import expect_values
from bandit_lib.course.registry import exercise
from bandit_lib.experiments import simulate
from bandit_lib.protocols import Floats

AVERAGE_FORGETS = (
    "A sample average's first step size is 1/1, so the first reward replaces the initial estimate."
)
CONSTANT_REMEMBERS = (
    "That is the sample average, which forgets the initial estimate at the first pull. A constant "
    "step moves only a share α of the way to each reward."
)
WEIGHTS_SWAPPED = "The weights are the wrong way round: the reward gets α, the old estimate 1 − α."


@exercise
def first_disappointment(answer: Any) -> str:
    average, constant = parts(answer, "sample average", "constant step")
    mistakes = {
        f"That is what the constant step gives. {AVERAGE_FORGETS}": 4.6,
        f"That counts the initial estimate as if it were a reward. {AVERAGE_FORGETS}": 3.0,
    }
    expect_number(average, 1, 0.001, mistakes, "Your sample average")
    mistakes = {
        CONSTANT_REMEMBERS: 1.0,
        WEIGHTS_SWAPPED: 1.4,
        "The step multiplies the error, R − Q, not the reward.": 5.1,
        "The error is R − Q, which is negative here.": 5.4,
    }
    expect_number(constant, 4.6, 0.001, mistakes, "Your constant-step estimate")
    return "One pull wipes the initial estimate from an average. A step of 0.1 keeps 90% of it."


@exercise
def pulls_to_fade(answer: Any) -> str:
    expect_formula(
        answer,
        "log(d/b) / log(1 - alpha)",
        {"alpha": (0.1, 0.37, 0.83), "b": (4, 2.3, 11), "d": (1, 0.7, 0.03)},
        {
            "The sign is wrong: ln(1 − α) is negative, so the top must be too.": (
                "log(b/d) / log(1 - alpha)"
            ),
            "Each pull keeps a share 1 − α of the bias, not a share α.": "log(d/b) / log(alpha)",
            "That is a good approximation for small α. Give the exact formula.": "log(b/d) / alpha",
            "The bias starts at b, not at 1.": "log(d) / log(1 - alpha)",
            "Each pull removes a share α of what is left, not of the starting bias.": (
                "(b - d) / (alpha*b)"
            ),
        },
    )
    return "With α = 0.1, every 6.6 pulls halve the bias, wherever it started."


@exercise
def optimistic_run(answer: Any) -> str:
    def run(q: Floats, Q1: float, alpha: float | None, steps: int, kind: type = float) -> Floats:
        Q: Floats = np.full(len(q), Q1, kind)
        N = np.zeros(len(q))
        for _ in range(steps):
            A = Q.argmax()
            N[A] += 1
            Q[A] += (alpha or 1 / N[A]) * (q[A] - Q[A])
        return Q

    def in_turn(q: Floats, Q1: float, alpha: float, steps: int) -> Floats:
        return q + (Q1 - q) * (1 - alpha) ** np.bincount(np.arange(steps) % len(q))

    # Only untried arms tie here, and all get tried, so any way of breaking ties gives one result.
    cases = [
        ([1.0, 2.0], 5, 0.1, 2),
        ([1.0, 2.0], 5.0, 0.25, 9),
        ([0.2, 1.2, 0.6, -0.5], 5.0, 0.1, 61),
        ([-7.0, -3.3, -4.1], -1.0, 0.3, 14),
        ([3e11, -1e12, 7e11, 1e10, 6.9e11], 2e12, 0.05, 90),
        ([1e-9, 3e-9, 2.9e-9], 7e-9, 0.2, 20),
        ([0.5, -0.5], 0.75, 1.0, 4),
        ([-2.0], 0.0, 0.4, 3),
    ]
    names = ("values", "initial", "alpha", "steps")
    expect_values(
        answer,
        run,
        [dict(zip(names, case, strict=True)) for case in cases],
        {
            CONSTANT_REMEMBERS: lambda q, Q1, a, n: run(q, Q1, None, n),
            WEIGHTS_SWAPPED: lambda q, Q1, a, n: run(q, Q1, 1 - a, n),
            "`np.full(k, 5)` holds integers, and drops fractions. Ask for `dtype=float`.": (
                lambda q, Q1, a, n: run(q, Q1, a, n, type(Q1))
            ),
            "The estimates must start at `initial`, not at 0.": lambda q, _, a, n: run(q, 0, a, n),
            "That is one pull too few.": lambda q, Q1, a, n: run(q, Q1, a, n - 1),
            "That is one pull too many.": lambda q, Q1, a, n: run(q, Q1, a, n + 1),
            "Pull the arm with the highest estimate, not each arm in turn.": in_turn,
        },
    )
    return "No line of it says 'explore', and yet every arm gets pulled."


@exercise
def optimism_spike(answer: Any) -> str:
    step, rise, fall = parts(answer, "step", "rise", "fall")
    mistakes = {
        "That is its place on ten arms. What was the agent doing for the first ten steps?": 11,
        "At step 20 one arm is still untried, and still has the highest estimate.": 20,
    }
    expect_number(step, 21, 0, mistakes, "Your step")
    wrong = {
        "a": "After one pull, an estimate is still near 4.5, far above any true value.",
        "c": "This agent has ε = 0, and a random pull would be right only one time in k.",
    }
    expect_choice(rise, "b", wrong, "Your reason for the rise")
    wrong = {
        "a": "Almost any reward lowers an estimate of about 4.5, the lucky ones too.",
        "b": "An estimate changes only when its own arm is pulled.",
    }
    expect_choice(fall, "c", wrong, "Your reason for the fall")
    return "Every run ends its first round at the same step, so averaging can't smooth it away."


@exercise
def tune_optimism(answer: Any) -> str:
    initial, alpha = parts(answer, "initial", "alpha")
    initial = read_number(initial, "Your initial estimate", -1000, 1000)
    alpha = read_number(alpha, "Your step size", 0, 1)
    if alpha == 0:
        raise NotYet("With a step size of 0 the estimates never move. It must be above 0.")
    agent = EpsilonGreedy(0, alpha, initial)
    regret = simulate(agent, GaussianBandit(mean=3), runs=400, steps=200).regret.score.mean
    found = f"Starting from {show(initial)} with α = {show(alpha)}, the regret is {regret:.1f}"
    if regret < 50:
        return f"{found}. What counts as optimistic depends on what the machine pays."
    if initial <= 3:
        cause = "A typical arm is worth 3, so it doesn't disappoint, and the agent stops looking."
    elif initial > 4:
        cause = "The optimism takes too many of the 200 steps to wear off. Lower Q₁."
    elif alpha > 0.3:
        cause = "So large a step leaves the estimates noisy, and the agent keeps changing its mind."
    else:
        cause = "You are near. Try a small move of each slider."
    raise NotYet(f"{found}, and the target is below 50. {cause}")


@exercise
def optimism_after_change(answer: Any) -> str:
    promoted, redrawn = parts(answer, "promoted", "redrawn")
    wrong = {"optimistic": "The arm that it is pulling pays as before. What would make it look up?"}
    expect_choice(promoted, "realistic", wrong, "Your winner for `promoted`")
    wrong = {"realistic": "The old favourite is now an ordinary arm. What happens to its estimate?"}
    expect_choice(redrawn, "optimistic", wrong, "Your winner for `redrawn`")
    return "A greedy agent gets news only of the arm that it pulls."
