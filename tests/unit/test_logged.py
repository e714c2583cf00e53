import itertools

import numpy as np
import pandas as pd
import pytest

import bandit_lib as bl

both = pytest.mark.parametrize("estimator", [bl.inverse_propensity, bl.replay])
LOG = {
    "arms": [0, 1, 1, 0],
    "rewards": [1.0, 0.0, 3.0, 5.0],
    "propensities": [0.5] * 4,
    "policy": [0, 1, 1, 1],
}
VALUES = np.array([[0.2, 0.5, 0.4], [0.7, 0.1, 0.6]])  # by colour, then arm
POLICY, TRUTH = np.array([1, 0]), 0.6
SKEWED, UNIFORM = np.array([[0.6, 0.2, 0.2], [0.3, 0.1, 0.6]]), np.full((2, 3), 1 / 3)


def test_by_hand():
    assert bl.replay(**LOG) == bl.estimate([1, 0, 3])
    uneven = LOG | {"propensities": [0.25, 1, 0.5, 0.1]}
    assert bl.inverse_propensity(**uneven) == bl.estimate([4, 0, 6, 0])
    assert isinstance(bl.inverse_propensity(**uneven), bl.Estimate)


def test_inverse_propensity_is_exactly_unbiased():
    # One log that holds every (colour, arm) in exact proportion, each paying its mean.
    colour, A = (
        np.array(list(itertools.product(range(2), range(3))))
        .repeat((10 * SKEWED).astype(int).ravel(), axis=0)
        .T
    )
    found = bl.inverse_propensity(A, VALUES[colour, A], SKEWED[colour, A], POLICY[colour])
    assert found.mean == pytest.approx(TRUTH)


@pytest.mark.parametrize(
    ("estimator", "chances"), [(bl.inverse_propensity, SKEWED), (bl.replay, UNIFORM)]
)
def test_bias_and_coverage(estimator, chances):
    rng, logs, found = np.random.default_rng(0), 400, []
    for colour in rng.integers(2, size=(logs, 200)):
        A = (rng.random((200, 1)) > chances.cumsum(axis=1)[colour]).sum(axis=1)
        R = rng.random(200) < VALUES[colour, A]
        found.append(estimator(A, R, chances[colour, A], POLICY[colour]))
    mean, sem = np.transpose(found)
    assert abs(mean.mean() - TRUTH) < 4 * bl.estimate(mean).sem
    covered = np.mean(abs(mean - TRUTH) <= 2 * sem)
    assert abs(covered - 0.95) < 4 * np.sqrt(0.95 * 0.05 / logs)


@both
@pytest.mark.parametrize(
    "names", [(0, 1), (7.0, -2.5), ("None", "NA"), ("nan", "信"), (False, True)]
)
@pytest.mark.parametrize(
    "form",
    [
        tuple,
        np.array,
        lambda x: pd.Series(x, index=list("dcba")),
        lambda x: pd.Series(x, dtype="category"),
        lambda x: pd.Series(x).convert_dtypes(),
        lambda x: [f" {item}\xa0" for item in x],
    ],
)
def test_every_form_of_column_reads_alike(estimator, names, form):
    log = LOG | {key: [names[a] for a in LOG[key]] for key in ("arms", "policy")}
    assert estimator(**{key: form(column) for key, column in log.items()}) == estimator(**LOG)


@both
@pytest.mark.parametrize("arm", [1, 1.0, "1", np.int8(1)])
def test_one_value_stands_for_every_row(estimator, arm):
    assert estimator(LOG["arms"], LOG["rewards"], 0.5, arm).mean == 1.5


@both
@pytest.mark.parametrize("name", LOG)
@pytest.mark.parametrize("gap", [None, np.nan, pd.NA, pd.NaT, "", "  "])
def test_missing_values_are_named(estimator, name, gap):
    for form in (list, pd.Series):
        for column in (LOG[name], [str(x) for x in LOG[name]]):
            with pytest.raises(ValueError, match=f"{name} has a missing value in row 2"):
                estimator(**LOG | {name: form([*column[:2], gap, column[3]])})


