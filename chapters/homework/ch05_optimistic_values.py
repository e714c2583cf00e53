"""Homework on chapter 05."""

from functools import partial
from typing import Any

import numpy as np

from bandit_lib.course.language import N_
from bandit_lib.homework import CLEAR, Dice, Part, lead, question


def _play(slip: str, q: Any, noise: Any, initials: Any, alpha: float) -> dict[str, Any]:
    """Return the answer under any slip, with the narrowest `lead` that decided a pull."""
    regrets, leads = [], []
    for initial in initials.tolist():
        Q, N = [initial] * 4, [0] * 4
        for error in noise.tolist():
            A = Q.index(max(Q))
            N[A] += 1
            Q[A] += (float(q[A]) + error - Q[A]) * (1 / N[A] if slip == "average" else alpha)
            leads.append(lead([Q[a] for a in range(4) if N[a]] + [initial] * (0 in N)))
        regrets.append((q.max() - q) @ N - (slip == "rewards") * noise.sum())
    return {"regrets": regrets, "Q": Q, "lead": min(leads)}


def _cafes(dice: Dice) -> dict[str, Any]:
    while True:
        data = {
            "q": dice.uniform(1, 4, 4),
            "noise": dice.normal(0, 0.7, 20),
            "initials": np.array([0, dice.uniform(3, 4.5), dice.uniform(7, 10)]),
            "alpha": dice.uniform(0.25, 0.5),
        }
        if _play("", **data)["lead"] > CLEAR:
            return data


@question(
    N_("Three newcomers"),
    N_(
        "Three newcomers each spend 20 mornings in a town with 4 cafés, whose true values are "
        "`q`. On morning $t$, counting from 1, café `a` pays `q[a] + noise[t - 1]` to whoever "
        "comes. Each newcomer is greedy, with the constant step size `alpha`, and takes the "
        "lowest-numbered café if several tie. They differ only in their initial estimate: "
        "newcomer `j` starts every café at `initials[j]`.\n\n"
        "Give their three `regrets`, in order, and the last newcomer's four estimates `Q` at "
        "the end."
    ),
    _cafes,
    {"regrets": Part(2, places=2, length=3), "Q": Part(2, places=3, length=4)},
    {
        N_("The estimates are sample averages, so one pull erases the initial estimate."): (
            partial(_play, "average")
        ),
        N_("The regret uses the rewards, where it should use the values of the arms pulled."): (
            partial(_play, "rewards")
        ),
    },
    N_(
        "From 0, the first café nearly always keeps its customer, good or not. From far above "
        "the values, most of a short run goes on being disappointed by each café in turn."
    ),
)
def three_newcomers(q: Any, noise: Any, initials: Any, alpha: float) -> dict[str, Any]:
    regrets = []
    for initial in initials:
        Q, regret = np.full(4, initial), 0.0
        for error in noise:
            A = Q.argmax()
            Q[A] += alpha * (q[A] + error - Q[A])
            regret += max(q) - q[A]
        regrets.append(regret)
    return {"regrets": regrets, "Q": Q}


def _descend(slip: str, best: float, q: Any, initial: float, alpha: float) -> dict[str, Any]:
    """Return the answer under any slip, with the `exact` pulls before they are rounded."""
    bias = initial - (best if slip == "bias" else q)
    exact = np.log((best - q) / bias) / np.log(1 - alpha)
    pulls = np.floor(exact) if slip == "down" else np.ceil(exact)
    Q = q + (1 - alpha) ** pulls * (initial - q)
    return {"pulls": pulls, "Q": Q, "regret": pulls @ (best - q), "exact": exact}


def _descent(dice: Dice) -> dict[str, Any]:
    while True:
        data = {
            "best": dice.uniform(2.2, 3),
            "q": dice.uniform(0, 2, 4),
            "initial": dice.uniform(6, 10, places=1),
            "alpha": dice.uniform(0.04, 0.15),
        }
        exact = _descend("", **data)["exact"]
        if np.abs(exact - exact.round()).min() > 0.02:
            return data


@question(
    N_("The whole price of optimism"),
    N_(
        "A machine has 5 arms and no noise. One always pays `best`, and the other four always "
        "pay the lower values in `q`. A greedy agent starts every estimate at `initial`, uses "
        "the constant step size `alpha`, and plays for ever.\n\n"
        "Each worse arm is pulled only so many times, however ties are broken. In the order of "
        "`q`, give those numbers of `pulls`, and the estimates `Q` at which the four arms are "
        "left. Then give the `regret` of the whole endless run."
    ),
    _descent,
    {"pulls": Part(2, length=4), "Q": Part(1, places=4, length=4), "regret": Part(1, places=2)},
    {
        N_("The pulls are rounded down, which leaves each estimate still above `best`."): (
            partial(_descend, "down")
        ),
        N_("In counting the pulls, each arm's bias is taken to start at `initial - best`."): (
            partial(_descend, "bias")
        ),
    },
    N_(
        "The best arm's estimate sinks towards `best` and never passes it. So a worse arm gets "
        "another turn just as long as its estimate is above `best`. After $n$ pulls that "
        r"estimate is $q_* + (1 - \alpha)^n (Q_1 - q_*)$: solve for $n$, and round up."
    ),
)
def the_price_of_optimism(best: float, q: Any, initial: float, alpha: float) -> dict[str, Any]:
    pulls = np.ceil(np.log((best - q) / (initial - q)) / np.log(1 - alpha))
    Q = q + (1 - alpha) ** pulls * (initial - q)
    return {"pulls": pulls, "Q": Q, "regret": pulls @ (best - q)}
