"""The score's promises, on real networks."""

import numpy as np
import pytest

import hopscope
from tests.datasets import golden_network, golden_values, svd_vectors

pytestmark = [pytest.mark.usefixtures("shared"), pytest.mark.filterwarnings("ignore:Reversed")]


@pytest.fixture(scope="module")
def radio(shared):
    network = golden_network("radio")
    return hopscope.proximities(network.adjacency), svd_vectors(network)


@pytest.mark.parametrize("distance", ["euclidean", "dot"])
def test_other_distances_match_the_golden_values(distance):
    network = golden_network("movies")
    table = hopscope.score(network.adjacency, svd_vectors(network), distance=distance, permutations=0).table
    for row in table.to_dict("records"):
        expected = golden_values()["movies"][f"svd_{distance}"][row["order"]]
        for key in ("I", "I_std", "monotonicity", "significant"):
            assert row[key] == pytest.approx(expected[key], abs=0.01)


@pytest.mark.parametrize("name", ["radio", "movies"])
def test_svd_is_far_above_chance_and_not_buried_in_cautions(name):
    table = hopscope.score(golden_network(name).adjacency, svd_vectors(golden_network(name))).table
    assert (table["I_adjusted"] > 0.5).all()
    assert not {"few_nodes", "saturated", "at_chance"} & set(table["cautions"].explode())


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_shuffled_svd_is_at_chance(radio, seed):
    classes, svd = radio
    table = hopscope.score(classes, np.random.default_rng(seed).permutation(svd)).table
    assert (table[["I_adjusted", "monotonicity"]].abs() < 0.1).all(axis=None)
    assert all("at_chance" in codes for codes in table["cautions"])


def test_random_vectors_are_at_chance(radio):
    # The I of one Gaussian draw scatters by 0.035, which is 0.07 in I_adjusted however well the chance
    # level is known. So the bound on I_adjusted is for the mean of several draws.
    classes, svd = radio
    draws = [np.random.default_rng(seed).standard_normal(svd.shape) for seed in range(5)]
    table = hopscope.compare(classes, dict(enumerate(draws))).table
    assert (table["I_adjusted"].abs().groupby(table["order"]).mean() < 0.1).all()
    assert (table["monotonicity"].abs() < 0.1).all()
    assert all("at_chance" in codes for codes in table["cautions"])


def test_the_decoder_is_calibrated_and_beats_the_base_rates(radio):
    decoder = hopscope.score(*radio, permutations=0, bootstrap=0).decoder.iloc[0]
    assert decoder["decoder_ece"] < 0.02
    assert decoder["decoder_log_loss"] < decoder["base_log_loss"]


@pytest.mark.parametrize("name", ["movies", "movielens"])
def test_2000_targets_score_like_all(name):
    network = golden_network(name)
    table = hopscope.score(network.adjacency, svd_vectors(network), targets=2000, permutations=0).table
    assert table["sampled"].all()
    np.testing.assert_allclose(
        table["I"], [golden_values()[name]["svd"][order]["I"] for order in "SPH"], atol=0.02
    )