@both
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        *[({name: LOG[name][:1]}, f"equal lengths.*'{name}': 1") for name in LOG],
        *[({"propensities": [0.5, p, 0.5, 0.5]}, r"row 1 .* \(0, 1\]") for p in (0, -1, 1.01, 50)],
        ({name: [] for name in LOG}, "no rows"),
        ({"rewards": np.ma.masked_equal(LOG["rewards"], 3)}, "missing value in row 2"),
        ({"rewards": pd.Series([1, None, 0, 1], dtype="Int64")}, "missing value in row 1"),
        ({"rewards": [1, np.inf, 0, 1]}, "rewards in row 1 .* inf"),
        ({"rewards": ["1", "NA", "0", "1"]}, "rewards in row 1 .* 'NA'"),
        ({"rewards": ["1", "1,234", "0", "1"]}, "no comma.* '1,234'"),
        ({"rewards": pd.DataFrame({"r": LOG["rewards"]})}, "rewards must be one column"),
        ({"propensities": ["50%"] * 4}, "% sign"),
        ({"policy": 2}, r"arm '2', which the log never shows: it has \['0', '1'\]"),
        ({"policy": [1, 0, 0, 1]}, "in no row"),
        ({"policy": lambda row: 0}, "policy must be one column"),
        ({"policy": [0, 1, [0, 1], 1]}, "row 2 must be a number or a name"),
        ({"arms": ["Post", "post", "call", "call"]}, "both 'Post' and 'post'"),
        ({"arms": ["post.", "post", "call", "call"]}, "both 'post.' and 'post'"),
        ({"arms": ["ｐost", "post", "call", "call"]}, "both 'ｐost' and 'post'"),
        (
            {"arms": pd.Series(LOG["arms"]), "policy": pd.Series(LOG["policy"])[::-1]},
            "arms and policy have different indexes",
        ),
    ],
)
def test_bad_logs_are_refused(estimator, change, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        estimator(**LOG | change)


@pytest.mark.parametrize(("p", "cause"), [(1, "no chance in row 3"), (1e-320, "/ propensities")])
def test_weights_that_cannot_work_are_refused(p, cause):
    with pytest.raises(ValueError, match=cause):
        bl.inverse_propensity(**LOG | {"propensities": p})


@pytest.mark.parametrize(
    ("counts", "propensities", "cause"),
    [
        ([2, 2], [0.4, 0.4, 0.6, 0.6], "run from 0.4 to 0.6"),
        ([2, 2], 0.9, "2 arms, each with propensity 0.9"),
        ([2, 2], 0.4, "2 arms, each with propensity 0.4"),
        ([700, 300], 0.5, r"pulled \[700, 300\] times"),
        ([500, 500], 0.25, r"pulled \[500, 500\] times"),
    ],
)
def test_replay_refuses_a_log_that_is_not_uniform(counts, propensities, cause):
    A = np.repeat([0, 1], counts)
    with pytest.raises(ValueError, match=f"uniform log.*{cause}.*inverse_propensity"):
        bl.replay(A, np.ones(len(A)), propensities, 0)


@pytest.mark.parametrize(
    ("k", "rows", "p"),
    [
        (1, 1, 1),
        (3, 5000, 0.33),
        (8, 5000, 0.13),
        (10, 5, 0.1),
        (1000, 50, 0.001),
        (500, 900, 0.002),
    ],
)
def test_replay_accepts_rounded_propensities_and_short_logs(k, rows, p):
    A = np.random.default_rng(0).integers(k, size=rows)
    assert bl.replay(A, np.ones(rows), p, A[0]).mean == 1


def test_an_arm_that_had_no_chance_in_many_rows_is_refused():
    # Half the rows toss between arms 0 and 1, and half between arms 1 and 2.
    A = np.tile([0, 1, 1, 2], 250)
    assert bl.inverse_propensity(A, np.ones(1000), 0.5, policy=1).mean == 1
    with pytest.raises(ValueError, match="only 50% of the log.*no chance"):
        bl.inverse_propensity(A, np.ones(1000), 0.5, policy=0)


@both
@pytest.mark.parametrize("names", [("1.1", "1.10"), ("01", "1"), ("1", "1.0"), ("1.0", "1")])
def test_names_that_look_like_one_number_are_two_arms(estimator, names):
    assert estimator(names * 2, [0, 1] * 2, 0.5, names[1]).mean == 1


@pytest.mark.parametrize(("arms", "arm"), [(["1.0", "2.0"], 2), (["1", "2"], "2.0")])
def test_a_policy_finds_its_whole_number_in_either_spelling(arms, arm):
    assert bl.replay(arms, [0, 1], 0.5, arm).mean == 1


@both
@pytest.mark.parametrize("arm", range(3))
@pytest.mark.parametrize(
    ("counts", "p"), [([600, 300, 100], 1 / 3), ([30, 30, 30], 1 / 300), ([900] * 3, 1 / 4)]
)
def test_propensities_that_are_too_low_are_refused(estimator, arm, counts, p):
    A = np.repeat(range(3), counts)
    with pytest.raises(ValueError, match="too low|would not be pulled"):
        estimator(A, np.ones(len(A)), p, arm)


def test_honest_logs_pass_though_adaptive_or_rounded():
    rng = np.random.default_rng(0)
    for _ in range(30):
        A, p, lead = [], [], 0
        for u in rng.random(300):  # an arm that is pulled becomes likelier, down to a rare rival
            chance = np.clip(0.5 + lead / 20, 0.004, 0.996)
            A.append(int(u < chance))
            p.append(chance if A[-1] else 1 - chance)
            lead += 2 * A[-1] - 1
        assert all(bl.inverse_propensity(A, np.ones(300), p, a).mean > 0 for a in set(A))
    A = np.arange(80_000) % 8
    assert bl.inverse_propensity(A, A == 0, 0.12, 0).mean == pytest.approx(0.125 / 0.12)


def test_chances_judge_a_random_policy():
    log = LOG | {"policy": None}
    found = bl.inverse_propensity(**log, chances=[0.25, 0.75, 0.75, 0.25])
    assert found == bl.estimate([0.5, 0, 4.5, 2.5])
    fixed = bl.inverse_propensity(**log, chances=[1, 1, 1, 0])
    assert repr(fixed) == repr(bl.inverse_propensity(**LOG))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"chances": None}, "either policy or"),
        ({"policy": 0}, "not both"),
        ({"chances": 50}, r"chances in row 0 .* \[0, 1\]"),
        ({"chances": [0.5]}, "equal lengths"),
        ({"chances": 1}, "stand for 200%"),
        ({"chances": 0.1}, "only 20%"),
        ({"propensities": 0.005}, "too low"),
        ({"largest": 0.5}, "largest, given the log's rewards"),
        ({"smallest": 2}, "smallest, given the log's rewards"),
    ],
)
def test_bad_chances_and_limits_are_refused(change, cause):
    log = {"arms": [0, 1] * 200, "rewards": [1] * 400, "propensities": 0.5, "chances": 0.5}
    with pytest.raises((TypeError, ValueError), match=cause):
        bl.inverse_propensity(**log | change)
