import numpy as np
from scipy import integrate, stats

import bandit_lib as bl
from bandit_lib import course
from tests.regression.chapter import Chapter
from tests.unit.test_machine import scores

chapter = Chapter("01_k_armed_bandit")
text = chapter.definitions()
trial, total_reward = text["trial"], text["total_reward"]


def test_greedy_does_well_in_the_short_game():
    panel, boards = course.machine(k=4, budget=40), []
    for number in panel.controls["number"].options:
        panel.controls["number"].value = number[1]
        panel.controls["presses"].value = (0, 1, 2, 3) * 9
        boards.append(scores(panel))
    mean = {name: np.mean([board[name] for board in boards]) for name in boards[0]}
    chapter.says("Pulling at random scores «0» on average", mean["you"], within=1e-9)
    top = max(mean["ε-greedy"], mean["UCB"], mean["gradient"])
    chapter.says("is hard to beat over 40 pulls", holds=mean["greedy"] > 0.95 * top)


def test_the_pictured_machine():
    q = np.random.default_rng(4).normal(0, 1, size=10)
    chapter.says(
        "Arm «2» is the best here, with a value of «1.66». Arm 3 is a whole unit behind it",
        q.argmax(),
        q.max(),
        within=0.005,
        holds=abs(q[2] - q[3] - 1) < 0.01,
    )
    upset = stats.norm.cdf((q[3] - q[2]) / np.sqrt(2))
    chapter.says("arm 3 pays more about one time in four", holds=round(1 / upset) == 4)


def test_the_floor_and_the_ceiling(other_seed):
    result = bl.simulate(bl.EpsilonGreedy(1), bl.GaussianBandit(), 4000, 100, other_seed)
    chapter.says(
        "earns «0» a step on average, and «10%» of its pulls are optimal",
        result.reward.score.mean,
        result.optimal.score.mean,
        within=(0.022, 0.002),
    )
    best, _ = integrate.quad(lambda x: 10 * x * stats.norm.pdf(x) * stats.norm.cdf(x) ** 9, -9, 9)
    chapter.says("the largest of ten normal draws, which averages «1.54»", best, within=0.005)


def test_the_class_agrees_with_the_short_cut(other_seed):
    full = bl.simulate(text["ExploreThenCommit"], bl.GaussianBandit(), 500, 1000, other_seed)
    score, short = full.reward.score, total_reward(6, seed=other_seed)
    chapter.says("the agent earns about «1.3» a step", short.mean / 1000, within=0.065)
    chapter.says(
        "this agrees with the full simulation to within chance",
        holds=abs(score.mean - short.mean / 1000) < 4 * np.hypot(score.sem, short.sem / 1000),
    )


def test_the_peak(other_seed):
    total = {m: total_reward(m, seed=other_seed).mean for m in (1, 3, 6, 15, 30, 50, 100)}
    chapter.says(
        "the total is a little under 1,100. At $m = 6$ it is about «1,340»",
        total[6],
        within=30,
        holds=1050 < total[1] < 1100,
    )
    chapter.says(
        "peaks near $m = 6$, and then falls steadily to nothing",
        holds=np.sign(np.diff([*total.values()])).tolist() == [1, 1, -1, -1, -1, -1]
        and abs(total[100]) < 13,
    )


def test_noise_moves_the_peak(other_seed):
    def totals(noise, lengths):
        return {m: total_reward(m, noise=noise, seed=other_seed).mean for m in lengths}

    quiet, noisy = totals(0, (1, 2, 3)), totals(3, (6, 9, 15, 25, 35))
    chapter.says("so $m = «1»$ is best", max(quiet, key=quiet.get))
    chapter.says("my_length = «15»", max(noisy, key=noisy.get))
    chapter.says("only a little over 1,000", holds=1000 < noisy[15] < 1065)


def test_the_widget_leads_to_an_accepted_length():
    lengths = [1, 2, 3, 6, 9, 15, 25, 35, 50]
    peak = max(lengths, key=lambda m: (1000 - 10 * m) * trial(m, 3, runs=2000)[1].mean())
    assert course.check("noisy_trial_length", peak).passed


def test_wrong_verdicts(other_seed):
    wrong, regret = {}, {}
    for m in (6, 30):
        q, winner = trial(m, seed=other_seed)
        wrong[m] = np.mean(winner < q.max(axis=1))
        for T in (1000, 10_000):
            regret[m, T] = T * q.max(axis=1).mean() - total_reward(m, T, seed=other_seed).mean
    chapter.says("picks a wrong arm on about «31%» of machines", wrong[6], within=0.02)
    chapter.says("Even $m = 30$ is wrong on «15%»", wrong[30], within=0.018)
    chapter.says(
        "the trial that suited 1,000 steps is far too short for 10,000",
        holds=regret[6, 1000] < regret[30, 1000] and regret[6, 10_000] > 1.5 * regret[30, 10_000],
    )
