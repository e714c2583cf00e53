import numpy as np
import pytest

import bandit_lib as bl
from tests.regression.chapter import Chapter

chapter = Chapter("10_parameter_study")
TESTBED = bl.GaussianBandit()
EPSILON, GRADIENT, OPTIMISTIC, UCB = "ε-greedy (ε)", "gradient (α)", "optimistic (Q₁)", "UCB (c)"
PEAKS = {EPSILON: 1 / 16, GRADIENT: 1 / 4, OPTIMISTIC: 1, UCB: 1}
BEST_POSSIBLE = 1.53875
# The prose gives scores on seed 0, which it says are this much above the long-run ones.
LUCK = 0.02


@pytest.fixture(scope="module")
def study(other_seed):
    methods = chapter.definitions()["testbed_methods"]()
    return bl.sweep(methods, TESTBED, seed=other_seed, workers=1)


def score(result):
    """Return the mean reward, with seed 0's luck in machines in place of this seed's."""
    return BEST_POSSIBLE + LUCK - result.regret.score.mean / result.steps


def test_seed_0_is_generous():
    best = next(bl.play(bl.UCB(1), TESTBED, seed=0)).values.max(axis=0).mean()
    chapter.says("every peak is about «0.02» lower", best - BEST_POSSIBLE, within=0.002)


def test_the_two_friends(study):
    scores = [
        score(study[m][v]) for m, v in [(EPSILON, 1 / 16), (UCB, 4), (UCB, 1), (EPSILON, 0.25)]
    ]
    chapter.says("ε-greedy wins, «1.35» to «1.19»", *scores[:2], within=0.02)
    chapter.says("UCB wins, «1.50» to «1.13»", *scores[2:], within=0.02)


def test_figure_2_6(study):
    peak = {method: score(study[method][value]) for method, value in PEAKS.items()}
    chapter.says("every one of these «26» settings", sum(map(len, study.values())))
    chapter.says(
        "Every method does best at a middling setting, and UCB has the highest peak",
        holds=all(min(study[m]) < study.best(m) < max(study[m]) for m in study)
        and max(peak, key=peak.get) == UCB,
    )
    chapter.says(
        r"ε-greedy peaks at «1.35», with $\varepsilon = 1/16$. The gradient bandit reaches «1.42» "
        r"at $\alpha = 1/4$, the optimistic agent «1.47» at $Q_1 = 1$, and UCB «1.50», with "
        "$c = 1/2$ and $c = 1$ almost level",
        *peak.values(),
        within=0.02,
        holds=all(study.best(m) == PEAKS[m] for m in (EPSILON, GRADIENT, OPTIMISTIC))
        and study.best(UCB) in (0.5, 1)
        and abs(bl.difference(study[UCB][1], study[UCB][0.5]).mean) < 0.015,
    )
    chapter.says(
        "at every $c$ from 1/16 to 2, it beats ε-greedy at its best",
        holds=all(score(result) > peak[EPSILON] for c, result in study[UCB].items() if c <= 2),
    )
    lost = peak[UCB] - score(study[UCB][4])
    chapter.says(
        "it has lost «0.31», which is twice the gap between the highest peak and the lowest",
        lost,
        within=0.01,
        holds=1.8 < lost / (peak[UCB] - peak[EPSILON]) < 2.4,
    )


def test_pairing(study):
    ucb, optimist = study[UCB][1].reward, study[OPTIMISTIC][1].reward
    lead = bl.difference(study[UCB][1], study[OPTIMISTIC][1])
    chapter.says(
        "$s$ is about «0.6», which gives each peak its error of about «0.013». The lead in "
        "question is only about «0.03»",
        ucb.scores.std(ddof=1),
        ucb.score.sem,
        lead.mean,
        within=(0.04, 0.001, 0.012),
    )
    unpaired = np.hypot(ucb.score.sem, optimist.score.sem)
    chapter.says("its error falls from «0.019» to «0.003»", unpaired, lead.sem, within=0.001)
    chapter.says("Paired, it is beyond doubt", holds=lead.mean > 5 * lead.sem)


