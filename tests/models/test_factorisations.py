import numpy as np
import pytest
from scipy import linalg
from threadpoolctl import threadpool_limits

from tests.models.graphs import as_network, embed, grouped_network, with_stray_pairs

either_solver = pytest.mark.parametrize("nodes", [60, 700], ids=["dense", "lanczos"])


@either_solver
def test_svd_is_u_sigma(nodes):
    network = grouped_network(nodes)
    left, values, _ = np.linalg.svd(network.adjacency.toarray())
    vectors = embed("svd", network, dimensions=20).vectors
    np.testing.assert_allclose(abs(vectors), abs(left[:, :20] * values[:20]), atol=1e-5)


@pytest.mark.parametrize("method", ["svd", "spectral", "deepwalk_mf"])
def test_signs_do_not_depend_on_the_solvers_start(method):
    network = grouped_network(700)
    first, second = (embed(method, network, seed, dimensions=12).vectors for seed in (0, 1))
    np.testing.assert_allclose(first, second, atol=1e-5)


def test_svd_repeats_whatever_the_blas_threads():
    network = grouped_network(700)
    with threadpool_limits(1):
        alone = embed("svd", network, dimensions=100).vectors
    with threadpool_limits(2):
        np.testing.assert_array_equal(embed("svd", network, dimensions=100).vectors, alone)


def test_svd_of_a_star_repeats_although_its_rank_is_two():
    star = np.zeros((700, 700))
    star[0, 1:] = star[1:, 0] = 1
    first, again = (embed("svd", as_network(star), dimensions=8).vectors for _ in range(2))
    np.testing.assert_array_equal(first, again)
    np.testing.assert_allclose(first @ first.T, star @ star, atol=1e-3)


@either_solver
def test_svd_gives_zero_vectors_to_components_that_it_does_not_reach(nodes):
    vectors = embed("svd", with_stray_pairs(grouped_network(nodes), 3), dimensions=8).vectors
    np.testing.assert_array_equal(vectors.any(axis=1), np.arange(nodes + 6) < nodes)


@either_solver
def test_spectral_solves_the_generalised_eigenproblem(nodes):
    network = grouped_network(nodes)
    degrees = np.diag(network.adjacency.sum(axis=1))
    solutions = linalg.eigh(degrees - network.adjacency.toarray(), degrees)[1]
    vectors = embed("spectral", network, dimensions=10).vectors
    np.testing.assert_allclose(abs(vectors), abs(solutions[:, 1:11]), atol=1e-6)


@either_solver
@pytest.mark.parametrize(("pairs", "flat_columns"), [(1, 1), (40, 3)])
def test_spectral_keeps_the_main_components_structure_among_stray_pairs(nodes, pairs, flat_columns):
    main = grouped_network(nodes)
    network = with_stray_pairs(main, pairs)
    vectors = embed("spectral", network, dimensions=12).vectors
    alone = embed("spectral", main, dimensions=12 - flat_columns).vectors
    np.testing.assert_allclose(vectors[:nodes, flat_columns:], alone, atol=1e-6)
    np.testing.assert_allclose(vectors[nodes::2], vectors[nodes + 1 :: 2], atol=1e-6)
    weighted = vectors.T * network.adjacency.sum(axis=1)
    np.testing.assert_allclose(weighted @ vectors, np.eye(12), atol=1e-5)
