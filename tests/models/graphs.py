"""Small seeded networks for the model tests."""

import numpy as np
from scipy import sparse

from hopscope.core.network import Network
from hopscope.models import registry
from hopscope.models.base import Training


def as_network(matrix):
    adjacency = sparse.csr_array(matrix, dtype=np.float64)
    adjacency.sort_indices()
    return Network(np.array([f"n{node}" for node in range(adjacency.shape[0])], dtype=object), adjacency)


def grouped_network(nodes, groups=3, seed=0):
    """Connected and weighted, with uneven degrees. Node i is in group i % groups."""
    rng = np.random.default_rng(seed)
    group = np.arange(nodes) % groups
    activity = rng.uniform(0.3, 1.7, nodes)
    chance = np.where(group[:, None] == group, 8 * groups, 0.7) / nodes * np.outer(activity, activity)
    linked = (rng.random((nodes, nodes)) < chance) | np.eye(nodes, k=groups, dtype=bool)
    linked[0, 1:groups] = True
    upper = np.triu(linked * rng.uniform(0.5, 3, (nodes, nodes)), 1)
    return as_network(upper + upper.T)


def with_stray_pairs(network, pairs):
    pair = np.array([[0, 0.1], [0.1, 0]])
    return as_network(sparse.block_diag([network.adjacency] + [sparse.csr_array(pair)] * pairs))


def embed(method, network, seed=0, **params):
    return registry.embed(method, Training(network, seed), registry.load(method).Params(**params))


def cosines(vectors):
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    units = vectors / np.where(lengths > 0, lengths, 1)
    return units @ units.T


def share_nearest_in_own_group(vectors, groups=3):
    nearest = (cosines(vectors) - 3 * np.eye(len(vectors))).argmax(axis=1)
    return np.mean(nearest % groups == np.arange(len(vectors)) % groups)
