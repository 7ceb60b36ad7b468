"""Tables of baskets, playlists and plays, from files or from memory, as rows for `data.grouping`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from hopscope.core.errors import InputError
from hopscope.core.ids import counted, id_array, id_text, listed, respelled
from hopscope.core.interactions import Interactions
from hopscope.core.table_options import ColumnKey, InteractionOptions, TableOptions
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import DETAILS, group_rows
from hopscope.io.columns import INDEX_NAMES, bare_name, kind_of_thing
from hopscope.io.files import existing_files
from hopscope.io.item_lists import one_item_a_row
from hopscope.io.lines import read_basket_lines
from hopscope.io.placeholders import placeholder_rows, undated_rows
from hopscope.io.tables.cells import LIST_JOINT
from hopscope.io.tables.raw import FILE_COLUMN, column_position
from hopscope.io.tables.readers import column_names, open_table, read_table

Columns = Mapping[str, ColumnKey | Sequence[ColumnKey] | None]
_WIDEST_LOG = 4  # user, item, rating and time
_NUMBERS = ("duration", "plays")


def read_rows(paths: Sequence[str | Path], options: TableOptions, columns: Columns) -> pd.DataFrame:
    """`columns` says where `item` is, the basket's key (under any name, in one column or several), and any
    of `user`, `time`, `duration`, `plays` and `context`. A `basket` or `item` of None is the first column
    that is left. `attrs["notes"]` of the result says what was left out."""
    layout = InteractionOptions.of(options)
    files, places = existing_files(paths), _flattened(columns)
    if options.format == "lines":
        if unusable := places.keys() & {*DETAILS, *_NUMBERS}:
            raise InputError(
                f"{files[0]}: `format: lines` is for baskets and playlists only, and has no columns. "
                f"Leave it out, or leave out {listed(unusable)}."
            )
        rows = read_basket_lines(files, options, layout.first_field)
        notes = rows.attrs.pop("notes")
    else:
        if layout.first_field:
            raise InputError("`first_field` is for basket lines. Set `format: lines`, or leave it out.")
        notes, is_wide = [], False
        if lacking := [key for key in ("basket", "item") if key in columns and columns[key] is None]:
            table = open_table(files[0], options, column_names(*places.values()))
            found, notes = _first_columns(lacking, places, table.names, table.width, str(files[0]))
            places |= found
            is_wide = len(lacking) == 2 and not table.names and table.width > _WIDEST_LOG
        numbers, times = ({k: places.pop(k) for k in keys if k in places} for keys in (_NUMBERS, ["time"]))
        rows = read_table(files, options, text=places, numbers=numbers, times=times, lists=["item"])
        if is_wide and rows["basket"].is_unique:
            raise InputError(
                f"{files[0]} has {table.width} fields a line, and the first differs on every line.\n"
                "If each is a basket, add --lines or --first-field key. If not, give --basket and --item."
            )
    return _tidied(rows, layout.item_separator, options.missing, str(files[0]), notes)


def as_rows(table: object, source: str, columns: Columns | None = None) -> pd.DataFrame:
    """What `read_rows` gives, from a DataFrame or from a dict of each basket's items."""
    if isinstance(table, Mapping):
        table = pd.DataFrame({"basket": list(table), "item": list(table.values())})
    if not isinstance(table, pd.DataFrame) or table.shape[1] < 2:
        raise InputError(f"{source} must be a DataFrame whose first two columns are the basket and the item.")
    names, places = id_array(table.columns).tolist(), _flattened(columns or {})
    lacking = [key for key in ("basket", "item") if (columns or {}).get(key) is None]
    found, notes = _first_columns(lacking, places, names, len(names), source)
    places |= found
    rows = {}
    for key, place in places.items():
        cells = table.iloc[:, column_position(place, names, len(names), source)]
        rows[key] = _numbers(cells, source) if key in (*_NUMBERS, "time") else _ids(cells, key == "item")
    tidied = _tidied(pd.DataFrame(rows), None, None, source, notes)
    tidied.attrs["notes"] += blank_item_notes(tidied, source)
    return tidied


