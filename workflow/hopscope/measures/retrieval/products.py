"""The product of a block of queries with every item.

BLAS packs the items anew for each block and passes over its output twice, which with few dimensions takes
nearly as long as the arithmetic. Here the items are packed once, and each score is written once.
"""

import threading

import numpy as np

from hopscope.core.compute import kernel
from hopscope.core.lanes import LANES, aligned_zeros, fma, load, prefetch, repeat, store
from hopscope.measures.retrieval.ranking import Scorer

_ROWS = 6  # queries by two registers of items fill the sixteen registers that every processor has
_PANEL = 2 * LANES
_CACHED_VALUES = 2**15  # of the items, which all queries of a block meet while they are in the cache


def product_scorer(queries: np.ndarray, items: np.ndarray) -> Scorer:
    """The scorer of `queries @ items.T`, whose rows are padded to whole panels of items."""
    panels, dimensions = -(-len(items) // _PANEL), items.shape[1]
    packed = aligned_zeros(panels * dimensions, _PANEL).reshape(panels, dimensions, _PANEL)
    whole, rest = divmod(len(items), _PANEL)
    packed[:whole] = items[: whole * _PANEL].reshape(whole, _PANEL, dimensions).transpose(0, 2, 1)
    packed[whole:, :, :rest] = items[whole * _PANEL :].T
    own = threading.local()  # each thread keeps its block, since fresh pages are slow

    def scores(block: slice) -> np.ndarray:
        count = block.stop - block.start
        asking = np.pad(queries[block].astype(np.float32, order="C"), ((0, -count % _ROWS), (0, 0)))
        if not hasattr(own, "scores"):  # no later block is larger
            own.scores = aligned_zeros(len(asking), panels * _PANEL)
        _multiply(asking, packed, own.scores)
        return own.scores[:count]

    return scores


@kernel
def _multiply(queries: np.ndarray, packed: np.ndarray, out: np.ndarray) -> None:
    panels, dimensions, _ = packed.shape
    width, step = out.shape[1], max(1, _CACHED_VALUES // (dimensions * _PANEL))
    for first in range(0, panels, step):
        for row in range(0, len(queries), _ROWS):
            for panel in range(first, min(first + step, panels)):
                corner = row * width + panel * _PANEL
                for line in range(_ROWS):
                    prefetch(out, corner + line * width)
                    prefetch(out, corner + line * width + LANES)
                a0 = a1 = b0 = b1 = c0 = c1 = d0 = d1 = e0 = e1 = f0 = f1 = repeat(np.float32(0))
                for dimension in range(dimensions):
                    place = (panel * dimensions + dimension) * _PANEL
                    left, right = load(packed, place), load(packed, place + LANES)
                    value = repeat(queries[row, dimension])
                    a0, a1 = fma(value, left, a0), fma(value, right, a1)
                    value = repeat(queries[row + 1, dimension])
                    b0, b1 = fma(value, left, b0), fma(value, right, b1)
                    value = repeat(queries[row + 2, dimension])
                    c0, c1 = fma(value, left, c0), fma(value, right, c1)
                    value = repeat(queries[row + 3, dimension])
                    d0, d1 = fma(value, left, d0), fma(value, right, d1)
                    value = repeat(queries[row + 4, dimension])
                    e0, e1 = fma(value, left, e0), fma(value, right, e1)
                    value = repeat(queries[row + 5, dimension])
                    f0, f1 = fma(value, left, f0), fma(value, right, f1)
                for low, high in ((a0, a1), (b0, b1), (c0, c1), (d0, d1), (e0, e1), (f0, f1)):
                    store(out, corner, low)
                    store(out, corner + LANES, high)
                    corner += width
