"""Source and target vectors for a directed graph, whose product approximates a matrix of its arcs."""

import math

import numpy as np
from scipy import sparse

from hopscope.core.memory import require_memory
from hopscope.core.network import Network
from hopscope.core.vectors import Vectors
from hopscope.models.base import Embedding
from hopscope.models.matrices.solvers import right_singular_vectors, row_shares, tidy_vectors
from hopscope.models.matrices.walk_matrix import mean_transitions, take_logarithm
from hopscope.models.matrices.walk_matrix_params import WalkMatrixParams

_DAMPING = 0.99
_PAGERANK_STEPS = 1000


def two_sided(
    network: Network, matrix: np.ndarray | sparse.csr_array, dimensions: int, seed: int
) -> Embedding:
    """V√Σ as the targets' vectors, and U√Σ as the sources'."""
    right = tidy_vectors(right_singular_vectors(matrix, dimensions, seed))
    left = matrix @ right
    roots = np.linalg.norm(left, axis=0).astype(np.float32) ** 0.5
    sources = (left / np.where(roots > 0, roots, 1)).astype(np.float32)
    return Embedding(right * roots, users=Vectors(sources, network.ids, "The source vectors"))


def walk_matrix(arcs: sparse.csr_array, params: WalkMatrixParams) -> np.ndarray:
    """M for walks along the arcs, where only the nodes that follow are contexts."""
    nodes, advice = arcs.shape[0], "It has no approximate form. Use `svd`, or set `directed: false`."
    require_memory(9 * nodes**2, f"The directed deepwalk_mf of {nodes:,} nodes", advice)
    transitions = mean_transitions(arcs, params.window)
    contexts = pagerank(arcs) @ transitions
    matrix = take_logarithm(transitions, np.maximum(contexts, 1e-100), params)
    if params.objective == "softmax" and params.bias == "count":
        matrix -= math.log(2)  # a window has one side here
    return matrix


def pagerank(arcs: sparse.csr_array) -> np.ndarray:
    """Each node's share of a walk that starts again, from a random arc, at dead ends and now and then."""
    step, starts = row_shares(arcs), arcs.sum(axis=1) / arcs.sum()
    visits = starts
    for _ in range(_PAGERANK_STEPS):
        visits = _DAMPING * (visits @ step)
        visits += (1 - visits.sum()) * starts
    return visits