def test_the_three_machines():
    x, y = np.array([[0.9, 2.3, 1.6], [0.8, 2.0, 1.4]])
    chapter.says(
        r"the lead is $«0.2» \pm «0.06»$. Ignoring the pairing would give $0.2 \pm «0.53»$",
        *bl.estimate(x - y),
        np.hypot(bl.estimate(x).sem, bl.estimate(y).sem),
        within=0.005,
    )


def test_winners_curse(study):
    claimed, delivered = chapter.definitions()["winners_regret"](study, size=10)
    best = min(result.regret.score.mean for m in study for result in study[m].values())
    chapter.says(
        "The winners claim a regret of «42» and deliver «92». No setting in the whole study is as "
        "good as they claim: the best has «59»",
        claimed,
        delivered,
        best,
        within=(4, 20, 3),
        holds=claimed < best < delivered,
    )


def test_the_report(study):
    leads = [bl.difference(study[UCB][1], study[m][PEAKS[m]]) for m in list(PEAKS)[:3]]
    chapter.says(
        "UCB leads ε-greedy by «0.15» a step, the gradient bandit by «0.08» and the optimistic "
        "agent by «0.02», each by many standard errors",
        *[lead.mean for lead in leads],
        within=(0.02, 0.02, 0.015),
        holds=all(lead.mean > 5 * lead.sem for lead in leads),
    )


def test_the_colleagues_bug(other_seed):
    few, many = (
        bl.estimate(bl.simulate(bl.UCB(1), TESTBED, runs, seed=other_seed).reward.mean).sem
        for runs in (500, 5000)
    )
    chapter.says("the standard error hardly changes", holds=0.85 < few / many < 1.2)


def test_drift(other_seed):
    names = chapter.definitions()
    # The whole grid takes too long, so these are the peaks and the rivals that the prose names.
    kept = {
        "sample average (ε)": [2**-5],
        "constant step (ε)": [2**-5],
        GRADIENT: [2**-6],
        OPTIMISTIC: [0.25, 64],
        UCB: [2, 8, 32],
    }
    grid = names["drift_methods"]()
    methods = {m: {value: grid[m][value] for value in kept[m]} for m in kept}
    methods[GRADIENT][0.25] = bl.GradientBandit(0.25)
    study = names["drift_study"](methods, 10_000, runs=150, seed=other_seed)
    peak = {m: study[m][study.best(m)].reward.score.mean for m in study}
    winner = study["constant step (ε)"][2**-5]
    ranking = sorted(peak, key=peak.get, reverse=True)
    chapter.says(
        "constant-step ε-greedy and UCB have the highest peaks",
        holds=set(ranking[:2]) == {"constant step (ε)", UCB},
    )
    chapter.says(
        "The constant step earns about «1.2» a step, where always pulling the best arm earns about "
        "«1.3». With sample averages, the same way of exploring earns about «0.9»",
        peak["constant step (ε)"],
        winner.best[5000:].mean(),
        peak["sample average (ε)"],
        within=0.18,
    )
    slope = bl.difference(*study[OPTIMISTIC].values())
    chapter.says("The optimistic curve is nearly flat", holds=abs(slope.mean) < 0.15)
    chapter.says(
        "UCB comes close to the top, but it needs $c = «8»$",
        study.best(UCB),
        holds=peak[ranking[0]] - peak[UCB] < 0.1,
    )
    lead = bl.difference(winner, study[UCB][8])
    chapter.says("call it a draw", holds=abs(lead.mean) < 4 * lead.sem)
    falls = [bl.difference(study[UCB][8], study[UCB][c]).mean for c in (2, 32)]
    chapter.says("UCB has one narrow spike", holds=min(falls) > 0.08)
    chapter.says("wants a step far below 1/4", holds=study.best(GRADIENT) < 0.25)


