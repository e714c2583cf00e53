"""Homework on chapter 03."""

from functools import partial
from typing import Any

import numpy as np

from bandit_lib.course.language import N_
from bandit_lib.homework import Dice, Part, question


def _handover(dice: Dice) -> dict[str, Any]:
    Q, actions = dice.uniform(2, 8, 3), dice.integers(0, 3, 20)
    rewards = np.round(Q[actions] + dice.normal(0.5, 1.5, 20), 2)
    return {"Q": Q, "N": dice.integers(2, 12, 3), "actions": actions, "rewards": rewards}


def _handover_slip(slip: str, Q: Any, N: Any, actions: Any, rewards: Any) -> dict[str, Any]:
    Q, N, errors = Q.copy(), N * (slip != "afresh"), []
    for A, R in zip(actions, rewards, strict=True):
        N[A] += 1
        old = Q[A]
        Q[A] += (R - old) / {"late": N[A] - 1, "shared": N.sum()}.get(slip, N[A])
        errors.append(R - (Q[A] if slip == "after" else old))
    return {"estimates": Q, "surprise": np.mean(np.square(errors))}


@question(
    N_("Taking over a shift"),
    N_(
        "You take over a machine with 3 arms from a colleague, who has kept no rewards. She "
        "leaves only each arm's sample average `Q` and its count of pulls `N`. You then pull the "
        "arms in `actions`, in order, and they pay `rewards`.\n\n"
        "Carry on her averages in the incremental form. Give the three `estimates` at the end, "
        "and your `surprise`: the mean, over your 20 pulls, of the squared error. A pull's error "
        "is its reward minus its arm's estimate just before that pull."
    ),
    _handover,
    {"estimates": Part(2, places=4, length=3), "surprise": Part(2, places=4)},
    {
        N_("The step size uses the count from before the pull: count first, then update."): (
            partial(_handover_slip, "late")
        ),
        N_("The step size counts the pulls of all the arms together."): (
            partial(_handover_slip, "shared")
        ),
        N_("The counts start again from 0, which throws the earlier rewards away."): (
            partial(_handover_slip, "afresh")
        ),
        N_("Each error is measured after the estimate has moved."): (
            partial(_handover_slip, "after")
        ),
    },
    N_("An estimate and a count hold all that the average needs of the past."),
)
def taking_over_a_shift(Q: Any, N: Any, actions: Any, rewards: Any) -> dict[str, Any]:
    Q, N, errors = Q.copy(), N.copy(), []
    for A, R in zip(actions, rewards, strict=True):
        error = R - Q[A]
        N[A] += 1
        Q[A] += error / N[A]
        errors.append(error)
    return {"estimates": Q, "surprise": np.mean(np.square(errors))}


def _dashboard(dice: Dice) -> dict[str, Any]:
    shown = np.round(dice.uniform(4, 8) + dice.normal(0, 0.1, 6, places=3).cumsum(), 3)
    return {"n": dice.integers(8, 25), "shown": shown}


def _dashboard_slip(slip: str, n: int, shown: Any) -> dict[str, Any]:
    counts = np.full(5, n) if slip == "fixed" else np.arange(n, n + 5) - (slip == "low")
    rewards = shown[:-1] + counts * np.diff(shown)
    held = n + 4 - (slip == "low")
    return {
        "rewards": rewards,
        "mended": (held * shown[5] - rewards[1]) / (held - (slip != "kept")),
    }


@question(
    N_("Reading the rewards back"),
    N_(
        "A dashboard shows one arm's sample average, and never its rewards. `shown` holds six "
        r"successive estimates, $Q_n, Q_{n+1}, \ldots, Q_{n+5}$, for your `n`. As in the chapter, "
        "$Q_n$ is the average of the first $n - 1$ rewards. Take them as exact.\n\n"
        r"Give the five `rewards` $R_n, \ldots, R_{n+4}$. It then turns out that $R_{n+1}$ came "
        "from a faulty meter. Give the `mended` estimate: the average of all the arm's other "
        "rewards, from $R_1$ to $R_{n+4}$."
    ),
    _dashboard,
    {"rewards": Part(2, places=3, length=5), "mended": Part(1, places=4)},
    {
        N_("Every count is one too low: the update that takes in reward `n` divides by `n`."): (
            partial(_dashboard_slip, "low")
        ),
        N_("The step size stays at `1 / n` for all five updates, but it should shrink."): (
            partial(_dashboard_slip, "fixed")
        ),
        N_("The faulty reward is taken out of the total, but not out of the count."): (
            partial(_dashboard_slip, "kept")
        ),
    },
    N_(
        "Solve the incremental form for the reward: $R_i = Q_i + i (Q_{i+1} - Q_i)$. To take a "
        "reward out again, use total = count × average."
    ),
)
def reading_the_rewards_back(n: int, shown: Any) -> dict[str, Any]:
    rewards = [shown[j] + (n + j) * (shown[j + 1] - shown[j]) for j in range(5)]
    total = (n + 4) * shown[5]
    return {"rewards": rewards, "mended": (total - rewards[1]) / (n + 3)}
