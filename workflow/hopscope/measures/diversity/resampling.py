"""The measures on part of each row's items: on random halves, and on equal numbers."""

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.measures.diversity.profiles import kept_entries
from hopscope.measures.diversity.settings import MEASURES
from hopscope.measures.diversity.space import Space
from hopscope.measures.diversity.values import batches_by_size, diversity_values

_SHARE_KEPT = 0.99
_MOST_EQUAL_ITEMS = 20
_ITEMS_DRAWN = 40  # per row, over all its draws


def halves(plays: sparse.csr_array, random: np.random.Generator) -> list[sparse.csr_array]:
    """Two halves of each row. An item goes to one with all its plays, or noise would agree with itself."""
    first = np.zeros(plays.nnz, bool)
    for _, entries in batches_by_size(plays, 2, 1):
        first[random.permuted(entries, axis=1)[:, ::2]] = True
    return [kept_entries(plays, first), kept_entries(plays, ~first)]


def half_shifts(
    plays: sparse.csr_array, space: Space, table: np.ndarray, random: np.random.Generator
) -> pd.DataFrame:
    """How far each row's measures move when it keeps half of its items, in standard deviations over rows.

    Each item counts once, so that a half has the whole's taste and only the number of items differs.
    """
    once = sparse.csr_array((np.ones_like(plays.data), plays.indices, plays.indptr), shape=plays.shape)
    whole, half = (diversity_values(rows, space, table) for rows in (once, halves(once, random)[0]))
    deviation = whole.std()
    return (half - whole) / deviation.where(deviation > 0)


def common_size(plays: sparse.csr_array) -> int:
    """A number of items that nearly every measured row has.

    Among light listeners only the broad ones reach a high number, so leaving many out would bias the rest.
    """
    sizes = np.diff(plays.indptr)
    sizes = sizes[sizes >= 2]
    return (
        min(int(np.quantile(sizes, 1 - _SHARE_KEPT, method="lower")), _MOST_EQUAL_ITEMS) if len(sizes) else 2
    )


def at_equal_items(
    plays: sparse.csr_array, size: int, space: Space, table: np.ndarray, random: np.random.Generator
) -> pd.DataFrame:
    """The measures of the first `size` distinct items in a random order of the plays, as a mean over orders.

    Those items are distributed alike however long someone has listened. A uniform sample of distinct items
    is not, because rare items pile up in a long history.
    """
    total, draws = np.zeros((plays.shape[0], len(MEASURES))), max(1, _ITEMS_DRAWN // size)
    starts = np.concatenate([[0], np.cumsum(np.where(np.diff(plays.indptr) >= size, size, 0))])
    for _ in range(draws):
        items = np.empty(starts[-1], plays.indices.dtype)
        for rows, entries in batches_by_size(plays, size, 1):
            arrivals = random.standard_exponential(entries.shape, np.float32) / plays.data[entries]
            earliest = np.take_along_axis(entries, np.argpartition(arrivals, size - 1)[:, :size], axis=1)
            items[starts[rows, None] + np.arange(size)] = plays.indices[earliest]
        structure = (items, starts.astype(plays.indptr.dtype))
        drawn = sparse.csr_array((np.ones(len(items), np.float32), *structure), shape=plays.shape)
        total += diversity_values(drawn, space, table).to_numpy()
    return pd.DataFrame(total / draws, columns=list(MEASURES))
