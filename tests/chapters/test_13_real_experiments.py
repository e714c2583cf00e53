"""A tolerance is four standard errors of the measurement, plus the prose's rounding."""

import io
import re

import numpy as np
import pytest
from sklearn.datasets import load_digits

import bandit_lib as bl
from tests.regression.chapter import Chapter

chapter = Chapter("13_real_experiments")
RATES = np.divide(
    [56_730, 12_021, 12_316, 13_191, 14_438], [191_243, 38_218, 38_204, 38_218, 38_201]
)
GAPS = RATES.max() - RATES
PIXELS, LABELS = load_digits(return_X_y=True)
X = PIXELS / np.linalg.norm(PIXELS, axis=1, keepdims=True)
READING = bl.LabelledBandit(X, LABELS)
EXAMPLE = re.search(r'example = """(.*?)"""', chapter.path.read_text("utf-8"), re.DOTALL)[1]


@pytest.fixture(scope="module")
def code():
    return chapter.definitions()


def agrees(estimate, truth):
    return abs(estimate.mean - truth) < 4 * estimate.sem


# The vote


@pytest.fixture(scope="module")
def campaigns(other_seed):
    """The votes and the people of each arm, after Thompson sampling."""
    for step in bl.play(bl.BetaThompson(), bl.BernoulliBandit(RATES), 400, 20_000, other_seed):
        final = step.state
    return final.wins - 1, final.wins + final.losses - 2


def test_exact_figures():
    chapter.says("the other four cost «932» votes", 4000 * GAPS.sum(), within=0.5)
    chapter.says("letter, which is «1.8» points", 100 * (RATES[1] - RATES[0]), within=0.05)
    chapter.says("Our contexts are «1,797» handwritten digits", len(X))
    rows = [(0.5 / p - 0.5**2) / 0.01**2 for p in (1, 0.01)]
    chapter.says("takes «2,500» rows if $p = 1$, and «497,500» if", *rows, within=1e-6)


def test_adapting_saves_votes(campaigns):
    N = campaigns[1]
    chapter.says_about("It loses about «120» votes", bl.estimate(GAPS @ N), rounding=5)
    chapter.says("nearly nine people in ten", holds=0.85 < N[4].mean() / 20_000 < 0.9)
    weakest = N[:3].mean(axis=1)
    chapter.says("a few hundred people each", holds=200 < weakest.min() < weakest.max() < 700)


def test_batches(code, campaigns, other_seed):
    rng = np.random.default_rng(other_seed)
    one, two, ten, hundred = (
        bl.estimate([GAPS @ code["campaign"](RATES, n, rng) for _ in range(80)])
        for n in (1, 2, 10, 100)
    )
    chapter.says("One batch is the even split", holds=agrees(one, 4000 * GAPS.sum()))
    chapter.says_about("Two lose about «490» votes, ten lose about «160»", two, ten, rounding=5)
    instant = bl.estimate(GAPS @ campaigns[1])
    chapter.says(
        "a hundred are as good as instant feedback, to within chance",
        holds=abs(hundred.mean - instant.mean) < 4 * np.hypot(hundred.sem, instant.sem),
    )


def test_the_losers_are_underrated(campaigns):
    votes, N = campaigns
    *losers, winner = map(bl.estimate, 100 * (RATES[:, None] - votes / N))
    chapter.says_about(
        "too low, by about «1.5» to «2» percentage", min(losers), max(losers), rounding=0.25
    )
    chapter.says("The winner's is almost exact", holds=abs(winner.mean) < 0.15)


# The digits


def test_plain_code_agrees_with_the_library(code, other_seed):
    run, plain = bl.trace(bl.LinUCB(), READING, 200, other_seed), code["LinearLearner"](10, 64)
    bounds = run.state.Q + run.state.bonus
    for x, A, R, bound in zip(run.contexts, run.actions, run.rewards, bounds, strict=True):
        np.testing.assert_allclose(plain.bounds(x), bound, atol=1e-9)
        plain.update(x, A, R)


def test_one_pass(other_seed):
    shares = {}
    for c in (1, 0):
        steps = bl.play(bl.LinUCB(c), READING, 20, len(X), other_seed)
        A, R = np.array([(step.A, step.R) for step in steps]).swapaxes(0, 1)
        shares[c] = bl.estimate(R.mean(axis=0)), bl.estimate(R[-300:].mean(axis=0))
    quote = "right about «81%» of the time over the pass, and «92%» over the last 300"
    chapter.says_about(quote, *shares[1], rounding=0.005)
    chapter.says_about("the figures are about «45%» and «62%»", *shares[0], rounding=0.005)
    never = bl.estimate([10 - len(set(A[R[:, run] == 1, run])) for run in range(20)])
    chapter.says("about three digits that it has never once named", holds=agrees(never, 3))


