import numpy as np
import pytest

from hopscope.core.vectors import Vectors
from hopscope.data.baskets import all_baskets
from hopscope.models.outside import with_every_item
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


@pytest.mark.parametrize("method", ["file", "random"])
def test_the_users_own_and_random_vectors_stay_as_they_are(method):
    assert with_every_item(NODES, BASKETS, method) is NODES
