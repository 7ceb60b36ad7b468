"""Counting pairs of items, and their positive pointwise mutual information.

Matrices here hold each pair once, above the diagonal, which halves the memory.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from hopscope.core.compute import kernel, map_in_threads, slices
from hopscope.core.errors import InputError
from hopscope.core.memory import require_memory
from hopscope.core.notes import tell
from hopscope.data.baskets import Baskets

_SMALLEST_PMI = 1e-9  # anything less is rounding
_ITEMS_PER_BLOCK = 2048
_PROBED_ITEMS = 500
_PEAK_BYTES_PER_PAIR = 40
_MANY_PAIRS = 5e6
_MOST_PAIRS_OF_FEW_BASKETS = 1e8
_FEW_BASKETS = 20
_Counter = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray, np.ndarray]]


def count_pairs(baskets: Baskets, min_count: int) -> sparse.csr_array:
    """The summed weight of the baskets that hold both items, for pairs in `min_count` baskets or more."""
    count, size = _counter(baskets, min_count), len(baskets.items)
    pairs = _estimated_pairs(count, size)
    if pairs > _MANY_PAIRS:
        _check_largest_baskets(baskets, min_count, pairs)
    fix = (
        "Raise `min_count` (--min-count), or set `max_items` (--max-items) or `sample` to count fewer pairs."
    )
    require_memory(pairs * _PEAK_BYTES_PER_PAIR, f"A network of about {pairs:,.0f} pairs", fix)

    blocks = map_in_threads(count, (np.arange(size)[block] for block in slices(size, _ITEMS_PER_BLOCK)))
    lengths, partners, totals = (np.concatenate(parts) for parts in zip(*blocks, strict=True))
    indptr = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32 if len(totals) < 2**31 else np.int64)
    return sparse.csr_array((totals, partners, indptr), shape=(size, size))


def _counter(baskets: Baskets, min_count: int) -> _Counter:
    """A function that gives the rows of some items: their lengths, their columns and their values."""
    by_basket, by_item = baskets.contents, baskets.contents.tocsc()

    def count(items: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        structure = (by_item.indptr, by_item.indices, by_basket.indptr, by_basket.indices)
        lengths, partners, totals = _count_partners(items, *structure, baskets.weights, min_count)
        starts = np.append(0, np.cumsum(lengths))
        rows = sparse.csr_array((totals, partners, starts), (len(items), len(baskets.items)))
        rows.sort_indices()  # not in the kernel, where a sort takes over a second to compile
        return lengths, rows.indices.astype(np.int32, copy=False), rows.data

    return count


def _estimated_pairs(count: _Counter, size: int) -> float:
    return float(count(np.arange(0, size, max(1, size // _PROBED_ITEMS)))[0].mean() * size)


def _check_largest_baskets(baskets: Baskets, min_count: int, pairs: float) -> None:
    """Name the few baskets that make most of the pairs, if any do, and refuse them past a limit."""
    largest = baskets.distinct_items > np.sqrt(pairs) / 4
    if largest.all() or not 0 < largest.sum() <= max(_FEW_BASKETS, len(largest) / 1000):
        return
    rest = _estimated_pairs(_counter(baskets.only(~largest), min_count), len(baskets.items))
    if rest > pairs / 4:
        return
    refused = pairs > _MOST_PAIRS_OF_FEW_BASKETS  # a note goes into the report, so it names nobody
    message = (
        f"The network has about {pairs:,.0f} pairs, and {1 - rest / pairs:.0%} of them come from its largest "
        f"baskets. {baskets.advice_on_largest(largest, named=refused)}"
    )
    if refused:
        raise InputError(message)
    tell(message)


def counts_to_ppmi(counts: sparse.csr_array) -> None:
    """Replace counts, in place, by max(0, log2(C[i,j]·N / (r[i]·r[j]))) and drop the zeros."""
    totals = counts.sum(axis=0) + counts.sum(axis=1)
    grand_total = totals.sum()
    for block in slices(counts.shape[0], _ITEMS_PER_BLOCK):
        bounds = counts.indptr[block.start : block.stop + 1]
        stored = slice(bounds[0], bounds[-1])
        expected = np.repeat(totals[block], np.diff(bounds)) * totals[counts.indices[stored]] / grand_total
        pmi = np.log2(counts.data[stored] / expected)
        counts.data[stored] = np.where(pmi < _SMALLEST_PMI, 0, pmi)
    counts.eliminate_zeros()


@kernel
def _count_partners(
    items: np.ndarray,
    item_starts: np.ndarray,
    item_baskets: np.ndarray,
    basket_starts: np.ndarray,
    basket_items: np.ndarray,
    weights: np.ndarray,
    min_count: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The later items that each of `items` is paired with: how many, which ones, and with what weight."""
    size = len(item_starts) - 1
    tally = np.zeros((size, 2))  # baskets and weight side by side, in one cache line
    met = np.empty(size, np.int32)
    lengths = np.zeros(len(items), np.int64)
    partners, totals = np.empty(size, np.int32), np.empty(size)
    stored = 0
    for row, item in enumerate(items):
        met_count = 0
        for basket in item_baskets[item_starts[item] : item_starts[item + 1]]:
            for position in range(basket_starts[basket + 1] - 1, basket_starts[basket] - 1, -1):
                other = basket_items[position]
                if other <= item:
                    break
                met[met_count] = other
                met_count += tally[other, 0] == 0
                tally[other, 0] += 1
                tally[other, 1] += weights[basket]
        if stored + met_count > len(partners):
            partners, totals = np.concatenate((partners, partners)), np.concatenate((totals, totals))
        first = stored
        for other in met[:met_count]:
            partners[stored] = other
            stored += tally[other, 0] >= min_count
        for position in range(first, stored):
            totals[position] = tally[partners[position], 1]
        for other in met[:met_count]:
            tally[other, 0] = tally[other, 1] = 0
        lengths[row] = stored - first
    return lengths, partners[:stored].copy(), totals[:stored].copy()
