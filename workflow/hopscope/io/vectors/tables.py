"""Vectors that come as tables with one vector a row."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hopscope.core.errors import InputError
from hopscope.core.ids import id_array, require_distinct
from hopscope.core.table_options import ColumnKey, VectorOptions
from hopscope.core.vectors import Vectors
from hopscope.io.columns import ID_NAMES, bare_name, means_none
from hopscope.io.files import open_seekable, parsing, text_blocks
from hopscope.io.tables.cells import as_text, written
from hopscope.io.tables.frames import frame_table
from hopscope.io.tables.numbers import DASHES, NUMBER, Place, floats, is_numeric, parse_numbers
from hopscope.io.tables.raw import Batch, Origin, RawTable, cell_place
from hopscope.io.tables.readers import column_names, open_table, table_format
from hopscope.io.tables.splitting import flags
from hopscope.io.vectors.cells import whole_length, whole_vectors
from hopscope.io.vectors.checks import checked_vectors
from hopscope.io.vectors.columns import Content, column_content, find_vector_columns

_SAMPLE_ROWS = 10_000
_TOTAL = re.compile(r"(?i)\b(total|sum|summe|gesamt)\b")


def read_vector_table(path: Path, options: VectorOptions, id_column: ColumnKey | None) -> Vectors:
    kind = table_format(path, options)
    if kind == "json" and (by_id := _json_by_id(path, options, id_column)):
        return frame_vectors(pd.Series(by_id).to_frame("vector"), str(path), options)
    table = open_table(path, options, [] if means_none(id_column) else column_names(id_column))
    if kind == "parquet" and table.unit == "row":
        return frame_vectors(_parquet_frame(path), str(path), options, id_column)
    return table_vectors(table, options, id_column)


def frame_vectors(
    frame: pd.DataFrame, source: str, options: VectorOptions, id_column: ColumnKey | None = None
) -> Vectors:
    """The ids are a column such as `id`, or else the index. The default index counts as no ids."""
    index, names = frame.index, id_array(frame.columns).tolist()
    counts_rows = (
        index.name is None and isinstance(index, pd.RangeIndex) and index.equals(pd.RangeIndex(len(index)))
    )
    table = replace(frame_table(frame, source), names=names)
    if counts_rows or id_column not in (None, index.name):
        return table_vectors(table, options, id_column)
    # Filtering or shuffling leaves an index of old row numbers, which a column of ids overrules.
    is_left_over = index.name is None and index.dtype.kind in "iu"
    are_codes = all(kind.kind in "biu" for kind in frame.dtypes) and ID_NAMES.isdisjoint(
        map(bare_name, names)
    )
    return table_vectors(table, options, None if is_left_over and not are_codes else "none", index)


def table_vectors(
    table: RawTable, options: VectorOptions, id_column: ColumnKey | None, index: pd.Index | None = None
) -> Vectors:
    source, columns, parts = str(table.path), None, []
    ids: list[str] = []
    for batch in table.batches(range(table.width)):
        if columns is None:
            contents = [_content(cells[:_SAMPLE_ROWS], table.unit != "line") for cells in batch.columns]
            position = _id_position(id_column, table)
            columns = find_vector_columns(table.names, contents, position, source, options.array)
        names = None if columns.id is None else as_text(batch.columns[columns.id], source).to_pylist()
        ids += names or ()
        if length := contents[first := columns.dimensions[0]].length:
            place = cell_place(Origin(source, table.unit, batch.rows), table.label(first))
            parts.append(whole_vectors(batch.columns[first], length, place))
        else:
            parts.append(_values(table, batch, columns.dimensions, names, options))
    if columns is None:
        raise InputError(
            f"{source} has no vectors. If it is the header alone of other files, name it header.csv."
        )
    values, notes = np.concatenate(parts), columns.notes
    if ids and _TOTAL.search(ids[-1]) and np.allclose(values[:-1].sum(axis=0), values[-1], atol=0.01):
        values, notes = values[:-1], (*notes, f"{source}: the row of sums, {ids.pop()!r}, was left out.")
    return checked_vectors(values, ids or index, source, notes)


def _id_position(id_column: ColumnKey | None, table: RawTable) -> int | Literal["find"] | None:
    return "find" if id_column is None else None if means_none(id_column) else table.position(id_column)


def _content(cells: pa.Array, is_typed: bool) -> Content:
    """What a column holds. Where cells have types, numerals that are stored as text are ids."""
    if length := whole_length(cells):
        return Content("real", 1, length)
    if cells.type.num_fields:
        return Content("text", 0)
    if is_numeric(cells) or pa.types.is_boolean(cells.type):
        values = cells.to_numpy(zero_copy_only=False)
        has_fractions = values.dtype.kind == "f" and (values[:10] % 1 > 0).any()
        return (
            Content("real", 1) if has_fractions else column_content(floats(cells), 0, len(pd.unique(values)))
        )
    texts = pc.replace_substring_regex(pc.replace_substring(written(cells), ",", "."), f"[{DASHES}]", "-")
    numeric = flags(pc.match_substring_regex(texts, NUMBER))
    numbers = np.full(len(texts), np.nan)
    numbers[numeric] = floats(texts.filter(numeric))
    no_words = flags(pc.match_substring_regex(texts, r"(?i)^(-?inf|-?nan|)$"))
    content = column_content(numbers, int((~numeric & ~no_words).sum()), len(pc.unique(texts)))
    return content._replace(kind="text") if is_typed and content.kind == "whole" else content


def _values(
    table: RawTable, batch: Batch, dimensions: list[int], ids: list[str] | None, options: VectorOptions
) -> np.ndarray:
    """A batch's dimensions, parsed as one column so that any value can settle the decimal mark."""
    height = len(batch.rows)

    def place(index: int) -> str:
        column, row = divmod(index, height)
        name = f", id {ids[row]!r}" if ids else ""
        return f"{table.path}, {table.unit} {batch.rows[row]}{name}, column {table.label(dimensions[column])}"

    columns = [batch.columns[position] for position in dimensions]
    if all(pa.types.is_floating(cells.type) or pa.types.is_boolean(cells.type) for cells in columns):
        return np.array([cells.to_numpy(zero_copy_only=False) for cells in columns]).T.copy()
    if len({cells.type for cells in columns}) == 1:
        values = parse_numbers(pa.concat_arrays(columns), options.decimal, place)
    else:
        places = (_shifted(place, index * height) for index in range(len(columns)))
        values = np.concatenate([parse_numbers(c, options.decimal, next(places)) for c in columns])
    if np.isnan(values).any():
        raise InputError(f"{place(int(np.argmax(np.isnan(values))))}: a number is missing. Fill it in.")
    return np.ascontiguousarray(values.reshape(len(dimensions), height).T)


