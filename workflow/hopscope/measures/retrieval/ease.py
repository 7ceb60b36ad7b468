"""EASE (Steck 2019), a linear model of each item from all the others."""

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from hopscope.core.compute import slices
from hopscope.core.errors import InputError
from hopscope.core.memory import require_memory
from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.retrieval.ranking import Scorer
from hopscope.measures.retrieval.settings import Ease

_BLOCK_ENTRIES = 2**23


def ease(queries: Queries, given: sparse.csr_array, params: Ease) -> tuple[Scorer, int]:
    """With P = (XᵀX + λ)⁻¹, an item j scores −Σᵢ P[i, j] / P[j, j] over the given i ≠ j.

    With fewer baskets than items, λP = 1 − Xᵀ(XXᵀ + λ)⁻¹X needs only the smaller inverse.
    """
    baskets, size = queries.train.shape
    if baskets < size and baskets <= params.max_items:
        train, holders = queries.train, queries.train.T.tocsr()
        inverse = _inverse_gram(train, params.penalty)
        overlaps = np.concatenate(
            [holders[part].multiply(holders[part] @ inverse).sum(axis=1) for part in _blocks(size, baskets)]
        )

        def by_baskets(block: slice) -> np.ndarray:
            scores = ((given[block] @ holders).toarray() @ inverse) @ train
            askers, own = given[block].nonzero()
            scores[askers, own] -= overlaps[own]  # an item is no reason to offer itself
            return np.divide(scores, 1 - overlaps, order="C")

        return by_baskets, size

    reach = min(size, params.max_items)
    given = given[:, :reach]
    weights = _inverse_gram(queries.train[:, :reach].T.tocsr(), params.penalty)
    weights /= -weights.diagonal()
    np.fill_diagonal(weights, 0)
    return lambda block: np.pad(given[block] @ weights, ((0, 0), (0, size - reach))), reach


def _inverse_gram(rows: sparse.csr_array, penalty: float) -> np.ndarray:
    """(rows · rowsᵀ + penalty)⁻¹, made in place in one float32 matrix."""
    size, columns = rows.shape[0], rows.T.tocsr()
    require_memory(5 * size**2, f"EASE, with a matrix of {size:,} rows,", "Lower its `max_items`.")
    matrix = np.empty((size, size), np.float32)
    for part in _blocks(size, size):
        (rows[part] @ columns).toarray(out=matrix[part])
    matrix.flat[:: size + 1] += penalty
    _, failed = lapack.spotrf(matrix.T, overwrite_a=True, clean=False)
    if failed or lapack.spotri(matrix.T, overwrite_c=True)[1]:
        raise InputError(f"EASE cannot be solved with a `penalty` as low as {penalty:g}. Raise it.")
    for part in slices(size, 256):  # LAPACK filled the lower triangle
        matrix[: part.start, part] = matrix[part, : part.start].T
        matrix[part, part] = np.tril(matrix[part, part]) + np.tril(matrix[part, part], -1).T
    return matrix


def _blocks(rows: int, width: int) -> list[slice]:
    return slices(rows, max(1, _BLOCK_ENTRIES // width))
