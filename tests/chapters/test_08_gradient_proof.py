import ast
import contextlib
import io

import numpy as np
import pytest

import bandit_lib as bl
from tests.regression.chapter import Chapter

chapter = Chapter("08_gradient_proof")
H, q = np.array([2.0, 0.0, -1.0]), np.array([1.0, 2.0, 3.0])
MACHINE = bl.GaussianBandit(values=q)


def softmax(H):
    return np.exp(H - np.logaddexp.reduce(H))


PI = softmax(H)
J = PI @ q
GRADIENT = q @ (np.diag(PI) - np.outer(PI, PI))


@pytest.fixture(scope="module")
def text():
    """The chapter's own functions and classes, with its running example."""
    namespace = chapter.definitions()
    namespace.update(H=H, q=q)
    return bl.State(**namespace)


@pytest.fixture(scope="module")
def sample(text, other_seed):
    return text.pulls(H, q, 1_000_000, other_seed)


def averages_to(updates, expected):
    mean, sem = np.array([bl.estimate(column) for column in updates.T]).T
    return np.all(np.abs(mean - expected) < 4 * sem)


def test_the_example(text):
    chapter.says("the worst arm «84%» of the time", PI[0], within=0.005)
    chapter.says("expects only «1.198» from its next pull", J, within=0.0005)
    chapter.says("the slopes are «−0.167», «0.092» and «0.076»", *GRADIENT, within=0.0005)
    methods = [text.gradient(H, q), text.finite_differences(H, q)]
    chapter.says("agree to every digit shown", holds=np.allclose(methods, GRADIENT, 0, 1e-8))


def test_only_the_false_identity_fails_in_sympy():
    namespace, printed = chapter.definitions(), io.StringIO()
    names = {"sp", "holds", "arms"}
    for cell in chapter.cells:
        tree = ast.parse(cell.source if cell.cell_type == "code" else "")
        if any(isinstance(node, ast.Name) and node.id in names for node in ast.walk(tree)):
            with contextlib.redirect_stdout(printed):
                exec(cell.source, namespace)
    failures = [line for line in printed.getvalue().splitlines() if not line.endswith("True")]
    chapter.says("We include one false statement", holds=failures == ["a false lemma: False"])


def test_sampled_updates_are_unbiased(sample):
    _, R, g = sample
    agree = all(averages_to((R - b) * g, GRADIENT) for b in (-1, 0, 2, 5, 1000))
    chapter.says("each sampled mean agrees with them", holds=agree)
    chapter.says("the size of the cloud, and never its centre", holds=agree)
    sem = ((R - 1000) * g).std(axis=0) / 1000
    chapter.says("cannot even settle the signs", holds=np.all(sem > np.abs(GRADIENT)))


def test_the_first_update_is_zero(other_seed):
    run = bl.trace(bl.GradientBandit(0.1), MACHINE, steps=2, seed=other_seed)
    chapter.says("The first update is exactly zero", holds=not run.state.H.any())


def test_variance(text, sample):
    def V(b):
        return text.variance(b, H, q)

    _, R, g = sample
    for b in (0, J, 1000):
        assert averages_to((((R - b) * g - GRADIENT) ** 2).sum(axis=1, keepdims=True), V(b))
    square, linear, _ = np.polyfit([0, 1, 2], [V(0), V(1), V(2)], 2)
    best = -linear / (2 * square)
    chapter.says(
        "the total variance is «1.570». At $b = J$ it is «0.566», and at $b^* = «2.1315»$ it is "
        "«0.328»",
        *(V(0), V(J), best, V(best)),
        within=(5e-4, 5e-4, 5e-5, 5e-4),
    )
    chapter.says("past the mean reward, is smallest near «2»", best, within=0.25, holds=best > J)
    chapter.says("removes most of the variance", holds=V(0) - V(J) > (V(0) - V(best)) / 2)
    weights, signal = text.weights(H), GRADIENT @ GRADIENT
    chapter.says("carry «88%» of the weight", weights[1:].sum() / weights.sum(), within=0.005)
    chapter.says("slides 4 to the right", holds=np.isclose(text.variance(4, H, q + 4), V(0)))
    chapter.says(
        "here «0.042». With $b = J$ that takes about «13» pulls. With $b = 1{,}000$ the variance "
        "is «272,042», and it takes about «6.5» million",
        *(signal, V(J) / signal, V(1000), V(1000) / signal / 1e6),
        within=(5e-4, 0.5, 0.5, 0.05),
    )


