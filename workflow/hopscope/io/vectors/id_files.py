"""The ids of rows that have none: a list, or a column of a table."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hopscope.core.errors import InputError
from hopscope.core.ids import id_array, listed
from hopscope.core.table_options import ColumnKey, TableOptions
from hopscope.io.arrays import load_arrays
from hopscope.io.columns import ID_NAMES, ROW_NAMES, bare_name, is_usual_name, kind_of_thing
from hopscope.io.files import format_suffix, parsing, text_blocks
from hopscope.io.tables.cells import as_text
from hopscope.io.tables.raw import column_position
from hopscope.io.tables.readers import open_table, table_format
from hopscope.io.tables.splitting import WHITESPACE, Dialect
from hopscope.io.vectors.row_ids import RowMap, row_numbers

_SURELY_ROWS = ("row", "rownumber", "remapid")
Rows = list[list[str]]


def read_ids(
    path: Path, encoding: str, count: int, column: ColumnKey | None = None
) -> Sequence[str] | np.ndarray | RowMap:
    """The ids in the order of the vectors' `count` rows, or a map that names only some of the rows."""
    if format_suffix(path) in (".npy", ".npz"):
        arrays = load_arrays(path)
        if not {"", column or "ids"} & arrays.keys():
            raise InputError(f"{path} has no array `ids`. Save the ids under that name, or one a line.")
        return arrays.get(str(column or "ids"), arrays.get("", np.empty(0)))
    options = TableOptions(encoding=encoding)
    if table_format(path, options) == "csv":
        rows = _text_rows(path, encoding, count, column is not None)
        if format_suffix(path) in (".csv", ".tsv"):
            rows = _sheet_rows(path, options, count, rows)
    else:
        rows = _json_rows(path, encoding) or _table_rows(
            path, options.model_copy(update={"header": False}), count
        )
    is_plain = all(len(row) == 1 for row in rows)
    may_have_header = len(rows) == count + 1 or (not is_plain and 1 < len(rows) <= count)
    names = rows.pop(0) if may_have_header and _could_be_header(rows[0], rows[1:], column) else None
    if len(rows) == count + 1:
        raise InputError(
            f"{path} has {len(rows):,} ids, but there are {count:,} vectors. Give one id for each row.\n"
            f"If {listed(rows[0])} is a header, set `ids_column` (--ids-column) to the name of the ids."
        )
    if is_plain or len(rows) > count:
        return [row[0] for row in rows]
    return _from_columns([id_array(cells) for cells in zip(*rows, strict=True)], names, count, column, path)


def _from_columns(
    columns: list[np.ndarray], names: list[str] | None, count: int, column: ColumnKey | None, path: Path
) -> np.ndarray | RowMap:
    """The column of ids, with the column of their row numbers if there is one."""
    labels: Sequence[object] = names or range(len(columns))
    bare, is_whole = (
        [bare_name(name) for name in names] if names else ["?"] * len(columns),
        len(columns[0]) == count,
    )
    chosen = None if column is None else column_position(column, names, len(columns), str(path))
    numbers = {i: row_numbers(cells, count) for i, cells in enumerate(columns) if i != chosen}
    for i in numbers:
        if numbers[i] is None and bare[i] in _SURELY_ROWS and (chosen is None or not is_whole):
            raise InputError(
                f"{path}: the column {labels[i]!r} must give each id a different one of the "
                f"{count:,} row numbers. Correct it, or remove it if the lines follow the rows."
            )
    counting = {i: rows for i, rows in numbers.items() if rows is not None}
    # A column without a name counts the file's own lines, which says nothing of the vectors' rows.
    named = [i for i in counting if bare[i] in ROW_NAMES or bare[i].endswith("idx")]
    counters = [i for i in named or counting if bare[i] not in ("", "unnamed0")]
    if not (is_whole or counters):
        if names:
            raise _too_few(path, len(columns[0]), count)
        return columns[0]
    distinct = [
        i for i in numbers if i not in (named or counting) and len(set(columns[i])) == len(columns[i])
    ]
    usual = [i for i in distinct if re.sub("(?<=.)id$", "", bare[i]) in ID_NAMES]
    found = usual or distinct if chosen is None else [chosen]
    if len(found) != 1 or (len(counters) > 1 and not is_whole):
        raise InputError(
            f"{path}: cannot tell which of the columns {listed(labels, 10)} holds the ids.\n"
            "Set `ids_column` (--ids-column) to its name, or position from 0. In JSON, the keys are column 0."
        )
    if len(counters) == 1 and (named or not is_whole or (not names and len(columns) == 2)):
        return RowMap(columns[found[0]], counting[counters[0]])
    if chosen is None and (
        shuffled := [i for i in counting if i != found[0] and (np.diff(counting[i]) < 0).any()]
    ):
        raise InputError(
            f"{path}: column {labels[shuffled[0]]!r} could number the vectors' rows, but is out of order.\n"
            "If it does, name it row. If the lines follow the rows, set `ids_column` (--ids-column)."
        )
    return columns[found[0]]


