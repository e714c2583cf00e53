from statistics import NormalDist

import numpy as np

import bandit_lib as bl
from tests.regression.chapter import Chapter

chapter = Chapter("06_ucb")
TESTBED = bl.GaussianBandit()
MACHINE = bl.GaussianBandit(values=[0.2, 1.2, 0.6, -0.5])
TRACKERS = {"UCB": bl.UCB(2, 0.1), "ε-greedy": bl.EpsilonGreedy(0.1, 0.1)}


def bonus(N, t, c):
    return c * np.sqrt(np.log(t) / N)


def test_the_worked_numbers():
    tail = NormalDist().cdf
    chapter.says("About one time in «44»", 1 / tail(-2), within=0.5)
    chapter.says(
        "one in a hundred needs «3.0» of them, and a risk of one in a million only «5.3»",
        *np.sqrt(2 * np.log([100, 1e6])),
        within=0.05,
    )
    chapter.says(
        "the choice $c = 2$ stands for a risk of at most $1 / t^2$",
        holds=all(tail(-bonus(1, t, 2)) <= 1 / t**2 for t in (1, 2, 10, 1000)),
    )
    chapter.says("That is «3.035»", bonus(1, 10, 2), within=0.0005)
    chapter.says("under the root, which gives «2.146»", bonus(1, 10, 2**0.5), within=0.0005)
    chapter.says(
        "about «28» pulls in the first thousand steps, and about «55» in the first million",
        *4 * np.log([1e3, 1e6]),
        within=0.5,
    )
    chapter.says(r"\approx «0.46» \, c", bonus(1, 12, 1) - bonus(2, 12, 1), within=0.005)
    chapter.says(
        "creeps from «1.17» to «1.21»", bonus(25, 5000, 2), bonus(25, 10_000, 2), within=0.005
    )
    chapter.says(r"0.05 \sqrt{5000} \approx «3.5»", 0.05 * 5000**0.5, within=0.05)


def test_plain_code_agrees_with_the_library(other_seed):
    twins = {"plain": chapter.definitions()["UpperBound"], "library": bl.UCB(2)}
    plain, library = bl.compare(twins, TESTBED, runs=60, seed=other_seed).values()
    gap = bl.difference(plain, library, "regret")
    chapter.says("agree to within chance", holds=abs(gap.mean) < 4 * gap.sem)


def test_the_run_in_the_widget():
    run = bl.trace(bl.UCB(2), MACHINE, steps=100, seed=0)
    Q, N, (now, then) = run.state.Q[39], run.state.N[39], run.state.bonus[39:41]
    chapter.says(
        "At step 40, arm 3 has the lowest estimate but the highest bound, because it has been "
        "pulled least",
        holds=Q.argmin() == N.argmin() == run.actions[39] == 3,
    )
    chapter.says(
        "Arm 1 has an estimate of «1.07» from «20» pulls, which earns a bonus of «0.86». Arm 3 has "
        "an estimate of only «0.11», but from «4» pulls, so its bonus is «1.92»",
        *(column[a] for a in (1, 3) for column in (Q, N, now)),
        within=0.005,
    )
    chapter.says(
        "no good news. Its bonus shrinks to «1.72», the other three grow very slightly, and step "
        "41 goes to arm «1»",
        then[3],
        run.actions[40],
        within=0.005,
        holds=run.rewards[39] < Q[3] and (then > now)[:3].all(),
    )
    chapter.says("the tops of the four bars are almost level", holds=np.ptp(Q + now) < 0.3)


def test_pulls_of_a_worse_arm(other_seed):
    pair = bl.GaussianBandit(values=[0, -1])
    pulls = bl.simulate(bl.UCB(2), pair, 500, 1000, other_seed).regret.score.mean
    chapter.says("the count tends to be somewhat lower", holds=0.6 < pulls / (4 * np.log(1000)) < 1)


def test_figure_2_4(other_seed):
    ucb, rival = (
        bl.simulate(agent, TESTBED, seed=other_seed, score_from=901)
        for agent in (bl.UCB(2), bl.EpsilonGreedy(0.1))
    )
    chapter.says(
        "it earns «1.50» a step against «1.38», where the best possible is about «1.55»",
        ucb.reward.score.mean,
        rival.reward.score.mean,
        ucb.best[-1],
        within=0.06,
    )
    lead = ucb.reward.mean - rival.reward.mean
    chapter.says(
        "apart from one spike it trails for a few dozen more. Then it moves ahead and stays there",
        holds=lead[12:40].mean() < 0 < min(lead[10], *lead[100:].reshape(-1, 50).mean(axis=1)),
    )
    wrong = [100 * (1 - r.optimal.score.mean) for r in (ucb, rival)]
    chapter.says("about «14.5» wrong pulls, and ε-greedy about «20»", *wrong, within=2.5)
    chapter.says(
        "a wrong pull costs ε-greedy «0.86» on average, and UCB only «0.34»",
        rival.regret.score.mean / wrong[1],
        ucb.regret.score.mean / wrong[0],
        within=(0.09, 0.04),
    )


