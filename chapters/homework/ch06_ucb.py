"""Homework on chapter 06."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from bandit_lib.course.language import N_
from bandit_lib.homework import Dice, Part, question


def _play(
    payouts: Any, c: float, bonus: Callable[[float, int, Any], Any], lag: int = 0
) -> tuple[dict[str, Any], float]:
    """Return the answer under any bonus, and the narrowest lead that decided a pull."""
    steps, k = payouts.shape
    Q, N, lead = payouts[:k].diagonal().copy(), np.ones(k, int), np.inf
    total = Q.sum()
    for t in range(k + 1, steps + 1):
        bounds = Q + bonus(c, t - lag, N)
        A = bounds.argmax()
        lead = min(lead, bounds[A] - np.sort(bounds)[-2])
        N[A] += 1
        Q[A] += (payouts[t - 1, A] - Q[A]) / N[A]
        total += payouts[t - 1, A]
    return {"pulls": N, "total": total, "bounds": Q + bonus(c, steps + 1 - lag, N)}, lead


def _bonus(c: float, t: int, N: Any) -> Any:
    return c * np.sqrt(np.log(t) / N)


def _slip(bonus: Callable[[float, int, Any], Any], payouts: Any, c: float, lag: int = 0) -> Any:
    return _play(payouts, c, bonus, lag)[0]


def _payouts(dice: Dice) -> dict[str, Any]:
    while True:
        payouts = np.round(dice.uniform(0, 2, 4) + dice.normal(0, 1, (30, 4)), 2)
        c = dice.uniform(1.2, 2.5, places=1)
        if _play(payouts, c, _bonus)[1] > 1e-3:
            return {"payouts": payouts, "c": c}


@question(
    N_("UCB, pull by pull"),
    N_(
        "A machine has 4 arms, and `payouts[t - 1, a]` is what arm `a` pays if it is pulled at "
        "step $t$. Run UCB with your `c` and sample averages for 30 steps. At steps 1 to 4, pull "
        "arms 0 to 3 in order. No ties arise after that.\n\n"
        "Give each arm's number of `pulls`, the `total` reward, and the four upper confidence "
        "`bounds` by which step 31 would be decided."
    ),
    _payouts,
    {"pulls": Part(1, length=4), "total": Part(1, places=2), "bounds": Part(2, places=3, length=4)},
    {
        N_("`c` has slipped inside the square root."): (
            partial(_slip, lambda c, t, N: np.sqrt(c * np.log(t) / N))
        ),
        N_("The logarithm is to base 10, where the rule has the natural one."): (
            partial(_slip, lambda c, t, N: c * np.sqrt(np.log10(t) / N))
        ),
        N_("The step in the bonus is one too low: steps count from 1."): (
            partial(_slip, _bonus, lag=1)
        ),
    },
    N_("Only the pulled arm's estimate and count change, but every bonus grows with $t$."),
)
def ucb_pull_by_pull(payouts: Any, c: float) -> dict[str, Any]:
    steps, k = payouts.shape
    Q, N, total = np.zeros(k), np.zeros(k, int), 0.0
    for t in range(1, steps + 1):
        A = t - 1 if t <= k else np.argmax(Q + c * np.sqrt(np.log(t) / N))
        R = payouts[t - 1, A]
        N[A] += 1
        Q[A] += (R - Q[A]) / N[A]
        total += R
    return {"pulls": N, "total": total, "bounds": Q + c * np.sqrt(np.log(steps + 1) / N)}
