"""Converged, seeded matrix factorisations. BLAS keeps to one thread, so that results repeat exactly."""

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, eigsh
from threadpoolctl import threadpool_limits

Matrix: TypeAlias = np.ndarray | sparse.csr_array | LinearOperator
Order: TypeAlias = Literal["size", "value"]

_DENSE_ROWS = 600
_ROUNDING = 1e-10
_CHECK_TOLERANCE = 1e-8
_ARPACK_ORDER = {"size": "LM", "value": "LA"}


def leading_eigenpairs(
    matrix: Matrix, count: int, seed: int, *, by: Order = "size"
) -> tuple[np.ndarray, np.ndarray]:
    """The `count` largest eigenvalues of a symmetric matrix, largest first, and their vectors as columns.

    Lanczos sees one direction of each eigenspace, and further copies of a repeated value only by the luck
    of rounding. So the space that it leaves is searched again, until nothing there beats a kept value.
    """
    rows = matrix.shape[0]
    with threadpool_limits(1, user_api="blas"):
        if _is_small(rows, count):
            values, vectors = linalg.eigh(matrix @ np.eye(rows), driver="evd")
            return _largest(values, vectors, count, by)
        rng = np.random.default_rng(seed)
        values, vectors = _largest(*_lanczos(matrix, count, by, rng), count, by)
        while True:
            more_values, more_vectors = _missed_pairs(matrix, values, vectors, by, rng)
            if not len(more_values):
                return values, vectors
            values, vectors = _largest(
                np.append(values, more_values), np.hstack([vectors, more_vectors]), count, by
            )


def gram(matrix: np.ndarray | sparse.sparray) -> LinearOperator:
    """M Mᵀ, whose eigenpairs are M's squared singular values and its left singular vectors."""
    return symmetric_operator(matrix.shape[0], lambda block: matrix @ (matrix.T @ block))


def symmetric_operator(rows: int, multiply: Callable[[np.ndarray], np.ndarray]) -> LinearOperator:
    return LinearOperator((rows, rows), matvec=multiply, matmat=multiply, dtype=np.float64)


def right_singular_vectors(matrix: np.ndarray | sparse.csr_array, count: int, seed: int) -> np.ndarray:
    """V's first `count` columns, one row per column of `matrix`. Those beyond its rank are zero."""
    tall = matrix.astype(np.float64, copy=False)
    product = tall.T @ tall if _is_small(tall.shape[1], count) else gram(tall.T)
    squares, vectors = leading_eigenpairs(product, count, seed)
    return vectors * (squares > _ROUNDING * squares[0])


def _is_small(rows: int, count: int) -> bool:
    return rows <= max(_DENSE_ROWS, 4 * count)  # Lanczos needs a basis well below the matrix's size


def _merit(values: np.ndarray, by: Order) -> np.ndarray:
    return abs(values) if by == "size" else values


def _largest(values: np.ndarray, vectors: np.ndarray, count: int, by: Order) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(-_merit(values, by), kind="stable")[:count]
    return values[order], vectors[:, order]


def _lanczos(
    matrix: Matrix, count: int, by: Order, rng: np.random.Generator, tolerance: float = 0
) -> tuple[np.ndarray, np.ndarray]:
    start = rng.standard_normal(matrix.shape[0])
    return eigsh(matrix, count, which=_ARPACK_ORDER[by], v0=start, tol=tolerance, rng=rng)


def _missed_pairs(
    matrix: Matrix, values: np.ndarray, vectors: np.ndarray, by: Order, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Eigenpairs orthogonal to `vectors` that beat one of `values`: at least one, if there is any."""
    probe = rng.standard_normal(len(vectors))
    scale = max(abs(values).max(), linalg.norm(matrix @ probe) / linalg.norm(probe))
    to_beat = _merit(values, by) + _ROUNDING * scale
    parked = 0 if by == "size" else values.min() - scale  # the kept vectors' eigenvalue from here on

    def multiply(block: np.ndarray) -> np.ndarray:
        kept = vectors.T @ block
        image = matrix @ (block - vectors @ kept)
        return image - vectors @ (vectors.T @ image - parked * kept)

    rest = symmetric_operator(len(vectors), multiply)
    if (rest @ probe).any():  # ARPACK refuses a zero matrix
        best = _merit(_lanczos(rest, 1, by, rng, _CHECK_TOLERANCE)[0], by)
        if beaten := int((best > to_beat).sum()):
            more_values, more_vectors = _lanczos(rest, beaten, by, rng)
            better = _merit(more_values, by) > to_beat.min()
            return more_values[better], more_vectors[:, better]
    return values[:0], vectors[:, :0]


def normalised(adjacency: sparse.csr_array) -> sparse.csr_array:
    """D^-½ S D^-½: the symmetric matrix that has the random walk's eigenvalues."""
    scale = sparse.diags_array(adjacency.sum(axis=1) ** -0.5)
    return sparse.csr_array(scale @ adjacency @ scale)


def row_shares(matrix: sparse.csr_array) -> sparse.csr_array:
    """The matrix with each row divided by its sum. Of an adjacency, that is a random walk's step."""
    shares = matrix.data / np.repeat(matrix.sum(axis=1), np.diff(matrix.indptr))
    return sparse.csr_array((shares, matrix.indices, matrix.indptr), shape=matrix.shape)


def scale_rows_to_unit_length(vectors: np.ndarray) -> np.ndarray:
    """Scale the rows in place, and return them. A row of zeros stays one."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    vectors /= np.where(lengths > 0, lengths, 1)[:, None]
    return vectors


def tidy_vectors(vectors: np.ndarray) -> np.ndarray:
    """Remove what a solver leaves arbitrary: each column's sign, and rows of mere rounding error.

    Such rows belong to components that no kept factor reaches. Cosine would read a direction into them.
    """
    sizes = abs(vectors)
    peaks = vectors[sizes.argmax(axis=0), np.arange(vectors.shape[1])]
    tidy = np.ascontiguousarray(vectors * np.where(peaks < 0, -1, 1), dtype=np.float32)
    tidy[sizes.max(axis=1) < _ROUNDING * sizes.max()] = 0
    return tidy
