"""Several vectors under one name are one model's seeds, in every function that compares."""

import numpy as np
import pytest

import hopscope
from hopscope.api.embeddings import by_seed
from tests.recommending.dense import tastes

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ROWS, PLACES = tastes(200, 60)
RUNS = [PLACES + np.random.default_rng(seed).normal(0, 0.2, PLACES.shape) for seed in range(3)]


@pytest.mark.parametrize(
    "function",
    [
        lambda models: hopscope.compare(ROWS, models, baskets=True, degree_filter=False, targets=30),
        lambda models: hopscope.classify((PLACES[0] > 0).map({True: "east", False: "west"}), models),
        lambda models: hopscope.diversity(ROWS, models),
    ],
)
def test_a_list_is_one_model_whose_figure_owes_something_to_each_seed(function):
    def figures(runs):
        return {
            one.model: one.value for one in function({"m": runs}).verdict.decision.ranked if not one.baseline
        }

    assert list(figures(RUNS)) == ["m"]
    assert figures(RUNS) != figures(RUNS[0])


def test_files_keep_the_order_that_their_users_are_given_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a1", "a2", "b", "seed=0"):
        (tmp_path / f"{name}.npy").touch()
    named, keys = by_seed(["m=a2.npy", "b.npy", "m=a1*", "seed=0.npy", "b.npy"], "embeddings")
    assert list(named.values()) == ["a2.npy", "b.npy", "a1.npy", "seed=0.npy"]
    assert [(key.model, key.seed) for key in keys.values()] == [("m", 0), ("b", 0), ("m", 1), ("seed=0", 0)]
