"""Tables of baskets, playlists and plays, from files or from memory, as rows for `data.grouping`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.ids import counted, id_array, id_text, listed, respelled
from hopscope.core.interactions import Interactions
from hopscope.core.notes import tell
from hopscope.core.table_options import InteractionOptions, TableOptions
from hopscope.core.validation import validated
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import DETAILS, group_rows
from hopscope.io.files import existing_files, format_suffix
from hopscope.io.graphs.matrix_files import MATRIX_SUFFIXES, read_matrix
from hopscope.io.item_lists import one_item_a_row
from hopscope.io.lines import read_basket_lines
from hopscope.io.placeholders import placeholder_rows, undated_rows
from hopscope.io.row_columns import Columns, Places, first_columns, named_places, tell_unused_outcome
from hopscope.io.tables.cells import LIST_JOINT
from hopscope.io.tables.frames import frame_numbers, frame_table
from hopscope.io.tables.raw import column_position
from hopscope.io.tables.readers import column_names, open_table, read_cells, read_table
from hopscope.io.tables.where import passing_rows

Where: TypeAlias = str | Sequence[str] | None
_WIDEST_LOG = 4  # user, item, rating and time
_NUMBERS = ("duration", "plays")


class WholeRows(NamedTuple):
    """Rows for `group_rows`, which keeps them all and in order, and beside each the user's own row."""

    rows: pd.DataFrame
    table: pd.DataFrame  # a row with several items is repeated for each
    roles: dict[str, Any]  # for each column of `rows`, its name in `table`


def read_rows(paths: Sequence[str | Path], options: TableOptions, columns: Columns) -> pd.DataFrame:
    """The rows of files that pass `options.where`, with one item each.

    `columns` says where `item` is, the basket's key (under any name, in one column or several), and any
    of `user`, `time`, `duration`, `plays` and `context`. A `basket` or `item` of None is the first column
    that is left.
    """
    files, layout = existing_files(paths), InteractionOptions.of(options)
    if (matrix := _stored_matrix(files, layout)) is not None:
        return as_rows(matrix, str(files[0]), columns, where=layout.where, missing=layout.missing)
    return _file_rows(files, layout, columns)[0].reset_index(drop=True)


def read_whole_rows(paths: Sequence[str | Path], options: TableOptions, columns: Columns) -> WholeRows:
    """The rows of `read_rows` that have an item, with every column of the files as the text that it holds."""
    files, layout = existing_files(paths), InteractionOptions.of(options)
    if (matrix := _stored_matrix(files, layout)) is not None:
        return as_whole_rows(matrix, str(files[0]), columns, where=layout.where, missing=layout.missing)
    rows, places = _file_rows(files, layout, columns)
    if layout.format == "lines":
        return _beside(rows.reset_index(drop=True), rows, places, str(files[0]))
    cells = read_cells(files, layout, column_names(*places.values()))
    rows, table, roles = _beside(rows, cells, places, str(files[0]))
    table[roles["item"]] = rows["item"].array.astype("str")
    return WholeRows(rows, table.reset_index(drop=True), roles)


def as_rows(
    table: object, source: str, columns: Columns | None = None, *, where: Where = None, missing: object = None
) -> pd.DataFrame:
    """What `read_rows` gives, from a DataFrame, a dict of each basket's items or a sparse matrix."""
    options = validated(TableOptions, {"where": where, "missing": missing})
    frame, places = _chosen(table, source, columns or {}, options)
    return _frame_rows(frame, places, options, source).reset_index(drop=True)


def as_whole_rows(
    table: object, source: str, columns: Columns | None = None, *, where: Where = None, missing: object = None
) -> WholeRows:
    """What `read_whole_rows` gives, from memory. The user's rows keep their types and their index."""
    options = validated(TableOptions, {"where": where, "missing": missing})
    frame, places = _chosen(table, source, columns or {}, options)
    item = frame_table(frame, source).position(places["item"])
    if frame.dtypes.iloc[item] == np.dtype(object):
        frame = frame.explode(frame.columns[item])
    return _beside(_frame_rows(frame, places, options, source), frame, places, source)


