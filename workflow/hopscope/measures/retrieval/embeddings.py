"""Recommending the items that are nearest to a query."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.ids import listed, places_among
from hopscope.measures.retrieval.chance import at_chance
from hopscope.measures.retrieval.links import roc_auc
from hopscope.measures.retrieval.products import product_scorer
from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.retrieval.ranking import rank_catalogue
from hopscope.measures.retrieval.settings import Query, RetrievalSettings
from hopscope.measures.settings import Distance


class Points(NamedTuple):
    """Vectors in float32 whose product, `queries @ items.T`, is the nearness of each item to each query.

    They are at a scale and origin that change no ranking, and avoid overflow and rounding. Under euclidean,
    items end in minus half their squared length and queries in 1. Zeros stand where there is no vector.
    """

    items: np.ndarray  # a row for each item of the catalogue
    queries: np.ndarray  # a row for each query
    offerable: np.ndarray  # whether each item of the catalogue has a vector
    answerable: np.ndarray  # whether each query has one
    members: np.ndarray  # a row for each of `Queries.items`, without that ending: a query is their mean
    strangers: int  # the vectors of items that only the test has: a sign that the model saw the test
    scale: float  # but under cosine, a member is its vector / scale - origin
    origin: np.ndarray
    weights: np.ndarray | None = None  # how much each member counts in a query, if not all alike


def retrieve(
    queries: Queries,
    ids: np.ndarray,
    vectors: np.ndarray,
    distance: Distance,
    settings: RetrievalSettings,
    users: np.ndarray | None = None,
    weights: np.ndarray | None = None,
) -> pd.DataFrame:
    """The results of `rank_points` for every prior of the settings, with `distance`, `query` and `at_chance`.

    The query is the one that the settings name, or with `users`, each basket's own vector. In a graph
    `users` has a row for each of `every_node`, and the results have `roc_auc` too.
    """
    query, count = settings.query if users is None else "user", len(queries.keys)
    askers = queries.every_node
    points = prepared_points(askers, ids, vectors, distance, query, users, weights)
    asking = points._replace(queries=points.queries[:count], answerable=points.answerable[:count])
    results = rank_points(queries, asking, settings, settings.priors)
    chance = at_chance(queries, results["matched_auc"], asking.offerable, asking.answerable)
    way = "node" if queries.graph and not queries.directed else query
    results = results.assign(distance=distance, query=way, at_chance=chance)
    if not queries.graph:
        return results
    # Pairs of different nodes are compared, so what one node's ranking ignores is put back.
    sources, targets = points.queries, points.items
    if distance == "euclidean":
        sources = np.column_stack([sources, -0.5 * np.square(sources[:, :-1]).sum(axis=1)])
        targets = np.column_stack([targets, np.ones(len(targets), np.float32)])
    elif distance == "dot" and users is not None:
        sources = np.nan_to_num(users / np.nanmax(np.abs(users)))
    scorer, lacking = product_scorer(sources, targets), np.flatnonzero(~points.offerable)
    return results.assign(roc_auc=roc_auc(askers, scorer, lacking, settings.seed, ~points.answerable))


def prepared_points(
    queries: Queries,
    ids: np.ndarray,
    vectors: np.ndarray,
    distance: Distance,
    query: Query = "mean",
    users: np.ndarray | None = None,
    weights: np.ndarray | None = None,
) -> Points:
    """The points of these items' `vectors`. The query `user` takes `users`, which has a row for each query.

    Ids must be spelled as the items are. A row of NaN is no vector. Nor is a row of zeros for an item under
    cosine, or for a user under cosine or dot. `weights`, one for each of `queries.items`, count under dot.
    """
    size, rows = len(queries.counts), places_among(queries.items, ids)
    members = vectors[rows].astype(np.result_type(vectors, np.float32), copy=False)
    present = (rows >= 0) & ~np.isnan(members[:, 0])
    members[~present] = 0
    peaks = _peaks(members)
    if not peaks.any():
        raise InputError(
            "No item has a vector, other than of zeros.\n"
            f"Items: {listed(queries.catalogue)}\nIds of vectors: {listed(ids)}\n"
            "Check that the two belong together, with ids spelled alike."
        )
    if distance == "cosine":
        present = peaks > 0
        _make_unit(members, peaks)
    else:
        members /= peaks.max()
    origin = np.zeros(members.shape[1])
    if distance == "euclidean":
        origin = members[present].mean(axis=0, dtype=np.float64)
        members[present] -= origin
    members = members.astype(np.float32, copy=False)

    weights = weights if distance == "dot" and query == "mean" else None
    if query == "user":
        centres, answerable = _user_points(users, distance, peaks.max(), origin)
    else:
        centres, answerable = mean_queries(queries.members(query), members, present, weights)
    items, strangers = members[:size], int(np.count_nonzero(peaks[queries.test_only]))
    if distance == "euclidean":
        items, centres = euclidean_endings(items, centres)
    scale = float(peaks.max())
    return Points(items, centres, present[:size], answerable, members, strangers, scale, origin, weights)


def euclidean_endings(items: np.ndarray, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Points whose product is minus half the squared distance, but for a term that all items share."""
    lengths, ones = np.einsum("ij,ij->i", items, items), np.ones(len(queries), np.float32)
    return np.column_stack([items, -0.5 * lengths]), np.column_stack([queries, ones])


def mean_queries(
    makers: sparse.csr_array, members: np.ndarray, present: np.ndarray, weights: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """For each row of `makers`, the mean of its `members` that are `present`, and whether there is any."""
    if weights is not None:
        makers = makers @ sparse.diags_array(weights)
    totals = makers @ present.astype(np.float32)
    return (makers @ members) / np.where(totals > 0, totals, 1)[:, None], totals > 0


def rank_points(
    queries: Queries,
    points: Points,
    settings: RetrievalSettings,
    priors: Sequence[float] = (0.0,),
    *,
    keep_lists: bool = False,
) -> pd.DataFrame:
    """The results of `rank_catalogue` for these points, with `strangers`."""
    scorer = product_scorer(points.queries, points.items)
    lacking = np.flatnonzero(~points.offerable)
    results = rank_catalogue(
        queries, scorer, settings, priors, lacking=lacking, mute=~points.answerable, keep_lists=keep_lists
    )
    return results.assign(strangers=points.strangers)


def _user_points(
    users: np.ndarray | None, distance: Distance, scale: float, origin: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The users' vectors in the space of the items' points, and which of them are vectors at all."""
    if users is None:
        raise InputError("The query `user` needs user vectors. Give them with `users` (--users FILE).")
    if users.shape[1] != len(origin):
        raise InputError(
            f"The user vectors have {users.shape[1]} dimensions, and the item vectors {len(origin)}. "
            "Both must come from one model, with any bias as a column of each."
        )
    points, present = users.astype(np.result_type(users, np.float32)), ~np.isnan(users[:, 0])
    points[~present] = 0
    if distance == "euclidean":
        points[present] = points[present] / scale - origin
    else:  # a query's length changes no ranking
        peaks = _peaks(points)
        present = peaks > 0
        _make_unit(points, peaks)
    return points.astype(np.float32, copy=False), present


def _peaks(points: np.ndarray) -> np.ndarray:
    return np.maximum(points.max(axis=1), -points.min(axis=1))


def _make_unit(points: np.ndarray, peaks: np.ndarray) -> None:
    points /= np.where(peaks > 0, peaks, 1)[:, None]
    points /= np.sqrt(np.where(peaks > 0, np.einsum("ij,ij->i", points, points), 1))[:, None]
