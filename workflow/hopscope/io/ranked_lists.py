"""Ranked lists that another system made: basket, item, and a `rank` or a `score`, or else the rows' order."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.ids import id_array, listed
from hopscope.core.interactions import Interactions
from hopscope.core.notes import tell
from hopscope.core.table_options import ColumnKey, TableOptions
from hopscope.io.columns import INDEX_NAMES, bare_name
from hopscope.io.files import existing_files
from hopscope.io.interactions import as_rows, read_rows
from hopscope.io.tables.readers import open_table

_DIRECTIONS = {"rank": 1, "score": -1}  # by which a column sorts the best first
_ORDER = "duration"  # the readers' key for a column of any numbers


def as_lists(table: object, source: str) -> Interactions:
    """Lists from a DataFrame, or from a dict of each basket's items. A basket's rows come best first."""
    if isinstance(table, Interactions):
        return table
    table = as_pandas(table)
    names = id_array(table.columns).tolist() if isinstance(table, pd.DataFrame) else ["basket", "item"]
    columns, direction = _columns(names, len(names), {}, source)
    return _in_order(as_rows(table, source, columns), direction, source)


def read_lists(
    paths: Sequence[str | Path], options: TableOptions, known: Mapping[str, ColumnKey | None] | None = None
) -> Interactions:
    """Lists from the files of one table. `known` has the training rows' names for `basket` and `item`."""
    files = existing_files(paths)
    columns: dict[str, ColumnKey] = {}
    direction = 0
    if options.format != "lines":
        table = open_table(files[0], options)
        columns, direction = _columns(table.names or [], table.width, known or {}, str(files[0]))
    rows = read_rows(files, options, {"basket": None, "item": None} | columns)
    return _in_order(rows, direction, str(files[0]))


def _columns(
    names: list[str], width: int, known: Mapping[str, ColumnKey | None], source: str
) -> tuple[dict[str, ColumnKey], int]:
    """The columns that names settle, and the direction in which the column of the order sorts, or 0."""
    columns: dict[str, ColumnKey] = {}
    for key in ("basket", "item"):
        if name := next((name for name in (known.get(key), key) if name in names), None):
            columns[key] = name
    bare = [bare_name(name) for name in names]
    for name, direction in _DIRECTIONS.items():
        if name in bare:
            return columns | {_ORDER: names[bare.index(name)]}, direction
    if width - sum(name in INDEX_NAMES for name in bare) > 2:
        tell(
            f"{source}: no column is named `rank` or `score`, so the rows' order ranks each list."
            + (f" The columns are {listed(names)}." if names else "")
        )
    return columns, 0


def _in_order(rows: pd.DataFrame, direction: int, source: str) -> Interactions:
    rows = rows[rows["item"].notna()] if rows["item"].hasnans else rows
    if rows.empty:
        raise InputError(f"{source}: no list has an item.")
    for name, blank in rows.isna().sum().items():
        if blank:
            lacking = "rank or score" if name == _ORDER else name
            raise InputError(f"{source}: {blank:,} row(s) have no {lacking}. Fill them in or remove them.")
    if direction:
        baskets, places = rows["basket"].array.codes, rows.pop(_ORDER).to_numpy()
        within = baskets[1:] == baskets[:-1]
        together = np.count_nonzero(~within) == np.count_nonzero(np.bincount(baskets)) - 1
        backwards = places[1:] < places[:-1] if direction > 0 else places[1:] > places[:-1]
        if not together or (within & backwards).any():  # most files are in order already
            rows = rows.take(np.lexsort((direction * places, baskets)))
    return Interactions(rows.reset_index(drop=True))
