"""Vectors that are already in memory."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.network import SIDES
from hopscope.core.table_options import ColumnKey, VectorOptions
from hopscope.core.vectors import Vectors
from hopscope.io.arrays import untensored
from hopscope.io.vectors.bits import with_bits_settled
from hopscope.io.vectors.checks import checked_vectors
from hopscope.io.vectors.row_ids import with_ids
from hopscope.io.vectors.sides import both_sides
from hopscope.io.vectors.tables import frame_vectors


def as_vectors(
    vectors: object,
    *,
    ids: Iterable[object] | None = None,
    source: str = "The vectors",
    side: str | None = None,
    options: VectorOptions | None = None,
    id_column: ColumnKey | None = None,
) -> Vectors:
    """Take an array, a DataFrame, gensim KeyedVectors or model, a torch tensor or a dict of vectors.

    `ids` names the rows of vectors that have no ids of their own. A DataFrame's ids are a column such as
    `id`, or else its index; the default index 0, 1, 2, ... counts as no ids. The input is never changed.
    `side` says whose they are in a two-sided graph, and picks them from a model such as implicit's.
    """
    options = options or VectorOptions()
    if side not in (None, *SIDES, "both"):
        raise InputError(f"`side` must be 'user', 'item' or 'both', not {side!r}.")
    if side and hasattr(vectors, "item_factors"):
        parts = {name: _found(getattr(vectors, f"{name}_factors"), source, options) for name in SIDES}
        vectors = parts.get(side) or both_sides(parts)
    found = (
        with_bits_settled(_found(vectors, source, options, id_column), options.packed_bits)
        if not isinstance(vectors, Vectors)
        else vectors
    )
    found = replace(found, side=side or found.side, trusted=found.trusted or options.trust_ids)
    if options.first_id is not None and found.ids is None:
        ids = range(options.first_id, options.first_id + len(found.values))
    return found if ids is None else with_ids(found, ids, "`ids`")


def _found(vectors: Any, source: str, options: VectorOptions, id_column: ColumnKey | None = None) -> Vectors:
    vectors = as_pandas(vectors)
    if isinstance(vectors, pd.Series):
        vectors = vectors.to_frame("vector")
    if isinstance(vectors, pd.DataFrame):
        return frame_vectors(vectors, source, options, id_column)
    if isinstance(vectors, Mapping):
        return checked_vectors([untensored(row) for row in vectors.values()], list(vectors), source)
    if hasattr(vectors, "item_factors"):
        raise InputError(f"{source}: this model has two sides. Give its `item_factors`, or set `side`.")
    keyed = getattr(vectors, "wv", vectors)
    if hasattr(keyed, "index_to_key"):
        return checked_vectors(keyed.vectors, keyed.index_to_key, source)
    array = untensored(getattr(vectors, "weight", vectors))
    if sparse.issparse(array):
        array = array.toarray()
    if not (isinstance(array, list | tuple) or hasattr(array, "__array__")):
        raise InputError(
            f"A {type(vectors).__name__} cannot be used as vectors. "
            "Give an array, a DataFrame, gensim KeyedVectors, a torch tensor or a dict from id to vector."
        )
    return checked_vectors(array, None, source)
