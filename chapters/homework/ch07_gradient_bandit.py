"""Homework on chapter 07."""

from functools import partial
from typing import Any

import numpy as np

from bandit_lib.course.language import N_
from bandit_lib.homework import Dice, Part, question


def _lunches(dice: Dice) -> dict[str, Any]:
    actions = dice.integers(0, 4, 15)
    rewards = np.round(dice.uniform(4, 7, 4)[actions] + dice.normal(0, 1, 15), 2)
    return {"actions": actions, "rewards": rewards, "alpha": dice.uniform(0.15, 0.4)}


def _lunches_slip(slip: str, actions: Any, rewards: Any, alpha: float) -> dict[str, Any]:
    H, pi = np.zeros(4), np.full(4, 0.25)
    for i, (A, R) in enumerate(zip(actions, rewards, strict=True)):
        seen = rewards[: i + (slip == "early")]
        baseline = seen.mean() if len(seen) else R * (slip != "zero")
        pulled = np.eye(4)[A]
        H += alpha * (R - baseline) * (pulled - pi) * (pulled if slip == "alone" else 1)
        pi = np.exp(H) / np.exp(H).sum()
    return {"H": H, "pi": pi}


@question(
    N_("Fifteen lunches"),
    N_(
        "A gradient bandit with step size `alpha` chooses among 4 places for lunch, from "
        "preferences of 0. On 15 days it drew the places in `actions`, and they scored `rewards`. "
        "Its baseline is the mean of the rewards *before* the present one, and the first reward "
        "is compared with itself. All four preferences move at once, by the probabilities with "
        "which that day's place was drawn.\n\n"
        "Give the preferences `H` after the last update, and the probabilities `pi` for day 16."
    ),
    _lunches,
    {"H": Part(3, places=4, length=4), "pi": Part(1, places=4, length=4)},
    {
        N_("Each reward joins the baseline before it is compared with it."): (
            partial(_lunches_slip, "early")
        ),
        N_("The first reward is compared with 0, not with itself."): partial(_lunches_slip, "zero"),
        N_("Only the chosen arm's preference moves."): partial(_lunches_slip, "alone"),
    },
    N_("Judge the reward first, and average it in afterwards. The preferences still sum to 0."),
)
def fifteen_lunches(actions: Any, rewards: Any, alpha: float) -> dict[str, Any]:
    H, baseline = np.zeros(4), rewards[0]
    for t, (A, R) in enumerate(zip(actions, rewards, strict=True), start=1):
        pi = np.exp(H) / np.exp(H).sum()
        H += alpha * (R - baseline) * ((np.arange(4) == A) - pi)
        baseline += (R - baseline) / t
    return {"H": H, "pi": np.exp(H) / np.exp(H).sum()}


def _habits(dice: Dice) -> dict[str, Any]:
    first, second = dice.uniform(0.4, 0.7, places=4), dice.uniform(0.05, 0.25, places=4)
    return {
        "pi": np.round([first, second, 1 - first - second], 4),
        "baseline": dice.uniform(2, 6),
        "alpha": dice.uniform(0.2, 0.6),
    }


def _habits_slip(slip: str, pi: Any, baseline: float, alpha: float) -> dict[str, Any]:
    H = np.log(pi) - (slip != "logs") * np.log(pi).mean()
    shares = np.eye(3)[1] * (1 - pi) if slip == "alone" else np.eye(3)[1] - pi
    push = (H[0] - H[1]) / (shares[1] - shares[0])
    weights = np.exp(H + push * shares)
    reward = (slip != "baseline") * baseline + push / alpha
    return {"H": H, "reward": reward, "after": weights[1] / weights.sum()}


@question(
    N_("The reward that draws level"),
    N_(
        "A gradient bandit with 3 arms began with preferences of 0, and now has the "
        "probabilities `pi`. Its step size is `alpha`, and its baseline for this step is "
        "`baseline`. It draws arm 1.\n\n"
        "Give its three preferences `H` before the update. Then give the `reward` that would "
        "leave arms 0 and 1 exactly equally likely, and arm 1's probability `after` that update."
    ),
    _habits,
    {
        "H": Part(1, places=4, length=3),
        "reward": Part(2, places=3),
        "after": Part(1, places=5),
    },
    {
        N_("The preferences are the bare logarithms of `pi`, but they must sum to 0."): (
            partial(_habits_slip, "logs")
        ),
        N_("Only the chosen arm's preference moves."): partial(_habits_slip, "alone"),
        N_("The baseline is left out of the reward."): partial(_habits_slip, "baseline"),
    },
    N_(
        "The probabilities fix the preferences up to a constant, and no update changes their sum "
        r"of 0. With a push of $\alpha (R - \bar R)$, arm 1 rises by $1 - \pi(1)$ times the push "
        r"and arm 0 falls by $\pi(0)$ times it. Together they must close the distance."
    ),
)
def drawing_level(pi: Any, baseline: float, alpha: float) -> dict[str, Any]:
    H = np.log(pi) - np.log(pi).mean()
    push = (H[0] - H[1]) / (1 - pi[1] + pi[0])
    weights = np.exp(H + push * (np.array([0, 1, 0]) - pi))
    return {"H": H, "reward": baseline + push / alpha, "after": weights[1] / weights.sum()}
