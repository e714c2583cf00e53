"""Exercises of chapter 10."""

import io
from contextlib import redirect_stdout, suppress
from typing import Any

import numpy as np

from bandit_lib.agents import UCB
from bandit_lib.bandits import GaussianBandit
from bandit_lib.course.answers import NotYet, as_arm, readers_code, require_parameters, show
from bandit_lib.course.judge_answers import expect_choice, expect_number, parts
from bandit_lib.course.judge_functions import expect_values
from bandit_lib.course.registry import exercise
from bandit_lib.experiments import simulate
from bandit_lib.protocols import Agent, Floats
from bandit_lib.results import Result, difference

CHAMPION = UCB(c=1)
ARMS, STEPS, RUNS = 10, 1000, 1000
FRESH_SEED = 271_828  # no chapter uses it, so nothing was tuned on these problems
OWN_GENERATOR = (
    "Given the same seed twice, and the same rewards, your agent chose differently. Draw every "
    "random number from the `rng` that it is given, not from `np.random`, `random` or a generator "
    "of its own, or an experiment can't be repeated. (A list or counter that all its copies "
    "share, and that `select` changes, has the same effect.)"
)
SHARED_STATE = (
    "Your agent's choices changed when another copy of it played another machine, so state is "
    "shared between runs. Look for an array made in the class body, in a default argument or "
    "outside the class. Make all of its memory afresh in `__init__`, as attributes of `self`."
)


@exercise
def runs_for_precision(answer: Any) -> str:
    mistakes = {
        "The standard error falls with the square root of the runs: square the ratio.": 200,
        "That makes *two* standard errors 0.003. One was asked for.": 160_000,
        "0.6 is the standard deviation, not the variance: it gets squared too.": 0.6 / 0.003**2,
    }
    expect_number(answer, 40_000, 1, mistakes)
    return "That is twenty times the work of our study, and for every setting."


@exercise
def paired_difference(answer: Any) -> str:
    def sem(x: Floats, ddof: int = 1) -> float:
        return float(x.std(ddof=ddof) / np.sqrt(len(x)))

    def lead(x: Floats, y: Floats) -> float:
        return float((x - y).mean())

    scores = [
        ([0.9, 2.3, 1.6], [0.8, 2.0, 1.4]),
        ([1.0, -2.0, 0.5, 4.0], [3.0, -2.5, 2.0, 1.0]),
        ([-1.0, -4.0], [2.0, -3.0]),
        ([5.0, 1.0, 3.0, 2.0, 9.0], [4.0, 0.0, 2.0, 1.0, 8.0]),
        ([3e9, -1e9, 2e9], [1e9, 2e9, 7e9]),
        ([2e-5, 7e-5, 1e-5, 4e-5], [1e-5, 1e-5, 3e-5, 2e-5]),
    ]
    expect_values(
        answer,
        lambda x, y: (lead(x, y), sem(x - y)),
        [{"x": x, "y": y} for x, y in scores],
        {
            "That error treats the two lists as independent. Subtract run by run first.": (
                lambda x, y: (lead(x, y), np.hypot(sem(x), sem(y)))
            ),
            "That error ignores the pairing. Subtract run by run first, and use `ddof=1`.": (
                lambda x, y: (lead(x, y), np.hypot(sem(x, 0), sem(y, 0)))
            ),
            "Standard errors don't add. Find the standard error of the differences.": (
                lambda x, y: (lead(x, y), sem(x) + sem(y))
            ),
            "`np.std` divides by n unless you pass `ddof=1`.": (
                lambda x, y: (lead(x, y), sem(x - y, 0))
            ),
            "That is the standard deviation of the differences: divide it by √n.": (
                lambda x, y: (lead(x, y), (x - y).std(ddof=1))
            ),
            "Divide the standard deviation by √n, not by n.": (
                lambda x, y: (lead(x, y), sem(x - y) / np.sqrt(len(x)))
            ),
            "The sign is wrong: the lead is `x` less `y`.": lambda x, y: (lead(y, x), sem(x - y)),
            "Return the mean first, and then its error.": lambda x, y: (sem(x - y), lead(x, y)),
        },
    )
    return "Whatever the two agents shared has gone before the spread is measured."


@exercise
def error_bar_bug(answer: Any) -> str:
    wrong = {
        1: "Tuning may use any seed, as long as the report uses another.",
        2: "Picking the best setting is what tuning is for, and its score is not reused.",
        3: "That looks up the agent that won. Agents carry no memory from one run to the next.",
        4: "A new seed is right: the report needs problems that played no part in the choice.",
        6: "That is the right formula, if `x` holds independent scores. What does it hold?",
    }
    expect_choice(answer, 5, wrong)
    return "The independent units of an experiment are its runs, not its steps."


