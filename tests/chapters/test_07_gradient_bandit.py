import math

import numpy as np

import bandit_lib as bl
from tests.regression.chapter import Chapter

chapter = Chapter("07_gradient_bandit")
RAISED = bl.GaussianBandit(mean=4)
MACHINE = bl.GaussianBandit(values=[4.2, 5.2, 4.6, 3.5])


def slack(share, runs=2000):
    """Return four standard errors of a share of runs, and half a point for rounding."""
    return 4 * math.sqrt(share * (1 - share) / runs) + 0.005


def unshifted(H):
    return np.exp(H) / np.exp(H).sum()


def softmax(H):
    return unshifted(H - H.max())


def test_worked_numbers():
    for quote, H in {
        "probabilities of $(«0.09», «0.24», «0.67»)$": [0, 1, 2],
        "$(0, 2, 4)$ gives $(«0.02», «0.12», «0.87»)$": [0, 2, 4],
        "probabilities are $(«0.40», «0.30», «0.30»)$": [0.2, -0.1, -0.1],
    }.items():
        chapter.says(quote, *softmax(np.array(H)), within=0.005)
    H = 0.4 * 4 * (np.eye(10)[0] - 0.1)
    chapter.says(
        "= «1.44»$, and each of the other nine falls by «0.16». Its probability leaps from 0.10 to "
        "«0.35»",
        H[0],
        -H[1],
        softmax(H)[0],
        within=0.005,
    )
    chapter.says("gains «0.0002» a step", 0.4 * 0.001 * 0.999 * 0.5, within=1e-6)


def test_the_run_that_is_stepped_through():
    run = bl.trace(bl.GradientBandit(0.4), MACHINE, steps=60, seed=0)
    chapter.says(
        "Arm 3 was drawn twice at the start. It paid «2.95», which set the baseline and moved "
        "nothing, and then «4.02»",
        *run.rewards[:2],
        within=0.005,
        holds=run.actions[:3].tolist() == [3, 3, 1] and not run.state.H[1].any(),
    )
    chapter.says("The worst arm leads at step 3", holds=run.state.pi[2].argmax() == 3)
    chapter.says("arm 1 has a probability of «0.98»", run.state.pi[59, 1], within=0.005)
    chapter.says("the preferences always sum to 0", holds=np.allclose(run.state.H.sum(axis=1), 0))


def test_plain_code_agrees_with_the_library(other_seed):
    twins = {"plain": chapter.definitions()["GradientAgent"], "library": bl.GradientBandit(0.1)}
    plain, library = bl.compare(twins, RAISED, 20, 300, other_seed).values()
    same = np.array_equal(plain.reward.scores, library.reward.scores)
    chapter.says("they make the very same pulls", holds=same)


def test_figure_2_5(other_seed):
    def optimal(alpha, baseline, bandit=RAISED):
        agent = bl.GradientBandit(alpha, baseline)
        return bl.simulate(agent, bandit, seed=other_seed, score_from=901).optimal

    curves = [optimal(alpha, baseline) for baseline in (True, False) for alpha in (0.1, 0.4)]
    shares = [curve.score.mean for curve in curves]
    chapter.says(
        r"pull the best arm «85%» of the time with $\alpha = 0.1$, and «71%» with $\alpha = 0.4$. "
        "Without it they manage «50%» and «28%»",
        *shares,
        within=tuple(map(slack, shares)),
    )
    chapter.says(
        "the larger step size starts faster and then levels off lower",
        holds=curves[1].mean[:100].mean() > curves[0].mean[:100].mean() and shares[1] < shares[0],
    )
    lowered = optimal(0.1, False, bl.GaussianBandit(mean=-4)).score.mean
    chapter.says("It ends at about «68%»", lowered, within=slack(lowered))


def test_shifting_the_values(other_seed):
    def share(mean, baseline):
        agent, bandit = bl.GradientBandit(0.2, baseline), bl.GaussianBandit(mean=mean)
        return bl.simulate(agent, bandit, 2000, 300, other_seed).optimal.score.mean

    level = share(0, True)
    chapter.says("has no effect on the agent that has one", holds=share(-4, True) == level)
    chapter.says("Values around −4 also hurt", holds=share(-4, False) < level - slack(level))
    chapter.says("The curves nearly meet", holds=abs(share(0, False) - level) < slack(level))
    chapter.says(
        "Around −1 the agent without a baseline even edges", holds=share(-1, False) > level
    )


def test_scaling_the_rewards_scales_the_step():
    pounds = bl.trace(bl.GradientBandit(0.1), bl.GaussianBandit(), steps=100)
    pence = bl.trace(bl.GradientBandit(0.001), bl.GaussianBandit(spread=100, noise=100), steps=100)
    chapter.says("a hundred times as large", holds=np.allclose(pounds.state.H, pence.state.H))


def test_sure_and_wrong(other_seed):
    chance_of_best = chapter.definitions()["chance_of_best"]
    small, large = (chance_of_best(alpha, 2000, other_seed)[-1] for alpha in (0.1, 0.4))
    for quote, final in {"«28%» of runs end with less": large, "only «8%» do": small}.items():
        lost = np.mean(final < 0.01)
        chapter.says(quote, lost, within=slack(lost))
        decided = np.mean((final < 0.1) | (final > 0.9))
        chapter.says("Nearly every run ends up almost sure", holds=decided > 0.95)
