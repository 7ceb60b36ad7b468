"""Networks whose singular values repeat, where one run of Lanczos misses copies."""

from contextlib import contextmanager

import networkx as nx
import numpy as np
import pytest
from scipy import linalg, sparse

from hopscope.io.store.migration import lacks_a_factor
from hopscope.models import registry
from hopscope.models.matrices import solvers, walk_matrix_approximation
from hopscope.models.matrices.walk_matrix import exact_matrix
from tests.models.graphs import as_network, embed, grouped_network, with_stray_pairs

MAIN = grouped_network(520)
CLIQUE = 1 - np.eye(6)
EQUAL_COMPONENTS = as_network(sparse.block_diag([MAIN.adjacency] + [3 * CLIQUE] * 30))
BRANCHES = as_network(nx.to_scipy_sparse_array(nx.balanced_tree(3, 6)))
STRAY_PAIRS = with_stray_pairs(MAIN, 60)
CASES = [
    pytest.param("svd", EQUAL_COMPONENTS, {"dimensions": 40}, id="svd"),
    pytest.param("svd", BRANCHES, {"dimensions": 16}, id="svd, connected"),
    pytest.param(
        "spectral",
        as_network(sparse.block_diag([MAIN.adjacency] + [np.eye(4, k=1) + np.eye(4, k=-1)] * 30)),
        {"dimensions": 48},
        id="spectral",
    ),
    pytest.param("deepwalk_mf", EQUAL_COMPONENTS, {"dimensions": 40}, id="exact"),
    pytest.param("deepwalk_mf", EQUAL_COMPONENTS, {"dimensions": 40, "objective": "softmax"}, id="softmax"),
    pytest.param(
        "deepwalk_mf", EQUAL_COMPONENTS, {"dimensions": 40, "form": "approximate"}, id="approximate"
    ),
]


@contextmanager
def single_search():
    """The solvers without their second search, as they made the vectors of format 1."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solvers, "_missed_pairs", lambda _, values, vectors, *__: (values[:0], vectors[:, :0]))
        patch.setattr(walk_matrix_approximation, "_falls_short", lambda *_: False)
        yield


def values_and_dense_values(method, network, params, vectors):
    dense, vectors = network.adjacency.toarray(), vectors.astype(float)
    if method == "svd":
        return linalg.norm(vectors, axis=0), linalg.svdvals(dense)[: params.dimensions]
    if method == "deepwalk_mf":
        expected = linalg.svdvals(exact_matrix(network.adjacency, params))
        return np.square(vectors).sum(axis=0), expected[: params.dimensions]
    degrees = np.diag(dense.sum(axis=1))
    found, expected = (
        np.diag(vectors.T @ (degrees - dense) @ vectors),
        linalg.eigvalsh(degrees - dense, degrees),
    )
    found = found[found > 1e-6]
    return found, expected[expected > 1e-6][: len(found)]


@pytest.mark.parametrize(("method", "network", "options"), CASES)
def test_every_copy_is_found_and_vectors_without_one_are_recognised(method, network, options):
    params = registry.load(method).Params(**options)
    tolerance = 0.01 if "form" in options else 1e-5
    vectors = embed(method, network, **options).vectors
    np.testing.assert_allclose(*values_and_dense_values(method, network, params, vectors), rtol=tolerance)
    assert np.linalg.matrix_rank(vectors) == params.dimensions
    assert not lacks_a_factor(method, params, network, vectors)

    with single_search():
        stored = embed(method, network, **options).vectors
    # How many copies Lanczos stumbles on depends on the machine's rounding.
    right = np.allclose(*values_and_dense_values(method, network, params, stored), rtol=tolerance)
    assert lacks_a_factor(method, params, network, stored) != right


@pytest.mark.parametrize(
    ("method", "options"),
    [("svd", {}), ("spectral", {}), ("deepwalk_mf", {}), ("deepwalk_mf", {"form": "approximate"})],
)
def test_the_second_search_leaves_right_vectors_as_they_are(method, options):
    options = options | {"dimensions": 3}
    with single_search():
        stored = embed(method, STRAY_PAIRS, seed=1, **options).vectors
    np.testing.assert_array_equal(embed(method, STRAY_PAIRS, seed=1, **options).vectors, stored)
    assert not lacks_a_factor(method, registry.load(method).Params(**options), STRAY_PAIRS, stored)


def test_vectors_that_lack_one_copy_are_recognised():
    vectors = embed("svd", EQUAL_COMPONENTS, dimensions=41).vectors
    copy = np.flatnonzero(np.isclose(linalg.norm(vectors, axis=0), 15))[0]
    params = registry.load("svd").Params(dimensions=40)
    assert lacks_a_factor("svd", params, EQUAL_COMPONENTS, np.delete(vectors, copy, axis=1))


@pytest.mark.parametrize("items", [100, 600], ids=["dense", "lanczos"])
def test_right_singular_vectors_of_a_rectangular_matrix(items):
    main = sparse.random_array((300, items), density=0.02, rng=np.random.default_rng(0))
    matrix = sparse.csr_array(sparse.block_diag([main] + [np.full((2, 3), 1.4)] * 20))
    vectors = solvers.right_singular_vectors(matrix, 50, seed=0)
    expected = linalg.svd(matrix.toarray())[2][:50]
    np.testing.assert_allclose(vectors @ vectors.T, expected.T @ expected, atol=1e-8)


def test_right_singular_vectors_beyond_the_rank_are_zero():
    vectors = solvers.right_singular_vectors(sparse.csr_array(np.ones((4, 700), bool)), 3, seed=0)
    np.testing.assert_allclose(linalg.norm(vectors, axis=0), [1, 0, 0])
