"""Vectors that are already in memory, and the checks that all vectors go through."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.ids import counted, id_array, listed, require_distinct
from hopscope.core.network import SIDES
from hopscope.core.vectors import Vectors
from hopscope.io.arrays import untensored
from hopscope.io.columns import ID_NAMES, bare_name
from hopscope.io.tables.numbers import refuse_unicode_minus
from hopscope.io.vectors.bits import with_bits_settled
from hopscope.io.vectors.cells import written_length, written_vectors
from hopscope.io.vectors.columns import Content, column_content, find_vector_columns
from hopscope.io.vectors.row_ids import with_ids
from hopscope.io.vectors.sides import both_sides

_SAMPLE_ROWS = 10_000


def as_vectors(
    vectors: object,
    *,
    ids: Iterable[object] | None = None,
    source: str = "The vectors",
    side: str | None = None,
) -> Vectors:
    """Take an array, a DataFrame, gensim KeyedVectors or model, a torch tensor or a dict of vectors.

    `ids` names the rows of vectors that have no ids of their own. A DataFrame's ids are a column such as
    `id`, or else its index; the default index 0, 1, 2, ... counts as no ids. The input is never changed.
    `side` says whose they are in a two-sided graph, and picks them from a model such as implicit's.
    """
    if side not in (None, *SIDES, "both"):
        raise InputError(f"`side` must be 'user', 'item' or 'both', not {side!r}.")
    if side and hasattr(vectors, "item_factors"):
        parts = {name: _found(getattr(vectors, f"{name}_factors"), source) for name in SIDES}
        vectors = parts.get(side) or both_sides(parts)
    found = vectors if isinstance(vectors, Vectors) else with_bits_settled(_found(vectors, source), None)
    found = replace(found, side=side or found.side)
    return found if ids is None else with_ids(found, ids, "`ids`")


def checked_vectors(
    values: Any, ids: Iterable[object] | None, source: str, notes: tuple[str, ...] = ()
) -> Vectors:
    array = _real_matrix(values, source)
    names = None if ids is None else id_array(ids)
    if names is not None:
        if len(names) != len(array):
            raise InputError(f"{source}: there are {len(array):,} vectors but {len(names):,} ids.")
        require_distinct(names, source)
    broken = np.flatnonzero(~np.isfinite(array).all(axis=1))
    if broken.size:
        which = f"row {listed(broken)} (from 0)" if names is None else f"id {listed(names[broken])}"
        raise InputError(
            f"{source}: {counted(broken.size, 'vector holds', 'vectors hold')} NaN, infinite or missing "
            f"values, at {which}.\nTrain again, or remove those rows; `allow_missing` (--allow-missing) "
            "then scores the rest."
        )
    return Vectors(array, names, source, notes)


def frame_vectors(
    frame: pd.DataFrame, id_position: int | Literal["find"] | None, source: str, array: str | None = None
) -> Vectors:
    if frame.empty:
        raise InputError(f"{source}: the table has no vectors.")
    names, frame = id_array(frame.columns).tolist(), _with_plain_lists(frame)
    contents = [_content(frame.iloc[:_SAMPLE_ROWS, i]) for i in range(len(names))]
    ids: Any = None
    if id_position == "find" and not _counts_rows(frame.index):
        ids = frame.index
        # Filtering or shuffling leaves an index of old row numbers, which an id column overrules.
        leftover = ids.name is None and ids.dtype.kind in "iu"
        all_whole = all(content.kind == "whole" for content in contents)
        if not leftover or (all_whole and ID_NAMES.isdisjoint(map(bare_name, names))):
            id_position = None
    columns = find_vector_columns(names, contents, id_position, source, array)
    if columns.id is not None:
        ids = frame.iloc[:, columns.id]
    values = _frame_values(frame.iloc[:, columns.dimensions], contents[columns.dimensions[0]].length, source)
    return checked_vectors(values, ids, source, columns.notes)


def _with_plain_lists(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with the `values` of Spark's dense vectors in their place, and bytes as text."""
    frame = frame.copy(deep=False)
    for position, cell in enumerate(frame.iloc[0]):
        if isinstance(cell, dict) and "values" in cell and cell.get("indices") is None:
            frame.isetitem(position, frame.iloc[:, position].map(lambda one: one and one["values"]))
        elif isinstance(cell, bytes):
            frame.isetitem(position, id_array(frame.iloc[:, position]))
    return frame


def _counts_rows(index: pd.Index) -> bool:
    return index.name is None and isinstance(index, pd.RangeIndex) and index.equals(pd.RangeIndex(len(index)))


def _found(vectors: Any, source: str) -> Vectors:
    vectors = as_pandas(vectors)
    if isinstance(vectors, pd.Series):
        vectors = vectors.to_frame("vector")
    if isinstance(vectors, pd.DataFrame):
        return frame_vectors(vectors, "find", source)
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


def _real_matrix(values: Any, source: str) -> np.ndarray:
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"the values are of type {array.dtype}")
        array = array.astype(
            np.float32 if array.dtype in (np.float16, np.float32) else np.float64, copy=False
        )
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"{source}: every vector must be real numbers, all of one length ({error})."
        ) from None
    if array.ndim != 2 or not array.size:
        raise InputError(f"{source}: the shape is {array.shape}, but must be (nodes, dimensions).")
    return np.where(values.mask, np.nan, array) if isinstance(values, np.ma.MaskedArray) else array


def _first_list(column: pd.Series) -> Any:
    return next((cell for cell in column.iloc[:10] if np.ndim(cell)), None)


def _texts(column: pd.Series) -> pa.Array:
    return pa.array(id_array(column), pa.large_string())


def _content(column: pd.Series) -> Content:
    if column.dtype.kind == "O" and (first := _first_list(column)) is not None:
        holds_words = any(isinstance(entry, str) and entry[:1].isalpha() for entry in first)
        return Content("text", 0) if holds_words else Content("real", 1, len(first))
    if column.dtype.kind == "O" and (length := written_length(_texts(column.iloc[:100]))):
        return Content("real", 1, length)
    if column.dtype.kind == "O":
        column = column.astype(object)
        column = column.map(lambda cell: cell.replace("\u2212", "-") if isinstance(cell, str) else cell)
    numbers = pd.to_numeric(column, errors="coerce").to_numpy(dtype=np.float64, na_value=np.nan)
    words = int((np.isnan(numbers) & column.notna().to_numpy()).sum())
    content = column_content(numbers, words, column.astype(str).nunique() if words else column.nunique())
    stored_as_text = pd.api.types.is_string_dtype(column) and content.kind == "whole"
    return content._replace(kind="text") if stored_as_text else content


def _frame_values(frame: pd.DataFrame, length: int, source: str) -> Any:
    """The numbers in the columns of dimensions, or in the one column whose cells hold `length` each."""
    if length and _first_list(frame.iloc[:, 0]) is not None:
        return [untensored(row) for row in frame.iloc[:, 0]]
    if length:
        return written_vectors(_texts(frame.iloc[:, 0]), length, lambda row: f"{source}, row {row} (from 0)")
    if all(dtype == np.float32 for dtype in frame.dtypes):
        return frame.to_numpy()
    for name, column in frame.select_dtypes(exclude="number").items():
        for cell in column[column.astype(str).str.contains("\u2212")][:1]:
            refuse_unicode_minus(str(cell), f"{source}, column {name!r}")
    # Words become NaN, which is then refused by id.
    return frame.apply(pd.to_numeric, errors="coerce").to_numpy(dtype=np.float64, na_value=np.nan)
