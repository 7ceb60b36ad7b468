"""ProNE's two stages, in single precision so that a million nodes fit."""

import numpy as np
from scipy import linalg, sparse
from scipy.special import iv as bessel
from threadpoolctl import threadpool_limits

from hopscope.models.matrices.solvers import (
    gram,
    leading_eigenpairs,
    row_shares,
    scale_rows_to_unit_length,
    tidy_vectors,
)
from hopscope.models.matrices.walk_matrix_params import EXACT_NODES

_NOISE_POWER = 0.75
_POWER_ITERATIONS = 5  # as in the authors' code
_ROUNDING = 1e-12  # of the largest squared singular value


def edge_factors(adjacency: sparse.csr_array, dimensions: int, seed: int) -> np.ndarray:
    """U√Σ, with unit rows, of the log ratio of each step's chance to that of noise."""
    matrix = row_shares(adjacency)
    noise = matrix.sum(axis=0) ** _NOISE_POWER
    matrix.data = np.log(matrix.data * (noise.sum() / noise)[matrix.indices])
    if matrix.shape[0] <= EXACT_NODES:
        squares, left = leading_eigenpairs(gram(matrix), dimensions, seed)
    else:
        from sklearn.utils.extmath import randomized_svd

        matrix = matrix.astype(np.float32)
        with threadpool_limits(1, user_api="blas"):
            left, values = randomized_svd(matrix, dimensions, n_iter=_POWER_ITERATIONS, random_state=seed)[:2]
        squares = values**2
    left *= _without_rounding(squares) ** 0.25
    return scale_rows_to_unit_length(tidy_vectors(left))


def smoothed(
    adjacency: sparse.csr_array, factors: np.ndarray, mu: float, theta: float, steps: int
) -> np.ndarray:
    """The factors after a band filter around `mu` and one more step along the edges, orthogonal again."""
    identity = sparse.eye_array(adjacency.shape[0], format="csr")
    with_loops = adjacency + identity
    shifted_laplacian = ((1 - mu) * identity - row_shares(with_loops)).astype(np.float32)
    with_loops = (with_loops / with_loops.max()).astype(np.float32)  # unit rows undo the scale
    return _orthogonalised(with_loops @ (factors - _filtered(shifted_laplacian, factors, theta, steps)))


def _filtered(
    shifted_laplacian: sparse.csr_array, factors: np.ndarray, theta: float, steps: int
) -> np.ndarray:
    """Chebyshev's series for exp(−θZ) times the factors, with Z = M²/2 − I."""

    def times_z(block: np.ndarray) -> np.ndarray:
        product = shifted_laplacian @ (shifted_laplacian @ block)
        product /= 2
        product -= block
        return product

    weights = (2 * (-1) ** np.arange(steps) * bessel(np.arange(steps), theta)).astype(np.float32)
    previous, term = factors, times_z(factors)
    series = weights[0] / 2 * previous + weights[1] * term
    for weight in weights[2:]:
        previous, term = term, 2 * times_z(term) - previous
        series += weight * term
    return series


def _orthogonalised(block: np.ndarray) -> np.ndarray:
    """U√Σ of a tall matrix, with unit rows. As a product with V, it keeps the rows of zeros exact."""
    with threadpool_limits(1, user_api="blas"):
        precise = block.astype(np.float64)
        squares, right = linalg.eigh(precise.T @ precise, driver="evd")
        del precise
        roots = _without_rounding(squares) ** 0.25
        rotation = (right / np.where(roots > 0, roots, np.inf))[:, ::-1]
        return scale_rows_to_unit_length(tidy_vectors(block @ rotation.astype(np.float32)))


def _without_rounding(squares: np.ndarray) -> np.ndarray:
    return np.where(squares > _ROUNDING * squares.max(), squares, 0)
