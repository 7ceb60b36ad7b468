"""Effects, their intervals and own pools, against textbook results and worlds with a known answer."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

from hopscope.measures.diversity.pools import own_pool_values
from hopscope.measures.diversity.space import Space
from hopscope.uses.diversity.estimates import Pools, adjusted_effect, plain_effect
from hopscope.uses.diversity.questions import Attribute, Comparison

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def groups_of(inside, owner=None):
    rows = np.arange(len(inside))
    return Comparison("b", "a", rows, inside.astype(float), rows if owner is None else owner, 1)


def trend_of(numbers, owner=None):
    rows = np.arange(len(numbers))
    return Comparison(None, None, rows, numbers, rows if owner is None else owner, 1)


def attribute_of(values):
    rows = np.arange(len(values))
    return Attribute("x", values, True, rows, None, None, None)


def test_a_paired_interval_is_students():
    values = np.random.default_rng(0).standard_normal((2, 25))
    found = plain_effect(groups_of(np.arange(50) >= 25, np.arange(50) % 25), values.ravel())
    assert (found.low, found.high) == pytest.approx(
        stats.ttest_rel(*values[::-1]).confidence_interval(), abs=1e-5
    )


def test_intervals_cover_the_truth():
    random, covered = np.random.default_rng(0), []
    small, owner = np.arange(200) < 20, np.repeat(np.arange(50), 4)
    for _ in range(300):
        values, numbers, age = random.standard_normal((3, 200))
        slopes = random.standard_normal(50)[owner]  # each owner has a trend, and the mean trend is 0
        estimates = [
            plain_effect(groups_of(small), np.where(small, 3 * values, values)),
            plain_effect(trend_of(numbers), np.exp(values)),
            plain_effect(trend_of(numbers, owner), slopes * numbers + values),
            adjusted_effect(
                groups_of(small), age + small + (1 + 2 * small) * values, pd.DataFrame(age + small)
            ),
            adjusted_effect(
                trend_of(numbers + age, owner), slopes * numbers + age + values, pd.DataFrame(age)
            ),
        ]
        covered.append([estimate.low < 0 < estimate.high for estimate in estimates])
    np.testing.assert_allclose(np.mean(covered, axis=0), 0.95, atol=0.035)


@pytest.mark.parametrize("paired", [False, True])
def test_the_adjusted_effect_is_the_regressions_coefficient_with_its_clustered_error(paired):
    random, inside = np.random.default_rng(0), np.arange(400) >= 200
    owner = np.arange(400) % 200 if paired else np.arange(400)
    land, taste = random.integers(4, size=400)[owner], random.standard_normal(400) + inside
    values = 0.3 * inside + taste + land % 2 + (1 + inside) * random.standard_normal(400)
    held_equal = pd.DataFrame({"land": pd.Categorical(land), "taste": taste})
    found = adjusted_effect(groups_of(inside, owner), values, held_equal)
    design = np.column_stack([inside, taste, pd.get_dummies(owner if paired else land)]).astype(float)
    inverse = np.linalg.pinv(design)
    error = np.linalg.norm(np.bincount(owner, inverse[0] * (values - design @ inverse @ values)))
    assert (found.estimate, found.paired) == (pytest.approx(inverse[0] @ values, abs=1e-5), paired)
    assert 1.96 < (found.high - found.estimate) / error < 2.05


def test_an_own_pool_is_pairs_from_two_different_owners():
    random = np.random.default_rng(0)
    space = Space.of(random.standard_normal((25, 3)))
    plays = random.poisson(random.gamma(0.4, 3, (40, 25))).astype(np.float32)
    plays[0] *= 1000  # and yet this owner counts once
    found = own_pool_values(sparse.csr_array(plays), np.arange(40) // 32, space, random)[0]
    shares, different = plays[:32] / plays[:32].sum(axis=1, keepdims=True), ~np.eye(25, dtype=bool)
    between = (np.outer(shares.sum(axis=0), shares.sum(axis=0)) - shares.T @ shares)[different]
    cosines = (space.unit @ space.unit.T)[different]
    ranks = (np.sign(cosines - cosines[:, None]) + 1) / 2 @ between / between.sum()
    expected = [np.average(ranks, weights=np.outer(own, own)[different]) for own in shares]
    np.testing.assert_allclose(found[:32], expected, atol=0.01)
    assert np.isnan(found[32:]).all()  # eight owners are no pool


def test_the_luck_of_a_pool_is_in_the_interval():
    # Everyone keeps to one genre, so own-pool values hardly scatter, while the pools differ by luck.
    random, inside, clear = np.random.default_rng(0), np.arange(40) >= 20, []
    space = Space.of(np.repeat(np.eye(3), 10, axis=0))
    for _ in range(40):
        plays = np.repeat(np.eye(3, dtype=np.float32)[random.choice(3, 40, p=[0.6, 0.3, 0.1])], 10, axis=1)
        values, errors = own_pool_values(sparse.csr_array(plays), inside.astype(int), space, random)
        found = [
            plain_effect(groups_of(inside), values, pools)
            for pools in (None, Pools(inside.astype(int), errors))
        ]
        clear.append([effect.low * effect.high > 0 for effect in found])
    without, with_pools = np.sum(clear, axis=0)
    assert without > 30
    assert with_pools <= 4


@pytest.mark.parametrize(
    ("labels", "are_periods"),
    [
        (["2023-9", "2023-10", "2024-1"], True),
        (["2023Q4", "2024Q1", "2024Q2"], True),
        (["Week 9", "Week 10", "Week 11"], True),
        (["12/2023", "01/2024", "02/2024"], False),
        (["Dec 2023", "Jan 2024", "Feb 2024"], False),
        (["arm 1", "arm 2", "arm 3"], False),
    ],
)
def test_text_is_put_in_order_of_time_only_where_that_is_sure(labels, are_periods):
    numbers = attribute_of(pd.Series(labels, dtype="category")).numbers
    assert list(numbers) == [0, 1, 2] if are_periods else numbers is None


def test_numbers_that_few_owners_share_are_pooled_in_bands():
    levels = attribute_of(pd.Series([*np.arange(90.0), np.nan])).levels
    assert levels.value_counts().to_dict() == {"0 to 29": 30, "30 to 59": 30, "60 to 89": 30}
