"""Operations on all runs at once. Arrays are shaped (k, runs), the fast way round for NumPy."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from . import validate
from .protocols import Floats, Ints


def cells(A: Ints) -> Ints:
    """Locate each run's arm: `get(Q, cells(A))` is a quicker `Q[A, range(runs)]`."""
    return A * len(A) + _count(len(A), np.intp)


def get(array: NDArray[Any], where: Ints) -> NDArray[Any]:
    """Read one value for each run from the `cells` of an array, quicker than `array.take`."""
    return array.ravel()[where]


def put(array: NDArray[Any], where: Ints, values: NDArray[Any]) -> None:
    """Write one value for each run into the `cells` of an array, quicker than `array.put`."""
    array.reshape(-1, copy=False)[where] = values


@lru_cache(maxsize=8)
def _count(n: int, dtype: type) -> NDArray[Any]:
    return np.arange(n, dtype=dtype)


def argmax(scores: Floats, rng: Generator) -> Ints:
    """Return an arm with the top score in each run, breaking ties uniformly at random."""
    k, runs = scores.shape
    is_top = scores == scores.max(axis=0)
    # In small integers, this is several times quicker than np.argmax along the first axis.
    arms = _count(k, np.uint8 if k <= 256 else np.uint16)[:, None]
    A = (is_top.view(np.uint8) * arms).max(axis=0).astype(np.intp)
    if np.count_nonzero(is_top) > runs:
        (tied,) = (is_top.sum(axis=0, dtype=np.int16) > 1).nonzero()
        lots = rng.random((k, len(tied)))  # below 1, so they only order the top arms
        A[tied] = (is_top.take(tied, axis=1) - lots).argmax(axis=0)
    return A


def sample(probabilities: Floats, rng: Generator) -> Ints:
    """Draw an arm for each run, with that run's probabilities."""
    k, runs = probabilities.shape
    if runs < 200:
        totals = probabilities.cumsum(axis=0)
    else:  # the same sums: cumsum is slow across long rows
        totals = probabilities.copy()
        for a in range(1, k):
            totals[a] += totals[a - 1]
    passed = totals <= rng.random(runs) * totals[-1]
    return passed.sum(axis=0, dtype=np.int16).astype(np.intp)


def softmax(H: Floats) -> Floats:
    """Turn preferences into probabilities, along the first axis."""
    weights = np.exp(H - H.max(axis=0))  # the shift cancels, and prevents overflow
    weights *= 1 / weights.sum(axis=0)
    return weights


class Schedule:
    """Apply a function of one count (1, 2, ...) to an array of counts.

    The function sees plain integers, each once, so it may use `min` or `if`.
    """

    def __init__(self, name: str, function: Callable[[int], float]) -> None:
        self.name, self.function = name, function
        self.table = np.zeros(1)
        self.known = 0

    def __call__(self, counts: Ints) -> Floats:
        for n in range(self.known + 1, int(counts.max()) + 1):
            if n == len(self.table):
                self.table = np.resize(self.table, 2 * n)
            self.table[n] = validate.number(f"{self.name}({n})", self.function(n), 0, 1)
            self.known = n
        return self.table[counts]
