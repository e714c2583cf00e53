"""How the questions keep their data away from ties."""

from collections.abc import Iterable

CLEAR = 0.00123  #: The least lead that may decide anything. No round number, which a lead might be.


def lead(values: Iterable[float]) -> float:
    """Return how far the highest value is ahead of the next."""
    *_, second, first = sorted(values)
    return first - second