def test_the_spike(other_seed):
    runs = np.arange(50_000)

    def opening(c):
        """Return the arms pulled and their mean true value, which is the reward without noise."""
        steps = bl.play(bl.UCB(c), TESTBED, len(runs), 12, other_seed)
        return zip(*((s.A.copy(), s.values[s.A, runs].mean()) for s in steps), strict=True)

    arms, earned = {}, {}
    for c in (2, 1, 0.75, 0.25):
        arms[c], earned[c] = opening(c)
    chapter.says("untried arms, whose values average «0»", np.mean(earned[2][:10]), within=0.006)
    peaks = [curve[10] for curve in earned.values()]
    chapter.says("The reward at step 11 is the same for every $c$", holds=np.ptp(peaks) < 1e-9)
    chapter.says(r"$1.539 / \sqrt{2} = «1.088»$", peaks[0], within=0.015)
    chapter.says("in only «19%» of runs", np.mean(arms[2][10] == arms[2][11]), within=0.012)
    chapter.says("the reward at step 12 falls to «0.92»", earned[2][11], within=0.02)
    chapter.says("the reward falls only to «1.04»", earned[1][11], within=0.02)
    rise = {c: curve[11] - curve[10] for c, curve in earned.items()}
    chapter.says("Below about $c = 0.5$ there is no dip", holds=rise[0.75] < 0 < rise[0.25])


def test_a_change_of_units(other_seed):
    def pulls(agent, bandit):
        return bl.trace(agent, bandit, 300, other_seed).actions.tolist()

    rebuilt = bl.GaussianBandit(mean=50, spread=100, noise=100)
    twins = [
        (bl.UCB(2), bl.UCB(200)),
        (bl.EpsilonGreedy(0, 0.1, 5), bl.EpsilonGreedy(0, 0.1, 550)),
    ]
    chapter.says(
        '{"c": 100 * 2, "initial": 100 * 5 + 50}',
        holds=all(pulls(old, TESTBED) == pulls(new, rebuilt) for old, new in twins),
    )


def test_the_best_c_grows_with_the_noise(other_seed):
    def regrets(noise, runs):
        agents = {c: bl.UCB(c) for c in (0, 0.125, 0.25, 0.5, 1, 2, 4)}
        results = bl.compare(agents, bl.GaussianBandit(noise=noise), runs, 300, other_seed)
        return {c: result.regret.score.mean for c, result in results.items()}

    quiet, usual, loud = regrets(0.25, 400), regrets(1, 1000), regrets(2, 3000)
    chapter.says("less than half the regret of $c = 2$", holds=usual[0.5] < usual[2] / 2)
    chapter.says(
        "falls to 0.25 or less when the noise is 0.25, and rises to about «1» when the noise is 2",
        min(loud, key=loud.get),
        holds=min(quiet, key=quiet.get) <= 0.25,
    )


def drifting(drift, runs, seed):
    bandit = bl.GaussianBandit(spread=0, drift=drift)
    return bl.compare(TRACKERS, bandit, runs, 10_000, seed, score_from=9001).values()


def test_fast_drift(other_seed):
    ucb, rival = drifting(0.05, 500, other_seed)
    chapter.says(
        "UCB loses about «1.4» a step against the best arm, and ε-greedy only about «0.8»",
        ucb.regret.score.mean / 1000,
        rival.regret.score.mean / 1000,
        within=(0.4, 0.07),
    )
    gains = [r.optimal.score.mean - r.optimal.mean[500:2000].mean() for r in (ucb, rival)]
    chapter.says(
        "finds the best arm less and less often, while ε-greedy keeps improving",
        holds=gains[0] < 0 < gains[1],
    )
    excess = ucb.regret.mean - rival.regret.mean
    chapter.says("UCB's regret starts lower and ends higher", holds=excess[999] < 0 < excess[-1])
    chapter.says(
        "Both regret curves bend upwards",
        holds=all(r.regret.mean[-1] > 2.2 * r.regret.mean[4999] for r in (ucb, rival)),
    )


def test_gentle_drift(other_seed):
    ucb, rival = drifting(0.01, 200, other_seed)
    behind = bl.difference(ucb, rival, "optimal")
    chapter.says("UCB pulls the best arm less often here too", holds=behind.mean < 0)
    gap = bl.difference(ucb, rival)
    chapter.says("the two agents earn almost the same", holds=abs(gap.mean) < 0.09)
