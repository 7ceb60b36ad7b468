"""The measures, for each row of a matrix of plays in which every item has a vector.

With shares p and cosines c:

    gs                 Σ p[i]·cos(v[i], Σ p[j]·v[j])
    spread             the mean of 1 − c[i,j] over i ≠ j, weighted p[i]·p[j]
    spread_percentile  the same mean, of the distances' ranks
    vendi              exp of the entropy of the eigenvalues of √p[i]·c[i,j]·√p[j]
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse, special

from hopscope.core.compute import kernel, map_in_threads, slices
from hopscope.measures.diversity.profiles import Parts
from hopscope.measures.diversity.settings import MEASURES
from hopscope.measures.diversity.space import Space, draw_pairs, ranks

_ROWS_PER_BLOCK = 8192
_FLOATS_PER_BATCH = 500_000
_ALL_PAIRS_UP_TO = 1000  # items; beyond, a sample of pairs keeps the time linear
_SAMPLED_PAIRS = 100_000


def diversity_values(
    plays: sparse.csr_array, space: Space, table: np.ndarray, *, vendi: bool = True
) -> pd.DataFrame:
    """A column per measure, with NaN for a row of fewer than two items. `table` is from `rank_table`.

    Going without `vendi` spares its eigenvalues.
    """
    values = np.full((plays.shape[0], len(MEASURES)), np.nan)
    values[:, :2] = gs_and_spread(plays, space)

    def measure(batch: tuple[np.ndarray, np.ndarray]) -> None:
        rows, entries = batch
        items, counts = plays.indices[entries], plays.data[entries]
        shares = (counts / counts.sum(axis=1, keepdims=True, dtype=np.float64)).astype(np.float32)
        unit = space.unit[items]
        values[rows, 2], cosines = _percentile_and_cosines(items, shares, unit, space, table)
        if vendi:
            values[rows, 3] = _vendi(shares, unit, cosines)

    list(map_in_threads(measure, batches_by_size(plays, 2, space.unit.shape[1])))
    return pd.DataFrame(values, columns=list(MEASURES))


def gs_and_spread(plays: sparse.csr_array, space: Space) -> np.ndarray:
    """gs and spread both follow from sums of vectors, so no pair is visited."""

    def measure(block: slice) -> np.ndarray:
        starts = plays.indptr[block.start : block.stop + 1]
        return _gs_and_spread(starts, plays.indices, plays.data, space.unit, space.lengths)

    return np.concatenate(
        [np.empty((0, 2)), *map_in_threads(measure, slices(plays.shape[0], _ROWS_PER_BLOCK))]
    )


def between_sessions(sessions: Parts, space: Space, owners: int) -> tuple[np.ndarray, np.ndarray]:
    """Each owner's number of sessions that have a centroid, and the gs of those centroids, weighted alike."""
    vectors = space.unit * space.lengths[:, None]
    counts, values = np.zeros(owners, np.int64), np.full(owners, np.nan)
    cuts = np.unique(np.append(sessions.owners[::_ROWS_PER_BLOCK], [0, owners]))
    for first, last in pairwise(cuts):
        block = slice(*np.searchsorted(sessions.owners, [first, last]))
        plays = space.covered(sessions.plays[block])
        totals = plays.sum(axis=1)
        centroids = Space.of(plays @ vectors / np.where(totals > 0, totals, 1)[:, None])
        kept = np.flatnonzero(centroids.lengths).astype(np.int32)
        owner = (sessions.owners[block][kept] - first).astype(np.int32)
        members = sparse.csr_array(
            (np.ones(len(kept), np.float32), (owner, kept)), shape=(last - first, len(totals))
        )
        counts[first:last] = np.diff(members.indptr)
        values[first:last] = gs_and_spread(members, centroids)[:, 0]
    return counts, values


