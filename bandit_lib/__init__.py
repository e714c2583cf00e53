"""Bandits, agents and experiments for the course. The teaching aids are in `bandit_lib.course`."""

import importlib
from typing import TYPE_CHECKING, Any

from .agents import UCB, EpsilonGreedy, GradientBandit
from .bandits import AssociativeBandit, GaussianBandit
from .bayesian import BetaThompson, Gittins, Thompson
from .bernoulli import BernoulliBandit
from .experiments import compare, simulate, sweep
from .linear import LabelledBandit, LinUCB
from .log_files import read_log
from .logged import inverse_propensity, replay
from .loop import Step, Trace, play, trace
from .palette import COLOURS
from .protocols import Agent, Bandit, OneRunAgent, State
from .results import Comparison, Curve, Estimate, Result, Study, difference, estimate
from .wrappers import PerContext

if TYPE_CHECKING:
    from .plots import band, plot
    from .style import figure, label_lines

__all__ = [
    "COLOURS",
    "UCB",
    "Agent",
    "AssociativeBandit",
    "Bandit",
    "BernoulliBandit",
    "BetaThompson",
    "Comparison",
    "Curve",
    "EpsilonGreedy",
    "Estimate",
    "GaussianBandit",
    "Gittins",
    "GradientBandit",
    "LabelledBandit",
    "LinUCB",
    "OneRunAgent",
    "PerContext",
    "Result",
    "State",
    "Step",
    "Study",
    "Thompson",
    "Trace",
    "band",
    "compare",
    "difference",
    "estimate",
    "figure",
    "inverse_propensity",
    "label_lines",
    "play",
    "plot",
    "read_log",
    "replay",
    "simulate",
    "sweep",
    "trace",
]

# Matplotlib is slow to load, so these wait until they are wanted.
_DRAWING = {"plots": ("band", "plot"), "style": ("figure", "label_lines")}


def __getattr__(name: str) -> Any:
    for module, names in _DRAWING.items():
        if name in names:
            return getattr(importlib.import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