def test_the_full_study():
    # Only the leading settings, on one other seed: the whole grid takes minutes.
    methods = {
        "constant": {2**-7: bl.EpsilonGreedy(2**-7, 0.1)},
        UCB: {128: bl.UCB(128)},
        GRADIENT: {2**-14: bl.GradientBandit(2**-14)},
    }
    study = chapter.definitions()["drift_study"](methods, 200_000, runs=60, seed=1001)
    constant, ucb, gradient = (
        bl.estimate(study[m][study.best(m)].regret.scores / 100_000) for m in methods
    )
    chapter.says_about(
        "has moved to 128, and the gradient bandit's best $\\alpha$ to $2^{-14}$. Even there they "
        "lose about «0.5» and «1.5» a step, while the constant step loses about «0.1»",
        *(ucb, gradient, constant),
        rounding=0.05,
    )


def test_the_full_studys_ceiling():
    # After t moves the values are N(0, δ² t), so the best of them is the testbed's, times δ √t.
    ceiling = BEST_POSSIBLE * 0.01 * np.sqrt(np.arange(100_000, 200_000)).mean()
    chapter.says("out of a possible «5.9»", ceiling, within=0.05)


def test_the_race(other_seed):
    ucb, optimist, gradient = bl.UCB(1), bl.EpsilonGreedy(0, 0.1, 1), bl.GradientBandit(0.25)

    def regret(agent, **machine):
        bandit = bl.GaussianBandit(**machine)
        return bl.simulate(agent, bandit, 400, 500, other_seed).regret.score.mean

    usual = {agent: regret(agent) for agent in (ucb, optimist, gradient)}
    shifted = {agent: regret(agent, mean=4) / usual[agent] for agent in usual}
    chapter.says(
        "UCB keeps its lead over ε-greedy", holds=usual[ucb] < regret(bl.EpsilonGreedy(1 / 16))
    )
    chapter.says(
        "With 100 arms the optimistic agent beats UCB",
        holds=regret(optimist, k=100) < regret(ucb, k=100),
    )
    chapter.says("the optimistic agent collapses", holds=shifted[optimist] > 5)
    chapter.says(
        "UCB and the gradient bandit don't notice the shift",
        holds=np.allclose([shifted[ucb], shifted[gradient]], 1, atol=0.01),
    )
    small = {"spread": 0.1, "noise": 0.1}
    chapter.says(
        "even greedy beats UCB", holds=regret(bl.EpsilonGreedy(0), **small) < regret(ucb, **small)
    )


class Countdown:
    """The printed solution, for all runs at once."""

    def __init__(self, c=1):
        self.c = c

    def start(self, k, runs, rng):
        return bl.State(total=np.zeros((k, runs)), N=np.ones((k, runs)), left=1000)

    def select(self, state, context):
        bonus = self.c * np.sqrt(np.log(state.left) / state.N)
        return (state.total / state.N + bonus).argmax(axis=0)

    def update(self, state, context, A, R):
        state.total[A, np.arange(len(A))] += R
        state.N[A, np.arange(len(A))] += 1
        state.left -= 1


def test_the_solution(study, other_seed):
    names = {"np": np}
    exec(chapter.exercises["beat_the_champion"].solution_code, names)
    plain, batch = bl.compare({1: names["MyAgent"], 2: Countdown()}, TESTBED, runs=10).values()
    assert plain.regret.scores == pytest.approx(batch.regret.scores)

    solution, between = (
        bl.simulate(agent, TESTBED, seed=other_seed).regret.score.mean
        for agent in (Countdown(), bl.UCB(0.7))
    )
    half, one = (study[UCB][c].regret.score.mean for c in (0.5, 1))
    chapter.says("regret is about «47», against «59»", solution, one, within=(4, 3))
    chapter.says("the peak lies between them", holds=between < min(half, one))
