"""Whether vectors have seen the test."""

import numpy as np
from scipy.special import ndtri

from hopscope.core.ids import places_among
from hopscope.measures.retrieval.queries import Queries

FEWEST_TEST_ITEMS = 10  # with fewer, a leak may well pass
_FALSE_ALARMS = 1e-3
_MOST_ITEMS = 2000


def finds_test_items(queries: Queries, ids: np.ndarray, values: np.ndarray) -> bool:
    """Whether the vectors of items that only the test has lie near the very baskets that want them.

    Those items are ranked among themselves, so vectors that training left as they began are at chance, also
    where it pushed them all one way.
    """
    rows = places_among(queries.items, ids)
    tested = np.flatnonzero(queries.test_only & (rows >= 0))[:_MOST_ITEMS]
    if len(tested) < 2:
        return False
    from scipy.stats import rankdata  # it takes half a second to load

    vectors = np.where(rows[:, None] >= 0, np.nan_to_num(values[rows]), 0)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors = vectors / np.where(lengths > 0, lengths, 1)
    askers = queries.wanted[:, tested].T @ queries.members("mean")
    nearness = (askers @ vectors) @ vectors[tested].T
    # Each item's own nearness is a draw from its row, if the vectors know nothing of who wants them.
    scores = ndtri(rankdata(nearness, axis=1) / (len(tested) + 1))
    lift = np.trace(scores) - scores.mean(axis=1).sum()
    return bool(lift > ndtri(1 - _FALSE_ALARMS) * np.sqrt(scores.var(axis=1).sum()) > 0)
