"""Judging a function that chooses an arm at random, by how often it chooses each."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..protocols import Floats, Ints
from . import probes
from .answers import NotYet, about, as_arm, code, require_parameters, show
from .judge_functions import Mistakes, Version, call, called, explained_by, versions
from .language import _
from .probes import Inputs, attempt, fresh, silence

# By Chernoff's bound, a right answer strays this far on one arm with probability below
# 2 exp(−16). A check that looks at an arm fewer than 400 times so errs less than once in 10,000.
SURPRISE_LIMIT = 16


def expect_shares(
    function: Any,
    reference: Version,
    cases: Sequence[Inputs],
    mistakes: Mistakes | None = None,
    *,
    calls: int = 2000,
) -> None:
    """Require `function(*case, rng)` to choose each arm with the chance that `reference` gives."""
    require_parameters(function, [*cases[0], "rng"])
    wanted = [np.asarray(reference(*fresh(case)), float) for case in cases]

    def draws(case: Inputs, count: int, seed: int = 0, k: int = 10**9) -> list[int]:
        inputs = {**case, "rng": np.random.default_rng(seed)}
        with silence():
            return [as_arm(call(function, inputs), k) for _call in range(count)]

    def in_full(i: int) -> int:
        return calls if wanted[i].max() < 1 else min(calls, 400)

    @cache
    def counts(i: int, count: int) -> Ints:
        k = len(wanted[i])
        return np.bincount(draws(cases[i], count, k=k), minlength=k)

    def behaves_like(mistake: Version, failed: int) -> bool:
        for i, case in enumerate(cases):
            theirs = attempt(lambda c: np.asarray(mistake(*fresh(c)), float), case)
            if isinstance(theirs, BaseException) or not np.isfinite(theirs).all():
                if i == failed:
                    return False
            elif not all(
                attempt(lambda *a: plausible(counts(*a[:2]), a[2], 8), i, n, theirs) is True
                for n in (100, in_full(i))
            ):
                return False
        return True

    def causes(failed: int) -> Iterator[str]:
        yield probes.own_seed(function, lambda seed: attempt(draws, cases[failed], 50, seed))
        drawn = [(attempt(draws, case, 300), len(w)) for case, w in zip(cases, wanted, strict=True)]
        reached = [(min(a), max(a), k) for a, k in drawn if isinstance(a, list) and len(set(a)) > 2]
        beyond = {(top, k) for low, top, k in reached if top >= k}
        if len(beyond) > 1 and len({top for top, k in beyond}) == 1:
            yield _(
                "Its choices go up to arm {top}, however many arms there are. Take the number of "
                "arms from the length of {name}."
            ).format(top=beyond.pop()[0], name=code(next(iter(cases[0]))))
        if len(beyond) > 1 and all(top == k for top, k in beyond):
            yield _("Its choices go one past the last arm. Arms count from 0, and stop at k − 1.")
        yield from (cause for cause, wrong in versions(mistakes) if behaves_like(wrong, failed))
        yield probes.ignored_argument(
            lambda case: draws(case, 40), lambda c: np.round(reference(*fresh(c)), 1), cases[:5]
        )

    with about(called(cases[0])):
        call(function, {**cases[0], "rng": np.random.default_rng(0)})  # lets its prints through
    for in_brief in (True, False):  # most wrong answers show in a few calls
        for i, (case, chances) in enumerate(zip(cases, wanted, strict=True)):
            count = min(calls, 200) if in_brief else in_full(i)
            with about(called(case)), explained_by(partial(causes, i)):
                seen = counts(i, count)
                if in_brief and (
                    cause := probes.stray_randomness(function, partial(draws, case, 40))
                ):
                    raise NotYet(_("It chose differently when given the same seed twice."), cause)
                if not plausible(seen, chances):
                    raise NotYet(_shares_seen(seen, chances))


def _shares_seen(counts: Ints, chances: Floats) -> str:
    if counts.max() == counts.sum():
        seen = _("It chose arm {arm} in all {calls:,} calls, and I expected shares {wanted}.")
    else:
        seen = _("It chose the arms with shares {got} in {calls:,} calls, and I expected {wanted}.")
    got, wanted = show(counts / counts.sum(), 3), show(chances, 3)
    return seen.format(arm=counts.argmax(), calls=counts.sum(), got=got, wanted=wanted)


def plausible(counts: ArrayLike, probabilities: ArrayLike, limit: float = SURPRISE_LIMIT) -> bool:
    """Tell whether independent draws with these probabilities could well give these counts."""
    n = np.sum(counts)
    seen, p = np.asarray(counts) / n, np.clip(probabilities, 0.0, 1.0)
    with np.errstate(divide="ignore", invalid="ignore"):
        terms = [np.where(a > 0, a * np.log(a / b), 0) for a, b in ((seen, p), (1 - seen, 1 - p))]
    return bool(np.all(n * (terms[0] + terms[1]) <= limit))
