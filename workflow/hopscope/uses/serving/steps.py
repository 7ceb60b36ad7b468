"""A model's vectors into what an index serves."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hopscope.core.errors import InputError
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.core.notes import listening
from hopscope.core.vectors import Vectors
from hopscope.io.vectors.items import item_vectors, item_weights, vectors_of_users
from hopscope.io.vectors.users import users_of
from hopscope.measures.retrieval.embeddings import prepared_points
from hopscope.measures.retrieval.queries import (
    Queries,
    as_baskets,
    basket_queries,
    edge_queries,
    with_catalogue,
)
from hopscope.uses.recommending.leaks import finds_test_items
from hopscope.uses.serving.aligning import aligned
from hopscope.uses.serving.exported import Exported, exported
from hopscope.uses.serving.recipes import recipe_named
from hopscope.uses.serving.settings import ServingSettings


class Earlier(NamedTuple):
    """Yesterday's item vectors."""

    items: Vectors
    dimensions: int | None  # if they are known to be an export's: the width without its further numbers


def serving_queries(
    train: Interactions | Network,
    given: Interactions | None = None,
    *,
    catalogue: np.ndarray | None = None,
    repeats: bool = False,
) -> Queries:
    """A query for each basket that is `given`, or else for each basket or node of `train`."""
    if not isinstance(train, Network):
        return basket_queries(train, given or train, given or train, repeats=repeats, catalogue=catalogue)
    if given or repeats:
        raise InputError("In a graph each node is given its own neighbours. Leave out `given` and `repeats`.")
    if not train.is_bipartite:
        return edge_queries(train, train, catalogue)
    return with_catalogue(replace(serving_queries(as_baskets(train)), two_sided=train), catalogue)


def export_vectors(
    queries: Queries,
    items: Vectors,
    users: Vectors | None,
    settings: ServingSettings,
    recipe: str | None = None,
    align_to: Earlier | None = None,
) -> Exported:
    """The points that serve these queries. `settings` come from `ServingSettings.serving`."""
    ids, values = item_vectors(queries, items)
    own = vectors_of_users(queries, items) if users is None else users_of(queries.keys, users)[0]
    if own is not None:  # in a two-sided graph, the users may be among the nodes
        settings = settings.model_copy(update={"query": "user"})
    weights = item_weights(queries, items)
    points = prepared_points(queries, ids, values, settings.distance, settings.query, own, weights)
    alignment = None
    if align_to is not None:
        old = _earlier_points(queries, align_to, settings, values.shape[1])
        points, alignment = aligned(points, old, settings.distance)
    found = replace(exported(queries, points, settings), alignment=alignment)
    return found if recipe is None else found.shrunk(recipe_named(recipe, found.points.items.shape[1]))


def _earlier_points(queries: Queries, earlier: Earlier, settings: ServingSettings, width: int) -> np.ndarray:
    """The catalogue's coordinates in yesterday's export. A model's own vectors are exported first."""
    with listening(lambda note: None):  # new items are no fault of yesterday's
        ids, values = item_vectors(queries, earlier.items)
    further = (settings.distance == "euclidean") + bool(settings.prior)
    dimensions = earlier.dimensions or (width if further and values.shape[1] == width + further else None)
    if dimensions is None:
        return prepared_points(queries, ids, values, settings.distance).members[: len(queries.counts)]
    return np.nan_to_num(values[: len(queries.counts), :dimensions])


def require_unseen_test(held_out: Queries, items: Vectors) -> None:
    ids, values = item_vectors(held_out, items)
    if finds_test_items(held_out, ids[items.learned(ids)], values[items.learned(ids)]):
        raise InputError(
            f"{items.source}: the vectors find items that only the test has, so they have seen it. Train "
            "without the test rows, or name in `catalogue` the new items whose vectors come from content."
        )