def as_interactions(
    table: object, source: str, columns: Columns | None = None, *, where: Where = None, missing: object = None
) -> Interactions:
    """The interactions of what `as_rows` takes. `source` names it in messages."""
    if isinstance(table, Interactions):
        return table
    return group_rows(as_rows(table, source, columns, where=where, missing=missing), Funnel())


def _file_rows(
    files: list[Path], options: InteractionOptions, columns: Columns
) -> tuple[pd.DataFrame, Places]:
    """The files' rows, whose index counts the rows that were read, and the columns that they came from."""
    places, source = named_places(columns), str(files[0])
    if options.format == "lines":
        if unusable := places.keys() & {*DETAILS, *_NUMBERS}:
            raise InputError(
                f"{source}: `format: lines` is for baskets and playlists only, and has no columns. "
                f"Leave it out, or leave out {listed(unusable)}."
            )
        rows = read_basket_lines(files, options, options.first_field)
        places = {key: key for key in rows}
        return _tidied(rows, places, options, source), places
    if options.first_field:
        raise InputError("`first_field` is for basket lines. Set `format: lines`, or leave it out.")
    table = open_table(files[0], options, column_names(*places.values()))
    if lacking := [key for key in ("basket", "item") if key in columns and columns[key] is None]:
        places |= first_columns(lacking, places, table)
    tell_unused_outcome(table, places.values(), options.where)
    nameless_width = 0 if table.names or len(lacking) < 2 else table.width
    del table  # it holds all of a sheet or a JSON file
    numbers, times = ({key: places[key] for key in keys if key in places} for keys in (_NUMBERS, ["time"]))
    text = {key: place for key, place in places.items() if key not in numbers | times}
    rows = read_table(files, options, text=text, numbers=numbers, times=times, lists=["item"])
    if nameless_width > _WIDEST_LOG and rows["basket"].is_unique:
        raise InputError(
            f"{source} has {nameless_width} fields a line, and the first differs on every line.\n"
            "If each is a basket, add --lines or --first-field key. If not, give --basket and --item."
        )
    return _tidied(rows, places, options, source), places


def _stored_matrix(files: list[Path], options: TableOptions) -> Any:
    """The sparse matrix of baskets by items that the file holds, or None if it is a table."""
    suffix = format_suffix(files[0])
    if options.format or suffix not in MATRIX_SUFFIXES:
        return None
    matrix, arrays = read_matrix(files[0], suffix, bipartite=True)
    if len(files) > 1 or not sparse.issparse(matrix) or "ids" in arrays:
        raise InputError(
            f"{files[0]} is no table of rows, and not one sparse matrix of baskets by items.\n"
            "Give the rows before the vectors. If this file is a graph, add --graph or leave out --baskets."
        )
    tell(
        f"{files[0]}: the sparse matrix was read as {matrix.shape[0]:,} baskets by {matrix.shape[1]:,} "
        "items, whose ids are their numbers from 0."
    )
    return matrix


def _chosen(table: Any, source: str, columns: Columns, options: TableOptions) -> tuple[pd.DataFrame, Places]:
    """The rows in memory that pass `where`, as a DataFrame, and which of its columns are used."""
    frame = as_pandas(table)
    if isinstance(table, Mapping):
        frame = pd.DataFrame({"basket": list(table), "item": list(table.values())})
    elif sparse.issparse(table):
        entries = sparse.csr_array(table, copy=True)
        entries.sum_duplicates()
        frame = pd.DataFrame(dict(zip(("basket", "item", "value"), sparse.find(entries), strict=True)))
        if negative := (frame["value"] < 0).sum():
            tell(f"{source}: {counted(negative, 'entry was', 'entries were')} left out for being below 0.")
        frame = frame[frame["value"] > 0]
    if not isinstance(frame, pd.DataFrame) or frame.shape[1] < 2:
        raise InputError(f"{source} must be a DataFrame whose first two columns are the basket and the item.")
    frame, places = passing_rows(frame, options, source), named_places(columns)
    lacking = [key for key in ("basket", "item") if columns.get(key) is None]
    opened = frame_table(frame, source)
    places |= first_columns(lacking, places, opened)
    tell_unused_outcome(opened, places.values(), options.where)
    return frame, places


