"""Exercises of chapter 09."""

from typing import Any

import numpy as np

from bandit_lib.course.answers import NotYet, as_arm, readers_code, require_parameters, show
from bandit_lib.course.judge_answers import expect_choice, expect_formula, expect_number, parts
from bandit_lib.course.judge_functions import expect_values
from bandit_lib.course.registry import exercise
from bandit_lib.protocols import Floats


@exercise
def value_of_a_cue(answer: Any) -> str:
    blind, told = parts(answer, "blind", "told")
    blind_mistakes = {
        "That needs the better arm in each case, but you can't tell which case you are in.": 0.55,
        "That is one arm in one case. Average each arm over both cases.": 0.9,
        "The cases are equally likely: average them, don't add them.": 1.0,
    }
    expect_number(blind, 0.5, 0.001, blind_mistakes, "Your answer for `blind`")
    told_mistakes = {
        "That keeps to one arm. Now you may pull a different arm in each case.": 0.5,
        "You are told the case, but you can't choose it: half the steps are in the poor one.": 0.9,
        "The cases are equally likely: average them, don't add them.": 1.1,
        "That takes the worse arm in each case.": 0.45,
    }
    expect_number(told, 0.55, 0.001, told_mistakes, "Your answer for `told`")
    return "The cue adds only 0.05: it is worth what it changes in your choice, and no more."


class _Spy:
    """A learner that always pulls one arm, and notes what it is told."""

    def __init__(self, arm: int) -> None:
        self.arm = arm
        self.heard: list[tuple[int, float]] = []

    def select(self) -> int:
        return self.arm

    def update(self, A: int, R: float) -> None:
        self.heard.append((A, R))


@exercise
def learner_per_colour(answer: Any) -> str:
    require_parameters(answer, ["make", "colours"])
    for shown in ([0, 1, 1, 0, 1], [3, 0, 4, 3, 1, 2, 0, 4], [0, 0]):
        _judge_routing(answer, shown)
    return "Each learner lives in an ordinary bandit problem, and never knows of the others."


def _judge_routing(answer: Any, shown: list[int]) -> None:
    spies: list[_Spy] = []

    def make() -> _Spy:
        spies.append(_Spy(len(spies)))
        return spies[-1]

    colours, steps = max(shown) + 1, []
    lead = f"With `colours = {colours}` and the colours {show(shown)} shown in turn, your class"
    with readers_code(lead):
        agent = answer(make, colours)
        for t, S in enumerate(shown):
            A = as_arm(agent.select(S), 100, f"{lead}'s `select` returned")
            agent.update(S, A, t - 1.5)
            steps.append((S, A, t - 1.5))
    if len(spies) == 1 < colours:
        raise NotYet(
            f"{lead} called `make()` once, so all colours share one learner. Note that "
            "`[make()] * colours` lists the same learner many times."
        )
    if len(spies) != colours:
        raise NotYet(
            f"{lead} called `make()` {len(spies)} times. Make one learner for each colour, and "
            "keep it from step to step."
        )
    routes = {(S, A) for S, A, _ in steps}
    if len(routes) != colours or {A for _, A in routes} != set(range(colours)):
        raise NotYet(f"{lead} did not always let a colour's own learner choose the arm.")
    for S, A in sorted(routes):
        own = [(a, R) for s, a, R in steps if s == S]
        if spies[A].heard != own:
            shared = len(spies[A].heard) > len(own)
            cause = "A reward is evidence about its own colour only." if shared else ""
            raise NotYet(
                f"{lead} gave the learner for colour {S} the (arm, reward) pairs "
                f"{show(spies[A].heard)}, and I expected {show(own)}. {cause}".strip()
            )


@exercise
def price_of_colours(answer: Any) -> str:
    wrong = {
        "a": "We know that the shades are alike, but the learners share nothing with each other.",
        "b": "Each learner needs as many pulls as before. On what share of steps does it get one?",
        "d": "The learners don't hinder each other. Each only has to wait longer for its turn.",
    }
    expect_choice(answer, "c", wrong)
    return "Each learner gets a tenth of the pulls that it got before. Now watch it happen."


