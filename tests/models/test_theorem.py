import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from hopscope.models import theorem
from tests.models.graphs import as_network, grouped_network, with_stray_pairs

NETWORK = grouped_network(45)


@pytest.mark.parametrize("graph", ["undirected", "directed"])
def test_frequencies_converge_as_one_over_the_root_of_the_steps(graph):
    table = theorem.convergence(NETWORK, window=5, seed=0)
    assert list(table.columns) == ["graph", "steps", "error"]
    curve = table[table["graph"] == graph]
    assert curve["error"].is_monotonic_decreasing
    assert curve["error"].iloc[-1] < 0.015
    assert np.polyfit(np.log(curve["steps"]), np.log(curve["error"]), 1)[0] == pytest.approx(-0.5, abs=0.07)


def test_trained_products_are_the_predicted_matrix():
    table = theorem.agreement(grouped_network(75), window=5, seed=0)
    assert list(table.columns) == ["predicted", "trained"]
    assert len(table) == theorem.SAMPLE_PAIRS
    assert table["predicted"].corr(table["trained"]) > 0.97
    np.testing.assert_allclose(np.polyfit(table["predicted"], table["trained"], 1), [1, 0], atol=0.1)


def test_a_single_edge_is_enough():
    pair = as_network([[0, 1], [1, 0]])
    assert theorem.convergence(pair, window=1, seed=0)["error"].max() == 0
    assert np.isfinite(theorem.agreement(pair, window=1, seed=0).to_numpy()).all()


def test_forward_counts_by_hand():
    counts = theorem.forward_counts(np.array([[0, 1, 2, 1]], np.uint32), nodes=3, window=2)
    np.testing.assert_array_equal(counts, [[0, 1, 1], [0, 1, 1], [0, 1, 0]])


def test_the_sample_is_a_connected_part_of_the_largest_component():
    network = with_stray_pairs(grouped_network(300), 500)
    sample = theorem.connected_sample(network, seed=0)
    rows = np.flatnonzero(np.isin(network.ids, sample.ids))
    assert len(rows) == theorem.SAMPLE_NODES
    assert connected_components(sample.adjacency)[0] == 1
    np.testing.assert_array_equal(sample.adjacency.toarray(), network.adjacency.toarray()[np.ix_(rows, rows)])


def test_the_directed_version_is_mostly_one_way_and_strongly_connected():
    directed = theorem.directed_version(NETWORK.adjacency, seed=0)
    assert directed.nnz == NETWORK.adjacency.nnz // 2 + 44
    assert connected_components(directed, connection="strong")[0] == 1
    np.testing.assert_array_equal(directed.maximum(directed.T).toarray(), NETWORK.adjacency.toarray())
