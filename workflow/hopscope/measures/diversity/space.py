"""An embedding's directions, and how its distances rank among those of everyone's plays."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from hopscope.core.compute import kernel, slices
from hopscope.measures.diversity.profiles import kept_entries

_REFERENCE_PAIRS = 200_000  # ranks are then within about 0.001
_BINS = 2**14


@dataclass(frozen=True, eq=False)
class Space:
    """The items' directions, and their vectors' lengths. An item without a vector has length 0."""

    unit: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of(cls, vectors: np.ndarray) -> "Space":
        """A row of NaN is no vector. Nor is a row of zeros, which has no direction."""
        room, lengths = np.empty(vectors.size + 16, np.float32), np.zeros(len(vectors))
        # Starting on a cache line, rows are fetched a fifth faster.
        unit = room[-room.ctypes.data % 64 // 4 :][: vectors.size].reshape(vectors.shape)
        for block in slices(len(vectors), 1024):
            rows = np.nan_to_num(vectors[block].astype(np.float64), copy=False)
            lengths[block] = np.linalg.norm(rows, axis=1)
            unit[block] = rows / np.where(lengths[block] > 0, lengths[block], 1)[:, None]
        return cls(unit, (lengths / (lengths.max() or 1)).astype(np.float32))

    def covered(self, plays: sparse.csr_array) -> sparse.csr_array:
        """The plays of items with a vector."""
        return plays if self.lengths.all() else kept_entries(plays, (self.lengths > 0)[plays.indices])

    def cosines(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return _cosines(self.unit, first, second)


def draw_pairs(
    plays: sparse.csr_array, rows: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Two different items from each of `rows`, a pair being as likely as the product of its plays."""
    first_entry, last_entry = plays.indptr[rows], plays.indptr[rows + 1] - 1
    shares = _shares(plays)

    def draw(weights: np.ndarray, skipped: np.ndarray | None) -> np.ndarray:
        edges = np.concatenate([[0], np.cumsum(weights)])
        low, high = edges[first_entry], edges[last_entry + 1]
        if skipped is None:
            place = random.uniform(low, high)
        else:
            place = low + random.random(len(rows)) * (high - low - weights[skipped])
            place += np.where(place >= edges[skipped], weights[skipped], 0)
        return np.clip(np.searchsorted(edges, place, side="right") - 1, first_entry, last_entry)

    first = draw(shares * (1 - shares), None)
    return plays.indices[first], plays.indices[draw(shares, first)]


def draw_items(plays: sparse.csr_array, rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """One item from each of `rows`, in proportion to its plays. No row of `plays` may be empty."""
    entries = np.searchsorted(np.cumsum(_shares(plays)), rows + random.random(rows.shape), side="right")
    return plays.indices[np.clip(entries, plays.indptr[rows], plays.indptr[rows + 1] - 1)]


def pooled_pairs(
    totals: np.ndarray, count: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of different items, drawn in proportion to `totals`, which is everyone's plays."""
    return draw_pairs(sparse.csr_array(totals[None, :]), np.zeros(count, np.int64), random)


def rank_table(space: Space, totals: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The table of ranks among pairs drawn from everyone's plays. It is empty for a single item."""
    if np.count_nonzero(totals) < 2:
        return np.empty(0, np.float32)
    return rank_cosines(space.cosines(*pooled_pairs(totals, _REFERENCE_PAIRS, random)))


def rank_cosines(cosines: np.ndarray) -> np.ndarray:
    """A table of each bin of distances' rank, from 0 to 1, among these pairs. Ties share their mean rank."""
    counts = np.bincount(_bins(cosines), minlength=_BINS + 1)
    return ((np.cumsum(counts) - counts / 2) / len(cosines)).astype(np.float32)


def ranks(cosines: np.ndarray, table: np.ndarray) -> np.ndarray:
    return table.take(_bins(cosines.ravel())).reshape(cosines.shape)


def _shares(plays: sparse.csr_array) -> np.ndarray:
    counts = plays.data.astype(np.float64)
    row_of = np.repeat(np.arange(plays.shape[0]), np.diff(plays.indptr))
    return counts / np.bincount(row_of, counts)[row_of]


@kernel
def _bins(cosines: np.ndarray) -> np.ndarray:
    """Bins are even in the chord, so they stay fine where an embedding packs all its items close together."""
    bins = np.empty(len(cosines), np.intp)
    half = np.float32(0.5)
    for index in range(len(cosines)):
        chord = np.sqrt(min(max(half - half * cosines[index], np.float32(0)), np.float32(1)))
        bins[index] = np.int32(chord * np.float32(_BINS) + half)
    return bins


@kernel
def _cosines(unit: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    cosines = np.empty(len(first), np.float32)
    for pair in range(len(first)):
        one, other, total = unit[first[pair]], unit[second[pair]], np.float32(0)
        for axis in range(len(one)):
            total += one[axis] * other[axis]
        cosines[pair] = total
    return cosines
