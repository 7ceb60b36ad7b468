"""Tables of baskets, playlists and plays, from files or from memory, as rows for `data.grouping`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.ids import counted, id_array, listed, respelled
from hopscope.core.notes import tell
from hopscope.core.table_options import InteractionOptions, ListOptions, TableOptions
from hopscope.core.validation import validated
from hopscope.data.grouping import DETAILS
from hopscope.io.containers import VALUED, as_frame
from hopscope.io.files import format_suffix
from hopscope.io.graphs.matrix_files import MATRIX_SUFFIXES, read_matrix
from hopscope.io.item_lists import one_item_a_row
from hopscope.io.lines import read_basket_lines
from hopscope.io.placeholders import placeholder_rows, undated_rows
from hopscope.io.row_columns import Columns, Places, check_unused_outcome, first_columns, named_places
from hopscope.io.tables.frames import frame_table
from hopscope.io.tables.raw import RawTable, column_position
from hopscope.io.tables.readers import (
    Tables,
    column_names,
    existing_tables,
    open_layout,
    open_table,
    path_of,
    read_cells,
    read_table,
)
from hopscope.io.time_column import AUTO, find_time, named_time, undated_as_oldest

FIRST_TWO: Columns = {"basket": None, "item": None}
_NUMBERS = ("duration", "plays")


class WholeRows(NamedTuple):
    """Rows for `group_rows`, which keeps them all and in order, and beside each the user's own row."""

    rows: pd.DataFrame
    table: pd.DataFrame  # a row with several items is repeated for each
    roles: dict[str, Any]  # for each column of `rows`, its name in `table`


class OpenRows(NamedTuple):
    """Tables whose layout is known, the options to read them by, and the column of each role."""

    tables: Tables
    options: InteractionOptions
    places: Places
    found_time: bool = False  # nobody named that column

    @property
    def names(self) -> list[str]:
        return getattr(self.tables[0], "names", None) or []

    def read(self) -> pd.DataFrame:
        return _rows(self).reset_index(drop=True)


def read_rows(paths: Tables, options: TableOptions, columns: Columns) -> pd.DataFrame:
    """The rows of files that pass `options.where`, with one item each.

    `columns` says where `item` is, the basket's key (under any name, in one column or several), and any
    of `user`, `time`, `duration`, `plays` and `context`. A `basket` or `item` of None is the first column
    that is left, and a `time` of AUTO is any column that plainly holds times.
    """
    return with_columns_found(paths, options, columns).read()


def read_whole_rows(paths: Tables, options: TableOptions, columns: Columns) -> WholeRows:
    """The rows of `read_rows` that have an item, with every column of the files as the text that it holds."""
    tables, layout, places, _ = opened = with_columns_found(paths, options, columns)
    rows, source = _rows(opened), str(path_of(tables[0]))
    if layout.format == "lines":
        return _beside(rows.reset_index(drop=True), rows, places, source)
    rows, table, roles = _beside(
        rows, read_cells(tables, layout, column_names(*places.values())), places, source
    )
    table[roles["item"]] = rows["item"].array.astype("str")
    return WholeRows(rows, table.reset_index(drop=True), roles)


def as_rows(table: object, source: str, columns: Columns | None = None, **reading: Any) -> pd.DataFrame:
    """What `read_rows` gives, from anything that `as_frame` takes. `reading` has the options."""
    opened = frame_table(as_frame(table, source), source)
    return read_rows([opened], validated(InteractionOptions, reading), {**FIRST_TWO, **(columns or {})})


def as_whole_rows(table: object, source: str, columns: Columns | None = None, **reading: Any) -> WholeRows:
    """What `read_whole_rows` gives, from memory. The user's rows keep their types and their index."""
    frame, options = as_pandas(as_frame(table, source)), validated(InteractionOptions, reading)
    opened = frame_table(frame, source)
    _, options, places, found_time = with_columns_found([opened], options, {**FIRST_TWO, **(columns or {})})
    if frame.dtypes.iloc[item := opened.position(places["item"])] == np.dtype(object):
        frame = frame.explode(frame.columns[item])
        opened = frame_table(frame, source)
    rows = _rows(OpenRows([opened], options, places, found_time))
    return _beside(rows, frame.iloc[next(open_table(opened, options).batches([])).rows], places, source)