def batches_by_size(
    plays: sparse.csr_array, fewest: int, width: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Rows with equally many items, and their entries as a rectangle. `width` is the floats per entry."""
    sizes = np.diff(plays.indptr)
    order = np.argsort(sizes, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(sizes[order])) + 1):
        if len(rows) and (size := int(sizes[rows[0]])) >= fewest:
            for batch in slices(len(rows), max(1, _FLOATS_PER_BATCH // (size * max(size, width)))):
                yield rows[batch], plays.indptr[rows[batch], None] + np.arange(size)


def _vendi(shares: np.ndarray, unit: np.ndarray, cosines: np.ndarray | None) -> np.ndarray:
    _, size, dimensions = unit.shape
    roots = np.sqrt(shares)[:, :, None]
    if cosines is not None and size <= dimensions:
        similarity = roots * cosines * roots.mT
    else:  # XXᵀ and XᵀX have the same eigenvalues, apart from zeros
        unit *= roots
        similarity = unit.mT @ unit if size > dimensions else unit @ unit.mT
    return np.exp(special.entr(np.maximum(np.linalg.eigvalsh(similarity), 0)).sum(axis=1))


def _percentile_and_cosines(
    items: np.ndarray, shares: np.ndarray, unit: np.ndarray, space: Space, table: np.ndarray
) -> tuple[np.ndarray, np.ndarray | None]:
    """The cosines of all pairs are None where the rows are so long that their pairs were sampled."""
    if items.shape[1] > _ALL_PAIRS_UP_TO:
        rows = zip(items, shares, strict=True)
        return np.array([_sampled_percentile(*row, space, table) for row in rows]), None
    cosines, different = unit @ unit.mT, 1 - np.eye(items.shape[1], dtype=np.float32)
    ranked = ranks(cosines, table) * different
    total = np.vecdot((ranked @ shares[:, :, None])[:, :, 0], shares)
    return total / np.vecdot(shares @ different, shares), cosines


def _sampled_percentile(items: np.ndarray, shares: np.ndarray, space: Space, table: np.ndarray) -> float:
    row = sparse.csr_array((shares, items, [0, len(items)]))
    pairs = draw_pairs(row, np.zeros(_SAMPLED_PAIRS, np.int64), np.random.default_rng(0))
    return float(ranks(space.cosines(*pairs), table).mean())


@kernel
def _gs_and_spread(
    starts: np.ndarray, items: np.ndarray, counts: np.ndarray, unit: np.ndarray, lengths: np.ndarray
) -> np.ndarray:
    """The most played item is kept out of the sums, where it could drown the others in rounding."""
    values = np.full((len(starts) - 1, 2), np.nan)
    dimensions = unit.shape[1]
    direction, centroid = np.empty(dimensions, np.float32), np.empty(dimensions, np.float32)
    group, weights = np.empty(4, np.uint32), np.empty(4, np.float32)
    for row in range(len(starts) - 1):
        start, stop = starts[row], starts[row + 1]
        if stop - start < 2:
            continue
        top = start + np.argmax(counts[start:stop])
        scale = np.float32(1) / counts[top]
        direction[:] = 0
        centroid[:] = 0
        rest = rest_squared = 0.0
        for first in range(start, stop, 4):  # four vectors are fetched from memory at once
            for lane in range(4):
                entry = first + lane
                group[lane] = items[min(entry, stop - 1)]
                weights[lane] = counts[entry] * scale if entry < stop and entry != top else 0
                rest += np.float64(weights[lane])
                rest_squared += np.float64(weights[lane]) ** 2
            i0, i1, i2, i3 = group[0], group[1], group[2], group[3]
            w0, w1, w2, w3 = weights[0], weights[1], weights[2], weights[3]
            l0, l1, l2, l3 = lengths[i0], lengths[i1], lengths[i2], lengths[i3]
            for axis in range(dimensions):
                a, b, c, d = (
                    w0 * unit[i0, axis],
                    w1 * unit[i1, axis],
                    w2 * unit[i2, axis],
                    w3 * unit[i3, axis],
                )
                direction[axis] += a + b + c + d
                centroid[axis] += l0 * a + l1 * b + l2 * c + l3 * d
        vector, length = unit[items[top]], np.float64(lengths[items[top]])
        pairs = along = squared = 0.0
        for axis in range(dimensions):
            others, own = np.float64(direction[axis]), np.float64(vector[axis])
            whole = centroid[axis] + length * own
            pairs += others * (others + 2 * own)
            along += (others + own) * whole
            squared += whole * whole
        values[row, 0] = min(along / (np.sqrt(squared) * (1 + rest)), 1) if squared > 0 else 0
        values[row, 1] = max(1 - (pairs - rest_squared) / (rest * (rest + 2) - rest_squared), 0)
    return values