@exercise
def predict_drift_study(answer: Any) -> str:
    winner, c = parts(answer, "winner", "best c")
    wrong = {
        "sample average": "It keeps exploring, but how far does pull 1,000 move its estimate?",
        "optimistic": "Its estimates can follow a value, but what makes it revisit a dropped arm?",
        "gradient": "Once its probabilities are near 0 and 1, how fast can it change its mind?",
        "UCB": "The right c keeps it level for a while, but its estimates average the whole past.",
    }
    expect_choice(winner, "constant step", wrong, "Your winner")
    stale = "The bonus is all that brings UCB back to an arm. Is old evidence as good as it thinks?"
    expect_choice(c, "larger", {"smaller": stale, "same": stale}, "Your guess for c")
    return "Under drift an agent must both keep looking and keep forgetting."


@exercise
def beat_the_champion(answer: Any) -> str:
    with redirect_stdout(io.StringIO()):  # a stray print would come a million times
        if isinstance(answer, type) or not isinstance(answer, Agent):
            _require_independent_runs(answer)
        elif len({_play(answer, runs=20).reward.score for _ in range(2)}) > 1:
            raise NotYet(
                "Given the same seed twice, your agent scored differently. Make all of its memory "
                "in `start`, and draw every random number from the `rng` that `start` is given."
            )
        yours = _play(answer, RUNS)
    champion = _play(CHAMPION, RUNS)
    saving = difference(champion, yours, "regret")
    report = (
        f"On {RUNS:,} fresh problems your agent's regret is {yours.regret.score:.1f}, and that of "
        f"UCB with c = 1 is {champion.regret.score:.1f}. Paired, you save {saving:+.1f}."
    )
    if saving.mean > 2 * saving.sem:
        return f"{report} That is more than two standard errors: a lead that you can report."
    disasters = np.mean(yours.regret.scores > 250)
    if saving.mean >= -2 * saving.sem:
        verdict = "That is within two standard errors of 0, so it is too close to call."
    else:
        verdict = "That is behind by more than chance would explain."
    if np.median(yours.regret.scores) >= np.median(champion.regret.scores):
        verdict += " Even its typical run is no better: is it still trying arms that can't win?"
    elif disasters:
        verdict += (
            f" Its typical run is better, but {disasters:.1%} of its runs lose over 250: it "
            "sometimes gives up on the best arm too soon."
        )
    raise NotYet(f"{report} {verdict}")


def _play(agent: Any, runs: int) -> Result:
    with readers_code("Your agent"):
        return simulate(agent, GaussianBandit(ARMS), runs, STEPS, FRESH_SEED)


def _require_independent_runs(make: Any) -> None:
    """Require that a run depends on its generator and its rewards, and on nothing else."""
    if not callable(make):
        raise NotYet(f"I expected a class, and got {show(make)}. Pass `MyAgent`, with no brackets.")
    require_parameters(make, ["k", "rng"])
    world = np.random.default_rng(0)
    rewards = (world.normal(size=ARMS) + world.normal(size=(STEPS, ARMS))).tolist()

    def new() -> Any:
        agent = make(ARMS, np.random.default_rng(1))
        if not all(callable(getattr(agent, name, None)) for name in ("select", "update")):
            raise NotYet(
                f"Called with `(k, rng)`, your answer gave {show(agent)}. I expected an agent, "
                "with the methods `select()` and `update(action, reward)`."
            )
        return agent

    def choose(agent: Any) -> int:
        return as_arm(agent.select(), ARMS, "Your agent's `select` returned")

    with readers_code("Your agent"):
        # Twins that both choose before either learns agree even if they share their memory,
        # so this tells a stray generator from shared state.
        one, twin, choices = new(), new(), []
        if one is twin:
            raise NotYet(SHARED_STATE)
        for paid in rewards:
            A = choose(one)
            if choose(twin) != A:
                raise NotYet(OWN_GENERATOR)
            one.update(A, paid[A])
            twin.update(A, paid[A])
            choices.append(A)

        one, neighbour = new(), new()
        for paid, A in zip(rewards, choices, strict=True):
            if choose(one) != A:
                raise NotYet(SHARED_STATE)
            one.update(A, paid[A])
            # The loss is big enough to show through any amount of shared experience. An agent
            # for the testbed need not survive it.
            with suppress(Exception):
                neighbour.update(neighbour.select(), -1e6)