def _shifted(place: Place, offset: int) -> Place:
    return lambda index: place(offset + index)


def _parquet_frame(path: Path) -> pd.DataFrame:
    """The file through pandas, which restores an index of ids and can hold a whole vector in a cell."""
    import pyarrow.parquet as pq

    with open_seekable(path) as stream, parsing(path, "parquet"):
        return pq.ParquetFile(stream).read().to_pandas()


def _json_by_id(path: Path, options: VectorOptions, id_column: ColumnKey | None) -> dict[str, Any]:
    """The object that maps ids to vectors. It is empty if the file holds rows, or columns by their names."""
    text = "".join(text_blocks(path, options.encoding))
    if id_column is not None or not text.lstrip().startswith("{"):
        return {}
    with parsing(path, "JSON vectors"):
        document = json.loads(text, object_pairs_hook=lambda pairs: _distinct_keys(pairs, path))
    for key in (options.records or "").split("."):
        document = document[key] if isinstance(document.get(key), dict) else document
    for key, value in document.items():
        kinds = set(map(type, value)) if isinstance(value, list) else {type(value)}
        if kinds & {dict, list} or (bare_name(key) in ID_NAMES and float not in kinds):
            return {}
    return document


def _distinct_keys(pairs: list[tuple[str, Any]], path: Path) -> dict[str, Any]:
    """A JSON object whose keys must differ. A parser keeps the last of two, which hides a repeated id."""
    found = dict(pairs)
    if len(found) < len(pairs):
        require_distinct(id_array([key for key, _ in pairs]), str(path))
    return found
