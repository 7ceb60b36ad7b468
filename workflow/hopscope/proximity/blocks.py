"""What is read from a block of weights, which has a row per node and a column per target."""

import numpy as np
from scipy import sparse

from hopscope.core.compute import kernel
from hopscope.proximity.codes import P_OFFSET, SELF
from hopscope.proximity.settings import CLASSES

BINS = 16_384
FIXED_POINT = 2**24  # whole-number sums don't depend on the order in which blocks are added


def pair_codes(
    first: sparse.csr_array, rows: np.ndarray, second: np.ndarray, higher: np.ndarray, cuts: np.ndarray
) -> np.ndarray:
    """The codes of `rows` against all nodes, from their weights in S, P and H."""
    codes = np.empty(second.shape, np.uint8)
    _classify_weights(second.ravel(), higher.ravel(), cuts.astype(np.float32), codes.ravel())
    column, node = first.nonzero()
    codes[node, column] += (CLASSES * np.searchsorted(cuts[0], first.data)).astype(np.uint8)
    codes[rows, np.arange(len(rows))] = SELF
    return codes.T[: len(rows)]


def row_correlations(first: sparse.csr_array, second: np.ndarray) -> np.ndarray:
    """Pearson's r between each row of S and that row of P̂; NaN where the latter is empty."""
    size, (column, node) = len(second), first.nonzero()
    scaled = first.data / first.data.max()
    sum_s, sum_ss = np.bincount(column, scaled), np.bincount(column, scaled**2)
    sum_p, sum_pp = _column_moments(second)[:, : first.shape[0]]
    covariance = size * np.bincount(column, scaled * second[node, column]) - sum_s * sum_p
    with np.errstate(invalid="ignore", divide="ignore"):
        return covariance / np.sqrt((size * sum_ss - sum_s**2) * (size * sum_pp - sum_p**2))


@kernel
def _column_moments(block: np.ndarray) -> np.ndarray:
    """Each column's sum, and its sum of squares."""
    moments = np.zeros((2, block.shape[1]))
    for node in range(len(block)):
        for column in range(block.shape[1]):
            weight = np.float64(block[node, column])
            moments[0, column] += weight
            moments[1, column] += weight * weight
    return moments


@kernel
def weight_histograms(second: np.ndarray, higher: np.ndarray) -> np.ndarray:
    """For P and for H, the count and the fixed-point sum of the non-zero weights in each bin of [0, 1]."""
    histograms = np.zeros((2, BINS + 1, 2), np.int64)
    for node in range(len(second)):
        for column in range(second.shape[1]):
            weight = second[node, column] + higher[node, column]  # one of them is 0
            if weight > 0:
                order, place = np.uint64(higher[node, column] > 0), np.uint64(min(int(weight * BINS), BINS))
                histograms[order, place, 0] += 1
                histograms[order, place, 1] += int(weight * FIXED_POINT + 0.5)
    return histograms


@kernel
def _classify_weights(second: np.ndarray, higher: np.ndarray, cuts: np.ndarray, codes: np.ndarray) -> None:
    _, p2, p3, p4 = cuts[1]
    _, h2, h3, h4 = cuts[2]
    for pair in range(len(codes)):
        p, h = second[pair], higher[pair]
        codes[pair] = (P_OFFSET + 1) * (p > 0) + (p > p2) + (p > p3) + (p > p4)
        codes[pair] += int(h > 0) + (h > h2) + (h > h3) + (h > h4)


@kernel
def add_group_weights(
    block: np.ndarray, own_groups: np.ndarray, groups: np.ndarray, strengths: np.ndarray, inside: np.ndarray
) -> None:
    """Add up each column's weight to labelled nodes, and to those of its own group."""
    for node, group in enumerate(groups):
        if group >= 0:
            for column in range(len(own_groups)):
                strengths[column] += block[node, column]
                inside[column] += block[node, column] * (own_groups[column] == group)


@kernel
def sample_entries(block: np.ndarray, own_keys: np.ndarray, keys: np.ndarray, rate: float) -> np.ndarray:
    """The flat positions of about `rate` of the non-zero entries, drawn by a hash of the two nodes' keys."""
    limit = rate * 2**32
    positions = []
    for node, key in enumerate(keys):
        for column in range(len(own_keys)):
            draw = np.uint32(own_keys[column] * np.uint32(2654435761) + key)
            if draw < limit and block[node, column] > 0:
                positions.append(node * len(own_keys) + column)
    return np.array(positions, np.int64)
