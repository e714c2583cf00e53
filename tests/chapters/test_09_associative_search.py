import itertools

import numpy as np

import bandit_lib as bl
from bandit_lib import course
from tests.regression.chapter import Chapter
from tests.unit.test_machine import scores

chapter = Chapter("09_associative_search")
text = chapter.definitions()
VALUES = np.array([[2, -2, 1], [-2, 2, 1]])
MACHINE = bl.AssociativeBandit(VALUES)
BLIND = bl.EpsilonGreedy(0.1)
BY_COLOUR = bl.PerContext(BLIND)


def every_policy(values, chances, lamp):
    moods, colours = lamp.shape
    pairs = list(itertools.product(range(moods), range(colours)))
    return max(
        sum(chances[m] * lamp[m, s] * values[m, policy[s]] for m, s in pairs)
        for policy in itertools.product(range(values.shape[1]), repeat=colours)
    )


def test_colour_matters_more_than_method():
    panel, margins = course.machine(k=3, budget=50, colours=2), []
    for _, number in panel.controls["number"].options:
        panel.controls["number"].value = number
        panel.controls["presses"].value = (0,) * 47
        board = scores(panel)
        table = [[board[f"{m}, {s}"] for m in ("ε-greedy", "UCB")] for s in ("blind", "by colour")]
        margins.append(np.diff(table, axis=0).min() - np.abs(np.diff(table, axis=1)).max())
    chapter.says(
        "On every machine in the menu, watching the colour matters more than the choice of method",
        holds=min(margins) > 0,
    )


def test_the_book_s_exercise_2_10(other_seed):
    bandit = bl.AssociativeBandit([[0.1, 0.2], [0.9, 0.8]], noise=0)
    agent = bl.EpsilonGreedy(0, initial=1)
    blind, told = (
        bl.simulate(a, bandit, 500, 200, other_seed, score_from=101).reward.score.mean
        for a in (agent, bl.PerContext(agent))
    )
    chapter.says("a blind agent earns «0.5» whatever it does", blind, within=0.007)
    chapter.says("arm 0 in the second, and earns «0.55»", told, within=0.007)


def test_the_learnt_table():
    Q, _ = text["run_by_colour"](VALUES, 1000, np.random.default_rng(0))
    chapter.says("arm «0» on blue, and arm «1» on orange. Those two", *Q.argmax(axis=1))
    error = np.abs(Q - VALUES)
    greedy, others = error[VALUES == 2], error[VALUES < 2]
    chapter.says(
        "estimates are accurate. The other four rest on few pulls, and one is out by «0.4»",
        others.max(),
        within=0.05,
        holds=greedy.max() < 0.15,
    )


def test_chance_beats_the_short_sighted_policy():
    # Pulled at random, both colours and both arms are equally likely.
    chapter.says("It would earn more, «2» a step", np.mean([[1, 0], [4, 3]]))


def test_plain_code_agrees_with_the_library(other_seed):
    rng = np.random.default_rng(other_seed)
    plain = bl.estimate([np.mean(text["run_by_colour"](VALUES, 200, rng)[1]) for _ in range(200)])
    library = bl.simulate(BY_COLOUR, MACHINE, 2000, 200, other_seed).reward.score
    chapter.says(
        "earn the same, to within chance",
        holds=abs(plain.mean - library.mean) < 4 * np.hypot(plain.sem, library.sem),
    )


def test_the_contest(other_seed):
    aware, blind, quick = (
        bl.simulate(agent, MACHINE, 2000, 500, other_seed, score_from=401)
        for agent in (BY_COLOUR, BLIND, bl.EpsilonGreedy(0.1, step_size=0.5))
    )
    earned = np.array([aware.reward.score.mean, blind.reward.score.mean])
    chapter.says("earns «1.83» a step, and the blind one «0.93»", *earned, within=0.016)
    chapter.says(
        "Each falls short of its ceiling, «2» or «1», by just the cost of exploring",
        *(earned - 0.1 * VALUES.mean()) / 0.9,
        within=0.016,
    )
    chapter.says("The quick tracker earns only «0.87»", quick.reward.score.mean, within=0.016)
    chapter.says(
        "a third of the time, by chance, and *learns* its way down to «3%»",
        blind.optimal.score.mean,
        within=0.006,
        holds=abs(blind.optimal.mean[0] - 1 / 3) < 0.042,
    )


