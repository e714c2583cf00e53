"""Exercises of chapter 04."""

import io
from contextlib import redirect_stdout
from typing import Any

import numpy as np

from bandit_lib.course.answers import NotYet, as_numbers, readers_code, show
from bandit_lib.course.judge_answers import (
    expect_choice,
    expect_formula,
    expect_number,
    parts,
    read_number,
)
from bandit_lib.course.judge_functions import Inputs, call, expect_values, plausible, subject
from bandit_lib.course.registry import exercise
from bandit_lib.protocols import Floats

CALLS = 4000
# Six standard errors: a right answer fails one of our 40 or so comparisons under once in 10⁶.
SLACK = 6 / CALLS**0.5
ONLY_VALUES_DRIFT = (
    "Drift belongs to the values, not to the rewards. Added to a reward, it is just more noise, "
    "forgotten by the next step. Added to the values, it builds up."
)


@exercise
def drifting_pull(answer: Any) -> str:
    cases = [
        ([1.0, -2.0, 0.5], 1, 0.1, 0.0),
        ([0.0, 0.0, 0.0, 0.0], 3, 0.01, 2.0),
        ([-1e6], 0, 3.0, 0.25),
    ]
    for q, A, drift, noise in cases:
        inputs = {"q": q, "A": A, "drift": drift, "noise": noise}
        lead = f"{subject(inputs)}, called {CALLS:,} times,"
        drawn = _pulls(answer, inputs, CALLS)
        if not np.array_equal(_pulls(answer, inputs, 20), drawn[:20]):
            raise NotYet(
                f"{subject(inputs)} gave different results from the same seed. Draw every random "
                "number from `rng`."
            )
        luck, moves = drawn[:, 0] - q[A], drawn[:, 1:] - q
        _expect_walks(moves, drift, lead)
        if noise:
            _expect_normal(luck, noise, f"{lead} paid rewards whose distances from `q[A]`", "noise")
            if not _independent(np.column_stack([luck, moves])):
                raise NotYet(f"{lead} tied the reward's noise to the drift. Draw them separately.")
        elif np.abs(luck).max() > 1e-12:
            cause = "The reward is `q[A]` plus noise with standard deviation `noise`."
            if np.allclose(luck, moves[:, A]):
                cause = "Pay the reward first, and move the values afterwards."
            elif abs(luck.std() / drift - 1) < SLACK:
                cause = ONLY_VALUES_DRIFT
            paid = drawn[np.abs(luck).argmax(), 0]
            raise NotYet(f"{subject(inputs)} paid {show(paid)}, not {show(q[A])}. {cause}")
    return "Noise touches one reward and is gone. Drift moves every value, and stays."


def _pulls(answer: Any, inputs: Inputs, count: int) -> Floats:
    """Return a row for each call: the reward, then the new values."""
    lead, k = f"{subject(inputs)} returned", len(inputs["q"])

    def read(pair: Any) -> list[float]:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise NotYet(f"{lead} {show(pair)}, where I expected a pair: the reward, the values.")
        reward = as_numbers(pair[0], (), f"{lead}, as the reward,")
        return [float(reward), *as_numbers(pair[1], (k,), f"{lead}, as the values,")]

    rng = np.random.default_rng(0)
    if count == CALLS:  # checks the signature, and lets one call's prints through
        read(call(answer, {**inputs, "rng": np.random.default_rng(0)}))
    q, *settings = inputs.values()
    with readers_code(subject(inputs)), redirect_stdout(io.StringIO()):
        rows = np.array([read(answer(np.array(q), *settings, rng)) for _ in range(count)])
    if not np.isfinite(rows).all():
        raise NotYet(f"{lead} NaN or infinity, where I expected finite numbers.")
    return rows


def _expect_walks(moves: Floats, drift: float, lead: str) -> None:
    moved = np.any(moves != 0, axis=0)
    if not moved.any():
        raise NotYet(f"{lead} never moved the values. {ONLY_VALUES_DRIFT}")
    if not moved.all():
        raise NotYet(f"{lead} never moved arm {moved.argmin()}. Every arm drifts, pulled or not.")
    for a, move in enumerate(moves.T):
        _expect_normal(move, drift, f"{lead} gave arm {a} moves that", "drift")
    if not _independent(moves):
        raise NotYet(
            f"{lead} moved the arms together. Each needs a draw of its own, or the best arm "
            "would never change."
        )


