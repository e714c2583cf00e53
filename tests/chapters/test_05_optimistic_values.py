import numpy as np

import bandit_lib as bl
from tests.regression.chapter import Chapter

chapter = Chapter("05_optimistic_values")
TESTBED = bl.GaussianBandit()
MACHINE = bl.GaussianBandit(values=[0.2, 1.2, 0.6, -0.5])
OPTIMIST = bl.EpsilonGreedy(0, 0.1, initial=5)
REALIST = bl.EpsilonGreedy(0.1, 0.1)
TRIO = {"optimist": OPTIMIST, "realist": REALIST, "both": bl.EpsilonGreedy(0.1, 0.1, initial=5)}


def test_the_bias_fades(other_seed):
    arm = bl.GaussianBandit(values=[0])
    left = [step.state.Q.mean() / 5 for step in bl.play(OPTIMIST, arm, 4000, 45, other_seed)]
    chapter.says(
        "about a third of the bias is left after 10 pulls, and a hundredth after 44",
        holds=abs(left[10] - 1 / 3) < 0.02 and abs(left[44] - 0.01) < 0.003,
    )
    chapter.says(
        r"0.9^{11} \approx «1.57»$ and $5 \times 0.9^{12} \approx «1.41»$",
        5 * left[11],
        5 * left[12],
        within=0.015,
    )


def test_the_cafes():
    namespace = {"np": np}
    exec(chapter.exercises["optimistic_run"].solution_code, namespace)

    def ratings(initial, days):
        return namespace["my_optimistic_run"](np.array([3, 1, 4]), initial, 0.5, days)

    chapter.says(
        "It is a 1, and drops to «3». The third is a 4, and drops to «4.5»", *ratings(5, 3)[1:]
    )
    chapter.says("the second is never visited again", holds=ratings(5, 200)[1] == 3)
    chapter.says(
        "would have risen to «1.5», taken the lead, and kept your custom",
        ratings(0, 1)[0],
        holds=not ratings(0, 200)[1:].any(),
    )


def test_plain_code_agrees_with_the_library(other_seed):
    twins = {"plain": chapter.definitions()["Optimist"], "library": OPTIMIST}
    plain, library = bl.compare(twins, TESTBED, runs=100, seed=other_seed).values()
    gap = bl.difference(plain, library, "regret")
    chapter.says("The two rows agree to within chance", holds=abs(gap.mean) < 4 * gap.sem)


def test_the_run_in_the_widget():
    run = bl.trace(OPTIMIST, MACHINE, steps=150, seed=0)
    Q, N, too_high = run.state.Q, run.state.N, run.state.Q > MACHINE.values
    chapter.says(
        "At step 40 the four estimates are almost level, and all are still too high",
        holds=np.ptp(Q[39]) < 0.2 and too_high[39].all(),
    )
    chapter.says("the best arm has had «12» pulls and the worst has had «8»", N[39, 1], N[39, 3])
    chapter.says(
        "In the last 50 steps of this run, the best arm gets «45» of the pulls",
        np.sum(run.actions[100:] == 1),
    )
    chapter.says("Their estimates stay too high", holds=too_high[-1, [0, 2, 3]].all())


def test_figure_2_3(other_seed):
    optimist, realist = (
        bl.simulate(agent, TESTBED, runs=4000, seed=other_seed, score_from=901)
        for agent in (OPTIMIST, REALIST)
    )
    chapter.says(
        "it pulls the best arm «86%» of the time, against «77%» for the realist, and earns «1.52» "
        "a step against «1.36»",
        *(r.curve(m).score.mean for m in ("optimal", "reward") for r in (optimist, realist)),
        within=(0.03, 0.03, 0.06, 0.06),
    )
    leads = [optimist.curve(m).mean - realist.curve(m).mean for m in ("optimal", "reward")]
    chapter.says(
        "It draws level between steps 150 and 200",
        holds=all(lead[125:150].mean() < 0 < lead[200:225].mean() for lead in leads),
    )
    ratio = optimist.regret.mean / realist.regret.mean
    chapter.says(
        "At step 100 the optimist has lost about twice as much as the realist, and it takes until "
        "about step «700» to make that up",
        np.flatnonzero(ratio > 1)[-1] + 1,
        within=100,
        holds=1.8 < ratio[99] < 2.3,
    )


