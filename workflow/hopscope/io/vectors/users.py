"""User vectors: one for each basket, from the model that gave the item vectors."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import counted, listed
from hopscope.core.near_ids import near_miss
from hopscope.core.notes import tell
from hopscope.core.table_options import ColumnKey, VectorOptions
from hopscope.core.vectors import Vectors
from hopscope.io.arrays import load_arrays
from hopscope.io.files import format_suffix
from hopscope.io.store.embeddings import load_user_vectors
from hopscope.io.vectors.matching import align
from hopscope.io.vectors.objects import as_vectors
from hopscope.io.vectors.readers import read_vectors
from hopscope.io.vectors.sides import model_sides
from hopscope.measures.retrieval.queries import Queries


def as_users(vectors: object, options: VectorOptions, source: str) -> Vectors:
    """User vectors in memory. `options` are those of the item vectors."""
    return as_vectors(vectors, source=source, options=options.model_copy(update={"array": None}))


def read_item_vectors(path: str | Path, options: VectorOptions, **naming: Any) -> Vectors:
    """A file of item vectors, or the items of a saved model. `naming` has `id_column` and `ids_path`."""
    return replace(read_vectors(path, options.model_copy(update={"side": "item"}), **naming), side=None)


def read_user_vectors(
    path: str | Path,
    options: VectorOptions,
    *,
    id_column: ColumnKey | None = None,
    ids_path: str | Path | None = None,
) -> Vectors:
    """A file of user vectors, or the users of a saved model. `options` are those of the item vectors."""
    own = options.model_copy(update={"side": "user", "array": None, "ids_column": None})
    own = own.model_copy(update={"first_id": None}) if ids_path else own
    return replace(read_vectors(path, own, id_column=id_column, ids_path=ids_path), side=None)


def own_users(model: object, options: VectorOptions, source: str) -> Vectors | None:
    """The user vectors that a model holds beside its items', in memory or in its file."""
    if isinstance(model, Vectors) and model.weights is not None:  # those give a query to any basket
        return None
    if not isinstance(model, str | Path):
        users = getattr(
            model, "user_factors", None if isinstance(model, pd.DataFrame) else getattr(model, "users", None)
        )
        return None if users is None else as_users(users, options, source)
    if not Path(model).is_file() or format_suffix(Path(model)) not in (".npz", ".safetensors"):
        return None
    arrays = load_arrays(Path(model))
    if "format_version" in arrays:
        return load_user_vectors(model)
    return read_user_vectors(model, options) if model_sides(arrays) else None


def named_users(users: Vectors | None, items_were_named: bool, model: str) -> Vectors | None:
    """A model's own users, unless nothing says whose they are: it numbered its items itself, so them too."""
    if users is None or users.ids is not None or not items_were_named:
        return users
    tell(f"{model}: its user vectors have no ids, and went untested. Name their rows with `user_ids`.")
    return None


def user_vectors(queries: Queries, users: Vectors) -> np.ndarray:
    """A row for each query, of NaN where it has no vector. Without ids, row i is the basket named i."""
    if (queries.graph and not queries.directed) or queries.two_sided:
        raise InputError(
            "In an undirected graph each node is searched with its own vector. Leave out `users` (--users), "
            "or set `directed` (--directed) if they are the vectors of the arcs' sources."
        )
    values, spelling = users_of(queries.keys, users)
    if missing := np.count_nonzero(np.isnan(values[:, 0])):
        lacking = counted(missing, "test query has", "test queries have")
        tell(f"{lacking} no user vector. That scores 0 only in the row of user vectors.{spelling}")
    return values


def users_of(baskets: np.ndarray, users: Vectors) -> tuple[np.ndarray, str]:
    """A row for each basket, of NaN where it has no vector, and any sentence on ids that nearly match."""
    values, rows, _ = align(baskets, users)
    spelling = ""
    if users.ids is not None and not users.trusted:
        sides = ("in the rows", "among the vectors") if (rows < 0).all() else None
        spelling = near_miss(baskets[rows < 0], np.delete(users.ids, rows[rows >= 0]), sides)
    if (rows < 0).all():
        found = "The rows have no ids." if users.ids is None else f"Ids of vectors: {listed(users.ids)}."
        raise InputError(
            f"{users.source}: no basket has a user vector.\nBaskets: {listed(baskets)}\n{found}{spelling}\n"
            "Give each row's basket (--user-ids FILE, or a DataFrame's index), spelled alike."
        )
    tell(*users.notes)
    if users.ids is None:
        tell("The user vectors have no ids, so row i was taken for the user named i.")
    return values, spelling