# The logs


@pytest.fixture(scope="module")
def policies():
    """The chapter's own old and new policies, and the new one's value. The logs will be fresh."""
    weights = bl.trace(bl.LinUCB(), READING, steps=500).state.w
    old, new = ((X @ weights[t - 1].T).argmax(axis=1) for t in (200, 500))
    return old, new, np.mean(new == LABELS)


def test_long_logs(code, policies, other_seed):
    (old, new, truth), rng = policies, np.random.default_rng(other_seed)
    uniform, skewed = (code["make_log"](old, new, LABELS, e, 20_000, rng) for e in (1, 0.3))
    plain = code["replayed"](*uniform), code["weighted"](*skewed)
    chapter.says(
        "agree with the truth to within chance, and the library gives the same numbers",
        holds=all(agrees(e, truth) for e in plain)
        and np.allclose(plain, [bl.replay(*uniform), bl.inverse_propensity(*skewed)]),
    )
    wrong = code["replayed"](*skewed)
    chapter.says("too high, by many standard errors", holds=wrong.mean - truth > 8 * wrong.sem)
    chapter.says("those are the easy ones", holds=np.mean((new == LABELS)[old == new]) > truth)
    with pytest.raises(ValueError, match="uniform log"):
        bl.replay(*skewed)


def test_intervals(code, policies, other_seed):
    (old, new, truth), rng = policies, np.random.default_rng(other_seed)
    for epsilon in (0.01, 0.1, 0.5, 1):
        logs = [code["make_log"](old, new, LABELS, epsilon, 1000, rng) for _ in range(500)]
        (mean, sem), (replayed, replay_sem) = (
            np.transpose([code[method](*log) for log in logs])
            for method in ("weighted", "replayed")
        )
        covered = np.mean(abs(mean - truth) <= 2 * sem)
        chapter.says(
            "The mean over all logs is still right", holds=agrees(bl.estimate(mean), truth)
        )
        chapter.says(
            r"Replay's intervals are narrower, but only at $\varepsilon = 1$ are they centred",
            holds=np.median(replay_sem) < np.median(sem)
            and agrees(bl.estimate(replayed), truth) == (epsilon == 1),
        )
        if epsilon == 0.5:
            chapter.says("nearly all of their intervals cover it", holds=covered > 0.9)
        if epsilon == 0.01:
            low = mean < truth - 10 * sem
            chapter.says("Most logs have no such row that paid", holds=low.mean() > 0.5)
            chapter.says("The rest overshoot", holds=(mean[~low] > truth).all())
            chapter.says("most intervals miss", holds=covered < 0.5)


# The reader's own table


def test_the_example(code):
    found = code["judge_file"](io.StringIO(EXAMPLE))
    chapter.says("(1/0.8 + 1/0.5) / 6 = «0.542»", found.mean, within=0.0005)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + EXAMPLE.replace("\n", "\r\n"),
        EXAMPLE.replace(",", ";"),
        EXAMPLE.replace(",", "\t"),
        EXAMPLE.replace(",", ", ").title(),
        EXAMPLE.replace("email", "None").replace("phone", "电话"),
        EXAMPLE.replace("email", "0").replace("phone", "1") + ",,,\n\n",
        EXAMPLE.replace("\n", ",\n").replace(",\n", "\n", 1),
    ],
    ids=["Excel", "semicolons", "tabs", "capitals", "names", "empty rows", "trailing commas"],
)
def test_files_as_people_save_them(code, tmp_path, text):
    (tmp_path / "log.csv").write_bytes(text.encode())
    assert code["judge_file"](tmp_path / "log.csv").mean == pytest.approx(3.25 / 6)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("My log,,,\n" + EXAMPLE, "first row must name the columns"),
        (EXAMPLE.replace("propensity", "p"), "first row must name the columns"),
        (EXAMPLE.replace(",", ";").replace(".", ","), "no comma.*'0,8'"),
        (EXAMPLE + "Total,3,,\n", "missing value in row 6"),
    ],
    ids=["title", "column missing", "decimal commas", "total"],
)
def test_files_that_cannot_be_read_say_why(code, text, cause):
    with pytest.raises(ValueError, match=cause):
        code["judge_file"](io.StringIO(text))