def _expect_normal(x: Floats, sd: float, lead: str, name: str) -> None:
    if abs(x.mean()) > SLACK * max(sd, x.std()):
        raise NotYet(f"{lead} average {show(x.mean(), 3)}, not 0. Add a draw of mean 0 to `q`.")
    if abs(x.std() / sd - 1) > SLACK / 2**0.5:
        confused = any(abs(x.std() / wrong - 1) < SLACK for wrong in (sd**2, sd**0.5))
        cause = f" `{name}` is a standard deviation, just as `rng.normal` wants." * confused
        raise NotYet(f"{lead} have standard deviation {show(x.std(), 3)}, not {show(sd)}.{cause}")
    sizes = np.bincount(np.digitize(np.abs(x) / sd, [1, 2]), minlength=3)
    if not plausible(sizes, [0.6827, 0.2718, 0.0455]):
        raise NotYet(f"{lead} have the right spread, but are not normal. Use `rng.normal`.")


def _independent(columns: Floats) -> bool:
    correlations = np.atleast_2d(np.corrcoef(columns.T))
    return bool(np.abs(np.triu(correlations, 1)).max() < SLACK)


def _weights(alphas: Floats) -> Floats:
    """Return the weights of Q₁, R₁ … Rₙ after updates with these step sizes."""
    kept = np.append(np.cumprod(1 - alphas[::-1])[::-1], 1)
    return np.append(1, alphas) * kept


@exercise
def recency_weights(answer: Any) -> str:
    def right(alpha: float, n: int) -> Floats:
        return _weights(np.full(n, alpha, dtype=float))

    def rewards(alpha: float, n: int, weights: Floats) -> Floats:
        return np.append((1 - alpha) ** n, weights)

    cases = [(0.1, 3), (0.5, 2), (0.25, 1), (0.9, 6), (1.0, 4), (0.3, 0), (1e-6, 5), (0.02, 2000)]
    expect_values(
        answer,
        right,
        [{"alpha": alpha, "n": n} for alpha, n in cases],
        {
            "The list is backwards: Q₁ comes first and Rₙ last.": lambda a, n: right(a, n)[::-1],
            "Q₁'s weight goes first, not last.": lambda a, n: np.roll(right(a, n), -1),
            "The rewards are backwards: the newest comes last, and weighs most.": lambda a, n: (
                rewards(a, n, right(a, n)[:0:-1])
            ),
            "The newest reward has not been shrunk yet: its weight is α itself.": lambda a, n: (
                rewards(a, n, right(a, n)[1:] * (1 - a))
            ),
            "Each reward enters with weight α, and that factor is missing.": lambda a, n: rewards(
                a, n, right(a, n)[1:] / a
            ),
            "Q₁ starts with weight 1, not α.": lambda a, n: a * (1 - a) ** np.arange(n, -1, -1),
            "Q₁ is shrunk by all n updates.": lambda a, n: np.append(
                (1 - a) ** (n - 1), right(a, n)[1:]
            ),
            "α and 1 − α have changed places.": lambda a, n: right(1 - a, n),
        },
    )
    return "Each update shrinks every old weight by 1 − α, and gives the freed α to the new reward."


@exercise
def drift_prediction(answer: Any) -> str:
    average, constant = parts(answer, "sample average", "constant step")
    expect_choice(
        average,
        "b",
        {
            "a": "That needs exact estimates. This agent's describe each arm's whole past, and "
            "the values keep moving.",
            "c": "That would make its estimates worthless. But a random walk goes on from where "
            "it is, so an arm that was good in the past is more likely than most to be good now.",
        },
        "Your prediction for the sample average",
    )
    expect_choice(
        constant,
        "b",
        {
            "a": "That needs exact estimates. One that rests on its last ten or twenty rewards "
            "stays noisy, and the seldom-pulled arms are out of date.",
            "c": "Its estimates are noisier, but that noise has a limit, while the sample "
            "average's lag grows without one.",
        },
        "Your prediction for the constant step",
    )
    return "Now run the experiment, and see how wide the gap is."


