"""What a candidate serves against what its baselines serve, query by query."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import places_among
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.data.edge_splits import split_edges
from hopscope.data.holdout import Holdout
from hopscope.data.splits import split_baskets
from hopscope.measures.retrieval.embeddings import prepared_points, rank_points
from hopscope.measures.retrieval.lists import rank_lists
from hopscope.measures.retrieval.queries import Queries, basket_queries, edge_queries
from hopscope.measures.retrieval.ranking import averaging, gains, per_query
from hopscope.measures.retrieval.settings import RetrievalSettings
from hopscope.uses.guarding.regressions import Paired
from hopscope.uses.guarding.settings import CheckSettings
from hopscope.uses.recommending.leaks import finds_test_items

ALL, KNOWN, POPULAR = (
    ("all", "all queries"),
    ("known", "known to the baselines"),
    ("popularity", "most popular"),
)
_SAMPLED = 3000  # baskets or edges of the training data
_POPULAR_ROWS = 0.25  # the share of the training rows that the most popular items have


class Model(NamedTuple):
    """One baseline, or the candidate. A row of NaN is no vector."""

    name: str
    items: np.ndarray  # a row for each of `Models.items`
    weights: np.ndarray | None  # of those rows, in a query
    learned: np.ndarray  # whether each of them comes from rows, and not from text alone
    users: np.ndarray | None  # a row for each of `Models.baskets`


@dataclass(frozen=True, eq=False)
class Models:
    """The baselines, then the candidate, with their rows in one order."""

    items: np.ndarray
    baskets: np.ndarray
    each: Sequence[Model]


class Served(NamedTuple):
    """The NDCG of every model on one set of queries."""

    paired: Paired
    fallen: pd.Series  # by item id, the hits that the candidate lost, most first


def fit_queries(train: Interactions | Network, seed: int) -> Queries:
    """Queries that want rows which the models were trained on. A sound model finds many of them again."""
    if isinstance(train, Network):
        edges = split_edges(train, Holdout(share=min(0.2, 2 * _SAMPLED / train.adjacency.nnz), seed=seed))
        return edge_queries(edges.train, edges.wanted)
    divisible = int(np.sum(np.diff(train.counts().indptr) > 1))
    split = split_baskets(train, Holdout(by="random", share=min(1, _SAMPLED / max(divisible, 1)), seed=seed))
    return basket_queries(train, split.given, split.wanted)


def compare_served(
    measure: str, queries: Queries, models: Models, known: np.ndarray, settings: CheckSettings
) -> Served:
    """NDCG on all queries, and again without the items and users that a baseline lacks.

    New items and users are the candidate's alone, and that lead would hide a fall in everything else. The
    measure `fit` also has the most popular items apart, since they make up most of what is served.
    """
    whole = [_ranked(queries, models, model, settings) for model in models.each]
    parts = {ALL: np.array([per_query(queries, result, "ndcg") for result in whole])}

    wanted = queries.wanted.indices
    answered = np.ones(len(queries.keys), bool)
    for users in (_users_of(queries, models, model) for model in models.each[:-1] if model.users is not None):
        answered &= np.nan_to_num(users).any(axis=1)
    shared = answered[queries.askers] & known[places_among(queries.items, models.items)][wanted]
    among_known = list(whole)
    for number, model in enumerate(models.each):
        if np.nan_to_num(model.items[~known]).any():
            masked = model._replace(items=np.where(known[:, None], model.items, np.nan))
            among_known[number] = _ranked(queries, models, masked, settings)

    def sliced(entries: np.ndarray) -> np.ndarray:
        means = averaging(queries, "ndcg", settings.k, np.flatnonzero(entries))
        return np.array([means @ gains(one["ranks"], "ndcg") for one in among_known])[
            :, np.diff(means.indptr) > 0
        ]

    ranked_again = any(one is not other for one, other in zip(whole, among_known, strict=True))
    if shared.any() and (ranked_again or (per_query(queries, whole[-1], "ndcg")[~answered] > 0).any()):
        parts[KNOWN] = sliced(shared)
    if measure == "fit" and (popular := shared & (wanted < _popular_items(queries))).any():
        parts[POPULAR] = sliced(popular)

    hits = np.array([one["ranks"] > 0 for one in among_known], float)
    fallen = np.bincount(wanted, shared * (hits[:-1].mean(axis=0) - hits[-1]), len(queries.items))
    return Served(_paired(measure, parts), pd.Series(fallen, queries.items).sort_values(ascending=False))


def compare_lists(
    queries: Queries, lists: Sequence[tuple[str, Interactions]], settings: CheckSettings
) -> Paired:
    """The NDCG of each baseline's ranked lists, and of the candidate's, which come last."""
    results = [rank_lists(queries, own, _ranking(settings), name).iloc[0] for name, own in lists]
    values = np.array([per_query(queries, result, "ndcg") for result in results])
    parts = {ALL: values}
    # What old lists cannot hold is the candidate's alone, as in `compare_served`.
    answered = np.all([places_among(queries.keys, own.ids("basket")) >= 0 for _, own in lists[:-1]], axis=0)
    if answered.any() and not answered.all():
        parts[KNOWN] = values[:, answered]
    return _paired("list_ndcg", parts)


def leaking(held_out: Queries, models: Models) -> tuple[str, ...]:
    """The names of the models that have seen the test."""
    return tuple(
        one.name
        for one in models.each
        if finds_test_items(held_out, models.items[one.learned], one.items[one.learned])
    )


def items_alone_fit(queries: Queries, models: Models, settings: CheckSettings) -> float:
    """The candidate's `fit` over its baselines', when both are searched with the mean of a basket's items."""
    by_mean = settings.model_copy(update={"query": "mean"})
    results = [_ranked(queries, models, one._replace(users=None), by_mean) for one in models.each]
    *before, after = (per_query(queries, result, "ndcg").mean() for result in results)
    return after / np.mean(before) if np.any(before) else np.nan


