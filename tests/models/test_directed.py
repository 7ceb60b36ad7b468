import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.io.graphs.edges import with_direction
from hopscope.io.graphs.readers import read_graph
from hopscope.models.matrices.directed import pagerank, walk_matrix
from hopscope.models.matrices.walk_matrix import exact_matrix
from hopscope.models.matrices.walk_matrix_params import WalkMatrixParams
from hopscope.models.theorem import convergence, cycling_sample
from tests.models.graphs import grouped_network


def relay(nodes=90, arcs=900):
    """Each of five groups points to the next, and the last to none."""
    random = np.random.default_rng(0)
    sources = random.choice(np.flatnonzero(np.arange(nodes) % 5 < 4), arcs)
    targets = sources % 5 + 1 + 5 * random.integers(nodes // 5, size=arcs)
    return pd.DataFrame({"source": sources, "target": targets}).drop_duplicates().astype(str)


def dense(edges, ids):
    return (
        pd.crosstab(edges["source"], edges["target"])
        .reindex(index=ids, columns=ids, fill_value=0)
        .to_numpy(float)
    )


def best_of_rank(matrix, rank):
    left, values, right = np.linalg.svd(matrix)
    return left[:, :rank] * values[:rank] @ right[:rank], values[:rank]


def test_svd_gives_both_sides_the_root_of_the_singular_values():
    model = hopscope.embed(relay(), "svd", directed=True, dimensions=6)
    expected, values = best_of_rank(dense(relay(), model.items.index), 6)
    np.testing.assert_allclose(model.users.to_numpy() @ model.items.to_numpy().T, expected, atol=1e-4)
    for side in model.users, model.items:
        np.testing.assert_allclose((side**2).sum(), values, rtol=1e-4)


def test_deepwalk_mf_factorises_the_log_chance_of_following_a_node():
    model = hopscope.embed(
        relay(), "deepwalk_mf", directed=True, dimensions=6, window=2, objective="softmax", bias="count"
    )
    arcs = dense(relay(), model.items.index)
    step = arcs / np.maximum(arcs.sum(axis=1, keepdims=True), 1)
    matrix = np.log(2 * np.maximum((step + step @ step) / 2, 0.01 / len(arcs)))
    np.testing.assert_allclose(
        model.users.to_numpy() @ model.items.to_numpy().T, best_of_rank(matrix, 6)[0], atol=1e-3
    )


def test_deepwalk_mf_is_exact_on_arcs_under_either_form():
    exact, approximate = (
        hopscope.embed(relay(), "deepwalk_mf", directed=True, dimensions=6, form=form)
        for form in ("exact", "approximate")
    )
    pd.testing.assert_frame_equal(approximate.items, exact.items)


def test_arcs_that_run_both_ways_give_the_undirected_matrix():
    adjacency, params = grouped_network(30).adjacency, WalkMatrixParams(window=3)
    np.testing.assert_allclose(pagerank(adjacency), adjacency.sum(axis=1) / adjacency.sum())
    np.testing.assert_allclose(walk_matrix(adjacency, params), exact_matrix(adjacency, params), atol=1e-9)


@pytest.mark.parametrize(
    ("method", "params"),
    [("svd", {}), ("deepwalk_mf", {"window": 1}), ("graph_filter", {}), ("als", {"regularization": 3})],
)
def test_a_model_of_arcs_finds_them_and_not_their_reverse(method, params):
    train, test, _ = hopscope.split(relay(), graph=True, directed=True)
    model = hopscope.embed(train, method, directed=True, dimensions=4, **params)
    reverse = test.rename(columns={"source": "target", "target": "source"})[["source", "target"]]
    found, reversed_found = (
        hopscope.evaluate(train, arcs, {"own": model}, graph=True, directed=True, prior=0, baselines={})
        .table.query("served")["recall"]
        .max()
        for arcs in (test, reverse)
    )
    assert found > 0.95
    assert reversed_found < 0.6


def test_walks_along_gnutellas_arcs_approach_the_theorems_matrix(shared):
    network = with_direction(read_graph([shared / "data/formats/p2p-Gnutella08.edgelist"]), True)
    sample = cycling_sample(network.arcs, 0)
    assert 200 <= sample.shape[0] < 220
    assert (sample != sample.T).nnz > sample.nnz
    errors = convergence(network, window=3, seed=0).query("graph == 'directed'")["error"].to_numpy()
    assert errors[-1] < 0.03 < 0.2 < errors[0]