@exercise
def tune_tracking_step(answer: Any) -> str:
    arms = {"slow": (0.02, 1.0), "fast": (0.1, 1.0), "quiet": (0.1, 0.5)}
    for (name, (drift, noise)), given in zip(arms.items(), parts(answer, *arms), strict=True):
        what = f"Your α for the {name} arm"
        alpha = read_number(given, what, 0, 1)
        if alpha == 0:
            raise NotYet(f"{what} is 0, so the estimate would never move.")
        best = drift * (np.hypot(drift, 2 * noise) - drift) / (2 * noise**2)
        error, least = (((a * noise) ** 2 + drift**2) / (a * (2 - a)) for a in (alpha, best))
        if error > 1.1 * least:
            cause = "chases the noise" if alpha > best else "lags behind the value"
            raise NotYet(
                f"{what} is {show(alpha)}. Its mean squared error settles at {show(error, 3)}, "
                f"and the target is {show(1.1 * least, 3)} or less. The estimate {cause}."
            )
    return "More drift calls for a larger step, and more noise for a smaller one."


@exercise
def varying_step_weights(answer: Any) -> str:
    cases: list[list[float]] = [
        [0.5, 0.2, 0.1],
        [1, 1 / 2, 1 / 3, 1 / 4],
        [0.3],
        [0.4, 1.0, 0.25],
        [0.2, 0.0, 0.7, 0.6, 0.05],
        [1e-6, 0.9],
        [],
        [1 / (n + 1) ** 2 for n in range(1, 200)],
    ]

    def with_rewards(alphas: Floats, weights: Floats) -> Floats:
        return np.append(np.prod(1 - alphas), weights)

    later = "A reward is shrunk by the updates that come after it"
    expect_values(
        answer,
        _weights,
        [{"alphas": np.array(alphas, float)} for alphas in cases],
        {
            "The list is backwards: Q₁ comes first and Rₙ last.": lambda a: _weights(a)[::-1],
            f"{later}, not by its own.": lambda a: with_rewards(a, _weights(a)[1:] * (1 - a)),
            f"{later}, not by those before it.": lambda a: with_rewards(
                a, _weights(a[::-1])[:0:-1]
            ),
            f"{later}, each with its own step size.": lambda a: with_rewards(
                a, a * (1 - a) ** np.arange(len(a))[::-1]
            ),
            f"{later}, and you have left those out.": lambda a: with_rewards(a, a),
            "That NaN is 0/0: a step size may be 1, so don't divide by 1 − α.": lambda a: (
                with_rewards(a, a * np.prod(1 - a) / np.cumprod(1 - a))
            ),
        },
    )
    return "A reward enters with its own step size, and every later update shrinks it."


@exercise
def unbiased_step_weights(answer: Any) -> str:
    first, reward = parts(answer, "Q_1", "R_i")
    if isinstance(first, str):
        mistake = {"That is the plain constant step. What is β₁?": "(1 - alpha)**n"}
        symbols = {"alpha": (0.5, 0.1), "n": (2, 7)}
        expect_formula(first, "0", symbols, mistake, "Your weight for Q₁")
    else:
        expect_number(first, 0, 1e-12, what="Your weight for Q₁")
    expect_formula(
        reward,
        "alpha*(1 - alpha)**(n - i)/(1 - (1 - alpha)**n)",
        {"alpha": (0.5, 0.1, 0.83, 0.3), "n": (2, 7, 4, 1), "i": (1, 3, 4, 1)},
        {
            "Those are the plain constant step's weights, which sum to less than 1.": (
                "alpha*(1 - alpha)**(n - i)"
            ),
            "That is βᵢ, the weight as the reward enters. Later updates shrink it.": (
                "alpha/(1 - (1 - alpha)**i)"
            ),
            "Each later update shrinks the weight by 1 − βⱼ, not by 1 − α.": (
                "alpha*(1 - alpha)**(n - i)/(1 - (1 - alpha)**i)"
            ),
        },
        "Your weight for Rᵢ",
    )
    return "The same fading weights as before, scaled up so that nothing is left for Q₁."
