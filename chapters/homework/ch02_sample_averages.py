"""Homework on chapter 02."""

from functools import partial
from typing import Any

import numpy as np

from bandit_lib.course.language import N_
from bandit_lib.homework import CLEAR, Dice, Part, lead, question


def _play(slip: str, q: Any, noise: Any, coins: Any, picks: Any, epsilon: float) -> dict[str, Any]:
    """Return the answer under any slip, with the narrowest `lead` that decided a pull."""
    Q, N, totals, leads = [0.0] * 4, [0] * 4, [0.0] * 4, [1.0]
    for t, (error, coin, pick) in enumerate(zip(noise, coins, picks, strict=True), 1):
        explores = (coin < epsilon) != (slip == "coin")
        A = pick if explores else Q.index(max(Q))
        if not explores and any(N):
            leads.append(lead([Q[a] for a in range(4) if N[a]] + [0.0] * (0 in N)))
        N[A] += 1
        totals[A] += q[A] + error
        Q[A] = totals[A] / (t if slip == "steps" else N[A])
    earned = sum(totals) if slip == "rewards" else q @ N
    return {"Q": Q, "regret": len(noise) * q.max() - earned, "lead": min(leads)}


def _tosses(dice: Dice) -> dict[str, Any]:
    while True:
        data = {
            "q": dice.uniform(-0.5, 2, 4),
            "noise": dice.normal(0, 1, 25),
            "coins": dice.uniform(0, 0.99, 25),
            "picks": dice.integers(0, 4, 25),
            "epsilon": dice.uniform(0.25, 0.4),
        }
        if data["epsilon"] not in data["coins"] and _play("", **data)["lead"] > CLEAR:
            return data


@question(
    N_("ε-greedy, toss by toss"),
    N_(
        "A machine has 4 arms with true values `q`, and all the luck of one run of 25 steps has "
        "been drawn for you. At step $t$, counting from 1, the agent explores if "
        "`coins[t - 1] < epsilon`, and then pulls arm `picks[t - 1]`. Otherwise it pulls the "
        "greedy arm, the lowest-numbered if several tie. Arm `a` pays `q[a] + noise[t - 1]`. The "
        "estimates are sample averages, with a default of 0.\n\n"
        "Give the four estimates `Q` after the last step, and the `regret` of the run."
    ),
    _tosses,
    {"Q": Part(3, places=3, length=4), "regret": Part(1, places=2)},
    {
        N_("The agent explores on just the steps at which it should exploit."): (
            partial(_play, "coin")
        ),
        N_("An arm's total is divided by the steps so far, not by that arm's pulls."): (
            partial(_play, "steps")
        ),
        N_("The regret uses the rewards, where it should use the values of the arms pulled."): (
            partial(_play, "rewards")
        ),
    },
    N_("The agent learns from every pull, whether it explored or not."),
)
def toss_by_toss(q: Any, noise: Any, coins: Any, picks: Any, epsilon: float) -> dict[str, Any]:
    Q, N, totals = np.zeros(4), np.zeros(4), np.zeros(4)
    for i in range(len(coins)):
        A = picks[i] if coins[i] < epsilon else np.argmax(Q)
        N[A] += 1
        totals[A] += q[A] + noise[i]
        Q[A] = totals[A] / N[A]
    return {"Q": Q, "regret": N @ (q.max() - q)}


def _overlooked(dice: Dice) -> dict[str, Any]:
    return {
        "q": np.append(dice.uniform(0.2, 3, 4), dice.uniform(3.5, 6)),
        "epsilon": dice.uniform(0.05, 0.25),
        "n": dice.integers(15, 50),
    }


def _overlooked_slip(slip: str, q: Any, epsilon: float, n: int) -> dict[str, Any]:
    greedy = np.array([q[:4].max(), q[4]])
    explored = (q.sum() - greedy) / 4 if slip == "others" else q.mean()
    before, after = (1 - epsilon) * greedy + epsilon * explored
    miss = 1 - epsilon / {"others": 4, "any": 1}[slip]
    total = n * after - (after - before) * (1 - miss**n) / (1 - miss)
    return {"reward": before, "untried": miss**n, "total": total}


@question(
    N_("The arm that was overlooked"),
    N_(
        "A machine has 5 arms and no noise: arm `a` always pays `q[a]`. An ε-greedy agent with "
        "your `epsilon` and sample averages has tried arms 0 to 3. It has never pulled arm 4, "
        "the best, whose estimate is still the default of 0.\n\n"
        "Give the expected `reward` of its next step, the probability that arm 4 is still "
        "`untried` after the next `n` steps, and the expected `total` reward of those `n` steps. "
        "The agent goes on learning throughout."
    ),
    _overlooked,
    {"reward": Part(1, places=4), "untried": Part(1, places=5), "total": Part(2, places=3)},
    {
        N_("An exploring step leaves out the greedy arm, but it should draw from all five."): (
            partial(_overlooked_slip, "others")
        ),
        N_("Every exploring step is taken to find arm 4, but only one in five does."): (
            partial(_overlooked_slip, "any")
        ),
    },
    N_(
        r"Each step finds arm 4 with probability $\varepsilon / k$, and from the next step on it "
        "is the greedy arm. So a step has one of two expected rewards, according to whether all "
        "the steps before it missed arm 4."
    ),
)
def the_overlooked_arm(q: Any, epsilon: float, n: int) -> dict[str, Any]:
    before = (1 - epsilon) * q[:4].max() + epsilon * q.mean()
    after = (1 - epsilon) * q[4] + epsilon * q.mean()
    miss = 1 - epsilon / len(q)
    total = sum(miss**i * before + (1 - miss**i) * after for i in range(n))
    return {"reward": before, "untried": miss**n, "total": total}
