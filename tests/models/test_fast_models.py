"""prone and fastrp against their definitions, in dense NumPy."""

import numpy as np
import pytest
from scipy.linalg import expm

from hopscope.models.matrices import prone_stages
from tests.models.graphs import as_network, cosines, embed, grouped_network, share_nearest_in_own_group

NETWORK = grouped_network(120)


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def shares(matrix):
    return matrix / matrix.sum(axis=1, keepdims=True)


def factors(matrix, dimensions):
    left, values, _ = np.linalg.svd(matrix)
    return unit(left[:, :dimensions] * np.sqrt(values[:dimensions]))


@pytest.mark.parametrize(("mu", "theta"), [(0.2, 0.5), (0.6, 1.0)])
def test_prone_is_the_filter_that_its_series_approximates(mu, theta):
    adjacency, identity = NETWORK.adjacency.toarray(), np.eye(120)
    noise = shares(adjacency).sum(axis=0) ** 0.75
    start = factors(np.log(np.where(adjacency > 0, shares(adjacency) / (noise / noise.sum()), 1)), 8)
    shifted = (1 - mu) * identity - shares(adjacency + identity)
    filtered = expm(-theta * (shifted @ shifted / 2 - identity)) @ start
    expected = factors((adjacency + identity) @ (start - filtered), 8)
    found = embed("prone", NETWORK, dimensions=8, mu=mu, theta=theta).vectors
    np.testing.assert_allclose(found @ found.T, cosines(expected), atol=1e-4)


def test_prone_on_a_large_network_follows_the_groups_and_repeats(monkeypatch):
    monkeypatch.setattr(prone_stages, "EXACT_NODES", 0)
    first, again = (embed("prone", NETWORK, dimensions=6).vectors for _ in range(2))
    np.testing.assert_array_equal(first, again)
    assert first.dtype == np.float32
    assert share_nearest_in_own_group(first) > 0.9


def test_fastrp_sums_the_weighted_steps():
    first_step = embed("fastrp", NETWORK, dimensions=16, weights=[1]).vectors
    step = shares(NETWORK.adjacency.toarray())
    second = unit(step @ first_step)
    third = unit(step @ second)
    found = embed("fastrp", NETWORK, dimensions=16).vectors
    np.testing.assert_allclose(found, second + third + unit(step @ third), atol=1e-5)


def test_fastrp_starts_from_sparse_signs():
    pairs = as_network(np.kron(np.eye(100), [[0, 1], [1, 0]]))  # one step gives each node its partner's start
    signs = np.sign(embed("fastrp", pairs, dimensions=128, weights=[1]).vectors)
    np.testing.assert_allclose(
        [np.mean(signs == sign) for sign in (-1, 0, 1)], [1 / 6, 2 / 3, 1 / 6], atol=0.01
    )
