"""Homework on chapter 13."""

from functools import partial
from typing import Any

import numpy as np

from bandit_lib.course.language import N_
from bandit_lib.homework import Dice, Part, question


def _readers(dice: Dice) -> dict[str, Any]:
    features, actions = dice.uniform(0, 1, (12, 3)), np.append([0, 1] * 3, dice.integers(0, 2, 6))
    means = (features * np.array([[4, 1, 2], [1, 4, 2]])[actions]).sum(axis=1)
    return {
        "features": features,
        "actions": actions,
        "rewards": np.round(means + dice.uniform(-0.5, 1, 12), 2),
        "ridge": dice.uniform(0.3, 0.8, places=1),
        "c": dice.uniform(1.2, 2.5, places=1),
        "x": dice.uniform(0.1, 1, 3),
    }


def _readers_slip(
    slip: str, features: Any, actions: Any, rewards: Any, ridge: float, c: float, x: Any
) -> dict[str, Any]:
    weights, bounds = [], []
    for rows in (actions == 0, actions == 1):
        X = features if slip == "shared" else features[rows]
        inverse = np.linalg.inv(np.eye(3) * (1 if slip == "ridge" else ridge) + X.T @ X)
        weights.append(inverse @ (rewards[rows] @ features[rows]))
        bounds.append(x @ weights[-1] + c * (x @ inverse @ x) ** (1 if slip == "root" else 0.5))
    return {"w_0": weights[0], "w_1": weights[1], "bounds": bounds}


@question(
    N_("LinUCB's next reader"),
    N_(
        "A site shows each reader one of two articles, arms 0 and 1. Reader `i` had the three "
        "features `features[i]`, was shown `actions[i]`, and read for `rewards[i]` minutes. Fit "
        r"LinUCB to these 12 rows, with $\lambda$ = `ridge` and your `c`. Use the features as "
        "they are, with no scaling and no added constant.\n\n"
        "Give the two arms' weights, `w_0` and `w_1`, and their two `bounds` for a new reader "
        "whose features are `x`."
    ),
    _readers,
    {
        "w_0": Part(1, places=3, length=3),
        "w_1": Part(1, places=3, length=3),
        "bounds": Part(2, places=3, length=2),
    },
    {
        N_("Each arm's `V` is built from all the rows, not just those where it was pulled."): (
            partial(_readers_slip, "shared")
        ),
        N_("`V` starts from the identity, not from `ridge` times the identity."): (
            partial(_readers_slip, "ridge")
        ),
        N_("The bonus lacks its square root."): partial(_readers_slip, "root"),
    },
    N_("Each arm has a ridge regression of its own, on just the rows in which it was pulled."),
)
def the_next_reader(
    features: Any, actions: Any, rewards: Any, ridge: float, c: float, x: Any
) -> dict[str, Any]:
    weights, bounds = [], []
    for a in range(2):
        X, R = features[actions == a], rewards[actions == a]
        V, b = ridge * np.eye(3) + X.T @ X, X.T @ R
        w = np.linalg.solve(V, b)
        weights.append(w)
        bounds.append(x @ w + c * np.sqrt(x @ np.linalg.solve(V, x)))
    return {"w_0": weights[0], "w_1": weights[1], "bounds": bounds}


def _customers(dice: Dice) -> dict[str, Any]:
    first, second = dice.uniform(0.15, 0.35, 2)
    return {
        "shares": np.round([first, second, 1 - first - second], 2),
        "phoned": np.array([dice.uniform(*ends) for ends in [(0.7, 0.9), (0.1, 0.3), (0.6, 0.9)]]),
        "q": np.round([[0.3, 0.7], [0.2, 0.4], [0.2, 0.1]] + dice.uniform(-0.08, 0.08, (3, 2)), 2),
        "n": 100 * dice.integers(3, 20),
    }


def _customers_slip(slip: str, shares: Any, phoned: Any, q: Any, n: int) -> dict[str, Any]:
    p, paid = (
        np.append(phoned[:2], phoned[2] if slip == "phone" else 1 - phoned[2]),
        q.flat[[1, 3, 4]],
    )
    value = shares @ paid
    variance = shares @ (paid / p) - (shares @ paid**2 if slip == "within" else value**2)
    replay = shares @ (p * paid) / (1 if slip == "all" else shares @ p)
    return {"value": value, "replay": replay, "error": np.sqrt(variance / n)}


@question(
    N_("What a log will say"),
    N_(
        "A firm's customers are of kinds 0, 1 and 2, drawn independently with probabilities "
        "`shares`. Its old policy phones a customer of kind `s` (arm 1) with probability "
        "`phoned[s]`, and otherwise sends an email (arm 0). The reward is 1 with probability "
        "`q[s, a]`, and otherwise 0. A new policy would phone kinds 0 and 1, and email kind 2.\n\n"
        "Give the new policy's true `value`, and the number that `replay` would approach on an "
        "endless log of the old policy. Then give the true standard `error` of the inverse "
        "propensity estimate from a log of `n` rows: the standard deviation of that estimate "
        "over all such logs."
    ),
    _customers,
    {"value": Part(1, places=4), "replay": Part(2, places=4), "error": Part(2, places=6)},
    {
        N_("Kind 2 is given the propensity of a call, but the new policy sends it an email."): (
            partial(_customers_slip, "phone")
        ),
        N_("Replay's total is divided by all the rows, not by those that it keeps."): (
            partial(_customers_slip, "all")
        ),
        N_("The variance is averaged within the kinds, and leaves out that between them."): (
            partial(_customers_slip, "within")
        ),
    },
    N_(
        "Replay weights each kind by how often it is kept. Within a kind whose matching arm has "
        "propensity $p$ and value $q$, $Y_i$ is $1/p$ with probability $pq$, so its mean square "
        "is $q/p$. Average that over the kinds, and take off the square of the overall mean."
    ),
)
def what_a_log_will_say(shares: Any, phoned: Any, q: Any, n: int) -> dict[str, Any]:
    policy = np.array([1, 1, 0])
    p = np.where(policy == 1, phoned, 1 - phoned)  # the chance that a row matches
    paid = q[np.arange(3), policy]
    value, kept = shares @ paid, shares * p
    variance = shares @ (paid / p) - value**2
    return {"value": value, "replay": kept @ paid / kept.sum(), "error": np.sqrt(variance / n)}