def _popular_items(queries: Queries) -> int:
    """How many of the catalogue's first items are its most popular."""
    return int(np.searchsorted(np.cumsum(queries.counts), _POPULAR_ROWS * queries.counts.sum())) + 1


def _ranking(settings: CheckSettings) -> RetrievalSettings:
    ranking = RetrievalSettings(**settings.model_dump(include={"k", "prior", "half_life", "seed"}))
    return ranking.model_copy(update={"query": settings.query})  # which may be a graph's own


def _users_of(queries: Queries, models: Models, model: Model) -> np.ndarray:
    assert model.users is not None
    return model.users[places_among(queries.keys, models.baskets)]


def _ranked(queries: Queries, models: Models, model: Model, settings: CheckSettings) -> pd.Series:
    """One model's row of results. A model with no vector to offer finds nothing."""
    if not np.nan_to_num(model.items[places_among(queries.catalogue, models.items)]).any():
        return pd.Series({"k": settings.k, "ranks": np.zeros(queries.wanted.nnz, np.uint16)})
    users = None if model.users is None else _users_of(queries, models, model)
    if queries.two_sided:  # its users are nodes, which may have vectors
        nodes = model.items[places_among(queries.keys, models.items)]
        users = None if np.isnan(nodes[:, 0]).all() else nodes
    weights = None if model.weights is None else model.weights[places_among(queries.items, models.items)]
    query, ranking = settings.query if users is None else "user", _ranking(settings)
    try:
        points = prepared_points(queries, models.items, model.items, settings.distance, query, users, weights)
    except InputError as error:
        raise InputError(f"{model.name}: {error}") from None
    return rank_points(queries, points, ranking, ranking.priors).iloc[0]


def _paired(measure: str, parts: dict[tuple[str, str], np.ndarray]) -> Paired:
    """The slices side by side, since a query has a figure of its own in each. A part is models × queries."""
    values, stops = np.hstack(list(parts.values())), np.cumsum([part.shape[1] for part in parts.values()])
    slices = dict(zip(parts, np.split(np.arange(stops[-1]), stops[:-1]), strict=True))
    return Paired(measure, values[:-1], values[-1], slices, relative=True)
