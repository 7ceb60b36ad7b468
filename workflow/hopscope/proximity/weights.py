"""The weights of S, P̂ and Ĥ for a block of nodes, without an n × n array.

With U the row-normalised S, P̂ = UUᵀ − I, so P̂ times a block X is U(UᵀX) − X. A block is stored
with one column per node of the block, which lets the sparse products vectorise, and has BLOCK_ROWS columns:
those past its last node are zero.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from hopscope.core.compute import kernel, map_in_threads, slices
from hopscope.core.lanes import LANES, aligned_zeros, fma, load, prefetch, repeat, store
from hopscope.proximity.blocks import BINS, FIXED_POINT

BLOCK_ROWS = 32  # the products wait for memory, and a wider block of 60,000 nodes leaves the cache
_EDGES_AHEAD = 32  # how early a row is asked from memory
_EXACT_NORM_STEPS = 2e9  # the exact norms cost the sum of squared degrees
_PROJECTIONS = 512
_PROJECTIONS_AT_ONCE = 64


@dataclass(frozen=True)
class Similarity:
    """U and Uᵀ, which share S's sparsity pattern, and 1 / the norm of each row of P̂ (0 for none)."""

    indptr: np.ndarray
    indices: np.ndarray
    unit: np.ndarray
    unit_transposed: np.ndarray
    inverse_norms: np.ndarray
    second_histogram: np.ndarray  # of all of P, as in `weight_histograms`, where it was counted; else zeros

    def second_order(self, rows: np.ndarray) -> np.ndarray:
        """The cosines of `rows` with all nodes, P̂[:, rows]."""
        block = aligned_zeros(len(self.indptr) - 1, BLOCK_ROWS)
        _fill_row_cosines(self.indptr, self.indices, self.unit, self.unit_transposed, rows, block)
        return block

    def higher_order(self, rows: np.ndarray, second: np.ndarray, exclusive: bool) -> np.ndarray:
        """The weights H[:, rows], given P̂[:, rows] as `second`, which becomes P in place."""
        higher = self.times_gram(second)
        _finish_orders(self.indptr, self.indices, self.inverse_norms, rows, second, higher, exclusive)
        return higher

    def times_gram(self, block: np.ndarray) -> np.ndarray:
        """The product UUᵀ @ block."""
        halfway, product = aligned_zeros(*block.shape), aligned_zeros(*block.shape)
        _sparse_product(self.indptr, self.indices, self.unit_transposed, block, halfway)
        _sparse_product(self.indptr, self.indices, self.unit, halfway, product)
        return product


