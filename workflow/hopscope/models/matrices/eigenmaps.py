"""The smoothest non-constant solutions of L y = λ D y, on connected and disconnected networks."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator

from hopscope.models.matrices.solvers import leading_eigenpairs, normalised, symmetric_operator, tidy_vectors


def eigenmaps(adjacency: sparse.csr_array, dimensions: int, seed: int) -> np.ndarray:
    """Each extra component adds a solution with λ = 0, which says only what component a node is in.

    Those get at most a quarter of the dimensions, so that a few hundred stray pairs cannot take them all.
    """
    degrees = adjacency.sum(axis=1)
    components, labels = connected_components(adjacency, directed=False)
    volumes = np.bincount(labels, degrees)
    flat = sparse.csr_array((np.sqrt(degrees / volumes[labels]), (np.arange(len(labels)), labels)))
    within = min(dimensions - min(components - 1, dimensions // 4), len(labels) - components)
    between = min(dimensions - within, components - 1)
    columns = [
        flat @ _component_contrasts(volumes, between, seed),
        leading_eigenpairs(_walk_within_components(adjacency, flat), within, seed, by="value")[1],
        np.zeros((len(degrees), dimensions - between - within)),  # n nodes have only n - 1 solutions
    ]
    return tidy_vectors(np.hstack(columns) / np.sqrt(degrees)[:, None])


def _component_contrasts(volumes: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Orthonormal mixtures of the components, all orthogonal to the constant solution."""
    mixtures = np.random.default_rng(seed).standard_normal((len(volumes), count))
    return np.linalg.qr(np.column_stack([np.sqrt(volumes), mixtures])).Q[:, 1:]


def _walk_within_components(adjacency: sparse.csr_array, flat: sparse.csr_array) -> LinearOperator:
    """The normalised walk, with the flat solutions moved from eigenvalue 1 to -2, below all others."""
    walk = normalised(adjacency)
    return symmetric_operator(walk.shape[0], lambda block: walk @ block - 3 * (flat @ (flat.T @ block)))
