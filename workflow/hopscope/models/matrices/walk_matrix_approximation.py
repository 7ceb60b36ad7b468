"""deepwalk_mf without the n × n matrix: NetMF's eigenvalue approximation, rebuilt a few rows at a time."""

import logging
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components
from threadpoolctl import threadpool_limits

from hopscope.models.matrices.solvers import normalised, tidy_vectors
from hopscope.models.matrices.walk_matrix import SOFTMAX_FLOOR, take_logarithm
from hopscope.models.matrices.walk_matrix_params import WalkMatrixParams

logger = logging.getLogger(__name__)

_RANK = 512
_FILTER_ROUNDS = 5
_FILTER_DEGREE = 5
_PASSES = 3
_SPARE_COLUMNS = 64
_BLOCK_ROWS = 512
_ACCURACY = 0.01  # of a singular value
_ROUNDING = 1e-5  # of the largest singular value
_INDEPENDENT = 1e-3


class ApproximateMatrix:
    """Rows of M. The first step and each component's stationary distribution are exact; what steps 2 to t
    add to them comes from the walk's `rank` slowest modes."""

    def __init__(self, adjacency: sparse.csr_array, params: WalkMatrixParams, rank: int, seed: int) -> None:
        self._params = params
        self._degrees = degrees = adjacency.sum(axis=1)
        self.components = labels = connected_components(adjacency, directed=False)[1]
        self._first_step = sparse.csr_array(sparse.diags_array(1 / (params.window * degrees)) @ adjacency)

        stationary = degrees / np.bincount(labels, degrees)[labels]
        flat = sparse.csr_array((np.sqrt(stationary), (np.arange(len(labels)), labels)), dtype=np.float32)
        values, modes = slowest_modes(normalised(adjacency).astype(np.float32), flat, rank, seed)
        later_steps = (np.append(1.0, values) ** np.arange(2, params.window + 1)[:, None]).sum(axis=0)
        roots = np.sqrt(degrees / degrees.mean())[:, None]
        self.modes = np.column_stack([np.ones(len(labels)), modes / roots]).astype(np.float32)
        arrivals = np.column_stack([stationary, modes * roots]) * (later_steps / params.window)
        self._arrivals = arrivals.astype(np.float32)

    def rows(self, rows: slice) -> np.ndarray:
        block = self.modes[rows] @ self._arrivals.T
        if self.components.any():
            block *= self.components[rows, None] == self.components
        first = self._first_step[rows].tocoo()
        block[first.row, first.col] += first.data
        return take_logarithm(block, self._degrees, self._params)


class Factors(NamedTuple):
    left: np.ndarray
    values: np.ndarray
    right: np.ndarray


class KrylovSearch:
    """An orthonormal basis that grows by one block with each pass over M, and M times that basis."""

    def __init__(self, start: np.ndarray) -> None:
        self._basis = np.empty((len(start), 0), np.float32)
        self._images: list[np.ndarray] = []
        self._directions = start

    def begin_pass(self) -> None:
        self._fresh = _orthonormal(np.hstack([self._basis, self._directions]))[:, self._basis.shape[1] :]
        self._basis = np.hstack([self._basis, self._fresh])
        self._images.append(np.empty_like(self._fresh))
        self._directions = np.zeros_like(self._fresh)

    def take(self, rows: slice, block: np.ndarray) -> None:
        image = self._images[-1]
        image[rows] = block @ self._fresh
        if len(self._images) < _PASSES:
            self._directions += block.T @ image[rows]

    def factors(self, count: int) -> Factors:
        return _factors(self._basis, np.hstack(self._images), count)


