"""The matrix that DeepWalk fits, in closed form."""

import logging
import math

import numpy as np
from scipy import sparse

from hopscope.core.memory import require_memory
from hopscope.models.matrices.solvers import gram, leading_eigenpairs, row_shares, tidy_vectors
from hopscope.models.matrices.walk_matrix_params import WalkMatrixParams

logger = logging.getLogger(__name__)

SOFTMAX_FLOOR = 0.01  # times 1/n, the chance of a context drawn uniformly
_COLUMNS = 64  # few enough for a block to stay in the processor's cache


def mean_transitions(adjacency: sparse.csr_array, window: int) -> np.ndarray:
    """Ā = (A + … + Aᵗ)/t, with A the rows of `adjacency` divided by their sums. It may be directed."""
    step = row_shares(adjacency)
    by_column = step.tocsc()
    mean = np.empty(step.shape)
    for start in range(0, len(mean), _COLUMNS):
        columns = slice(start, start + _COLUMNS)
        total = first = by_column[:, columns].toarray(order="C")
        for _ in range(window - 1):
            total = first + step @ total
        mean[:, columns] = total / window
    return mean


def take_logarithm(transitions: np.ndarray, degrees: np.ndarray, params: WalkMatrixParams) -> np.ndarray:
    """Turn rows of Ā into rows of the objective's matrix M, in place."""
    if params.objective == "negative":
        transitions *= (degrees.sum() / (params.negatives * degrees)).astype(transitions.dtype)
        np.maximum(transitions, 1, out=transitions)
    else:
        np.maximum(transitions, SOFTMAX_FLOOR / len(degrees), out=transitions)
    np.log(transitions, out=transitions)
    if params.objective == "softmax" and params.bias == "count":
        transitions += math.log(2 * params.window)
    return transitions


def exact_matrix(adjacency: sparse.csr_array, params: WalkMatrixParams) -> np.ndarray:
    return take_logarithm(mean_transitions(adjacency, params.window), adjacency.sum(axis=1), params)


def factorise_exactly(adjacency: sparse.csr_array, params: WalkMatrixParams, seed: int) -> np.ndarray:
    nodes = adjacency.shape[0]
    require_memory(9 * nodes**2, f"The exact deepwalk_mf of {nodes:,} nodes", "Set `form: approximate`.")
    logger.info("building and factorising the %d × %d matrix", nodes, nodes)
    matrix = exact_matrix(adjacency, params)
    symmetric = matrix if params.objective == "negative" else gram(matrix)
    values, vectors = leading_eigenpairs(symmetric, params.dimensions, seed)
    singular_values = abs(values) if params.objective == "negative" else np.sqrt(abs(values))
    return tidy_vectors(vectors * np.sqrt(singular_values))
