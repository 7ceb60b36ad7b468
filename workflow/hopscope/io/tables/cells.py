"""Cells of any type as text, and text columns as compact categories."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hopscope.core.errors import InputError
from hopscope.core.ids import id_text
from hopscope.io.tables.splitting import flags

MAX_STRING_BYTES = 1 << 30  # half of what Arrow's plain string column holds
LIST_JOINT = "\x01"  # between the entries of a stored list, while it is kept as one text


def as_array(values: Sequence[Any], decimal: str | None) -> pa.Array:
    """Python values as one Arrow column; as text if their types are mixed."""
    kinds = set(map(type, values)) - {type(None)}
    if (len(kinds) <= 1 and not kinds & {dict, list}) or kinds == {int, float}:
        try:
            return pa.array(values, pa.large_string() if kinds == {str} else None)
        except (pa.ArrowException, OverflowError, UnicodeError):
            pass
    mark = decimal or "."
    texts = [id_text(v).replace(".", mark) if isinstance(v, float) else id_text(v) for v in values]
    # JSON can hold half of a surrogate pair, which UTF-8 cannot.
    return pa.array([text.encode(errors="backslashreplace") for text in texts], pa.large_string())


def joined(parts: Sequence[pa.Array], place: str) -> pa.Array:
    """One array of all the parts, as text if their types differ."""
    too_long = pa.types.is_string(parts[0].type) and sum(part.nbytes for part in parts) > MAX_STRING_BYTES
    if too_long or len({part.type for part in parts}) > 1:
        parts = [as_text(part, place).cast(pa.large_string()) for part in parts]
    return pa.concat_arrays(parts)


def is_list(cells: pa.Array) -> bool:
    return isinstance(cells, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray)


def lists_as_text(cells: pa.Array, place: str) -> pa.Array:
    if not is_list(cells):
        return cells
    offsets = np.append(0, np.cumsum(pc.list_value_length(cells).fill_null(0).to_numpy()))
    lists = pa.LargeListArray.from_arrays(offsets, as_text(cells.flatten(), place).cast(pa.large_string()))
    return pc.binary_join(lists, pa.scalar(LIST_JOINT, pa.large_string()))


def as_text(cells: pa.Array, place: str) -> pa.Array:
    """The cells as strings, with whole floats written as integers and missing values blank."""
    if pa.types.is_dictionary(cells.type):
        cells = as_text(cells.dictionary, place).cast(pa.large_string()).take(cells.indices)
    if pa.types.is_floating(cells.type):
        values = cells.to_numpy(zero_copy_only=False).tolist()
        return pa.array([id_text(value) for value in values], pa.string())
    try:
        is_large = pa.types.is_large_string(cells.type) or pa.types.is_large_binary(cells.type)
        return cells.cast(pa.large_string() if is_large else pa.string()).fill_null("")
    except pa.ArrowException:
        raise InputError(
            f"{place} holds values of type {cells.type}, not text or numbers.\n"
            "Choose another column. "
            "Or set `records` to a list's dotted path to get one row for each entry."
        ) from None


def written(cells: pa.Array) -> pa.Array:
    """The cells as text to be saved again, in which a list or an object is JSON."""
    try:
        return as_text(cells.cast(pa.string()) if cells.type == pa.float32() else cells, "")
    except InputError:
        values = cells.to_pylist()
        return pa.array(["" if v is None else json.dumps(v, default=str, ensure_ascii=False) for v in values])


class TextColumn:
    """Collects batches of cells as codes, so that a value's text is kept once per batch."""

    def __init__(self, takes_lists: bool = False) -> None:
        self._takes_lists = takes_lists
        self._codes: list[np.ndarray] = []
        self._values: list[pa.Array] = []
        self._count = 0

    def add(self, cells: pa.Array, place: str) -> None:
        cells = lists_as_text(cells, place) if self._takes_lists else cells
        if not (pa.types.is_floating(cells.type) or pa.types.is_integer(cells.type)):
            cells = as_text(cells, place)
        encoded = pc.dictionary_encode(cells, null_encoding="encode")
        self._codes.append(encoded.indices.to_numpy() + np.int32(self._count))
        self._values.append(as_text(encoded.dictionary, place).cast(pa.large_string()))
        self._count += len(encoded.dictionary)

    def finish(self) -> pd.Categorical:
        """Stripped text with sorted categories, in which a blank is missing."""
        spellings = pc.dictionary_encode(pa.concat_arrays(self._values or [pa.array([], pa.large_string())]))
        cleaned = _cleaned(spellings.dictionary)
        categories = pc.unique(cleaned.filter(pc.not_equal(cleaned, ""))).sort()
        recode = pc.index_in(cleaned, categories).fill_null(-1).take(spellings.indices).to_numpy()
        codes = np.concatenate([recode[codes] for codes in self._codes] or [recode])
        return pd.Categorical.from_codes(codes, pd.Index(pd.array(categories, dtype="str")), validate=False)


def _cleaned(texts: pa.Array) -> pa.Array:
    texts = pc.utf8_trim_whitespace(pc.utf8_rtrim(texts, "\0"))
    accented = ~flags(pc.string_is_ascii(texts))
    composed = pa.array([id_text(text) for text in texts.filter(accented).to_pylist()], texts.type)
    return pc.replace_with_mask(texts, pa.array(accented), composed)
