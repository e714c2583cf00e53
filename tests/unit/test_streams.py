"""The random numbers that the stored outputs were made from."""

import numpy as np
import pytest

GENERATORS = np.random.PCG64, np.random.SFC64  # the chapters' and the library's
# Each kind of draw that the course makes, with a weighted sum of it from each generator.
DRAWS = {
    "random": (lambda rng: rng.random(1000), [255123.84295, 247414.47532]),
    "integers": (lambda rng: rng.integers(10, size=1000), [2303666.0, 2207237.0]),
    "normal": (lambda rng: rng.normal(size=1000), [-37154.982807, 1799.4486107]),
    "beta": (
        lambda rng: rng.beta(np.arange(1, 1001) / 2, np.arange(1000, 0, -1) * 30),
        [45510.865974, 45726.989871],
    ),
    "choice": (lambda rng: rng.choice(3, 1000, p=[0.5, 0.4, 0.1]), [300173.0, 294244.0]),
    "permuted": (lambda rng: rng.permuted(np.arange(1000)), [250431167.0, 251258433.0]),
    "spawn": (lambda rng: rng.spawn(2)[1].random(1000), [254664.08963, 257730.78983]),
}


def test_numpy_draws_what_it_drew_for_the_stored_outputs():
    changed = [
        name
        for name, (draw, sums) in DRAWS.items()
        if [draw(np.random.Generator(g(0))) @ np.arange(1000) for g in GENERATORS]
        != pytest.approx(sums, rel=1e-9)
    ]
    assert not changed, (
        f"NumPy {np.__version__} draws other random numbers from the same seed than the release "
        f"that made the stored outputs (in {', '.join(changed)}). The course is not broken, but "
        "outputs and narrated runs will differ. docs/maintaining.md says what to do."
    )
