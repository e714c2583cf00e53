"""An estimate's error chooses its digits."""

import math

import pytest

import bandit_lib as bl


@pytest.mark.parametrize(
    ("mean", "sem", "spec", "text"),
    [
        (0.00046, 0.00019, "", "0.00046 ± 0.00019"),
        (0.00046, 0.00019, "%", "0.046% ± 0.019%"),
        (17.21, 0.304, "+", "+17.21 ± 0.30"),
        (1.3, 0.0996, "", "1.30 ± 0.10"),
        (-0.0001, 0.012, "", "0.000 ± 0.012"),
        (1234.6, 123.4, "", "1235 ± 123"),
        (0.1 + 0.2, 1e-17, "", "0.3000 ± 0.0000"),
        (0.00046, math.nan, "", "0.0004600"),
        (1.3, 0.0996, ">13", "  1.30 ± 0.10"),
        (-0.001, 0.304, ".1f", "0.0 ± 0.3"),
    ],
)
def test_digits(mean, sem, spec, text):
    assert format(bl.Estimate(mean, sem), spec) == text


def test_an_estimate_is_not_joined_or_repeated_as_a_tuple():
    found = bl.Estimate(0.5, 0.1)
    for slip in (lambda: found * 100, lambda: 100 * found, lambda: found + found):
        with pytest.raises(TypeError, match="calculate with .mean"):
            slip()


def test_a_table_of_click_rates_shows_them():
    result = bl.simulate(bl.UCB(1), bl.BernoulliBandit([0.0004, 0.0005]), 500, 200)
    assert f"{result.reward.score.mean:.6f} ± {result.reward.score.sem:.6f}" in repr(result)
