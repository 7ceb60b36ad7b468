"""The arithmetic of `graph_filter`, in single precision: one SVD, and the many filters that it gives."""

from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from hopscope.data.recency import decayed_counts

SEED = 0  # not the run's: like an exact SVD, the model gives the same rows the same vectors
_ITERATIONS = 3
_SPARE_COLUMNS = 10
_COLUMNS = 128  # multiplied at a time, so that no block of all baskets by all dimensions is ever held
_TREND_POWER = 0.75
_ROUNDING = 1e-5  # of the largest squared singular value


class Setting(NamedTuple):
    """The parameters of `graph_filter`, at the values that tuning starts from."""

    dimensions: int = 128
    knee: int = 32
    basket_power: float = 0.25
    item_power: float = 0.2
    query_power: float = 0.25
    popularity: float = 0.0
    half_life: float | None = None

    @property
    def factorisation(self) -> tuple[int, float, float]:
        return self.dimensions, self.basket_power, self.item_power


class Factors(NamedTuple):
    squares: np.ndarray  # of the singular values, from the largest down; 0 beyond the matrix's rank
    right: np.ndarray


def factorise(contents: sparse.csr_array, count: int, basket_power: float, item_power: float) -> Factors:
    """A randomised SVD of the matrix, with rows and columns divided by these powers of their sums."""
    sizes = np.diff(contents.indptr)
    matrix = contents.copy()
    matrix.data = np.repeat(np.maximum(sizes, 1, dtype=np.float32) ** -basket_power, sizes)
    matrix.data *= (_counts(contents) ** -item_power)[contents.indices]
    few_baskets = matrix.shape[0] < matrix.shape[1]
    squares, vectors = _left_factors(matrix if few_baskets else matrix.T.tocsr(), count)
    squares[squares < _ROUNDING * squares[0]] = 0
    right = matrix.T @ (vectors / np.sqrt(np.where(squares, squares, 1))) if few_baskets else vectors
    beyond = (0, count - len(squares))
    return Factors(np.pad(squares, beyond), np.pad(right, ((0, 0), beyond)) if beyond[1] else right)


def filtered(
    contents: sparse.csr_array, times: np.ndarray | None, factors: Factors, setting: Setting
) -> tuple[np.ndarray, np.ndarray]:
    """Each item's vector, and its weight in a query."""
    squares, counts = factors.squares, _counts(contents)
    knee = squares[min(setting.knee, int(np.count_nonzero(squares)) - 1)]
    lengths = counts**setting.popularity
    if setting.half_life is not None:
        recent = decayed_counts(contents.indices, times, setting.half_life, len(counts))
        # The item's share of recent rows over that of all items, as if it had one average row more.
        lengths *= ((recent * (contents.nnz / recent.sum()) + 1) / (counts + 1)) ** _TREND_POWER
    vectors = factors.right * (squares / (squares + knee))
    vectors *= lengths[:, None]
    return vectors, counts**-setting.query_power / lengths


def _counts(contents: sparse.csr_array) -> np.ndarray:
    return np.maximum(np.bincount(contents.indices, minlength=contents.shape[1]), 1).astype(np.float32)


def _left_factors(matrix: sparse.csr_array, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The leading eigenpairs of M Mᵀ, by subspace iteration unless that would take most of them."""
    rows, transposed = matrix.shape[0], matrix.T.tocsr()
    if rows <= 1.5 * count + _SPARE_COLUMNS:
        squares, vectors = linalg.eigh((matrix @ transposed).toarray(), driver="evd")
        return squares[::-1][:count], vectors[:, ::-1][:, :count]

    def image(block: np.ndarray) -> np.ndarray:
        parts = np.array_split(block, -(-count // _COLUMNS), axis=1)
        return np.hstack([matrix @ (transposed @ part) for part in parts])

    basis = np.random.default_rng(SEED).standard_normal((rows, count + _SPARE_COLUMNS), dtype=np.float32)
    for _ in range(_ITERATIONS):
        basis = _orthonormal(image(basis))
    squares, rotation = linalg.eigh(basis.T @ image(basis), driver="evd")
    return squares[::-1][:count], basis @ rotation[:, ::-1][:, :count].copy()


def _orthonormal(block: np.ndarray) -> np.ndarray:
    """By Cholesky's method, which is several times as fast as a QR decomposition."""
    products = block.T @ block
    products[np.diag_indices_from(products)] *= 1 + 1e-4
    return block @ linalg.lapack.strtri(linalg.cholesky(products, check_finite=False))[0]