def blank_item_notes(rows: pd.DataFrame, source: str) -> tuple[str, ...]:
    """For callers that show no funnel."""
    blank = rows["item"].isna().sum()
    return (
        (f"{source}: {counted(blank, 'row was', 'rows were')} left out for having no item.",) if blank else ()
    )


def as_interactions(table: object, source: str, columns: Columns | None = None) -> Interactions:
    """Take a DataFrame whose first two columns are the basket and the item. `source` names it in messages."""
    if isinstance(table, Interactions):
        return table
    return group_rows(as_rows(table, source, columns), Funnel())


def _flattened(columns: Columns) -> dict[str, ColumnKey]:
    places: dict[str, ColumnKey] = {}
    for name, place in columns.items():
        if isinstance(place, int | str):
            places[name] = place
        elif place is not None:
            places |= {f"{name} ({part})": part for part in place}
    return places


def _first_columns(
    keys: list[str], places: Mapping[str, ColumnKey], names: list[str] | None, width: int, source: str
) -> tuple[dict[str, ColumnKey], list[str]]:
    """The user's column may be the basket's too, as in a table of user, item and time."""
    named = [place for key, place in places.items() if key != "user" or "basket" not in keys]
    taken = {column_position(place, names, width, source) for place in named if place != FILE_COLUMN}
    free = [i for i in range(width) if i not in taken and not (names and bare_name(names[i]) in INDEX_NAMES)]
    if len(free) < len(keys):
        raise InputError(
            f"{source} needs a column for the basket and one for the item, but has {width} in all.\n"
            "Check its `separator` (--separator), or add --lines if each line is a basket."
        )
    # A name holds for every file, whatever the order of its columns.
    found: dict[str, ColumnKey] = {
        key: names[i] if names and names.count(names[i]) == 1 and column_names(names[i]) else i
        for key, i in zip(keys, free, strict=False)
    }
    kinds = [kind_of_thing(str(place)) for place in found.values()]
    if len(keys) == 2 and kinds[0] == "thing" and kinds[1] in ("person", "basket"):
        doubt = ", though their names suggest the reverse"
    elif len(free) == len(keys) or (all(kinds) and kinds.count("thing") == ("item" in keys)):
        return found, []
    else:
        doubt = ""
    taken_as = " and ".join(f"column {place!r} as the {key}" for key, place in found.items())
    return found, [
        f"{source}: took {taken_as}{doubt}. Put the right ones first, or name them (--basket, --item)."
    ]


def _tidied(
    rows: pd.DataFrame,
    item_separator: str | None,
    missing: Sequence[str] | None,
    source: str,
    notes: list[str],
) -> pd.DataFrame:
    rows, on_cells = one_item_a_row(rows, item_separator, source)
    keys = rows.select_dtypes("category").columns.difference(["context"])
    dropped, on_rows = placeholder_rows([rows[key].array for key in keys], missing)
    if "time" in rows:
        has_item = rows["item"].notna().to_numpy()
        undated, on_times = undated_rows(rows["time"].to_numpy()[has_item])
        if undated.size and undated.all():
            raise InputError(f"{source}: no row has a time. Check the column of `time`.")
        dropped[has_item] |= undated
        on_rows += on_times
    if dropped.any():
        rows = rows[~dropped].reset_index(drop=True)
        rows = rows.assign(**{key: rows[key].cat.remove_unused_categories() for key in keys})
    rows = rows.assign(**{key: respelled(rows[key].array) for key in keys})
    rows.attrs["notes"] = (*notes, *on_cells, *(f"{source}: {note}" for note in on_rows))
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


def _numbers(column: pd.Series, source: str) -> np.ndarray:
    if column.dtype.kind == "M":
        column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    numbers = pd.to_numeric(column, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    bad = ~np.isfinite(numbers) & column.notna().to_numpy()
    if bad.any():
        raise InputError(
            f"{source}: {column[bad].iloc[0]!r} in the column {column.name!r} is not a finite number. "
            "Convert the column with pd.to_numeric or pd.to_datetime."
        )
    return numbers
