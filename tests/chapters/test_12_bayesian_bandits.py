"""A tolerance is four standard errors of the measurement, plus the prose's rounding."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

import bandit_lib as bl
from tests.regression.chapter import Chapter

chapter = Chapter("12_bayesian_bandits")
TESTBED = bl.GaussianBandit()
MACHINE = bl.BernoulliBandit([0.3, 0.5, 0.7])
UNIFORM = (1, 1)


@pytest.fixture(scope="module")
def code():
    return chapter.definitions()


def regret(agent, seed, runs, shift=0):
    return bl.simulate(agent, bl.GaussianBandit(mean=shift), runs, seed=seed).regret.score


def test_thompson_on_the_headlines(other_seed):
    headlines = bl.BernoulliBandit([0.3, 0.4, 0.5, 0.6, 0.7])
    agents = {"safe": bl.UCB(np.sqrt(2)), "tuned": bl.UCB(0.5), "Thompson": bl.BetaThompson()}
    results = bl.compare(agents, headlines, 200, 10_000, other_seed)
    safe, tuned, thompson = (result.regret.score for result in results.values())
    chapter.says_about("Thompson sampling loses about «44», a fifth", thompson, rounding=0.5)
    chapter.says(
        "a fifth of UCB1's regret and close to that of the tuned $c$",
        holds=round(safe.mean / thompson.mean) == 5
        and abs(thompson.mean - tuned.mean) < 4 * np.hypot(thompson.sem, tuned.sem) + 5,
    )


# The dynamic programme


def brute_force(steps, priors):
    """Score every rule from reward histories to arms, and return the best expected total."""

    def beta_function(w, ell):
        return Fraction(
            math.factorial(w - 1) * math.factorial(ell - 1), math.factorial(w + ell - 1)
        )

    histories = [h for t in range(steps) for h in itertools.product((0, 1), repeat=t)]
    rules = np.array(list(itertools.product((0, 1), repeat=len(histories))))
    totals = np.zeros(len(rules))
    for rewards in itertools.product((0, 1), repeat=steps):
        pulls = rules[:, [histories.index(rewards[:t]) for t in range(steps)]]
        for arms in itertools.product((0, 1), repeat=steps):
            chance = 1  # of these rewards from these arms, integrated over the priors
            for a, (w, ell) in enumerate(priors):
                paid = [R for A, R in zip(arms, rewards, strict=True) if A == a]
                chance *= beta_function(w + paid.count(1), ell + paid.count(0))
                chance /= beta_function(w, ell)
            totals[(pulls == arms).all(axis=1)] += float(chance * sum(rewards))
    return totals.max()


@pytest.mark.parametrize("steps", [1, 2, 3, 4])
@pytest.mark.parametrize("priors", [(UNIFORM, UNIFORM), ((7, 5), UNIFORM), ((1, 3), (2, 5))])
def test_dynamic_programme_against_brute_force(code, steps, priors):
    assert code["V"](steps, *priors) == pytest.approx(brute_force(steps, priors), rel=1e-12)


def test_the_advice_changes(code):
    pull = code["first_pull"]
    gain = np.array([pull(m, (2, 2), (7, 5)) - pull(m, (7, 5), (2, 2)) for m in range(1, 26)])
    chapter.says(
        "With «9» or more steps left the newcomer is the better pull, and with fewer it is the "
        "familiar arm",
        np.argmax(gain > 0) + 1,
        holds=gain[:8].max() < 0 < gain[8:].min(),
    )
    chapter.says("the difference of the means, $1/12$", holds=np.isclose(gain[0], -1 / 12))
    chapter.says("more than $10^{41}$ states", holds=math.comb(999 + 20, 20) > 10**41)


def test_the_price_of_an_untried_arm(code):
    known = (5 * 10**12, 4 * 10**12)
    gain = code["first_pull"](2, UNIFORM, known) - code["first_pull"](2, known, UNIFORM)
    chapter.says("as good as a sure «0.556»", 5 / 9, within=0.0005, holds=abs(gain) < 1e-9)


def test_thompson_against_the_best_possible(code, other_seed):
    arms = code["UniformArms"]([0.5, 0.5])
    chapter.says_about(
        "loses about «1.6» where the best possible agent loses «1.0»",
        bl.simulate(bl.BetaThompson(), arms, 10_000, 25, other_seed).regret.score,
        bl.Estimate(25 * 2 / 3 - code["V"](25, UNIFORM, UNIFORM), 0),
        rounding=0.05,
    )


def test_evidence_sharpens(code):
    few, many = (np.interp(0.5, *code["beta_density"](*arm)) for arm in [(8, 4), (71, 31)])
    chapter.says("0.5 is still plausible, and after 100", holds=few > 1 and many < 0.01)


def test_the_run_in_the_widget(code):
    run = bl.trace(bl.BetaThompson(), MACHINE, steps=150, seed=0)
    wins, losses = run.state.wins, run.state.losses
    chapter.says(
        "The widget opens at step 13, where arm «1» has the highest posterior mean. Why is arm «2» "
        "pulled?",
        np.argmax(wins[12] / (wins[12] + losses[12])),
        run.actions[12],
    )
    chapter.says("arm «1» is the favourite", code["chance_best"](wins[12], losses[12]).argmax())
    pulls = np.bincount(run.actions)
    chapter.says("By step 150 arm 2 has had «126» pulls", pulls[2])
    chapter.says("Arm 0 has had only «8»", pulls[0])
    tallest = max(code["beta_density"](*arm)[1].max() for arm in np.c_[wins.flat, losses.flat])
    assert tallest < 11, "a posterior runs off the top of the widget"


@pytest.mark.parametrize(
    ("plain", "agent", "bandit"),
    [
        ("BetaSampler", bl.BetaThompson(), MACHINE),
        ("NormalSampler", bl.Thompson(), TESTBED),
        ("IndexPlayer", bl.Gittins(150), TESTBED),
    ],
)
def test_plain_code_agrees_with_the_library(code, plain, agent, bandit, other_seed):
    twins = bl.compare({"plain": code[plain], "library": agent}, bandit, 100, 150, other_seed)
    gap = bl.difference(*twins.values(), "regret")
    for words in "The rows agree to within chance", "plain code and library agree":
        chapter.says(words, holds=abs(gap.mean) < 4 * gap.sem)


def test_values_of_the_index():
    state = bl.trace(bl.Gittins(1000), bl.GaussianBandit(values=[4, 4], noise=0)).state
    index = state.mu + state.bonus
    chapter.says("no bonus at all in the last «21» steps", _steps_without_a_bonus())
    chapter.says(
        "An untried arm's index is about «2.3» at the start, and never rises",
        index[0, 0],
        within=0.05,
        holds=np.diff(index.min(axis=1)).max() <= 0,
    )
    chapter.says("and an index of about «3.6»", index[1].max(), within=0.05)


def _steps_without_a_bonus():
    vague = bl.Gittins(100, prior_spread=1000)  # so that an untried arm's doubt is no limit
    bonus = bl.trace(vague, bl.GaussianBandit(k=200), steps=100).state.bonus
    return np.count_nonzero(bonus.max(axis=1) == 0)


def test_the_contest(other_seed):
    agents = {c: bl.UCB(c) for c in (1, 0.7, 0.5)}
    agents |= {"Thompson": bl.Thompson(), "Gittins": bl.Gittins(1000)}
    results = bl.compare(agents, TESTBED, runs=10_000, seed=other_seed)
    curve = {name: result.regret.mean for name, result in results.items()}

    def excess(first, second):
        return bl.difference(results[first], results[second], "regret")

    scores = [results[name].regret.score for name in ("Gittins", "Thompson")]
    chapter.says_about(
        "least regret, «47.0», and Thompson sampling with the most, «69.5»", *scores, rounding=0.5
    )
    assert scores[0].mean < 49
    order = sorted(curve, key=lambda name: curve[name][-1])
    chapter.says("ends with the least regret", holds=order[::4] == ["Gittins", "Thompson"])
    ahead = sum(curve[c][199] < curve["Gittins"][199] for c in (1, 0.7, 0.5))
    chapter.says("At step 200 it trails two of the UCB agents", holds=ahead == 2)
    flattest = min(curve, key=lambda name: curve[name][-1] - curve[name][499])
    chapter.says("In the second half its curve is the flattest", holds=flattest == "Gittins")
    chapter.says_about(
        "loses about «13» less than UCB at $c = 1$, and «12» less than at $c = 1/2$",
        excess(1, "Gittins"),
        excess(0.5, "Gittins"),
        rounding=0.5,
    )
    lead = excess(0.7, "Gittins")
    chapter.says_about("its lead shrinks to about «5»", lead, rounding=0.5)
    chapter.says("still several standard errors", holds=lead.mean > 2 * lead.sem)
    chapter.says_about(
        "loses about «10» more than UCB at $c = 1$", excess("Thompson", 1), rounding=0.5
    )

    other_peaks = bl.EpsilonGreedy(1 / 16), bl.GradientBandit(1 / 4), bl.EpsilonGreedy(0, 0.1, 1)
    rivals = [regret(agent, other_seed, 500) for agent in other_peaks]
    chapter.says(
        "ahead of every setting in figure 2.6",
        holds=all(rival.mean > scores[0].mean + 2 * rival.sem for rival in rivals),
    )


def test_the_wrong_horizon(other_seed):
    short, long = (regret(bl.Gittins(h), other_seed, 1000) for h in (100, 10_000))
    chapter.says_about("Planning for 100 steps raises the regret to about «120»", short, rounding=5)
    chapter.says_about("Planning for 10,000 raises it only to about «61»", long, rounding=0.5)


def test_the_wrong_prior(other_seed):
    def shifted(agent, shift):
        return regret(agent, other_seed, 500, shift)

    chapter.says_about(
        "the index's regret is about «1,400» and Thompson sampling's about «900»",
        shifted(bl.Gittins(1000), 4),
        shifted(bl.Thompson(), 4),
        rounding=50,
    )
    up, down = shifted(bl.UCB(1), 4), shifted(bl.UCB(1), -4)
    chapter.says_about("while UCB's stays near «60»", up, rounding=0.5)
    chapter.says("UCB is unmoved", holds=np.isclose(up.mean, down.mean))
    chapter.says_about(
        "The index's regret rises only to about «87»", shifted(bl.Gittins(1000), -4), rounding=0.5
    )
    for shift in (-4, 4):
        wide = shifted(bl.Gittins(1000, prior_spread=5), shift)
        chapter.says_about(
            "With the wide prior it is about «55» at either extreme", wide, rounding=2.5
        )
