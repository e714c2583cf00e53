"""Homework on chapter 01."""

from functools import partial
from typing import Any

import numpy as np

from bandit_lib.course.language import N_
from bandit_lib.homework import CLEAR, Dice, Part, lead, question


def _trial(dice: Dice) -> dict[str, Any]:
    while True:
        q = dice.normal(0, 0.7, 5)
        trial = np.round(q + dice.normal(0, 1, (6, 5)), 2)
        totals = trial.cumsum(axis=0)
        if min(map(lead, totals)) > CLEAR and np.ptp(totals.argmax(axis=1)):
            return {"q": q, "trial": trial, "T": dice.integers(200, 1000)}


def _trial_slip(slip: str, q: Any, trial: Any, T: int) -> dict[str, Any]:
    m, gaps = np.arange(1, 7), q.max() - q
    winners = (trial if slip == "last" else trial.cumsum(axis=0)).argmax(axis=1)
    left = T - m if slip == "rounds" else T - 5 * m
    regrets = (slip != "free") * m * gaps.sum() + left * gaps[winners]
    return {"regrets": regrets, "luck": trial.cumsum(axis=0)[m - 1, winners] / m - q[winners]}


@question(
    N_("Six lengths of trial"),
    N_(
        "A bakery tries 5 recipes, whose true values are `q`. `trial[i, a]` is what recipe `a` "
        "paid in round `i` of a trial, counting from 0. Explore-then-commit with $m$ trial pulls "
        "of each arm sees the first $m$ rows, and commits to the arm that paid most in them "
        "altogether. The run has `T` steps, trial included.\n\n"
        r"For $m = 1, \ldots, 6$ in order, give the `regrets` of the whole run, and the winner's "
        "`luck`: its average reward in those $m$ rows, minus its true value."
    ),
    _trial,
    {"regrets": Part(3, places=2, length=6), "luck": Part(1, places=3, length=6)},
    {
        N_("The regret of the trial itself is left out."): partial(_trial_slip, "free"),
        N_("The trial is counted as `m` steps long, but it takes `m` steps for each arm."): (
            partial(_trial_slip, "rounds")
        ),
        N_("The winner is chosen on the last round of the trial alone."): (
            partial(_trial_slip, "last")
        ),
    },
    N_(
        "The rewards choose the winner, but the true values keep the score. A winner is chosen "
        "partly for its luck, which is therefore usually positive."
    ),
)
def six_lengths_of_trial(q: Any, trial: Any, T: int) -> dict[str, Any]:
    k, losses = len(q), q.max() - q
    regrets, luck = [], []
    for m in range(1, 7):
        averages = trial[:m].mean(axis=0)
        winner = averages.argmax()
        pulls = np.full(k, m)
        pulls[winner] += T - k * m
        regrets.append(pulls @ losses)
        luck.append(averages[winner] - q[winner])
    return {"regrets": regrets, "luck": luck}


def _wells(dice: Dice) -> dict[str, Any]:
    return {
        "safe": dice.uniform(1, 2),
        "prizes": np.array([dice.uniform(2.5, 4), dice.uniform(4.5, 7)]),
        "chances": np.array([dice.uniform(0.25, 0.45), dice.uniform(0.08, 0.2)]),
        "T": dice.integers(12, 40),
    }


def _wells_slip(slip: str, safe: float, prizes: Any, chances: Any, T: int) -> dict[str, Any]:
    p, r, look = chances, chances[::-1], slip != "free"
    later = r * prizes[::-1] * (T - look) + (1 - r) * safe * (T - 2 * look)
    totals = p * prizes * T + (1 - p) * later
    best = p[1] * prizes[1] + (1 - p[1]) * (p[0] * prizes[0] + (1 - p[0]) * safe)
    best = max(safe, *(p * prizes)) if slip == "means" else best
    return {"totals": totals, "regrets": T * best - totals}


@question(
    N_("Which well first?"),
    N_(
        "A village has `T` days of pumping ahead, at one well a day. Its old well always yields "
        "`safe`. Two new wells, 0 and 1, are untried. New well `a` yields `prizes[a]` every time "
        "with probability `chances[a]`, and otherwise 0 every time, independently of the other.\n\n"
        "The plan is to try one new well on the first day, and keep it for good if it yields. If "
        "not, try the other on the second day, and keep that if it yields. If both are dry, use "
        "the old well from the third day on.\n\n"
        "Give the plan's expected `totals` and its expected `regrets`, each for starting with "
        "well 0 and then for starting with well 1. Regret is measured against using, on all `T` "
        "days, whichever of the three wells really yields most."
    ),
    _wells,
    {"totals": Part(2, places=3, length=2), "regrets": Part(2, places=3, length=2)},
    {
        N_("A look at a dry well is not counted as using up a day."): partial(_wells_slip, "free"),
        N_("Regret is measured against the best expected yield, not the expected best yield."): (
            partial(_wells_slip, "means")
        ),
    },
    N_(
        "There are three cases: the first well yields, only the second does, or neither does. "
        "Starting with the richer well never settles for second best, but is likelier to waste "
        "a day."
    ),
)
def which_well_first(safe: float, prizes: Any, chances: Any, T: int) -> dict[str, Any]:
    totals = np.zeros(2)
    for a, b in [(0, 1), (1, 0)]:
        if_dry = chances[b] * prizes[b] * (T - 1) + (1 - chances[b]) * safe * (T - 2)
        totals[a] = chances[a] * prizes[a] * T + (1 - chances[a]) * if_dry
    # Well 1 has the larger prize, and either prize beats the old well.
    without_1 = chances[0] * prizes[0] + (1 - chances[0]) * safe
    best = chances[1] * prizes[1] + (1 - chances[1]) * without_1
    return {"totals": totals, "regrets": T * best - totals}
