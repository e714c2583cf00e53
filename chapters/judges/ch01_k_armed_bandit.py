"""Exercises of chapter 01."""

from typing import Any

import numpy as np

from bandit_lib.course.answers import NotYet, as_arm, as_numbers, show
from bandit_lib.course.judge_answers import expect_formula, expect_number, parts, read_number
from bandit_lib.course.judge_functions import OWN_SEED, call, subject
from bandit_lib.course.registry import exercise
from bandit_lib.protocols import Floats

BEST_OF_TEN = 1.53875  # the expected maximum of ten standard normal draws


@exercise
def worth_a_look(answer: Any) -> str:
    mistakes = {
        "That is the number of pulls needed *after* the look. Count the look too.": 11,
        "That is where the cost is just repaid. Round up, and count the look too.": 1.55 / 0.15,
        "That is the break-even point. Give the next whole number.": 1 + 1.55 / 0.15,
        "A good arm 1 gains only 3 − 2 a pull, since arm 0 would have paid 2 anyway.": 5,
    }
    expect_number(answer, 12, 0.04, mistakes)
    return "The look is paid for once, and what it teaches pays at every pull that is left."


@exercise
def score_a_run(answer: Any) -> str:
    optimal, regret = parts(answer, "optimal", "regret")
    shares = {
        "That counts the greedy pulls. An optimal pull is of the arm with the top *true* value, "
        "whatever the agent believes.": 0.8,
        "That is the number of optimal pulls: divide by the number of steps.": 2,
    }
    expect_number(optimal, 0.4, 0.001, shares, "Your optimal share")
    regrets = {
        "That uses the rewards, and so includes luck. Use the true value of each arm pulled.": 4.4,
        "That is the regret per step: give the total.": 0.7,
        "That is the total value of the pulls. Regret is what it falls short by.": 6.5,
        "Subtract the other way round: regret is never negative.": -3.5,
    }
    expect_number(regret, 3.5, 0.001, regrets, "Your regret")
    return "Both measures need the true values, so we can work them out and the agent cannot."


@exercise
def draw_testbed(answer: Any) -> str:
    def draw(runs: int, k: int, seed: int = 0) -> Floats:
        inputs = {"runs": runs, "k": k, "rng": np.random.default_rng(seed)}
        return as_numbers(call(answer, inputs), (runs, k), f"{subject(inputs)} returned")

    for runs, k in [(3, 2), (1, 4), (5, 1)]:
        draw(runs, k)
    q, lead = draw(2000, 10), subject({"runs": 2000, "k": 10})
    if not np.isfinite(q).all():
        raise NotYet(f"{lead} returned values that are not finite.")
    if (q == q[0]).all():
        raise NotYet(
            f"{lead} gave every run the values {show(q[0], 2)}. All runs share one problem, so "
            "their average would describe that machine alone. Draw new values for each run."
        )
    if (q.T == q[:, 0]).all():
        raise NotYet(f"{lead} gave all the arms of a machine one value. Each needs its own draw.")
    if not np.array_equal(q, draw(2000, 10)):
        raise NotYet(
            f"{lead} gave different values when given the same seed twice. Draw from `rng`, not "
            "from `np.random` or a generator of your own, or an experiment can't be repeated."
        )
    if np.array_equal(q, draw(2000, 10, seed=1)):
        raise NotYet(f"{lead} gave the same values for two different seeds. {OWN_SEED}")
    # Each tolerance is at least five standard errors.
    if abs(q.mean()) > 0.04 or abs(q.std() - 1) > 0.03:
        uniform = " `rng.random` is uniform, not normal." if 0 <= q.min() <= q.max() < 1 else ""
        raise NotYet(
            f"{lead} gave values with mean {q.mean():.2f} and standard deviation {q.std():.2f}. "
            f"I expected about 0 and 1.{uniform}"
        )
    if abs((beyond := np.mean(np.abs(q) > 2)) - 0.0455) > 0.008:
        raise NotYet(f"{lead} put {beyond:.1%} of values beyond ±2. A normal draw puts 4.6% there.")
    if np.abs(q.mean(axis=0)).max() > 0.125 or abs(q.mean(axis=1).std() - 10**-0.5) > 0.03:
        raise NotYet(f"{lead} gave values that are not independent. Don't sort or centre them.")
    return f"The best arm of your 2,000 machines is worth {q.max(axis=1).mean():.2f} on average."