def early_share(agent, seed, k=10):
    return bl.simulate(agent, bl.GaussianBandit(k), 20_000, 40, seed).optimal.mean


def test_the_spike(other_seed):
    share = {k: early_share(OPTIMIST, other_seed, k) for k in (5, 10, 20)}
    chapter.says("at step «6», «11» or «21», which is", *(s.argmax() + 1 for s in share.values()))
    ten = share[10]
    chapter.says("one chance in ten of being optimal", holds=np.abs(ten[:10] - 0.1).max() < 0.01)
    chapter.says("that arm is the best one in «43%» of runs", ten[10], within=0.018)
    chapter.says("the share drops to «25%»", ten[11], within=0.016)
    chapter.says(
        "A second, lower bump follows just after step 20",
        holds=15 + ten[15:].argmax() + 1 in (21, 22, 23) and ten[15:].max() < ten[11],
    )


def test_why_the_spike_falls(other_seed):
    runs = np.arange(20_000)
    steps = [
        (step.A.copy(), step.state.Q.copy())
        for step in bl.play(OPTIMIST, TESTBED, len(runs), 12, other_seed)
    ]
    (winner, before), (successor, after) = steps[10:]
    chapter.says(
        "about «0.36» off its estimate, another tenth of the bias. So at step 12 the agent nearly "
        "always moves on",
        (before - after)[winner, runs].mean(),
        within=0.008,
        holds=np.mean(successor != winner) > 0.95,
    )


def test_what_the_spike_needs(other_seed):
    spiked = early_share(OPTIMIST, other_seed)
    average = early_share(bl.EpsilonGreedy(0, initial=5), other_seed)
    mild = early_share(bl.EpsilonGreedy(0, 0.1, initial=0.5), other_seed)
    chapter.says(
        "With a sample average the curve leaps at step 11 and stays up",
        holds=average[10] - average[9] > 0.3 and average[11:].min() > average[10],
    )
    chapter.says("it does not leap at all", holds=np.abs(np.diff(mild)).max() < 0.06)
    chapter.says("are ahead at step 40", holds=min(average[-1], mild[-1]) > spiked[-1] + 0.2)


def test_how_much_optimism(other_seed):
    def regret(initial, alpha=0.1):
        agent = bl.EpsilonGreedy(0, alpha, initial)
        return bl.simulate(agent, bl.GaussianBandit(mean=3), 4000, 200, other_seed).regret.mean

    low, tuned, high = regret(0), regret(4), regret(8)
    chapter.says(
        "the curve is a straight line, and it ends at about «300»",
        low[-1],
        within=16,
        holds=abs(low[99] / low[-1] - 0.5) < 0.01,
    )
    chapter.says("the curve starts just as steeply", holds=abs(high[9] / low[9] - 1) < 0.05)
    chapter.says(
        "still paying for its optimism when the run ends",
        holds=high[-1] - high[-21] > 2 * (tuned[-1] - tuned[-21]),
    )
    chapter.says("A larger step size wears it off sooner", holds=regret(8, 0.3)[-1] < high[-1] - 50)
    # The chapter's figure is for 400 machines, and has a standard error of about 2.
    chapter.says("This gives a regret of about «43»", tuned[-1], within=6)


def after(change, seed):
    bandit = chapter.definitions()[change]()
    return bl.compare(TRIO, bandit, 2000, 2000, seed, score_from=1901).values()


def test_a_promoted_arm(other_seed):
    optimist, realist, both = after("Promoted", other_seed)
    chapter.says(
        "pulls the new best arm only «25%» of the time, against «54%» for the realist",
        optimist.optimal.score.mean,
        realist.optimal.score.mean,
        within=0.055,
    )
    chapter.says("does best, at «68%»", both.optimal.score.mean, within=0.05)
    lead = optimist.optimal.mean - realist.optimal.mean
    chapter.says(
        "for some hundreds of steps it is behind the optimist", holds=lead[1100:1400].min() > 0
    )
    chapter.says('"promoted": "realistic"', holds=bl.difference(realist, optimist).mean > 0.1)


def test_redrawn_arms(other_seed):
    optimist, realist, both = after("Redrawn", other_seed)
    chapter.says(
        "the optimist earns the most, «1.44» a step against the realist's «1.34»",
        optimist.reward.score.mean,
        realist.reward.score.mean,
        within=0.075,
        holds=all(bl.difference(optimist, rival).mean > 0.04 for rival in (realist, both)),
    )
