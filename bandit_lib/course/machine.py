"""The machine that the reader plays by hand. A game is a plain function of the presses."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from .. import validate
from ..agents import UCB, EpsilonGreedy, GradientBandit
from ..bandits import AssociativeBandit
from ..experiments import compare
from ..palette import COLOURS
from ..palette import colours as agent_colours
from ..protocols import Agent, Floats, Ints, State
from ..style import Figure, figure
from ..wrappers import PerContext
from .widgets import Panel, buttons, choice, explore

_MACHINES = 12
_MAX_BUDGET = 50
_LAMPS = [("blue", "#0072B2", "o"), ("orange", "#D55E00", "^"), ("green", "#009E73", "s")]
_RIVALS: dict[str, Agent] = {
    "greedy": EpsilonGreedy(0),
    "ε-greedy": EpsilonGreedy(0.1),
    "UCB": UCB(1),
    "gradient": GradientBandit(0.4),
}
_COLOURED_RIVALS: dict[str, Agent] = {
    "ε-greedy, blind": EpsilonGreedy(0.1),
    "UCB, blind": UCB(1),
    "ε-greedy, by colour": PerContext(EpsilonGreedy(0.1)),
    "UCB, by colour": PerContext(UCB(1)),
}


def machine(k: int = 4, budget: int = 40, colours: int = 1) -> Panel:
    """Let the reader pull levers, then reveal the true values and how the course's agents score.

    Each machine in the menu has its own values, which average 0, and its rewards have noise 1.

    Args:
        k: The number of arms, from 2 to 10.
        budget: The pulls in a game, at most 50. The first k, one of each arm, are made for the
            reader, so that there is something to go on, and to see where no kernel runs.
        colours: With 2 or 3, a random colour shows at each step, and each has its own values.
    """
    validate.whole("k", k, 2, 10)
    validate.whole("budget", budget, k + 1, _MAX_BUDGET)
    validate.whole("colours", colours, 1, len(_LAMPS))
    rivals = _RIVALS if colours == 1 else _COLOURED_RIVALS
    names = ["you", *rivals, "best possible"]
    shades = [COLOURS["other"], *agent_colours(rivals.values()), COLOURS["truth"]]

    def draw(number: int, presses: tuple[int, ...]) -> Figure:
        values, shown, noise = _build(number, k, budget, colours)
        A = np.array([*range(k), *presses][:budget])
        t = len(A)
        worth = values[shown[:t], A]
        R = worth + noise[:t]

        fig, (ax, board) = figure(columns=2, height=3.8, width_ratios=(7, 4))
        fig.set_layout_engine(None)  # fixed margins halve the time that a press takes
        fig.subplots_adjust(left=0.08, bottom=0.22, right=0.98, top=0.82, wspace=0.65)
        _draw_pulls(ax, values, shown[:t], A, R, reveal=t == budget)
        reach = max(4, np.ceil(np.abs(values).max() + np.abs(noise).max()))
        ax.set_ylim(-reach, reach)
        left = "Game over" if t == budget else f"Pulls left: {budget - t}"
        fig.suptitle(f"Arm {A[-1]} paid {R[-1]:z.2f}. Total reward: {R.sum():z.1f}. {left}.")
        if colours > 1:
            title, shade = "The lamp is off", COLOURS["greedy"]
            if t < budget:
                name, shade, _ = _LAMPS[shown[t]]
                title = f"Now showing {name}"
            lamp = {"facecolor": shade, "linewidth": 0, "boxstyle": "round"}
            ax.set_title(title, color="white", bbox=lamp, y=1.01)

        # The scale would betray the values, so it has no ticks: the bars carry their numbers.
        low, high = budget * values.min(), budget * values.max()
        board.set(xlim=(low, high + 0.4 * (high - low)), ylim=(len(names) - 0.5, -0.5), xticks=[])
        board.set_yticks(range(len(names)), names)
        board.set_xlabel("Total true value\nof the pulls")
        if t == budget:
            best = values.max(axis=1)[shown].sum()
            games = compare(rivals, _Rematch(values.tolist(), shown=tuple(shown)), 200, budget)
            scores = [worth.sum(), *(best - g.regret.score.mean for g in games.values()), best]
            board.barh(range(len(names)), scores, color=shades, label="scores")
            for row, score in enumerate(scores):
                board.text(max(score, 0), row, f" {score:z.1f}", va="center")
        else:
            board.text(
                0.5, 0.5, "Hidden until\nthe last pull", transform=board.transAxes, ha="center"
            )
        return fig

    menu = choice("Machine", range(1, _MACHINES + 1))
    levers = buttons("Pull", {f"Arm {a}": a for a in range(k)})
    menu.observe(lambda _: setattr(levers, "value", ()), "value")
    return explore(draw, number=menu, presses=levers)


@dataclass(frozen=True)
class _Rematch(AssociativeBandit):
    """Shows the rivals the very colours that the reader was shown."""

    shown: tuple[int, ...] = ()

    def start(self, runs: int, rng: Generator) -> State:
        state = super().start(runs, rng)
        self.show(state, np.full(runs, self.shown[0]))
        return state

    def advance(self, state: State, A: Ints, t: int) -> None:
        self.show(state, np.full(len(A), self.shown[t % len(self.shown)]))


def _build(number: int, k: int, budget: int, colours: int) -> tuple[Floats, Ints, Floats]:
    """Return a machine's `values[colour, arm]`, and the colour and the noise of each step."""
    rng = np.random.default_rng([number, k, colours])
    while True:
        values = rng.standard_normal((colours, k))
        values -= values.mean(axis=1, keepdims=True)
        # A colour that is not worth watching would make a dull game.
        if colours == 1 or values.max(axis=1).mean() - values.mean(axis=0).max() > 0.6:
            return values, rng.integers(colours, size=budget), rng.standard_normal(budget)


def _draw_pulls(ax: Axes, values: Floats, shown: Ints, A: Ints, R: Floats, reveal: bool) -> None:
    """Draw each reward above its arm, with the colours side by side."""
    colours, k = values.shape
    width = 0.8 / colours
    for colour, (name, shade, marker) in enumerate(_LAMPS[:colours]):
        x = np.arange(k) + (colour - (colours - 1) / 2) * width
        arms, paid = A[shown == colour], R[shown == colour]
        label = "reward" if colours == 1 else f"on {name}"
        ax.plot(x[arms], paid, marker, color=shade, alpha=0.5, markersize=5, label=label)
        tried = np.unique(arms)
        means = [paid[arms == a].mean() for a in tried]
        hide = "_" * (colour < colours - 1)  # one entry in the legend serves every colour
        ends = x - 0.4 * width, x + 0.4 * width
        ax.hlines(means, ends[0][tried], ends[1][tried], shade, label=f"{hide}average")
        if reveal:
            ax.hlines(values[colour], *ends, COLOURS["truth"], "dotted", label=f"{hide}true value")
    ax.set(ylabel="Reward", xlim=(-0.5, k - 0.5), xlabel="Arm", xticks=range(k))
    ax.figure.legend(loc="lower left", ncols=5, frameon=False, columnspacing=1)
