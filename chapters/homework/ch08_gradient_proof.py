"""Homework on chapter 08."""

from functools import partial
from typing import Any

import numpy as np

from bandit_lib.course.language import N_
from bandit_lib.homework import Dice, Part, question


def _dial(dice: Dice) -> dict[str, Any]:
    return {
        "feed": np.append(0, dice.uniform(0.5, 1.5, 3).cumsum().round(2)),
        "q": np.sort(dice.uniform(1, 6, 4))[[0, 1, 3, 2]],
        "theta": dice.uniform(-0.8, -0.2),
        "sigma": dice.uniform(0.5, 1.5, places=1),
        "b": dice.uniform(0.5, 2, places=1),
    }


def _dial_slip(
    slip: str, feed: Any, q: Any, theta: float, sigma: float, b: float
) -> dict[str, Any]:
    pi = np.exp(theta * feed) / np.exp(theta * feed).sum()
    g = feed - pi @ feed
    slope = pi @ (q * g)
    square = pi @ (((q - b) ** 2 + (slip != "noise") * sigma**2) * g**2)
    best = np.average(q, weights=pi if slip == "mean" else pi * g**2)
    return {"g": g, "slope": slope, "V": square - (slip != "square") * slope**2, "best": best}


@question(
    N_("A policy with one dial"),
    N_(
        "A gardener has 4 arms: arm $x$ gives a plant $f(x)$ = `feed[x]` grams of feed. The reward "
        "has mean `q[x]`, and noise with standard deviation `sigma`. Her policy has a single "
        r"parameter $\theta$, now at `theta`: $\pi(x) = e^{\theta f(x)} / \sum_y e^{\theta f(y)}$. "
        r"Follow the chapter's second route with $\theta$ in place of the preferences."
        "\n\n"
        r"Give `g`, the four values of $g(x) = d \ln \pi(x) / d\theta$, and the `slope` "
        r"$dJ / d\theta$ of the expected reward. Then give the variance `V` of one update "
        r"$(R - b) \, g(A)$ with your baseline `b`, and the `best` baseline, which makes that "
        "variance least."
    ),
    _dial,
    {
        "g": Part(1, places=4, length=4),
        "slope": Part(1, places=4),
        "V": Part(2, places=4),
        "best": Part(1, places=4),
    },
    {
        N_("The noise of the rewards is left out of the variance."): partial(_dial_slip, "noise"),
        N_("`V` is the mean square of the update: the square of its mean is not taken off."): (
            partial(_dial_slip, "square")
        ),
        N_("The mean reward is given as the best baseline, with no weighting by `g` squared."): (
            partial(_dial_slip, "mean")
        ),
    },
    N_(
        r"Since $\ln \pi(x) = \theta f(x) - \ln \sum_y e^{\theta f(y)}$, we have "
        r"$g(x) = f(x) - \sum_y \pi(y) f(y)$. Its mean is 0, so the rest of the proof stands: "
        "the mean update is the slope whatever $b$ is, and the variance is a parabola in $b$."
    ),
)
def a_policy_with_one_dial(
    feed: Any, q: Any, theta: float, sigma: float, b: float
) -> dict[str, Any]:
    pi = np.exp(theta * feed) / np.exp(theta * feed).sum()
    g = feed - pi @ feed
    slope = pi @ (q * g)
    V = pi @ (((q - b) ** 2 + sigma**2) * g**2) - slope**2
    return {"g": g, "slope": slope, "V": V, "best": pi @ (q * g**2) / (pi @ g**2)}


def _leap(dice: Dice) -> dict[str, Any]:
    return {
        "H": np.array([dice.uniform(-1, -0.4), dice.uniform(-0.3, 0.3), dice.uniform(0.5, 1.2)]),
        "q": np.array([dice.uniform(1, 2), dice.uniform(2.5, 3.5), dice.uniform(4, 5)]),
        "alpha": dice.uniform(0.6, 1.5, places=1),
        "b": dice.uniform(-1, -0.2, places=1),
    }


def _leap_slip(slip: str, H: Any, q: Any, alpha: float, b: float) -> dict[str, Any]:
    pi = np.exp(H) / np.exp(H).sum()
    updates = (q - b * (slip != "baseline"))[:, None] * (np.eye(3) - pi)
    weights = np.exp(H + alpha * np.vstack([updates, q - pi @ q if slip == "pi" else pi @ updates]))
    *outcomes, exact = weights @ q / weights.sum(axis=1)
    sampled = np.mean(outcomes) if slip == "even" else pi @ outcomes
    return {"exact": exact, "outcomes": outcomes, "sampled": sampled}


@question(
    N_("Unbiased, but is it as good?"),
    N_(
        "A gradient bandit has the preferences `H`, the large step size `alpha`, and a fixed "
        "baseline `b`. Its 3 arms have no noise, and arm `x` always pays `q[x]`. $J$ is the "
        "expected reward of a pull, as a function of the preferences.\n\n"
        "Give `exact`, the value of $J$ after one step of exact gradient ascent from `H` with "
        "that step size. Then give the three `outcomes`: $J$ after one of the agent's own "
        "updates from `H`, if it draws arm 0, arm 1 or arm 2. Last, give `sampled`, the "
        "expectation of $J$ after that one update."
    ),
    _leap,
    {
        "exact": Part(1, places=4),
        "outcomes": Part(2, places=4, length=3),
        "sampled": Part(1, places=4),
    },
    {
        N_("The exact slope of each arm lacks its factor `pi[a]`."): partial(_leap_slip, "pi"),
        N_("The baseline is left out of the updates."): partial(_leap_slip, "baseline"),
        N_("The outcomes are averaged evenly, but the arms are not equally likely."): (
            partial(_leap_slip, "even")
        ),
    },
    N_(
        "The theorem says that the mean of the new *preferences* is that of the exact step. $J$ "
        "is not linear in them, so the mean of the new $J$ is another number."
    ),
)
def unbiased_but_as_good(H: Any, q: Any, alpha: float, b: float) -> dict[str, Any]:
    pi = np.exp(H) / np.exp(H).sum()
    gradient = pi * (q - pi @ q)
    updates = [(q[x] - b) * (np.eye(3)[x] - pi) for x in range(3)]
    weights = [np.exp(H + alpha * move) for move in [gradient, *updates]]
    exact, *outcomes = (w @ q / w.sum() for w in weights)
    return {"exact": exact, "outcomes": outcomes, "sampled": pi @ outcomes}
