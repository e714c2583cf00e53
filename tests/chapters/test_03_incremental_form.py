import numpy as np

import bandit_lib as bl
from tests.regression.chapter import Chapter

chapter = Chapter("03_incremental_form")
code = chapter.definitions()
running_estimates = code["running_estimates"]


def test_the_small_example():
    Q = running_estimates([5, 3, 10], first=0)
    chapter.says("| 9 | 3 | $Q_3 = «4»$ | $R_3 = 10$ | $Q_4 = «6»$ |", *Q[2:])


def test_the_cost_of_a_stored_average():
    kept = np.zeros(1_000_000)
    chapter.says(
        "Each reward takes «8» bytes, so a million of them fill «8,000,000» bytes, and their "
        "average takes «999,999» additions",
        kept.itemsize,
        kept.nbytes,
        len(kept[1:]),
    )
    total = sum(range(1_000_000))
    chapter.says("cost about «500,000» million additions", total / 1e6, within=1)


def test_the_widget():
    figures = [code["draw_update"](10, first) for first in (0, 6)]
    *_, estimate, error, move = (line.get_ydata() for line in figures[0].axes[0].lines)
    chapter.says(
        "the error (dotted) is large, but the estimate moves only a tenth of the way",
        holds=np.ptp(error) > 2 and np.isclose(np.ptp(move), np.ptp(error) / 10),
    )
    other = figures[1].axes[0].lines[2].get_ydata()
    chapter.says("leaves no trace in any later", holds=np.allclose(estimate[1:], other[1:]))


def test_the_two_errors(other_seed):
    paid = np.random.default_rng(other_seed).normal(2, 1, (1000, 2000))
    Q = running_estimates(paid, first=np.zeros(2000))[-2]
    slack = 4 * np.sqrt(2 / 2000)  # a squared normal has a relative variance of 2
    chapter.says(
        "the mean square of the estimation error is «0.001», and that of the error is still «1»",
        np.mean((Q - 2) ** 2),
        np.mean((paid[-1] - Q) ** 2),
        within=(0.001 * slack, slack),
    )


def test_the_faulty_loop(other_seed):
    def estimates(k):
        names = {"np": np, "rng": np.random.default_rng(other_seed), "pull": lambda A: 5}
        listing = chapter.exercises["incremental_loop_bug"].statement.split("```")[-2]
        exec(listing.removeprefix("python"), names := names | {"k": k, "steps": 3000})
        return names["Q"]

    chapter.says(
        "With one arm it works. With ten arms, each worth 5, most of its estimates are far below 5",
        holds=estimates(1) == 5 and np.median(estimates(10)) < 3.5,
    )


def test_the_dozen_lines_give_the_stored_averages(other_seed):
    rng, stored = np.random.default_rng(other_seed), [[], [], [], []]

    def pull(A):
        stored[A].append(rng.normal([0.2, 1.2, 0.6, -0.5][A]))
        return stored[A][-1]

    Q = code["run"](pull, 4, 0.1, 10_000, rng)
    gap = np.abs(Q - [np.mean(rewards) for rewards in stored]).max()
    chapter.says("The two agree in every digit shown", holds=gap < 1e-11)


def test_plain_code_agrees_with_the_library(other_seed):
    library, testbed = bl.EpsilonGreedy(0.1), bl.GaussianBandit()
    run = bl.trace(library, testbed, seed=other_seed)
    agent = code["IncrementalAverager"](10, None)
    for A, R in zip(run.actions[:-1], run.rewards[:-1], strict=True):
        agent.update(A, R)
    chapter.says("should hold the same estimates", holds=np.allclose(agent.Q, run.state.Q[-1]))
    twins = {"plain": code["IncrementalAverager"], "library": library}
    gap = bl.difference(*bl.compare(twins, testbed, 100, 300, other_seed).values())
    assert abs(gap.mean) < 4 * gap.sem


def test_the_changed_arm(other_seed):
    truth = np.repeat([1.0, 3.0], [200, 800])
    paid = truth[:, None] + np.random.default_rng(other_seed).normal(size=(1000, 200))
    Q = running_estimates(paid, first=np.zeros(200))
    chapter.says("it has reached only «2.6»", Q[-1].mean(), within=4 / np.sqrt(paid.size))
    errors = (paid - Q[:-1])[200:205]
    chapter.says(
        "its errors average «2», and nearly every one is positive",
        errors.mean(),
        within=0.02 + 4 / np.sqrt(errors.size),  # two moves of 0.01 on average, and the noise
        holds=np.mean(errors > 0) > 0.95,
    )
