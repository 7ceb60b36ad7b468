import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.core.errors import InputError
from tests.models.shoppers import shoppers, trend_followers

FIXED = {"knee": 3, "basket_power": 0.3, "item_power": 0.2, "query_power": 0.4, "popularity": -0.1}


def served_ndcg(train, test, model, **options):
    table = hopscope.evaluate(train, test, {"filter": model}, prior=0, baselines={}, **options).table
    (ndcg,) = table.query("distance == 'dot'")["ndcg"]
    return ndcg


@pytest.mark.parametrize(
    ("baskets", "dimensions", "tolerance"), [(30, 25, 1e-4), (300, 45, 1e-4), (300, 6, 0.02)]
)
def test_the_scores_are_those_of_the_dense_formula(baskets, dimensions, tolerance):
    rows = shoppers(baskets)
    model = hopscope.embed(rows, dimensions=dimensions, **FIXED)
    held = pd.crosstab(rows["user"], rows["item"]).loc[model.users.index, model.items.index].to_numpy(float)
    sizes, counts = held.sum(axis=1, keepdims=True), held.sum(axis=0)
    _, values, right = np.linalg.svd(held * sizes**-0.3 * counts**-0.2)
    right, squares = right[:dimensions].T, values[:dimensions] ** 2
    gains = (squares / (squares + squares[3])) ** 2
    expected = (held * counts**-0.4 @ right * gains) @ (right.T * counts**-0.1)
    error = model.users.to_numpy() @ model.items.to_numpy().T - expected
    assert np.linalg.norm(error) < tolerance * np.linalg.norm(expected)


def test_few_tastes_get_the_least_width():
    assert hopscope.embed(shoppers(1500, items=420)).params["dimensions"] == 128


def test_a_long_tail_gets_more_width_and_gains_by_it(shared):
    rows = pd.read_csv(shared / "data/citeulike/test.csv.gz")
    train, test, _ = hopscope.split(
        rows[(rows["user"].str[-1] < "3") & (rows["article"].str[-1] < "5")], share=1
    )
    tuned, narrow = hopscope.embed(train), hopscope.embed(train, dimensions=128)
    assert tuned.params["dimensions"] > 256
    assert served_ndcg(train, test, tuned) > 1.1 * served_ndcg(train, test, narrow)


def test_the_chosen_parameters_train_the_same_model_again():
    rows = shoppers(600, items=300)
    tuned = hopscope.embed(rows)
    pd.testing.assert_frame_equal(hopscope.embed(rows, **tuned.params).items, tuned.items)


def test_the_seed_changes_nothing():
    first, second = (hopscope.embed(shoppers(600, items=300), seed=seed) for seed in (0, 1))
    pd.testing.assert_frame_equal(first.items, second.items)


def test_a_half_life_is_chosen_where_fashions_pass_and_gains_there():
    train, test, given = hopscope.split(trend_followers())
    dated, timeless = hopscope.embed(train), hopscope.embed(train, half_life="none")
    assert dated.params["half_life"] < 30
    assert timeless.params["half_life"] is None
    assert served_ndcg(train, test, dated, given=given) > 1.3 * served_ndcg(
        train, test, timeless, given=given
    )


def test_times_that_mean_nothing_cost_nothing():
    rows = shoppers(1500, items=120)
    train, test, given = hopscope.split(
        rows.assign(timestamp=1.6e9 + 1e3 * np.random.default_rng(0).permutation(len(rows)))
    )
    dated, timeless = (
        served_ndcg(train, test, hopscope.embed(train, time=time), given=given) for time in (2, "none")
    )
    assert dated > 0.98 * timeless


def test_a_half_life_needs_times():
    with pytest.raises(InputError, match="half_life"):
        hopscope.embed(shoppers(30), half_life=7)


@pytest.mark.parametrize(
    "baskets",
    [
        {"a": ["x"]},
        {"a": ["x", "y", "z"]},
        {f"b{n}": ["x", "y"] for n in range(300)},
        {f"b{n}": [f"i{n % 300}", f"i{n % 2}x"] for n in range(900)},
    ],
    ids=["one row", "one basket", "equal baskets", "repeated values"],
)
def test_degenerate_baskets_give_finite_vectors(baskets):
    model = hopscope.embed(baskets)
    assert np.isfinite(model.users.to_numpy()).all()
    assert model.items.to_numpy().any()


def test_a_matrix_of_lower_rank_than_the_width_is_factorised():
    baskets = {f"b{n}": [f"i{item}" for item in range(n % 4 * 100, n % 4 * 100 + 100)] for n in range(400)}
    model = hopscope.embed(baskets)
    scores = model.items @ model.users.loc["b0"]
    assert set(scores.nlargest(100).index) == set(baskets["b0"])
