"""Arms that pay 1 or 0 (Part II)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from . import validate
from .batch import cells, get
from .protocols import Floats, Ints, State


@dataclass(frozen=True)
class BernoulliBandit:
    """Arms that pay 1 with a fixed probability, and otherwise 0 (chapter 11).

    Args:
        probabilities: Each arm's chance of paying, which is also its true value.
    """

    probabilities: Sequence[float]

    def __post_init__(self) -> None:
        chances = validate.array("probabilities", self.probabilities, 1, 0, 1)
        object.__setattr__(self, "probabilities", tuple(chances.tolist()))
        validate.whole("the number of probabilities", self.k, 1, validate.MAX_ARMS)

    @property
    def k(self) -> int:
        return len(self.probabilities)

    def start(self, runs: int, rng: Generator) -> State:
        values = np.repeat(np.array(self.probabilities)[:, None], runs, axis=1)
        return State(values=values, context=np.zeros(runs, np.intp), rng=rng)

    def pull(self, state: State, A: Ints) -> Floats:
        return (state.rng.random(len(A)) < get(state.values, cells(A))).astype(float)

    def advance(self, state: State, A: Ints, t: int) -> None:
        """Leave the probabilities as they are."""