def factorise_approximately(adjacency: sparse.csr_array, params: WalkMatrixParams, seed: int) -> np.ndarray:
    """U√Σ by block Krylov iteration, started from the walk's modes, which are close to the answer.

    The modes cannot tell equal components apart, so they lead to only a few copies of their shared values.
    The smaller components get a search of their own.
    """
    nodes, dimensions = adjacency.shape[0], params.dimensions
    width = dimensions + _SPARE_COLUMNS
    with threadpool_limits(1, user_api="blas"):
        matrix = ApproximateMatrix(adjacency, params, min(nodes, max(_RANK, 2 * dimensions)), seed)
        searches = [KrylovSearch(matrix.modes[:, :width])]
        if matrix.components.any():
            searches.append(KrylovSearch(_within_components(adjacency, matrix.components, params, seed)))
        for number in range(1, _PASSES + 1):
            logger.info("pass %d of %d over the matrix", number, _PASSES)
            for search in searches:
                search.begin_pass()
            for start in range(0, nodes, _BLOCK_ROWS):
                rows = slice(start, start + _BLOCK_ROWS)
                block = matrix.rows(rows)
                for search in searches:
                    search.take(rows, block)
        best = searches[0].factors(dimensions)
        for search in searches[1:]:
            merged = _merged(best, search.factors(width))
            best = merged if _falls_short(best.values, merged.values) else best
    return tidy_vectors(best.left * np.sqrt(best.values))


def _within_components(
    adjacency: sparse.csr_array, components: np.ndarray, params: WalkMatrixParams, seed: int
) -> np.ndarray:
    """Random columns, each on one component but the largest, the weightiest in M first."""
    sizes, volumes = np.bincount(components), np.bincount(components, adjacency.sum(axis=1))
    if params.objective == "negative":
        contrast = volumes.sum() / (params.negatives * volumes)
    else:
        contrast = len(components) / (SOFTMAX_FLOOR * sizes)
    ranked = np.argsort(-sizes * np.log(contrast), kind="stable")  # about the block's first singular value
    width = min(params.dimensions + _SPARE_COLUMNS, len(components) - sizes.max())
    inside = components[:, None] == np.resize(ranked[ranked != sizes.argmax()], width)
    return inside * np.random.default_rng(seed).random(inside.shape, dtype=np.float32)


def _factors(basis: np.ndarray, image: np.ndarray, count: int) -> Factors:
    left, values, rotation = linalg.svd(image, full_matrices=False)
    return Factors(left[:, :count].copy(), values[:count], basis @ rotation[:count].T)


def _merged(first: Factors, second: Factors) -> Factors:
    """The best factors within both spans, as many as `first` has."""
    right = np.hstack([first.right, second.right])
    image = np.hstack([first.left * first.values, second.left * second.values])
    squares, mixtures = linalg.eigh(right.T @ right, driver="evd")
    orthonormalise = mixtures[:, squares > _INDEPENDENT] / np.sqrt(squares[squares > _INDEPENDENT])
    return _factors(right @ orthonormalise, image @ orthonormalise, len(first.values))


def _falls_short(values: np.ndarray, best: np.ndarray) -> bool:
    return bool((values < (1 - _ACCURACY) * best - _ROUNDING * best[0]).any())


def slowest_modes(
    walk: sparse.csr_array, flat: sparse.csr_array, rank: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """About the `rank` largest eigenpairs of `walk`, with those in the columns of `flat` set to zero.

    Chebyshev-filtered subspace iteration. Lanczos would spend most of its time telling apart the crowded
    eigenvalues at the low end, which count for little here.
    """

    def step(block: np.ndarray) -> np.ndarray:
        return walk @ block - flat @ (flat.T @ block)

    modes = np.random.default_rng(seed).standard_normal((walk.shape[0], rank), dtype=np.float32)
    unwanted_up_to = 0.0
    for number in range(1, _FILTER_ROUNDS + 1):
        logger.info("round %d of %d towards the walk's %d slowest modes", number, _FILTER_ROUNDS, rank)
        centre, radius = (unwanted_up_to - 1) / 2, (unwanted_up_to + 1) / 2
        previous, modes = modes, (step(modes) - centre * modes) / radius
        for _ in range(_FILTER_DEGREE - 1):
            previous, modes = modes, (step(modes) - centre * modes) * (2 / radius) - previous
        modes = _orthonormal(modes)
        values, rotation = linalg.eigh(modes.T @ step(modes), driver="evd")
        modes = modes @ rotation
        unwanted_up_to = max(0.0, float(values[0]))
    return values[::-1], modes[:, ::-1]


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(linalg.qr(columns, mode="economic")[0])