def _sheet_rows(path: Path, options: TableOptions, count: int, lines: Rows) -> Rows:
    """The rows of a table with a header, without any title or empty rows. Otherwise the plain `lines`."""
    try:
        rows = _table_rows(path, options.model_copy(update={"header": True}), count)
    except InputError:  # whole ids may hold commas and quotation marks
        return lines
    is_named = any(
        is_usual_name(cell) or kind_of_thing(cell) for cell in rows[0] if not re.search(r"\d", cell)
    )
    if is_named and len(rows) == count and len(rows[0]) == 1:
        raise _too_few(path, count - 1, count)
    is_table = is_named and len(rows[0]) > 1
    return rows if is_table or len(lines) > len(rows) == count + 1 else lines


def _too_few(path: Path, ids: int, count: int) -> InputError:
    return InputError(
        f"{path} has {ids:,} ids below its header, but there are {count:,} vectors.\n"
        "If some rows are reserved, as for padding, add a column `row` with each id's row number. "
        "If the first line is an id, name the file .txt."
    )


def _could_be_header(row: list[str], below: Rows, column: ColumnKey | None) -> bool:
    above_numbers = [
        not cell.isdecimal() for i, cell in enumerate(row) if all(other[i].isdecimal() for other in below)
    ]
    named = column in row or any(map(is_usual_name, row))
    return named or (len(row) > 1 and any(above_numbers))


def _text_rows(path: Path, encoding: str, count: int, is_table: bool) -> Rows:
    lines = [line for line in "".join(text_blocks(path, encoding)).split("\n") if line.strip()]
    if len(lines) == count + 1 and lines[0].strip() == str(count) and len(lines[1].split()) > 1:
        del lines[0]  # OpenKE starts with the count
    for separator in ("\t", ",", ";", WHITESPACE):
        dialect = Dialect(separator, None)
        rows = [dialect.split(line) or dialect.split_plainly(line) for line in lines]
        if len(set(map(len, rows))) != 1 or len(rows[0]) == 1:
            continue
        # Whole ids hold commas and spaces too, as "Smith, Ann" and "Node 7" do.
        columns = list(zip(*rows[1:], strict=True))  # below any header
        is_varied = sum(len(set(cells)) == len(cells) for cells in columns) > 1
        numbered = is_varied and any(row_numbers(cells, count + 1) is not None for cells in columns)
        has_header = len(rows) == count + 1 and separator != WHITESPACE
        if is_table or separator == "\t" or numbered or has_header:
            return rows
    if format_suffix(path) != ".csv":
        return [[line.strip()] for line in lines]
    fields = map(Dialect(",", quoting=True).split, lines)
    return [row if row and len(row) == 1 else [line.strip()] for row, line in zip(fields, lines, strict=True)]


def _json_rows(path: Path, encoding: str) -> Rows:
    """A list of ids, or an object between ids and row numbers. Nothing for any other file."""
    if format_suffix(path) != ".json":
        return []
    with parsing(path, "JSON"):
        document = json.loads("".join(text_blocks(path, encoding)))
        rows = list(document.items() if isinstance(document, dict) else zip(document))
    if any(isinstance(row[-1], list | dict) for row in rows):
        return []
    return [id_array(row).tolist() for row in rows]


def _table_rows(path: Path, options: TableOptions, count: int) -> Rows:
    table = open_table(path, options)
    rows = [
        list(row)
        for batch in table.batches(range(table.width))
        for row in zip(*(as_text(cells, str(path)).to_pylist() for cells in batch.columns), strict=True)
    ]
    return (
        [table.names, *rows]
        if table.names and (table.width > 1 or options.header) and len(rows) <= count
        else rows
    )
