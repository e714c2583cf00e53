"""Homework on chapter 04."""

from functools import partial
from typing import Any

import numpy as np

from bandit_lib.course.language import N_
from bandit_lib.homework import Dice, Part, question


def _stall(dice: Dice) -> dict[str, Any]:
    q = np.round(dice.uniform(8, 12) + dice.normal(0, 0.5, 30).cumsum(), 2)
    rewards = np.round(q + dice.normal(0, 1, 30), 2)
    alphas = np.array([dice.uniform(0.05, 0.15), dice.uniform(0.25, 0.45), dice.uniform(0.7, 0.9)])
    return {"q": q, "rewards": rewards, "initial": dice.uniform(7, 13), "alphas": alphas}


def _stall_slip(slip: str, q: Any, rewards: Any, initial: float, alphas: Any) -> dict[str, Any]:
    Q = [np.full(3, initial)]
    for R in rewards:
        Q.append(Q[-1] + (1 - alphas if slip == "swapped" else alphas) * (R - Q[-1]))
    judged = np.transpose(Q[1:] if slip == "after" else Q[:-1])
    errors = judged - (rewards if slip == "rewards" else q)
    return {"estimates": Q[-1], "mse": np.mean(errors**2, axis=1)}


@question(
    N_("Three step sizes, one drifting arm"),
    N_(
        "A market stall's takings drift. On day $n$, from 1 to 30, its true value $q_n$ is "
        "`q[n - 1]`, and it pays $R_n$, which is `rewards[n - 1]`. Track it with each of the "
        "three constant step sizes in `alphas`, always from $Q_1$ = `initial`.\n\n"
        "In the order of `alphas`, give the last `estimates` $Q_{31}$, and the mean squared "
        "errors `mse`: the mean of $(Q_n - q_n)^2$ over all 30 days, where $Q_n$ is the estimate "
        "*before* day $n$'s reward."
    ),
    _stall,
    {"estimates": Part(2, places=3, length=3), "mse": Part(2, places=3, length=3)},
    {
        N_("The step size weights the old estimate, but it should weight the reward."): (
            partial(_stall_slip, "swapped")
        ),
        N_("Each estimate is judged after that day's update, not before it."): (
            partial(_stall_slip, "after")
        ),
        N_("The estimates are compared with the rewards, not with the true values."): (
            partial(_stall_slip, "rewards")
        ),
    },
    N_("A small step lags behind the value, and a large one chases the noise."),
)
def three_step_sizes(q: Any, rewards: Any, initial: float, alphas: Any) -> dict[str, Any]:
    Q, squares = np.full(3, initial), np.zeros(3)  # one entry for each step size
    for value, R in zip(q, rewards, strict=True):
        squares += (Q - value) ** 2
        Q += alphas * (R - Q)
    return {"estimates": Q, "mse": squares / len(q)}


def _trend(dice: Dice) -> dict[str, Any]:
    return {
        "rise": dice.uniform(0.02, 0.09, places=3),
        "every": dice.integers(3, 10),
        "sigma": dice.uniform(0.5, 2),
        "alpha": dice.uniform(0.1, 0.35),
        "n": dice.integers(8, 16),
    }


def _trend_slip(
    slip: str, rise: float, every: int, sigma: float, alpha: float, n: int
) -> dict[str, Any]:
    i, climb = np.arange(1, n + 1), rise * (1 if slip == "clock" else every)
    weights = alpha * (1 - alpha) ** (i - 1 if slip == "oldest" else n - i)
    spread = sigma * np.sqrt(weights.sum() if slip == "unsquared" else weights @ weights)
    return {"mean": climb * weights @ i, "spread": spread, "lag": climb * (1 - alpha) / alpha}


@question(
    N_("Behind a rising value"),
    N_(
        "A new café gets steadily better: at step $t$ its true value is `rise * t`. You visit it "
        "only at steps `every`, `2 * every`, and so on. Each reward is the value at that step "
        "plus independent noise with standard deviation `sigma`. You start from $Q_1 = 0$, and "
        "use the constant step size `alpha`.\n\n"
        "Give the `mean` and the standard deviation, `spread`, of your estimate $Q_{n+1}$ after "
        "`n` visits. Then give the `lag`: the limit, after very many visits, of the value at a "
        "visit minus the expected estimate just *after* that visit."
    ),
    _trend,
    {"mean": Part(1, places=4), "spread": Part(1, places=4), "lag": Part(2, places=4)},
    {
        N_("The value rises once for each visit, but it should rise at every step."): (
            partial(_trend_slip, "clock")
        ),
        N_("The weights are in reverse order, so that the oldest reward counts most."): (
            partial(_trend_slip, "oldest")
        ),
        N_("The weights are not squared in the variance."): partial(_trend_slip, "unsquared"),
    },
    N_(
        r"Reward $i$ has weight $\alpha (1 - \alpha)^{n-i}$, and variances add with the squares "
        "of the weights. Between visits the lag $L$ grows by the climb $d$, and an update leaves "
        r"$1 - \alpha$ of it. So it settles where $L = (1 - \alpha)(L + d)$."
    ),
)
def behind_a_rising_value(
    rise: float, every: int, sigma: float, alpha: float, n: int
) -> dict[str, Any]:
    i = np.arange(1, n + 1)
    weights = alpha * (1 - alpha) ** (n - i)
    d = rise * every  # the climb between visits
    return {
        "mean": weights @ (d * i),
        "spread": sigma * np.sqrt(np.sum(weights**2)),
        "lag": d * (1 - alpha) / alpha,
    }
