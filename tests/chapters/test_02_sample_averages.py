import numpy as np

import bandit_lib as bl
from tests.regression.chapter import Chapter

chapter = Chapter("02_sample_averages")
TESTBED = bl.GaussianBandit()
MACHINE = bl.GaussianBandit(values=[0.2, 1.2, 0.6, -0.5])
GREEDY, TIMID, BOLD = (bl.EpsilonGreedy(epsilon) for epsilon in (0, 0.01, 0.1))


def test_the_stuck_run():
    run = bl.trace(GREEDY, MACHINE, steps=100, seed=37)
    chapter.says(
        "that pull was unlucky and paid «−0.68». Arm 2 came next and paid «0.90». From then on "
        "arm 2 has the highest estimate",
        *run.rewards[:2],
        within=0.005,
        holds=run.actions.tolist() == [1] + [2] * 99,
    )


def test_the_freed_run():
    run = bl.trace(BOLD, MACHINE, steps=60, seed=0)
    first = np.argmax(run.actions == 1)
    chapter.says(
        "Until step «25» this agent has not tried arm 1 at all",
        first + 1,
        holds=run.state.explored[first],
    )
    chapter.says(
        "Its first two rewards are poor, and the agent goes back to arm 2. At step 30 another "
        "exploring pull pays well, arm 1 takes the lead for good",
        holds=run.actions[24:30].tolist() == [1, 1, 2, 2, 2, 1]
        and run.rewards[24:26].max() < MACHINE.values[1] < run.rewards[29]
        and run.state.explored[29]
        and set(run.state.Q[30:].argmax(axis=1)) == {1},
    )


def test_greedy_is_often_wrong(other_seed):
    right = bl.simulate(GREEDY, MACHINE, steps=100, seed=other_seed).optimal.mean[-1]
    chapter.says("nearly half of all greedy runs are on a wrong arm", holds=0.4 < 1 - right < 0.5)


def test_plain_code_agrees_with_the_library(other_seed):
    twins = {"plain": chapter.definitions()["SampleAverager"], "library": BOLD}
    plain, library = bl.compare(twins, TESTBED, runs=200, seed=other_seed).values()
    gap = bl.difference(plain, library)
    chapter.says(
        "they differ by no more than chance would explain", holds=abs(gap.mean) < 4 * gap.sem
    )


def test_figure_2_2(other_seed):
    greedy, timid, bold = (
        bl.simulate(agent, TESTBED, seed=other_seed, score_from=901)
        for agent in (GREEDY, TIMID, BOLD)
    )
    chapter.says(
        "the greedy agent earns about «1.05» a step, where a player who knew the true values of "
        "these machines would earn about «1.55». The lower panel shows why: it pulls the best arm "
        "in only «36%» of runs",
        greedy.reward.score.mean,
        greedy.best[-1],
        greedy.optimal.score.mean,
        within=(0.06, 0.06, 0.04),
    )
    for quote, result in {
        "the agent earns «1.38» and pulls the best arm «80%» of the time": bold,
        "it earns «1.32» and is right «60%» of the time": timid,
    }.items():
        scores = result.reward.score.mean, result.optimal.score.mean
        chapter.says(quote, *scores, within=(0.06, 0.04))
    climbs = [r.optimal.mean[900:].mean() - r.optimal.mean[700:800].mean() for r in (timid, bold)]
    chapter.says("it is still climbing. The bold one is flattening", holds=climbs[0] > climbs[1])


def test_noise(other_seed):
    def share(agent, noise):
        bandit = bl.GaussianBandit(noise=noise)
        return bl.simulate(agent, bandit, seed=other_seed, score_from=901).optimal.score.mean

    shares = [share(BOLD, noise) for noise in (0, 1, 3)]
    chapter.says("it ends at «91%», «80%» and «64%» as the noise goes", *shares, within=0.035)
    chapter.says("finds the best arm in only «22%» of runs", share(GREEDY, 0), within=0.04)


def test_best_epsilon_for_a_short_life(other_seed):
    curves = {
        e: bl.simulate(bl.EpsilonGreedy(e), TESTBED, 4000, 300, other_seed).reward
        for e in (0, 0.02, 0.05, 0.1, 0.2, 0.3, 1)
    }
    score = {epsilon: curve.score.mean for epsilon, curve in curves.items()}
    best_two = set(sorted(score, key=score.get)[-2:])
    chapter.says("the best settings are 0.05 and 0.1", holds=best_two == {0.05, 0.1})
    lead = curves[0.2].mean - curves[0].mean
    chapter.says("starts more slowly, and then pulls ahead", holds=lead[:20].sum() < 0 < lead.sum())
    chapter.says("the average of the arms, which is «0»", score[1], within=0.02)