def test_fixed_baselines_learn_at_different_speeds(other_seed):
    agent = bl.GradientBandit(0.1, baseline=False)
    scores = [
        bl.simulate(
            agent, bl.GaussianBandit(values=q - b), steps=500, seed=other_seed, score_from=401
        ).optimal.score
        for b in (2, -10, 1000)
    ]
    chapter.says_about(
        "ends with «99%» of the pulls, with $b = -10$ it has «48%», and with $b = 1{,}000$ it has "
        "«33%»",
        *scores,
        rounding=0.005,
    )


def test_too_low_is_worse_than_too_high(other_seed):
    agent = bl.GradientBandit(0.1, baseline=False)
    low, high = (
        bl.simulate(agent, bl.GaussianBandit(mean=mean), 1000, 1000, other_seed).optimal.score
        for mean in (4, -4)
    )
    chapter.says(
        "values around +4 did more harm than values around −4",
        holds=high.mean - low.mean > 2 * np.hypot(low.sem, high.sem),
    )


def test_baselines_that_peek(sample):
    A, R, g = sample
    value = q[A, None]
    baselines = [1, value, 2 * value, (1 + R) / 2, (9 + R) / 10]
    chapter.says(
        "the gradient, nothing, the gradient reversed, half of it, and nine tenths of it",
        holds=all(
            averages_to((R - b) * g, factor * GRADIENT)
            for b, factor in zip(baselines, [1, 0, -1, 0.5, 0.9], strict=True)
        ),
    )


def test_including_the_reward_hardly_matters(text, other_seed):
    gains, levels = [], []
    for alpha in (0.1, 0.4):
        rivals = {"before": bl.GradientBandit(alpha), "including": text.IncludingReward(alpha)}
        before, including = bl.compare(rivals, bl.GaussianBandit(mean=4), seed=other_seed).values()
        gains.append(bl.difference(including, before))
        levels.append(before.reward.score.mean)
    chapter.says(
        r"costs about «0.004» a step at $\alpha = 0.1$, and gains about «0.01» at $\alpha = 0.4$, "
        "out of more than 5",
        *(-gains[0].mean, gains[1].mean),
        within=tuple(4 * gain.sem for gain in gains),
        holds=min(levels) > 5,
    )


def test_the_triangle(text):
    path = text.exact_path(H, q, 0.05, 1000)
    gained = path[50] - path[0]
    chapter.says("first bends towards arm 1", holds=gained[1] > gained[2] and path[-1, 2] > 0.95)
    small, large = (
        list(bl.play(text.BadStart(alpha), MACHINE, runs=10))[-1].state.pi[2] for alpha in (0.05, 2)
    )
    chapter.says("round the exact path and reach the best arm", holds=small.min() > 0.9)
    chapter.says("some end on a poor arm", holds=np.sum(large < 0.01) > 1)


def test_a_large_step_gets_stuck(text, other_seed):
    small, large = (
        bl.simulate(text.BadStart(alpha), MACHINE, 1000, 5000, other_seed, score_from=4901).optimal
        for alpha in (0.05, 2)
    )
    chapter.says("The large step leads at first", holds=large.mean[49] > small.mean[49])
    stuck = 1 - large.score.mean
    chapter.says("roughly one run in seven", holds=abs(stuck - 1 / 7) < 4 * large.score.sem)
    chapter.says(r"$\alpha = 0.05$ in under 1%", holds=small.score.mean > 0.99)


def test_the_limits_of_the_theorem():
    start, alpha = np.array([-1.0, 0.0, 2.0]), 20
    pi = softmax(start)
    noise, shares = np.polynomial.hermite_e.hermegauss(80)
    after = sum(
        pi[x] * share * softmax(start + alpha * (q[x] + z - pi @ q) * (np.eye(3)[x] - pi)) @ q
        for x in range(3)
        for z, share in zip(noise, shares / shares.sum(), strict=True)
    )
    chapter.says("$J$ can even fall on average", holds=after < pi @ q)
    below, above = (softmax(H + move * GRADIENT) @ q for move in (-1, 1))
    chapter.says("$J$ is not concave in $H$", holds=(below + above) / 2 > J)