def similarity_of(adjacency: sparse.csr_array, *, may_estimate: bool, seed: int) -> Similarity:
    """What the weights of P and H are computed from.

    With `may_estimate`, norms that cost too much come from a random projection, linear in edges.
    Exact norms visit all of P. So a sample gets P's histogram with them, and the true class boundaries.
    """
    size, indptr, indices = adjacency.shape[0], adjacency.indptr, adjacency.indices
    degrees = np.diff(indptr)
    weights = adjacency.data / adjacency.data.max()
    row_norms = np.sqrt(np.add.reduceat(weights**2, indptr[:-1]))
    unit = (weights / np.repeat(row_norms, degrees)).astype(np.float32)
    unit_transposed = (weights / row_norms[indices]).astype(np.float32)
    histogram = np.zeros((BINS + 1, 2), np.int64)
    similarity = Similarity(indptr, indices, unit, unit_transposed, np.zeros(size, np.float32), histogram)

    def exact(block: slice) -> tuple[np.ndarray, np.ndarray]:
        return _survey_rows(indptr, indices, unit, unit_transposed, block.start, block.stop, may_estimate)

    def projected(number: int) -> np.ndarray:
        directions = aligned_zeros(size, _PROJECTIONS_AT_ONCE)
        directions[:] = (
            2 * np.random.default_rng([seed, number]).integers(0, 2, directions.shape, np.int8) - 1
        )
        projections = similarity.times_gram(directions)
        projections -= directions
        return np.einsum("ij,ij->i", projections, projections) / _PROJECTIONS

    if may_estimate and (degrees.astype(float) ** 2).sum() > _EXACT_NORM_STEPS:
        squares = np.sum(list(map_in_threads(projected, range(_PROJECTIONS // _PROJECTIONS_AT_ONCE))), axis=0)
    else:
        squares, blocks = np.empty(size), slices(size, 2048)
        for block, found in zip(blocks, map_in_threads(exact, blocks), strict=True):
            squares[block] = found[0]
            histogram += found[1]
    similarity.inverse_norms[squares > 0] = squares[squares > 0] ** -0.5
    return similarity


@kernel
def _fill_row_cosines(
    indptr: np.ndarray,
    indices: np.ndarray,
    unit: np.ndarray,
    unit_transposed: np.ndarray,
    rows: np.ndarray,
    block: np.ndarray,
) -> None:
    for column, node in enumerate(rows):
        for edge in range(indptr[node], indptr[node + 1]):
            shared = indices[edge]
            for onward in range(indptr[shared], indptr[shared + 1]):
                block[indices[onward], column] += unit[edge] * unit_transposed[onward]
        block[node, column] = 0


@kernel
def _survey_rows(
    indptr: np.ndarray,
    indices: np.ndarray,
    unit: np.ndarray,
    unit_transposed: np.ndarray,
    start: int,
    stop: int,
    counts_weights: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """The squared norms of the rows `start` to `stop` of P̂, and the histogram of those of P."""
    histogram = np.zeros((BINS + 1, 2), np.int64)
    row = np.zeros(len(indptr) - 1, np.float32)
    squares = np.zeros(stop - start)
    for node in range(start, stop):
        for edge in range(indptr[node], indptr[node + 1]):
            for onward in range(indptr[indices[edge]], indptr[indices[edge] + 1]):
                row[indices[onward]] += unit[edge] * unit_transposed[onward]
        row[node] = 0
        for linked in indices[indptr[node] : indptr[node + 1]]:
            row[linked] = -row[linked]  # in P̂, but not in P
        total = 0.0
        for shared in indices[indptr[node] : indptr[node + 1]]:
            for other in indices[indptr[shared] : indptr[shared + 1]]:
                total += np.float64(row[other]) ** 2
                if counts_weights and row[other] > 0:
                    place = min(int(row[other] * BINS), BINS)
                    histogram[place, 0] += 1
                    histogram[place, 1] += int(row[other] * FIXED_POINT + 0.5)
                row[other] = 0
        squares[node - start] = total
    return squares, histogram


@kernel
def _sparse_product(
    indptr: np.ndarray, indices: np.ndarray, values: np.ndarray, block: np.ndarray, out: np.ndarray
) -> None:
    """Multiply a sparse matrix by `block`, whose width is a multiple of the two registers that sum."""
    width, last_edge = block.shape[1], np.uint64(len(indices) - 1)  # unsigned indices need no sign check
    for node in range(len(indptr) - 1):
        for column in range(0, width, 2 * LANES):
            left = right = repeat(0)
            for edge in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                coming = indices[min(edge + np.uint64(_EDGES_AHEAD), last_edge)] * width + column
                prefetch(block, coming)
                prefetch(block, coming + LANES)
                value, offset = repeat(values[edge]), indices[edge] * width + column
                left = fma(value, load(block, offset), left)
                right = fma(value, load(block, offset + LANES), right)
            store(out, node * width + column, left)
            store(out, node * width + column + LANES, right)


@kernel
def _finish_orders(
    indptr: np.ndarray,
    indices: np.ndarray,
    inverse_norms: np.ndarray,
    rows: np.ndarray,
    second: np.ndarray,
    higher: np.ndarray,
    exclusive: bool,
) -> None:
    """Turn P̂ into P, and UUᵀP̂ into H, in place.

    Ĥ is UUᵀP̂ − P̂, scaled. Where a pair of S has P̂ > 0 it lies in a triangle, so Ĥ > 0, and the floor keeps
    rounding from saying otherwise.
    """
    zero, floor, one = np.float32(0), np.float32(1e-30), np.float32(1)
    own, scales = np.zeros(higher.shape[1], np.float32), np.empty(higher.shape[1], np.float32)
    for column in range(len(rows)):
        node = rows[column]
        own[column] = inverse_norms[node]
        higher[node, column] = 0
        for edge in range(indptr[node], indptr[node + 1]):
            other = indices[edge]
            if exclusive:
                higher[other, column] = 0
            elif higher[other, column] > 0:
                higher[other, column] = max(higher[other, column] - second[other, column], floor)
            second[other, column] = 0
    for node in range(len(higher)):
        for column in range(higher.shape[1]):  # apart, or the compiler regroups the product
            scales[column] = inverse_norms[node] * own[column]
        for column in range(higher.shape[1]):
            product = higher[node, column]
            cosine = min(max(product * scales[column], floor), one)
            higher[node, column] = cosine if (product > 0) & (second[node, column] == 0) else zero
