"""Whether vectors tell a wanted item from others of like popularity any better than chance."""

from collections.abc import Iterable

import numpy as np
from scipy.special import ndtri

from hopscope.measures.bootstrap import CONFIDENCE
from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.retrieval.ranking import popularity_bands

FEWEST_QUERIES = 50  # for any verdict
_CLEAR_LIFT = 0.05  # an AUC this far above chance is never called chance, however wide its margin
_LUCKY_LIFT = 0.02  # one draw of random vectors can suit the common items by this, whatever the queries


def at_chance(
    queries: Queries, matched_aucs: Iterable[np.ndarray], offerable: np.ndarray, answerable: np.ndarray
) -> list[bool]:
    """Whether each of the `matched_aucs` is at chance, among the items and queries that have vectors."""
    expected, room = chance_auc(queries, offerable)
    judged = answerable & (room > 0)
    if np.count_nonzero(judged) < FEWEST_QUERIES:
        return [False for _ in matched_aucs]
    lifts = [(aucs - expected)[judged] / room[judged].mean() for aucs in matched_aucs]
    errors = ndtri((1 + CONFIDENCE) / 2) / np.sqrt(np.count_nonzero(judged))
    return [bool(lift.mean() < min(_CLEAR_LIFT, _LUCKY_LIFT + errors * lift.std())) for lift in lifts]


def chance_auc(queries: Queries, offerable: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each query's `matched_auc` under random vectors for the `offerable` items, since the others rank last,
    and the share of its comparisons that are between two vectors."""
    size = len(offerable)
    bands = np.unique(popularity_bands(queries.counts)[:, 0], return_inverse=True)[1]
    inside = queries.wanted.indices < size
    askers, items = queries.askers[inside], queries.wanted.indices[inside]
    taken, places = queries.hidden + queries.wanted, askers * (bands.max() + 1) + bands[items]

    def rivals(among: np.ndarray) -> np.ndarray:
        members = np.zeros((len(queries.items), bands.max() + 1), np.float32)
        members[np.arange(size), bands] = among
        return (members.sum(axis=0) - taken @ members).take(places)

    others = rivals(np.ones(size, bool))
    with_vector = others if offerable.all() else rivals(offerable)
    share = with_vector / np.maximum(others, 1)
    compared = np.bincount(askers, others > 0, len(queries.keys)).clip(1)
    aucs = np.where(offerable[items], 1 - share / 2, (1 - share) / 2) * (others > 0)
    expected, room = (np.bincount(askers, part, len(compared)) for part in (aucs, share * offerable[items]))
    return expected / compared, room / compared
