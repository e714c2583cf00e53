"""Homework on chapter 09."""

from functools import partial
from typing import Any

import numpy as np

from bandit_lib.course.language import N_
from bandit_lib.homework import Dice, Part, question


def _seasons(dice: Dice) -> dict[str, Any]:
    common, rare = dice.uniform(0.3, 0.42), dice.uniform(0.05, 0.15)
    third = dice.uniform(0.05, 0.15)
    return {
        "P": np.round([common, rare, third, 1 - common - rare - third], 2),
        "q": np.round(dice.uniform(1, 4, (4, 3)) + 3 * np.eye(3)[[0, 1, 1, 2]], 2),
        "epsilon": dice.uniform(0.1, 0.3),
    }


def _seasons_slip(slip: str, P: Any, q: Any, epsilon: float) -> dict[str, Any]:
    shares = (np.full(4, 0.25) if slip == "even" else P)[:, None] * q
    blind, coarse, full = (
        shares.reshape(n, -1, 3).sum(axis=1).max(axis=1).sum() for n in (1, 2, 4)
    )
    explored = {"others": (shares.sum() - coarse) / 2, "nothing": 0}.get(slip, shares.sum() / 3)
    return {
        "ceilings": [blind, coarse, full],
        "earned": (1 - epsilon) * coarse + epsilon * explored,
    }


@question(
    N_("Half a cue"),
    N_(
        "A kiosk puts one of 3 products in its window each day. There are 4 kinds of weather, "
        "and kind `s` comes with probability `P[s]`, afresh each day. Product `a` is then worth "
        "`q[s, a]`. A cheap sensor tells only whether it is dry (kinds 0 and 1) or wet (kinds 2 "
        "and 3).\n\n"
        "Give three `ceilings` on the expected reward per step: for an agent that is blind, one "
        "that sees only the sensor, and one that sees the kind of weather. Then give the reward "
        "per step `earned` in the long run by ε-greedy with your `epsilon` and a learner for "
        "each reading of the sensor, once its estimates are exact."
    ),
    _seasons,
    {"ceilings": Part(3, places=4, length=3), "earned": Part(1, places=4)},
    {
        N_("The four kinds of weather are taken as equally likely."): (
            partial(_seasons_slip, "even")
        ),
        N_("An exploring step leaves out the greedy arm, but it should draw from all three."): (
            partial(_seasons_slip, "others")
        ),
        N_("An exploring step is taken to earn nothing."): partial(_seasons_slip, "nothing"),
    },
    N_(
        "Average over what the agent cannot tell apart, choose, and then average over what it "
        "can. An exploring step earns the mean of the arms, whatever the agent sees."
    ),
)
def half_a_cue(P: Any, q: Any, epsilon: float) -> dict[str, Any]:
    blind = (P @ q).max()
    sensor = (P[:2] @ q[:2]).max() + (P[2:] @ q[2:]).max()
    weather = P @ q.max(axis=1)
    earned = (1 - epsilon) * sensor + epsilon * (P @ q).mean()
    return {"ceilings": [blind, sensor, weather], "earned": earned}


def _field(dice: Dice) -> dict[str, Any]:
    actions = dice.integers(0, 2, 24)
    states = np.append(0, np.where(dice.integers(0, 5, 24) > 0, actions, 1 - actions))
    means = np.array([[2, 1], [5, 3]])[states[:-1], actions]
    return {
        "states": states,
        "actions": actions,
        "rewards": np.round(means + dice.normal(0, 0.5, 24), 2),
        "alpha": dice.uniform(0.2, 0.45),
        "gamma": dice.uniform(0.7, 0.95),
    }


def _field_slip(
    slip: str, states: Any, actions: Any, rewards: Any, alpha: float, gamma: float
) -> dict[str, Any]:
    bandit, Q = np.zeros((2, 2)), np.zeros((2, 2))
    for S, A, R, S_next in zip(states, actions, rewards, states[1:], strict=False):
        ahead = {"here": Q[S].max(), "same": Q[S_next, A]}[slip]
        bandit[S, A] += alpha * (R - bandit[S, A])
        Q[S, A] += alpha * (R + gamma * ahead - Q[S, A])
    return {"bandit": bandit.ravel(), "ahead": Q.ravel()}


@question(
    N_("A farmer's diary"),
    N_(
        "A field is poor (state 0) or rich (state 1). Each year the farmer sows wheat (arm 0), "
        "which pays more, or clover (arm 1), which tends to leave the field rich. In year `i`, "
        "counting from 0, the state was `states[i]`, she sowed `actions[i]` and earned "
        "`rewards[i]`, and the next state was `states[i + 1]`.\n\n"
        "Two learners read the 24 years once, in order. Each starts its table at 0, and uses the "
        "constant step size `alpha`. Give the last table of the `bandit` learner, whose target "
        "is the reward alone, and that of Q-learning, which looks `ahead` with the discount "
        "`gamma`. Give each as a list of four: $Q(0, 0), Q(0, 1), Q(1, 0), Q(1, 1)$, with the "
        "state first."
    ),
    _field,
    {"bandit": Part(1, places=3, length=4), "ahead": Part(3, places=3, length=4)},
    {
        N_("The target takes the best estimate in the present state, not in the next."): (
            partial(_field_slip, "here")
        ),
        N_("The target takes the same arm's estimate in the next state, not the best one."): (
            partial(_field_slip, "same")
        ),
    },
    N_("The two learners differ in one term of the target, which credits clover with the future."),
)
def a_farmers_diary(
    states: Any, actions: Any, rewards: Any, alpha: float, gamma: float
) -> dict[str, Any]:
    tables = {}
    for name, discount in [("bandit", 0), ("ahead", gamma)]:
        Q = np.zeros((2, 2))
        for i, R in enumerate(rewards):
            S, A = states[i], actions[i]
            target = R + discount * Q[states[i + 1]].max()
            Q[S, A] += alpha * (target - Q[S, A])
        tables[name] = Q.ravel()
    return tables
