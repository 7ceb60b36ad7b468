"""Each owner's breadth against a pool of its own: what the other owners of its group or period played."""

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.measures.diversity.settings import BREADTH, FEWEST_OWNERS
from hopscope.measures.diversity.space import Space, draw_items, draw_pairs, rank_cosines, ranks
from hopscope.measures.diversity.values import diversity_values

_PAIRS_PER_POOL = 20_000  # or one per owner, if that is more
_MOST_PAIRS_PER_OWNER = 500


def own_pool_values(
    plays: sparse.csr_array, pools: np.ndarray, space: Space, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's spread_percentile within its pool, and that row's part in the error of the pool's mean.

    `pools` numbers the rows' pools, with -1 for none, and `plays` holds only items with a vector. A pool is
    itself a sample of owners, which moves all of its values together: their scatter cannot show that error.
    """
    values, errors = np.full(len(pools), np.nan), np.zeros(len(pools))
    measured = np.flatnonzero((pools >= 0) & (np.diff(plays.indptr) >= 2))
    for places in pd.Series(measured).groupby(pools[measured]).indices.values():
        if len(rows := measured[places]) >= FEWEST_OWNERS:
            values[rows], errors[rows] = _in_one_pool(plays[rows], space, random)
    return values, errors


def _in_one_pool(
    plays: sparse.csr_array, space: Space, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Owners count alike in the pool, as they do in its mean, so that no heavy user becomes the pool."""
    size = plays.shape[0]
    owners = np.repeat(np.arange(size), np.clip(_PAIRS_PER_POOL // size, 1, _MOST_PAIRS_PER_OWNER))
    within = rank_cosines(space.cosines(*draw_pairs(plays, owners, random)))
    sides = np.array([owners, (owners + random.integers(1, size, len(owners))) % size])
    items = draw_items(plays, sides, random)
    different = items[0] != items[1]
    if not different.any():
        return np.full(size, np.nan), np.zeros(size)
    between = space.cosines(*items[:, different])
    # The pool's mean is also the mean of these, so each pair's error falls to its two owners.
    closer = 1 - ranks(between, within).astype(np.float64)
    errors = np.bincount(sides[:, different].ravel(), np.tile(closer - closer.mean(), 2), size)
    values = diversity_values(plays, space, rank_cosines(between), vendi=False)
    return values[BREADTH].to_numpy(), errors / len(between)
