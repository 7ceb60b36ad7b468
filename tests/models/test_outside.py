import numpy as np
import pytest

import hopscope
from hopscope.core.vectors import Vectors
from hopscope.data.baskets import all_baskets
from hopscope.models.outside import with_every_item
from tests.models.shoppers import shoppers
from tests.recommending.dense import rows

NODES = Vectors(np.array([[3.0, 0], [0, 5], [0, 0]]), np.array(["a", "b", "zero"], object), "nodes")
BASKETS = all_baskets(rows({"1": "abxx", "2": "ax", "3": "xy", "4": "z", "5": ["zero", "a", "w"]}))


def test_an_item_outside_the_network_gets_the_mean_of_its_baskets_means_of_unit_vectors():
    found = with_every_item(NODES, BASKETS, "svd")
    assert dict(zip(found.ids, found.values.tolist(), strict=True)) == {
        "a": [3, 0],
        "b": [0, 5],
        "zero": [0, 0],
        "w": [0.5, 0],
        "x": [0.75, 0.25],
        "y": pytest.approx(np.array([3, 1]) / np.sqrt(10)),
    }


def test_the_users_own_vectors_stay_as_they_are():
    assert with_every_item(NODES, BASKETS, "file") is NODES


def test_random_vectors_narrow_no_comparison_and_know_nothing_of_the_items_outside():
    log = shoppers(240)
    svd, random = (hopscope.embed(log, method, dimensions=8, min_count=9) for method in ("svd", "random"))
    nodes = hopscope.network(log, min_count=9).ids
    outside = random.items.index.difference(nodes)
    assert len(outside) > 20
    assert set(random.items.index) == set(svd.items.index)
    assert random.items.loc[outside].to_numpy().std() == pytest.approx(1, abs=0.15)