@exercise
def trust_the_lamp(answer: Any) -> str:
    formula, limit = parts(answer, "reward", "limit")
    mistakes = {
        "When the lamp is wrong, the arm that you pull is worth −2, not 0.": "2*(1 - p)",
        "`p` is the chance that the lamp is *wrong*.": "4*p - 2",
        "When the lamp is wrong you don't know it, so you can't switch to arm 2.": "2 - p",
    }
    expect_formula(formula, "2 - 4*p", {"p": (0.1, 0.37, 0.93)}, mistakes)
    limits = {"There the lamp tells you nothing, but arm 2 has overtaken it well before.": 0.5}
    expect_number(limit, 0.25, 0.001, limits, "Your limit")
    return "A cue can carry information and still not be worth acting on."


@exercise
def best_policy_reward(answer: Any) -> str:
    def right(values: Floats, chances: Floats, lamp: Floats) -> float:
        return ((lamp.T * chances) @ values).max(axis=1).sum()

    machine = [[2.0, -2.0, 1.0], [-2.0, 2.0, 1.0]]
    cases = [
        (machine, [0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]]),
        (machine, [0.5, 0.5], [[0.6, 0.4], [0.4, 0.6]]),
        (machine, [0.8, 0.2], [[0.7, 0.3], [0.1, 0.9]]),
        (machine, [0.3, 0.7], [[0.0, 1.0], [1.0, 0.0]]),
        ([[-1.0, -4.0], [-5.0, -2.0]], [0.25, 0.75], [[0.8, 0.2], [0.3, 0.7]]),
        ([[3.0, 0.0], [0.0, 1.0], [1.0, 2.0]], [0.2, 0.3, 0.5], [[1, 0], [0.5, 0.5], [0.1, 0.9]]),
        ([[1e12, 0.0], [0.0, 3e12]], [0.6, 0.4], [[1.0], [1.0]]),
        ([[1.0, 0.0], [0.0, 2.0]], [0.6, 0.4], [[0.9, 0.0, 0.1], [0.2, 0.0, 0.8]]),
    ]
    expect_values(
        answer,
        right,
        [dict(zip(("values", "chances", "lamp"), case, strict=True)) for case in cases],
        {
            "That takes the best arm for the true mood, but the agent sees only the colour.": (
                lambda q, p, lamp: p @ q.max(axis=1)
            ),
            "That keeps to one arm. Each colour may have its own.": (
                lambda q, p, lamp: (p @ q).max()
            ),
            "The moods need not be equally likely: weight them by `chances`.": (
                lambda q, p, lamp: right(q, np.full(len(p), 1 / len(p)), lamp)
            ),
            "Weight each mood by its chance, as well as by the lamp's.": (
                lambda q, p, lamp: right(q, np.ones(len(p)), lamp)
            ),
            "The rows of `lamp` are moods and its columns are colours: you have them swapped.": (
                lambda q, p, lamp: right(q, p, lamp.T)
            ),
            "A colour that never shows gives 0/0. There is no need to divide at all.": (
                lambda q, p, lamp: right(q, p, lamp) if lamp.any(axis=0).all() else np.nan
            ),
        },
    )
    return "Choose as late as you can, but only on what you can see: the max sits between the sums."


@exercise
def short_sighted_reward(answer: Any) -> str:
    mistakes = {
        "That is what it earns on blue. Exploring sometimes takes it to orange.": 0.95,
        "That leaves out exploring, which changes both the rewards and the colours.": 1.0,
        "Half the exploring steps land on arm 0, so arm 1 has probability 0.05.": 1.2,
        "The colours are not equally common here: the last arm pulled decides.": 2.45,
        "That agent prefers arm 1. A bandit learner prefers the arm that pays more now.": 2.9,
    }
    expect_number(answer, 1.1, 0.001, mistakes)
    return "Every estimate that it holds is right, and it still plays badly."