def test_the_price_of_colours(other_seed):
    def curve(shades, runs, steps):
        many = bl.AssociativeBandit(np.tile(VALUES, (shades, 1)))
        return bl.simulate(BY_COLOUR, many, runs, steps, other_seed).reward.mean

    # Steps spent below a level are a steadier measure than the first step above it.
    two, twenty, many = curve(1, 20_000, 40), curve(10, 2000, 400), curve(100, 2000, 400)
    chapter.says(
        "so the wait is ten times as long", holds=7 < np.sum(twenty < 1.5) / np.sum(two < 1.5) < 14
    )
    chapter.says(
        "Ten times the colours take about ten times as long to learn",
        holds=7 < np.sum(many < 1) / np.sum(twenty < 1) < 14,
    )
    chapter.says("needs about «200» steps merely to reach", np.sum(many < 1), within=35)


def test_the_faulty_lamp(other_seed):
    def earns(agent, p):
        lamp = text["FaultyLamp"](VALUES, p)
        return bl.simulate(agent, lamp, 3000, 150, other_seed, score_from=101).reward.score.mean

    blind = earns(BLIND, 0)
    lead = {p: earns(BY_COLOUR, p) - blind for p in (0, 0.1, 0.3, 0.5, 0.7, 1)}
    chapter.says("loses about half of its advantage", holds=0.42 < lead[0.1] / lead[0] < 0.58)
    chapter.says(
        "the agent ends close to the blind one, a little behind",
        holds=all(-0.1 < lead[p] < 0 for p in (0.3, 0.5, 0.7)),
    )
    chapter.says("it does as well as with a perfect lamp", holds=abs(lead[1] - lead[0]) < 0.03)


def test_the_ceiling_of_the_faulty_lamp():
    gaps = [
        every_policy(VALUES, [0.5, 0.5], np.array([[1 - p, p], [p, 1 - p]]))
        - max(2 - 4 * p, 1, 4 * p - 2)
        for p in np.arange(11) / 10
    ]
    chapter.says("the largest of $2 - 4p$, 1 and $4p - 2$", holds=np.allclose(gaps, 0))


def test_discounted_values():
    Q = np.zeros((2, 2))
    for _ in range(400):
        Q = np.array([[1, 0], [4, 3]]) + 0.9 * Q.max(axis=1)  # arm a leads to colour a
    for quote, value in {
        "3 / (1 - 0.9) = «30»": Q[1, 1],
        r"0 + 0.9 \times 30 = «27»": Q[0, 1],
        r"1 + 0.9 \times 27 = «25.3»": Q[0, 0],
        r"4 + 0.9 \times 27 = «28.3»": Q[1, 0],
    }.items():
        chapter.says(quote, value, within=1e-9)


def test_looking_ahead(other_seed):
    rng = np.random.default_rng(other_seed)
    bandit, ahead = (
        np.array([text["run_looking_ahead"](gamma, steps, rng) for _ in range(runs)])
        for gamma, steps, runs in [(0, 2500, 40), (0.9, 7000, 20)]
    )
    chapter.says(
        "settles at «1.10» a step, and Q-learning at «2.90»",
        bandit[:, -1000:].mean(),
        np.median(ahead[:, -1000:].mean(axis=1)),  # a rare run is still on its way
        within=(0.025, 0.045),
    )
    chapter.says(
        "even starts better than it ends", holds=bandit[:, :200].mean() > bandit[:, -1000:].mean()
    )
    chapter.says("some of its runs settle on blue", holds=ahead[:, :400].mean(axis=1).min() < 1.3)
