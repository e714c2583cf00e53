import numpy as np
import sympy

import bandit_lib as bl
from bandit_lib import course
from tests.regression.chapter import Chapter

chapter = Chapter("04_nonstationarity")
code = chapter.definitions()
track = code["track"]
DRIFTING = bl.GaussianBandit(spread=0, drift=0.01)
RUNS = 600


def settled(alpha, drift, noise=1):
    return ((alpha * noise) ** 2 + drift**2) / (alpha * (2 - alpha))


def squared_error(alphas, drift, noise, seed, start=500):
    q, Q = track(alphas, drift, noise, seed=seed)
    return bl.estimate(np.mean((Q - q)[start:] ** 2, axis=0))


def test_values_spread_as_on_the_testbed(other_seed):
    *_, last = bl.play(bl.EpsilonGreedy(1), DRIFTING, 100, 10_000, other_seed)
    chapter.says(
        "After 10,000 steps the values have standard deviation «1»",
        last.values.std(),
        within=4 / np.sqrt(2 * last.values.size),
    )


def test_the_lead_changes_hands():
    leaders = bl.trace(bl.EpsilonGreedy(0.1), DRIFTING, 10_000, seed=6).values.argmax(axis=1)
    changes = np.count_nonzero(np.diff(leaders[499::500]))
    chapter.says("the lead changes hands again and again", holds=changes >= 3)


def test_the_length_of_the_memory():
    shares = [1 - track([1 / m] * (m + 1), 0, 0, 1, first=1.0)[1][-1, 0] for m in (5, 10, 100)]
    chapter.says("hold about two thirds of the weight", holds=np.allclose(shares, 2 / 3, atol=0.04))


def test_plain_code_agrees_with_the_library(other_seed):
    library = bl.EpsilonGreedy(0.1, step_size=0.1)
    run = bl.trace(library, DRIFTING, seed=other_seed)
    agent = code["ConstantStepper"](10, None)
    for A, R in zip(run.actions[:-1], run.rewards[:-1], strict=True):
        agent.update(A, R)
    assert np.allclose(agent.Q, run.state.Q[-1])
    twins = {"plain": code["ConstantStepper"], "library": library}
    gap = bl.difference(*bl.compare(twins, bl.GaussianBandit(), 60, 300, other_seed).values())
    assert abs(gap.mean) < 4 * gap.sem


def test_the_contest(other_seed):
    average, constant, timid = (
        bl.simulate(bl.EpsilonGreedy(0.1, a), DRIFTING, RUNS, 10_000, other_seed, score_from=9001)
        for a in (None, 0.1, 0.01)
    )

    def slack(sem):  # four standard errors of our mean less the chapter's, and its rounding
        return 4 * sem * np.sqrt(1 + RUNS / 2000) + 0.005

    for quote, result in {
        "pulls the best arm «45%» of the time and earns «1.04» a step": average,
        "The constant step reaches «76%» and earns about «1.3»": constant,
    }.items():
        means, sems = zip(result.optimal.score, result.reward.score, strict=True)
        chapter.says(quote, *means, within=tuple(map(slack, sems)))
    best = average.best[9000:].mean()  # the largest of ten normals has standard deviation 0.59
    chapter.says("the best possible is «1.48»", best, within=slack(0.59 / np.sqrt(RUNS)))

    def climb(result):  # its standard error is at most the sum of the two stretches'
        early, late = slice(2000, 3000), slice(9000, None)
        mean, sem = result.optimal.mean, result.optimal.sem
        return mean[late].mean() - mean[early].mean(), sem[late].mean() + sem[early].mean()

    (flat, sem), (rise, _) = climb(average), climb(constant)
    chapter.says(
        "the constant step keeps improving, while the sample average levels off",
        holds=rise > max(flat, 0.05) and abs(flat) < 4 * sem,
    )
    chapter.says("so that any pull is optimal", holds=average.optimal.mean[0] == 1)
    share, behind = timid.optimal.score, bl.difference(constant, timid, "optimal")
    chapter.says(
        "only about half the time, far behind",
        holds=abs(share.mean - 0.5) < 0.03 + 4 * share.sem and behind.mean > 0.15,
    )


def test_the_tracking_widget(other_seed):
    def winner(drift):
        schedules = {a: [a] * 1000 for a in (0.005, 0.1, 1)} | {"1/n": 1 / np.arange(1, 1001)}
        return min(schedules, key=lambda a: squared_error(schedules[a], drift, 1, other_seed))

    chapter.says("The sample average is smooth, and is left behind", holds=winner(0.05) == 0.1)
    chapter.says("Set the drift to 0 and the sample average wins", holds=winner(0) == "1/n")


def test_the_sliders_lead_to_an_answer_that_passes():
    def best(drift, noise):
        alphas = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1]
        return min(alphas, key=lambda a: squared_error([a] * 1000, drift, noise, seed=0))

    found = {"slow": best(0.02, 1), "fast": best(0.1, 1), "quiet": best(0.1, 0.5)}
    chapter.says('{"slow": «0.02», "fast": «0.1», "quiet": «0.2»}', *found.values())
    assert course.check("tune_tracking_step", found).passed


def test_the_formula_for_the_error(other_seed):
    alphas = [0.002, 0.005, 0.01, 0.02, 0.1, 1]
    errors = {a: squared_error([a] * 3000, 0.01, 1, other_seed, start=2000) for a in alphas}
    chapter.says(
        "The formula matches the simulation",
        holds=all(abs(mean - settled(a, 0.01)) < 4 * sem for a, (mean, sem) in errors.items()),
    )
    chapter.says("the best step size is «0.01»", min(errors, key=errors.get))
    ratio = settled(0.01, 0.01) / settled(0.1, 0.01)
    chapter.says("Its mean squared error is a fifth of that at", holds=round(1 / ratio) == 5)


def test_the_four_schedules(other_seed):
    n = np.arange(1, 10_001)
    average, hasty, root, constant = (
        track(alphas, 0, 1, runs=200, first=2.0, seed=other_seed)[1]
        for alphas in (1 / n, 1 / (n + 1) ** 2, n**-0.5, np.full(10_000, 0.1))
    )
    sizes = [np.sqrt(np.mean(Q[[99, -1]] ** 2, axis=1)) for Q in (average, root)]
    chapter.says("close in on the true value", holds=all(b < a / 2 for a, b in sizes))
    chapter.says("converges anyway, though slowly", holds=sizes[1][1] > 3 * sizes[0][1])
    end = bl.estimate(hasty[-1])
    chapter.says("half of the first estimate stays for ever", holds=abs(end.mean - 1) < 4 * end.sem)
    late = constant[1000::100]  # far enough apart to be independent
    slack = 0.005 + 4 * 0.23 / np.sqrt(2 * late.size)
    chapter.says("a standard deviation of «0.23» here", late.std(), within=slack)


def test_the_unbiased_weights_are_those_of_the_recursion():
    alpha, o, weights = sympy.Rational(3, 10), 0, [1]
    for _ in range(5):
        o += alpha * (1 - o)
        weights = [w * (1 - alpha / o) for w in weights] + [alpha / o]
    exec(chapter.exercises["unbiased_step_weights"].solution_code, names := {})
    formula = sympy.sympify(names["my_weights"]["R_i"])
    assert weights == [0] + [formula.subs({"alpha": alpha, "n": 5, "i": i}) for i in range(1, 6)]
