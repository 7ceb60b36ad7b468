"""Vectors that come as tables with one vector a row."""

import json
import re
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
from hopscope.io.tables.cells import as_text
from hopscope.io.tables.numbers import DASHES, NUMBER, Place, parse_numbers
from hopscope.io.tables.raw import Batch, Origin, RawTable, cell_place, column_position
from hopscope.io.tables.readers import column_names, open_table, table_format
from hopscope.io.tables.splitting import flags
from hopscope.io.vectors.cells import written_length, written_vectors
from hopscope.io.vectors.columns import Content, column_content, find_vector_columns
from hopscope.io.vectors.objects import checked_vectors, frame_vectors

_SAMPLE_ROWS = 10_000
_TOTAL = re.compile(r"(?i)\b(total|sum|summe|gesamt)\b")


def read_vector_table(path: Path, options: VectorOptions, id_column: ColumnKey | None) -> Vectors:
    kind = table_format(path, options)
    if kind == "parquet":
        return _from_frame(_parquet_frame(path), id_column, options, path)
    if kind in ("json", "jsonl"):
        return _from_json(path, kind, options, id_column)
    table = open_table(path, options, [] if means_none(id_column) else column_names(id_column))
    columns, parts = None, []
    ids: list[str] = []
    for batch in table.batches(range(table.width)):
        if columns is None:
            contents = [_content(cells[:_SAMPLE_ROWS], path) for cells in batch.columns]
            position = _id_position(id_column, table.names, table.width, path)
            columns = find_vector_columns(table.names, contents, position, str(path), options.array)
        names = None if columns.id is None else as_text(batch.columns[columns.id], str(path)).to_pylist()
        ids += names or ()
        if length := contents[first := columns.dimensions[0]].length:
            place = cell_place(Origin(path, table.unit, batch.rows), table.label(first))
            parts.append(written_vectors(as_text(batch.columns[first], str(path)), length, place))
        else:
            parts.append(_values(table, batch, columns.dimensions, names, options))
    if columns is None:
        raise InputError(f"{path} has no vectors, only a header. Export it again.")
    values, notes = np.concatenate(parts), columns.notes
    if ids and _TOTAL.search(ids[-1]) and np.allclose(values[:-1].sum(axis=0), values[-1], atol=0.01):
        values, notes = values[:-1], (*notes, f"{path}: the row of sums, {ids.pop()!r}, was left out.")
    return checked_vectors(values, ids or None, str(path), notes)


def _id_position(
    id_column: ColumnKey | None, names: list[str] | None, width: int, path: Path
) -> int | Literal["find"] | None:
    if id_column is None:
        return "find"
    return None if means_none(id_column) else column_position(id_column, names, width, str(path))


def _content(cells: pa.Array, path: Path) -> Content:
    texts = as_text(cells, str(path))
    if length := written_length(texts):
        return Content("real", 1, length)
    texts = pc.replace_substring(texts, ",", ".")
    texts = pc.replace_substring_regex(texts, f"[{DASHES}]", "-")
    numeric = flags(pc.match_substring_regex(texts, NUMBER))
    numbers = np.full(len(texts), np.nan)
    numbers[numeric] = texts.filter(numeric).cast(pa.float64()).to_numpy()
    no_words = flags(pc.match_substring_regex(texts, r"(?i)^(-?inf|-?nan|)$"))
    return column_content(numbers, int((~numeric & ~no_words).sum()), len(pc.unique(texts)))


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


def _from_frame(
    frame: pd.DataFrame, id_column: ColumnKey | None, options: VectorOptions, path: Path
) -> Vectors:
    if id_column is not None and id_column == frame.index.name:
        id_column = None
    position = _id_position(id_column, id_array(frame.columns).tolist(), frame.shape[1], path)
    return frame_vectors(frame, position, str(path), options.array)


def _from_json(path: Path, kind: str, options: VectorOptions, id_column: ColumnKey | None) -> Vectors:
    text = "".join(text_blocks(path, options.encoding))
    with parsing(path, "JSON vectors"):
        if kind == "jsonl":
            frame = pd.DataFrame([json.loads(line) for line in text.split("\n") if line.strip()])
        else:
            document = json.loads(text, object_pairs_hook=lambda pairs: _distinct_keys(pairs, path))
            if isinstance(document, dict) and _maps_ids_to_vectors(document, id_column):
                return checked_vectors(list(document.values()), list(document), str(path))
            is_texts = isinstance(document, dict) and all(isinstance(v, str) for v in document.values())
            frame = pd.Series(document).to_frame("vector") if is_texts else pd.DataFrame(document)
    return _from_frame(frame, id_column, options, path)


def _distinct_keys(pairs: list[tuple[str, Any]], path: Path) -> dict[str, Any]:
    """A JSON object whose keys must differ. A parser keeps the last of two, which hides a repeated id."""
    found = dict(pairs)
    if len(found) < len(pairs):
        require_distinct(id_array([key for key, _ in pairs]), str(path))
    return found


def _maps_ids_to_vectors(document: dict[str, Any], id_column: ColumnKey | None) -> bool:
    """Whether the object maps ids to vectors, and not column names to columns."""
    if id_column is not None or not all(isinstance(value, list) for value in document.values()):
        return False
    return not any(
        bare_name(key) in ID_NAMES and not any(isinstance(cell, float) for cell in column)
        for key, column in document.items()
    )