@exercise
def explore_then_commit(answer: Any) -> str:
    # What each arm pays in its trial pulls, in order, and the length of the run.
    cases = [
        ([[1.0, 2.0], [4.0, 3.0], [0.0, 1.0]], 10),
        ([[3.0, 3.0, 2.0], [0.0, 1.0, 6.0]], 12),
        ([[5.0, -4.0], [1.0, 2.0]], 9),
        ([[-3.0], [-2.0], [-1.0], [-4.0]], 7),
        ([[1.0, 1.0], [1.0, 1.0 + 1e-9]], 6),
        ([[-2e30], [-1e30]], 5),
        ([[0.5, 0.25], [1.0, 2.0]], 4),
        ([[0.5]], 3),
    ]
    for trial, steps in cases:
        _judge_commitment(answer, np.array(trial), steps)
    return "Every arm gets the same trial, and the verdict is final."


def _judge_commitment(answer: Any, trial: Floats, steps: int) -> None:
    k, m = trial.shape
    lead = subject({"k": k, "m": m, "steps": steps})
    arms: list[int] = []
    paid: list[float] = []

    def pull(arm: Any) -> float:
        a = as_arm(arm, k, f"{lead} pulled")
        if len(arms) > 100:
            raise NotYet(f"{lead} was still pulling after 100 pulls.")
        n = arms.count(a)
        arms.append(a)
        paid.append(float(trial[a, n]) if n < m else -10.0)  # bad enough to tempt a change of mind
        return paid[-1]

    total = call(answer, {"pull": pull, "k": k, "m": m, "steps": steps})
    if len(arms) != steps:
        cause = "The trial pulls count as steps too." if len(arms) == steps + k * m else ""
        raise NotYet(f"{lead} made {len(arms)} pulls, and I expected {steps}. {cause}".strip())
    if sorted(arms[: k * m]) != sorted([*range(k)] * m):
        raise NotYet(f"{lead} began with the arms {show(arms[: k * m])}. Each needs `m` pulls.")
    best, later = int(trial.sum(axis=1).argmax()), arms[k * m :]
    if set(later) - {best}:
        causes = {
            "Once the trial is over, nothing may change the choice.": len(set(later)) > 1,
            "Totals can all be negative: start the search at `-np.inf`.": trial.max() < 0,
            "Go by all of an arm's trial rewards, not by its last or its largest.": later[0]
            in (trial[:, -1].argmax(), trial.max(axis=1).argmax()),
        }
        cause = next((text for text, fits in causes.items() if fits), "")
        raise NotYet(
            f"{lead} saw the trial rewards {show(trial, 10)}, a row for each arm, and then pulled "
            f"{show(later)}. I expected arm {best} every time. {cause}".strip()
        )
    got = float(as_numbers(total, (), f"{lead} returned"))
    if not np.isclose(got, sum(paid), rtol=1e-9):
        cause = "The trial's rewards count too." if np.isclose(got, sum(paid[k * m :])) else ""
        found = f"{lead} returned {show(got)}, but its pulls paid {show(sum(paid))} in total."
        raise NotYet(f"{found} {cause}".strip())


@exercise
def commitment_regret(answer: Any) -> str:
    expect_formula(
        answer,
        "gap*m + gap*p*(T - 2*m)",
        {"gap": (2, 0.3, 1.7), "m": (5, 3, 11), "p": (0.1, 0.37, 0.02), "T": (100, 47, 1000)},
        {
            "Half the trial pulls go to the better arm, and cost nothing.": (
                "2*gap*m + gap*p*(T - 2*m)"
            ),
            "The trial takes m pulls of *each* arm: how many steps are left?": (
                "gap*m + gap*p*(T - m)"
            ),
            "A wrong verdict costs only on the steps after the trial.": "gap*m + gap*p*T",
            "The trial has a cost too, even when its verdict is right.": "gap*p*(T - 2*m)",
            "`p` is the chance of the *wrong* verdict.": "gap*m + gap*(1 - p)*(T - 2*m)",
        },
    )
    return "A longer trial raises the first cost and lowers the second."


@exercise
def noisy_trial_length(answer: Any) -> str:
    m = read_number(answer, low=1, high=100)
    if m != int(m):
        raise NotYet(f"Your answer is {show(m)}, but an arm is pulled a whole number of times.")
    # Exact: the winner's expected value is the best arm's, divided by the standard deviation of
    # an arm's trial average over all machines.
    total = (1000 - 10 * m) * BEST_OF_TEN / np.sqrt(1 + 3**2 / m)
    earns = f"With noise 3, `m = {m:g}` has an exact expected total of {total:,.0f}"
    if m < 11:
        raise NotYet(f"{earns}. So short a trial picks a poor arm too often: try a longer one.")
    if m > 21:
        raise NotYet(f"{earns}. The trial takes {10 * m:,.0f} of the steps: try a shorter one.")
    return f"{earns}. The peak is broad: anything from 11 to 21 is within 2% of the best."
