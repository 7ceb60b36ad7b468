"""The user's own catalogue: the ids of the items that may be offered."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.ids import id_array, listed, respelled
from hopscope.core.notes import tell
from hopscope.core.table_options import ColumnKey, TableOptions
from hopscope.io.columns import ID_NAMES, INDEX_NAMES, bare_name, kind_of_thing
from hopscope.io.files import existing_files
from hopscope.io.placeholders import placeholder_rows
from hopscope.io.tables.delimited import first_lines
from hopscope.io.tables.readers import open_layout, read_table, table_format

_SEPARATORS = (",", ";", "\t", "|", "::")


def as_catalogue(items: Any) -> np.ndarray:
    """Distinct ids from a list, a set, an array, or a DataFrame with a column of them."""
    items = as_pandas(items)
    if isinstance(items, pd.DataFrame) and items.shape[1]:
        items = items.iloc[:, _id_column(id_array(items.columns).tolist(), None, "`catalogue`")]
    if isinstance(items, str | Path) or not isinstance(items, Iterable) or getattr(items, "ndim", 1) != 1:
        raise InputError("`catalogue` must be a flat list of the ids of the items that may be offered.")
    return _distinct(pd.Categorical(pd.array(id_array(list(items)), dtype="str")), "`catalogue`")


def read_catalogue(paths: Sequence[str | Path], options: TableOptions, item: ColumnKey | None) -> np.ndarray:
    """Distinct ids from a file of one a line, or from a table. `item` is the training rows' name for them."""
    files = existing_files(paths)
    if options.separator is None and _is_one_id_a_line(files[0], options):
        options = options.model_copy(update={"separator": "\t"})
    table = open_layout(files[0], options.model_copy(update={"header": options.header is not False}))
    names = table.names or []
    has_index = len(names) > 1 and bare_name(names[0]) in INDEX_NAMES  # as pandas writes it
    named = has_index or any(name == item or _names_items(name) for name in names)
    if options.header is None:
        options = options.model_copy(update={"header": named if named or len(names) == 1 else None})
        table = table if named else open_layout(files[0], options)
    column = _id_column(table.names or [""] * table.width, item, str(files[0]))
    items = read_table([table, *files[1:]], options, text={"item": column})["item"].array
    return _distinct(
        items[~placeholder_rows([items], options, str(files[0]))].remove_unused_categories(), str(files[0])
    )


def _is_one_id_a_line(path: Path, options: TableOptions) -> bool:
    """Whether most lines of a text file have no separator. A space is none, since an id may hold spaces."""
    if table_format(path, options) != "csv":
        return False
    lines = [line for line in first_lines(path, options.encoding) if line.strip()]
    return all(2 * sum(sign in line for line in lines) <= len(lines) for sign in _SEPARATORS)


def _names_items(name: str) -> bool:
    return kind_of_thing(name) == "thing" or bare_name(name) in ID_NAMES


def _id_column(names: list[str], item: ColumnKey | None, source: str) -> int:
    if item in names:
        return names.index(str(item))
    places = [place for place, name in enumerate(names) if bare_name(name) not in INDEX_NAMES] or [0]
    likely = [p for p in places if _names_items(names[p])]
    column = (likely or places)[0]
    if len(places) > 1 and len(likely) != 1:
        tell(f"{source}: took column {listed([names[column] or column])} as the items of the catalogue.")
    return column


def _distinct(items: pd.Categorical, source: str) -> np.ndarray:
    ids = respelled(items).categories.to_numpy(object)
    if not (ids != "").any():
        raise InputError(f"{source}: the catalogue has no items.")
    return ids[ids != ""]
