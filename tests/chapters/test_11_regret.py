import math

import jupytext
import numpy as np
import pytest
from scipy import optimize, special, stats

import bandit_lib as bl
from bandit_lib import course
from tests.regression.chapter import Chapter

chapter = Chapter("11_regret")
VALUES = np.array([0.3, 0.4, 0.5, 0.6, 0.7])
GAPS = VALUES.max() - VALUES
MACHINE = bl.BernoulliBandit(VALUES)
MOMENTS = 1000, 10_000, 100_000
RUNS = 300


def divergence(p, r):
    return special.rel_entr(p, r) + special.rel_entr(1 - p, 1 - r)


LEAST_RATE = np.sum(GAPS[:-1] / divergence(VALUES[:-1], 0.7))


def guarantee(T):
    return np.sum(8 * np.log(T) / GAPS[:-1]) + (1 + np.pi**2 / 3) * GAPS.sum()


# A long run's time goes on its steps more than on its runs, so settings share one loop.


class EachC(bl.UCB):
    """The library's UCB, with a c for each run."""

    def __post_init__(self):
        """Let c be an array."""


class EachM(bl.EpsilonGreedy):
    """The library's ε-greedy, whose `epsilon` takes every run's clock at once."""

    def start(self, k, runs, rng):
        state = super().start(k, runs, rng)
        state.epsilon = self.epsilon
        return state


def each_m(m):
    return EachM(lambda t: m / t)  # a chance above 1 acts as 1


def regrets(make, settings, moments, seed, runs=RUNS):
    """Return `{setting: regret}`, with a row for each moment and a column for each run."""
    agent = make(np.repeat(settings, runs))
    steps = bl.play(agent, MACHINE, len(settings) * runs, moments[-1] + 1, seed)
    rows = np.array([GAPS @ step.state.N for step in steps if step.t - 1 in moments])
    return dict(zip(settings, np.hsplit(rows, len(settings)), strict=True))


@pytest.fixture(scope="module")
def ucb(other_seed):
    return regrets(EachC, [math.sqrt(2), 0.25], MOMENTS, other_seed).values()


@pytest.fixture(scope="module")
def decaying(other_seed):
    return regrets(each_m, [250, 5], MOMENTS, other_seed).values()


@pytest.fixture(scope="module")
def by_c(other_seed):
    return regrets(EachC, [0.1, 0.25, 0.4, 0.5, 0.75, 1], MOMENTS[:2], other_seed, runs=400)


@pytest.mark.parametrize(
    ("make", "setting", "agent"),
    [(EachC, 0.25, bl.UCB(0.25)), (each_m, 5, chapter.definitions()["decaying"](5))],
)
def test_the_shared_loop_plays_the_chapters_agents(make, setting, agent):
    """Counts on one side and a running sum on the other, so this is also gap times pulls."""
    ours = regrets(make, [setting], [200], seed=3, runs=20)[setting][0]
    assert ours == pytest.approx(bl.simulate(agent, MACHINE, 20, 200, 3).regret.scores)


def test_linear_regret(other_seed):
    greedy = bl.simulate(bl.EpsilonGreedy(0), MACHINE, 5000, 200, other_seed, score_from=101)
    chapter.says("the best arm $0.7 / 2.5$, or «28%»", greedy.optimal.score.mean, within=0.026)
    fixed = bl.simulate(bl.EpsilonGreedy(0.1), MACHINE, 200, 5000, other_seed, score_from=4001)
    chapter.says(
        "The greedy agent loses «0.16» a step, and ε-greedy «0.02» once it has found the best arm",
        greedy.regret.score.mean / 100,
        np.median(fixed.regret.scores) / 1000,
        within=(0.008, 0.001),
    )


@pytest.mark.parametrize(("gap", "T"), [(0.1, 100_000), (0.4, 1000), (0.8, 100)])
def test_explore_then_commit_keeps_within_its_bound(gap, T):
    n = math.ceil(2 * math.log(T) / gap**2)
    wins = np.arange(n + 1)
    wrong = stats.binom.pmf(wins, n, 0.5 - gap / 2) @ stats.binom.cdf(wins, n, 0.5 + gap / 2)
    chapter.says(
        r"\mathbb{E}[L_T] \le \frac{2 \ln T}{\Delta} + 2\Delta",
        holds=gap * (n - 1 + wrong * T) <= 2 * math.log(T) / gap + 2 * gap,  # n was rounded up
    )


def test_plain_code_agrees_with_the_library(other_seed):
    names = chapter.definitions()
    twins = {"plain": names["DecayingEpsilon"], "library": names["decaying"](50)}
    plain, library = bl.compare(twins, MACHINE, 100, 300, other_seed).values()
    gap = bl.difference(plain, library, "regret")
    chapter.says("the two versions agree to within chance", holds=abs(gap.mean) < 4 * gap.sem)


def test_logarithmic_regret(ucb, decaying, other_seed):
    (ucb1, _), (slow, _) = ucb, decaying
    means, medians = ucb1.mean(axis=1), np.median(slow, axis=1)
    chapter.says(
        "UCB's regret is about «80» after 1,000 steps, «230» after 10,000 and «390» after 100,000",
        *means,
        within=(3, 7, 13),
    )
    earlier, later = np.diff(means)
    chapter.says("cost little more than the 9,000 before them", holds=1 < later / earlier < 1.2)
    for stretch in np.diff(medians):
        chapter.says(
            r"\approx «115»$ for each tenfold stretch and «350» in all, and that is what a typical",
            stretch,
            medians[-1],
            within=(3, 3),
        )
    fixed = bl.simulate(bl.EpsilonGreedy(0.1), MACHINE, RUNS, 1000, other_seed).regret.score.mean
    chapter.says("is ahead of both at step 1,000", holds=fixed < min(means[0], slow[0].mean()))


