"""Users' vectors into what an index serves, and that into a folder."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from hopscope.core.errors import InputError
from hopscope.core.ids import listed
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.core.notes import tell
from hopscope.core.vectors import Vectors
from hopscope.io.store.files import save_record, save_table
from hopscope.io.store.owned import owned_folder, require_replaceable
from hopscope.io.vectors.items import item_vectors, item_weights, vectors_of_users
from hopscope.io.vectors.matching import align
from hopscope.measures.retrieval.embeddings import prepared_points
from hopscope.measures.retrieval.queries import (
    Queries,
    as_baskets,
    basket_queries,
    edge_queries,
    with_catalogue,
)
from hopscope.uses.serving.exported import Exported, exported
from hopscope.uses.serving.recipes import load_faiss, recipe_named
from hopscope.uses.serving.settings import ServingSettings

RECORD = "query.json"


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
) -> Exported:
    """The points that serve these queries. `settings` come from `ServingSettings.serving`."""
    if (queries.graph or queries.two_sided) and settings.query != "mean":
        raise InputError(
            "In a graph each node is searched with its own vector. Leave out `users` and `query`."
        )
    (ids, values), weights = item_vectors(queries, items), item_weights(queries, items)
    settings = settings.serving(users is not None, weights is not None)
    towers = vectors_of_users(queries, items) if users is None else users_of(queries.keys, users)
    if towers is not None:  # in a two-sided graph, the users may be among the nodes
        settings = settings.model_copy(update={"query": "user"})
    points = prepared_points(queries, ids, values, settings.distance, settings.query, towers, weights)
    found = exported(queries, points, settings)
    return found if recipe is None else found.shrunk(recipe_named(recipe, found.points.items.shape[1]))


def users_of(baskets: np.ndarray, users: Vectors) -> np.ndarray:
    """A user vector for each basket, of NaN where it has none."""
    values, rows, _ = align(baskets, users)
    if (rows < 0).all():
        found = "The rows have no ids." if users.ids is None else f"Ids of vectors: {listed(users.ids)}"
        raise InputError(
            f"{users.source}: no basket has a user vector.\nBaskets: {listed(baskets)}\n{found}\n"
            "Give each row's basket (--user-ids FILE, or a DataFrame's index), spelled alike."
        )
    tell(*(f"{users.source}: {note}" for note in users.notes))
    if users.ids is None:
        tell(f"{users.source}: the user vectors have no ids, so row i was taken for the basket named i.")
    return values


def item_frame(found: Exported) -> pd.DataFrame:
    """The items that have a vector, by id, in the order of the index."""
    kept = found.points.offerable
    return pd.DataFrame(
        found.points.items[kept], pd.Index(found.queries.catalogue[kept], dtype="str", name="id")
    )


def query_frame(found: Exported) -> pd.DataFrame:
    """The queries of the baskets that have one, by id."""
    kept = found.points.answerable
    return pd.DataFrame(
        found.points.queries[kept], pd.Index(found.queries.keys[kept], dtype="str", name="id")
    )


def require_export_folder(folder: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse before any work what `save_export` would refuse after it."""
    require_replaceable(folder, "export", (RECORD, "items.parquet", "queries.parquet"), inputs)


def save_export(folder: str | Path, found: Exported, top: pd.DataFrame | None = None, **about: Any) -> None:
    """Write the files, in the place of an earlier export's. `about` goes into the record."""
    points = found.points
    with owned_folder(folder, "export") as partial:
        weights = None if points.weights is None else pd.Series(points.weights, found.queries.items)
        _save_vectors(partial / "items.parquet", item_frame(found), weights)
        _save_vectors(partial / "queries.parquet", query_frame(found))
        unoffered = pd.DataFrame(points.members, found.queries.items).iloc[len(points.items) :]
        if found.settings.query != "user" and unoffered.any(axis=None):
            _save_vectors(partial / "unoffered.parquet", unoffered[unoffered.any(axis=1)], weights)
        if top is not None:
            save_table(partial / "top.parquet", top)
        if found.index is not None:
            (partial / "index.faiss").write_bytes(load_faiss().serialize_index(found.index).tobytes())
        save_record(partial / RECORD, about | _record(found))


def _save_vectors(path: Path, frame: pd.DataFrame, weights: pd.Series | None = None) -> None:
    vectors = pa.FixedSizeListArray.from_arrays(frame.to_numpy().ravel(), frame.shape[1])
    columns = {"id": pa.array(frame.index, pa.string()), "vector": vectors}
    pq.write_table(
        pa.table(columns if weights is None else columns | {"weight": weights[frame.index].to_numpy()}), path
    )


def _record(found: Exported) -> dict[str, Any]:
    """What a server needs to make a new basket's query."""
    settings, points, width = found.settings, found.points, found.dimensions
    start = {
        "mean": f"q is the mean of the first {width} numbers of the vectors of the basket's distinct items.",
        "last": f"q is the first {width} numbers of the vector of the basket's last item.",
        "node": f"q is the first {width} numbers of the node's own vector.",
        "user": "q is the user vector"
        + (", divided by `scale`, minus `origin`." if settings.distance == "euclidean" else "."),
    }
    query = "node" if found.queries.graph else settings.query
    steps, numbers = [start[query]], dict[str, Any]()
    if points.weights is not None:
        steps.append("In that mean, each item counts as much as its `weight`.")
    if settings.distance == "euclidean":
        steps.append("Append 1 to q.")
        numbers |= {"scale": float(points.scale), "origin": points.origin.tolist()}
    if found.covariance is not None:
        steps.append("Divide q by the square root of q · `covariance` · q, and then append 1.")
        numbers["covariance"] = found.covariance.tolist()
    steps.append(
        "Search by inner product"
        + ("." if found.queries.repeats else ", and drop the items that were given.")
    )
    record = {"query": query, "distance": settings.distance, "prior": settings.prior, "dimensions": width}
    return record | {"recipe": found.recipe and found.recipe.name, "steps": steps} | numbers