def _frame_rows(frame: pd.DataFrame, places: Places, options: TableOptions, source: str) -> pd.DataFrame:
    table, rows = frame_table(frame, source), {}
    for key, place in places.items():
        cells = frame.iloc[:, table.position(place)]
        if key in (*_NUMBERS, "time"):
            known = cells.mask(np.isin(id_array(cells), options.missing)) if options.missing else cells
            rows[key] = frame_numbers(known, source)
        else:
            rows[key] = _ids(cells, key == "item")
    return _tidied(pd.DataFrame(rows), places, InteractionOptions.of(options), source)


def _beside(rows: pd.DataFrame, table: pd.DataFrame, places: Places, source: str) -> WholeRows:
    """Pair the `rows` that have an item with the rows of `table` that their index counts."""
    rows, names = rows[rows["item"].notna()], id_array(table.columns).tolist()
    roles = {key: table.columns[column_position(at, names, len(names), source)] for key, at in places.items()}
    return WholeRows(rows.reset_index(drop=True), table.iloc[rows.index], roles)


def _tidied(rows: pd.DataFrame, places: Places, options: InteractionOptions, source: str) -> pd.DataFrame:
    """The rows with one item each and no placeholders. Each keeps the index that it came with."""
    rows = one_item_a_row(rows, options.item_separator, source)
    keys, has_item = rows.select_dtypes("category").columns.difference(["context"]), rows["item"].notna()
    dropped, on_rows = placeholder_rows([rows[key].array for key in keys], options.missing)
    if "time" in rows:
        undated, on_times = undated_rows(rows["time"].to_numpy()[has_item])
        if undated.size and undated.all():
            raise InputError(f"{source}: no row has a time. Check the column of `time`.")
        dropped[has_item] |= undated
        on_rows += on_times
    for key in keys:
        if (blank := rows[key].isna() & has_item & ~dropped).any():
            raise InputError(
                f"{source}: {counted(blank.sum(), 'row has', 'rows have')} an item but no {key} in the "
                f"column {places[key]!r}, the first with the item {rows['item'][blank].iloc[0]!r}.\n"
                'Fill them in, or leave them out with `missing: [""]` (--missing "").'
            )
    if dropped.any():
        rows = rows[~dropped]
        rows = rows.assign(**{key: rows[key].cat.remove_unused_categories() for key in keys})
    rows = rows.assign(**{key: respelled(rows[key].array) for key in keys})
    if itemless := rows["item"].isna().sum():
        on_rows.append(f"{counted(itemless, 'row was', 'rows were')} left out for having no item.")
    tell(*(f"{source}: {note}" for note in on_rows))
    return rows


def _ids(column: pd.Series, may_hold_lists: bool) -> pd.Categorical:
    if column.dtype == object and column.map(pd.api.types.is_list_like).any():
        column = column.map(_joined if may_hold_lists else str)
    codes, values = pd.factorize(column, use_na_sentinel=False)
    is_whole = values.dtype.kind in "iu"  # then Arrow spells them, many times as fast
    texts = pa.array(values).cast(pa.string()) if is_whole else [text or None for text in id_array(values)]
    return pd.Categorical(pd.array(texts, dtype="str"))[codes]


def _joined(cell: Any) -> str:
    return LIST_JOINT.join(map(id_text, cell)) if pd.api.types.is_list_like(cell) else id_text(cell)
