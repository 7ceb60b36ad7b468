"""The ids of rows that have none: a list, or a column of a table."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hopscope.core.errors import InputError
from hopscope.core.ids import id_array, is_numbering, listed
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
    if (partial := _partial_map(rows, count, column, path)) is not None:
        return partial
    is_plain = all(len(row) == 1 for row in rows)
    has_header = len(rows) == count + 1 and _could_be_header(rows[0], rows[1:], column)
    if len(rows) == count + 1 and not has_header:
        raise InputError(
            f"{path} has {len(rows):,} ids, but there are {count:,} vectors. Give one id for each row.\n"
            f"If {listed(rows[0])} is a header, set `ids_column` (--ids-column) to the name of the ids."
        )
    names, rows = (rows[0], rows[1:]) if has_header else (None, rows)
    if (is_plain and column is None) or len(rows) != count:
        return [row[0] for row in rows]
    return _from_columns([list(cells) for cells in zip(*rows, strict=True)], names, column, path)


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


def _partial_map(rows: Rows, count: int, column: ColumnKey | None, path: Path) -> RowMap | None:
    """The map in a table with fewer lines than there are vectors, one of whose columns is row numbers."""
    if len(rows) < 2 or len(rows[0]) < 2:
        return None
    names = rows[0] if _could_be_header(rows[0], rows[1:], column) else None
    columns = [id_array(cells) for cells in zip(*(rows[1:] if names else rows), strict=True)]
    for name, cells in zip(names or (), columns, strict=False):
        must_number = bare_name(name) in _SURELY_ROWS and (column is None or len(cells) < count)
        if must_number and name != column and row_numbers(cells, count) is None:
            raise InputError(
                f"{path}: the column {name!r} must give each id a different one of the vectors' {count:,} "
                "row numbers. Correct it, or remove it if the lines follow the rows."
            )
    if len(columns[0]) >= count:
        return None
    chosen = None if column is None else column_position(column, names, len(columns), str(path))
    numbered = {
        i: found for i, cells in enumerate(columns) if (found := row_numbers(cells, count)) is not None
    }
    numbered.pop(-1 if chosen is None else chosen, None)
    bare = [bare_name(name) for name in names] if names else ["?"] * len(columns)
    # A column without a name counts the file's own lines, which says nothing of reserved rows.
    counters = [i for i in numbered if bare[i] not in ("", "unnamed0")]
    counters = [i for i in counters if bare[i] in ROW_NAMES or bare[i].endswith("idx")] or counters
    if not counters and names:
        raise _too_few(path, len(columns[0]), count)
    if not counters:
        return None
    others = [i for i, cells in enumerate(columns) if i not in counters and bare[i] not in ROW_NAMES]
    named = [chosen] if chosen is not None else _likeliest_ids(others, bare)
    if len(counters) > 1 or len(named) != 1:
        raise _unclear_ids(path, names or range(len(columns)))
    return RowMap(columns[named[0]], numbered[counters[0]])


def _likeliest_ids(positions: list[int], bare: list[str]) -> list[int]:
    return [i for i in positions if re.sub("(?<=.)id$", "", bare[i]) in ID_NAMES] or positions


def _unclear_ids(path: Path, labels: Sequence[object]) -> InputError:
    return InputError(
        f"{path}: cannot tell which of the columns {listed(labels, 10)} holds the ids.\n"
        "Set `ids_column` (--ids-column) to its name, or its position from 0. In JSON, the keys are column 0."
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
        columns = list(zip(*rows[-count:], strict=True))
        numbered = any(map(_counts_rows, columns)) and sum(len(set(cells)) == count for cells in columns) > 1
        if 1 < len(rows) <= count:  # as in a map that leaves rows unused, below any header
            below = [cells[1:] for cells in columns]
            is_varied = sum(len(set(cells)) == len(cells) for cells in below) > 1
            numbered |= is_varied and any(row_numbers(cells, count) is not None for cells in below)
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


def _from_columns(columns: Rows, names: list[str] | None, column: ColumnKey | None, path: Path) -> list[str]:
    labels: Sequence[object] = names or range(len(columns))
    bare = [bare_name(name) for name in names] if names else ["?"] * len(columns)
    counters = [i for i, cells in enumerate(columns) if _counts_rows(cells)]
    distinct = [i for i, cells in enumerate(columns) if len(set(cells)) == len(cells)]
    if column is not None:
        found = [column_position(column, names, len(columns), str(path))]
    else:
        numbering = [i for i in counters if names and bare[i] in ROW_NAMES] or counters
        found = _likeliest_ids([i for i in distinct if i not in numbering], bare)
    if len(found) != 1:
        raise _unclear_ids(path, labels)
    ids = columns[found[0]]
    shuffled = [i for i in counters if i != found[0] and columns[i] != sorted(columns[i], key=float)]
    numbering = [i for i in shuffled if (bare[i] in ROW_NAMES if names else len(columns) == 2)]
    if len(numbering) == 1 and bare[numbering[0]] not in ("", "unnamed0"):
        return [text for _, text in sorted(zip(map(float, columns[numbering[0]]), ids, strict=True))]
    if shuffled and column is None:
        raise InputError(
            f"{path}: column {labels[shuffled[0]]!r} could number the vectors' rows, but is out of order.\n"
            "If it does, name it row. If the lines follow the rows, set `ids_column` (--ids-column)."
        )
    return ids


def _counts_rows(cells: Sequence[str]) -> bool:
    return is_numbering(cells) or is_numbering(cells, start=1)
