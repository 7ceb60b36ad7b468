import json

import numpy as np
import pytest

import hopscope
from tests.datasets import golden_network
from tests.models.graphs import embed


def scores_on_movies(method, **params):
    network = golden_network("movies")
    vectors = embed(method, network, **params).vectors
    table = hopscope.score(network.adjacency, vectors, permutations=0, bootstrap=0).table
    return table.set_index("order").loc[["S", "P", "H"], "I"].to_numpy(float)


def test_deepwalk_mf_matches_netmf(shared):
    netmf = json.loads((shared / "golden.json").read_text())["movies"]["netmf"]
    np.testing.assert_allclose(
        scores_on_movies("deepwalk_mf"), [netmf[order]["I"] for order in "SPH"], atol=0.01
    )


@pytest.mark.usefixtures("shared")
@pytest.mark.parametrize("trainer", ["gensim", "compiled"])
def test_deepwalk_matches_the_reference_at_five_epochs(trainer):
    scores = scores_on_movies("deepwalk", walk_length=20, window=10, epochs=5, trainer=trainer)
    np.testing.assert_allclose(scores, [0.68, 0.56, 0.62], atol=0.03)