def test_the_chapters_divergence_is_the_log_of_the_ratio_of_chances():
    ratio = stats.binom.pmf(30, 100, 0.7) / stats.binom.pmf(30, 100, 0.3)
    assert chapter.definitions()["KL"](0.3, 0.7) == pytest.approx(-math.log(ratio) / 100)
    assert chapter.definitions()["KL"](0.6, 0.7) == pytest.approx(divergence(0.6, 0.7))


def test_the_theorems_against_the_measurements(ucb, by_c):
    ucb1, _ = ucb
    chapter.says(
        "the guarantee is «1,923», about five times UCB1's real regret",
        guarantee(100_000),
        within=0.5,
        holds=round(guarantee(100_000) / ucb1[-1].mean()) == 5,
    )
    means, line = by_c[0.75].mean(axis=1), LEAST_RATE * np.log(MOMENTS[:2])
    chapter.says("UCB is even below the Lai–Robbins line", holds=all(means < line))
    chapter.says(
        "has a regret of «40», where the line is at «65»", means[0], line[0], within=(3, 0.5)
    )
    chapter.says("already the steeper of the two", holds=np.diff(means)[0] > np.diff(line)[0])


def test_the_constants_decide_it(ucb, decaying):
    careful, hasty = zip(ucb, decaying, strict=True)
    chapter.says(
        "with the small constants, lead at step 1,000",
        holds=max(L[0].mean() for L in hasty) < min(L[0].mean() for L in careful),
    )
    chapter.says(
        "their mean regret is several times that of the careful ones",
        holds=np.mean([L[-1] for L in hasty]) > 2 * np.mean([L[-1] for L in careful]),
    )
    for L in hasty:
        chapter.says("their medians are only about «15»", np.median(L[-1]), within=5)
        chapter.says("sometimes pay 10,000 or more", holds=L[-1].max() >= 10_000)
        chapter.says("The shelf at «10,000»", np.median(L[-1][L[-1] > 5000]), within=50)
    for L in careful:
        low, high = np.percentile(L[-1], [2, 98])
        chapter.says("pay much the same in nearly every run", holds=high < 2 * low)
    chapter.says(
        "About «10%» of the runs with $c = 0.25$, and «18%» with $m = 5$, have a regret above",
        *(np.mean(L[-1] > 5000) for L in hasty),
        within=(0.075, 0.085),
    )


def test_the_prediction_is_what_happens(ucb):
    large, small = ucb
    measures = {
        "mean at 1,000": lambda L: L[0].mean(),
        "mean at 100,000": lambda L: L[-1].mean(),
        "median at 100,000": lambda L: np.median(L[-1]),
    }
    seen = {key: "small" if f(small) < f(large) else "large" for key, f in measures.items()}
    assert course.check("predict_small_bonus", seen).passed


def test_the_wait_of_an_abandoned_arm():
    def wait(zeros):
        return optimize.brentq(lambda t: 0.25 * math.sqrt(math.log(t) / zeros) - 0.6, 2, 1e12)

    chapter.says(
        "until $t$ is about «100,000». After three zeros the wait is «32» million steps",
        wait(2),
        wait(3) / 1e6,
        within=(1000, 0.5),
    )
    pulls = np.sum(5 / np.arange(1001, 10_001)) / MACHINE.k
    chapter.says("only about «2» exploring pulls in each tenfold stretch", pulls, within=0.5)
    chapter.says("asks for $m$ above «2,500»", 5 * MACHINE.k / GAPS[-2] ** 2, within=1e-6)


def test_the_worst_careful_run_is_the_one_in_the_table():
    """Such a run is too rare to expect on another seed. nbval keeps the stored table true."""
    cells = jupytext.read(chapter.path.with_suffix(".ipynb")).cells
    printed = "".join(out.get("text", "") for cell in cells for out in cell.get("outputs", []))
    (row,) = (line for line in printed.splitlines() if line.startswith("decaying ε, m = 250"))
    chapter.says("one of its 500 runs lost «6,616»", float(row.split()[-1].replace(",", "")))


def test_the_widget(by_c):
    final = {c: L[-1] for c, L in by_c.items()}
    mean = {c: L.mean() for c, L in final.items()}
    chapter.says(
        "The median is lowest at the smallest $c$, and rises with every notch",
        holds=all(np.diff([np.median(L) for L in final.values()]) > 0),
    )
    chapter.says(
        "The mean is lowest at 0.4 or 0.5, where a few runs still lose hundreds",
        holds=min(mean, key=mean.get) in (0.4, 0.5)
        and 0 < np.mean(np.array([final[0.4], final[0.5]]) > 200) < 0.03,
    )
    chapter.says(
        "By $c = 0.75$ the cliff has gone, at about twice the mean regret",
        holds=final[0.75].max() < 3 * np.median(final[0.75]) and round(mean[0.75] / mean[0.5]) == 2,
    )
    early = by_c[0.25][0].mean()
    chapter.says("bend the mean on the left upwards", holds=mean[0.25] - early > 2 * early)