def open_rows(paths: Tables, options: TableOptions, names: Sequence[str] = ()) -> tuple[RawTable, Tables]:
    """The first file's table, and all the files with that in the first one's place."""
    first, *others = existing_tables(paths, options)
    if isinstance(first, Path) and not options.format and format_suffix(first) in MATRIX_SUFFIXES:
        matrix, arrays = read_matrix(first, format_suffix(first), bipartite=True)
        if others or not sparse.issparse(matrix) or "ids" in arrays:
            raise InputError(
                f"{first} is no table of rows, and not one sparse matrix of baskets by items.\n"
                "Give the rows before the vectors. For a graph, add --graph or leave out --baskets."
            )
        first = frame_table(as_frame(matrix, str(first)), str(first))
    table = open_layout(first, options, names)
    return table, [table, *others]


def with_columns_found(paths: Tables, layout: TableOptions, columns: Columns) -> OpenRows:
    options, time = InteractionOptions.of(layout), columns.get("time")
    places = named_places({**columns, "time": named_time(time)})
    if options.format == "lines":
        if unusable := places.keys() & {*DETAILS, *_NUMBERS}:
            raise InputError(
                f"{paths[0]}: `format: lines` is for baskets and playlists only, and has no columns. "
                f"Leave it out, or leave out {listed(unusable)}."
            )
        return OpenRows(paths, options, {key: key for key in FIRST_TWO})
    if options.first_field:
        raise InputError("`first_field` is for basket lines. Set `format: lines`, or leave it out.")
    table, tables = open_rows(paths, options, column_names(*places.values()))
    if lacking := [key for key in FIRST_TWO if key in columns and columns[key] is None]:
        places |= first_columns(lacking, places, table)
    if time == AUTO and (found := find_time(table, places.values())) is not None:
        places["time"] = found
    if isinstance(options, ListOptions):
        return OpenRows(tables, options, places)
    is_valued = [name for name in table.names or () if name != "iteration"] == VALUED  # 0 is then no liking
    check_unused_outcome(table, places.values(), options.where, is_valued)
    if is_valued:
        options = options.model_copy(update={"where": (*options.where, "value > 0")})
    return OpenRows(tables, options, places, time == AUTO and "time" in places)


def _rows(opened: OpenRows) -> pd.DataFrame:
    """The rows, whose index counts those that were read."""
    tables, options, places, found_time = opened
    if options.format == "lines":
        files = list(map(path_of, tables))
        return _tidied(read_basket_lines(files, options, options.first_field), places, options, str(files[0]))
    numbers, times = ({key: places[key] for key in keys if key in places} for keys in (_NUMBERS, ["time"]))
    text = {key: place for key, place in places.items() if key not in numbers | times}
    found = places["time"] if found_time else None
    try:
        rows = read_table(tables, options, text=text, numbers=numbers, times=times, lists=["item"])
    except InputError as error:
        if found is None or f"column {found!r}" not in str(error):
            raise
        raise InputError(f"{error} To do without this column, set `time` (--time) to none.") from None
    if found is not None:
        rows["time"] = undated_as_oldest(rows["time"].to_numpy())
    return _tidied(rows, places, options, str(path_of(tables[0])))


def _beside(rows: pd.DataFrame, table: pd.DataFrame, places: Places, source: str) -> WholeRows:
    """Pair the `rows` that have an item with the rows of `table` that their index counts."""
    rows, names = rows[rows["item"].notna()], id_array(table.columns).tolist()
    roles = {key: table.columns[column_position(at, names, len(names), source)] for key, at in places.items()}
    return WholeRows(rows.reset_index(drop=True), table.iloc[rows.index], roles)


def _tidied(rows: pd.DataFrame, places: Places, options: InteractionOptions, source: str) -> pd.DataFrame:
    """The rows with one item each and no placeholders. Each keeps the index that it came with."""
    rows = one_item_a_row(rows, options.item_separator, source)
    keys, has_item = rows.select_dtypes("category").columns.difference(["context"]), rows["item"].notna()
    dropped, on_rows = placeholder_rows([rows[key].array for key in keys], options, source), []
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
