"""Homework on chapter 12."""

import math
from functools import partial
from typing import Any

import numpy as np

from bandit_lib.course.language import N_
from bandit_lib.homework import Dice, Part, question


def _grades(dice: Dice) -> dict[str, Any]:
    first = [dice.uniform(0.3, 0.45), dice.uniform(0.2, 0.3), dice.uniform(0.1, 0.2)]
    return {
        "values": np.round([0.2, 0.4, 0.6, 0.8] + dice.uniform(-0.06, 0.06, 4), 2),
        "prior": np.round([*first, 1 - sum(first)], 2),
        "wins": dice.integers(2, 7, 2),
        "losses": dice.integers(2, 7, 2),
    }


def _grades_slip(slip: str, values: Any, prior: Any, wins: Any, losses: Any) -> dict[str, Any]:
    beliefs = values ** wins[:, None] * (1 - values) ** (losses[:, None] * (slip != "wins"))
    beliefs *= 1 if slip == "flat" else prior
    beliefs /= beliefs.sum(axis=1, keepdims=True)
    beats = np.tri(4, k=-1) + np.eye(4) * (0 if slip == "ties" else 0.5)
    pulled = beliefs[0] @ beats @ beliefs[1]
    return {"posterior": beliefs[0], "next_win": beliefs @ values, "pulled": pulled}


@question(
    N_("Four grades of seed"),
    N_(
        "Seed is sold in 4 grades. A seed of grade `j` sprouts, which is a win, with probability "
        "`values[j]`, and a sack is of grade `j` with probability `prior[j]`. You have two "
        "independent, unlabelled sacks, arms 0 and 1. Sack `a` has so far given `wins[a]` seeds "
        "that sprouted and `losses[a]` that did not.\n\n"
        "Give the `posterior` over the four grades for sack 0, and for each sack your "
        "probability of a `next_win`. Thompson sampling draws a value from each sack's "
        "posterior, takes the higher, and settles a tie by a fair coin. Give the exact "
        "probability that sack 0 is `pulled`."
    ),
    _grades,
    {
        "posterior": Part(1, places=4, length=4),
        "next_win": Part(1, places=4, length=2),
        "pulled": Part(2, places=4),
    },
    {
        N_("The prior is left out, as if the grades were equally common."): (
            partial(_grades_slip, "flat")
        ),
        N_("The losses are left out of the posterior."): partial(_grades_slip, "wins"),
        N_("Tied draws never go to sack 0, but half of them should."): (
            partial(_grades_slip, "ties")
        ),
    },
    N_(
        "This prior is no beta distribution, so we use Bayes' rule itself: multiply by $q$ for "
        "each win and by $1 - q$ for each loss, and rescale. The two draws are independent."
    ),
)
def four_grades_of_seed(values: Any, prior: Any, wins: Any, losses: Any) -> dict[str, Any]:
    beliefs = [prior * values ** wins[a] * (1 - values) ** losses[a] for a in range(2)]
    first, second = (belief / belief.sum() for belief in beliefs)
    # The values rise with the grade, so grade j beats those before it.
    pulled = sum(first[j] * (second[:j].sum() + second[j] / 2) for j in range(4))
    return {"posterior": first, "next_win": [first @ values, second @ values], "pulled": pulled}


def _suppliers(dice: Dice) -> dict[str, Any]:
    return {
        "mu": dice.uniform(4, 6, places=1),
        "v": dice.uniform(1.5, 6),
        "sigma": dice.uniform(1.3, 3),
        "rewards_0": dice.uniform(2.5, 7.5, dice.integers(2, 5)),
        "rewards_1": dice.uniform(3, 8, dice.integers(7, 13)),
    }


def _suppliers_slip(
    slip: str, mu: float, v: float, sigma: float, rewards_0: Any, rewards_1: Any
) -> dict[str, Any]:
    rewards = rewards_0, rewards_1
    noise = sigma if slip == "sigma" else sigma**2
    variances = 1 / (1 / v + np.array([len(R) for R in rewards]) / noise)
    means = variances * (mu / v + np.array([R.sum() for R in rewards]) / noise)
    squared = {"added": np.sqrt(variances).sum() ** 2, "rewards": variances.sum() + 2 * noise}
    z = (means[0] - means[1]) / math.sqrt(2 * squared.get(slip, variances.sum()))
    return {"means": means, "variances": variances, "pulled": (1 + math.erf(z)) / 2}


@question(
    N_("The chance of the newcomer"),
    N_(
        "Two suppliers are arms with normal rewards, whose noise has standard deviation `sigma`. "
        "Their values have independent normal priors, each with mean `mu` and variance `v`. Arm "
        "0, the newcomer, has paid `rewards_0`, and arm 1 has paid `rewards_1`.\n\n"
        "Give the two posterior `means` and the two posterior `variances`, arm 0 first. Then "
        "give the exact probability that arm 0 is `pulled` next by Thompson sampling. A "
        "difference of independent normal draws is normal, and a standard normal draw is below "
        "`z` with probability `(1 + math.erf(z / math.sqrt(2))) / 2`."
    ),
    _suppliers,
    {
        "means": Part(1, places=4, length=2),
        "variances": Part(1, places=4, length=2),
        "pulled": Part(2, places=4),
    },
    {
        N_("`sigma` is not squared in the precision of a reward."): (
            partial(_suppliers_slip, "sigma")
        ),
        N_("The standard deviations of the two draws are added, but it is variances that add."): (
            partial(_suppliers_slip, "added")
        ),
        N_("The draws include the noise of a reward, but Thompson sampling draws values."): (
            partial(_suppliers_slip, "rewards")
        ),
    },
    N_(
        "Precisions add, and so do means weighted by their precisions. Arm 0 is pulled when its "
        "draw less arm 1's is positive, and the variance of that difference is the sum of the two."
    ),
)
def the_chance_of_the_newcomer(
    mu: float, v: float, sigma: float, rewards_0: Any, rewards_1: Any
) -> dict[str, Any]:
    means, variances = [], []
    for rewards in (rewards_0, rewards_1):
        precision = 1 / v + len(rewards) / sigma**2
        means.append((mu / v + rewards.sum() / sigma**2) / precision)
        variances.append(1 / precision)
    z = (means[0] - means[1]) / math.sqrt(sum(variances))
    return {"means": means, "variances": variances, "pulled": (1 + math.erf(z / math.sqrt(2))) / 2}
