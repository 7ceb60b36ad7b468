"""Naming the rows of vectors, by a list of ids or by a map between ids and row numbers."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.ids import (
    counted,
    id_array,
    is_numbering,
    listed,
    require_distinct,
    whole_numbers,
    without_float_spelling,
)
from hopscope.core.vectors import Vectors
from hopscope.io.columns import ID_NAMES, ROW_NAMES, bare_name, kind_of_thing


class RowMap(NamedTuple):
    """Ids, and the row of each, from 0. Some rows may have no id, such as a model's row for padding."""

    ids: np.ndarray
    rows: np.ndarray


def with_ids(vectors: Vectors, ids: Iterable[object], origin: str) -> Vectors:
    """Name the rows. Ids that the vectors have must agree, unless they count the rows that `ids` names."""
    count, own = len(vectors.values), vectors.ids
    found = ids if isinstance(ids, RowMap) else as_row_map(ids, count, origin)
    if found is None and len(names := id_array(ids)) != count:
        raise InputError(
            f"{origin} has {len(names):,} ids, but there are {count:,} vectors in {vectors.source}. "
            "Give one id for each row, in the rows' order. If some rows are reserved, as for padding, "
            "give a map from each id to its row number."
        )
    if found is not None:
        order = np.argsort(found.rows)
        names, vectors = found.ids[order], _only_rows(vectors, found.rows[order], origin)
    only_counts = own is not None and own.tolist() == [str(i) for i in range(len(own))]
    if own is not None and own.tolist() != names.tolist() and (not only_counts or is_numbering(names)):
        raise InputError(
            f"{vectors.source}: the rows already have ids ({listed(own, 3)}), and {origin} gives others "
            f"({listed(names, 3)}). Leave out `ids` (--ids)."
        )
    require_distinct(names, origin)
    return replace(vectors, ids=names)


def row_numbers(cells: Iterable[str], count: int) -> np.ndarray | None:
    """The cells as rows from 0, if they are different ones of `count` rows. All of them may count from 1."""
    numbers = whole_numbers([without_float_spelling(cell) for cell in cells])
    if numbers is None or not numbers.size or len(np.unique(numbers)) < len(numbers):
        return None
    if len(numbers) == count and numbers.min() == 1:
        numbers = numbers - 1
    return numbers if numbers.max() < count else None


def as_row_map(ids: object, count: int, origin: str) -> RowMap | None:
    """The map that a dict or a Series holds, in either direction. None for ids that are a plain list."""
    ids = as_pandas(ids)
    if isinstance(ids, Mapping):
        sides, names = [id_array(list(ids)), id_array(list(ids.values()))], ["", ""]
    elif isinstance(ids, pd.Series) and not _is_column_of_ids(ids, count):
        sides, names = [id_array(ids.index), id_array(ids)], [str(ids.index.name), str(ids.name)]
    else:
        return None
    maps = {
        i: RowMap(sides[1 - i], rows) for i in (0, 1) if (rows := row_numbers(sides[i], count)) is not None
    }
    named = [i for i in maps if bare_name(names[i]) in ROW_NAMES - {""}]
    if len(fitting := named or list(maps)) == 1 or (maps and (sides[0] == sides[1]).all()):
        return maps[fitting[0]]
    keys = "index" if isinstance(ids, pd.Series) else "keys"
    problem = (
        f"either its {keys} or its values could be" if maps else f"neither its {keys} nor its values are"
    )
    raise InputError(
        f"{origin} is a {type(ids).__name__}, and {problem} row numbers of the {count:,} vectors.\n"
        "Give a plain list of the ids in the order of the rows."
    )


def _is_column_of_ids(ids: pd.Series, count: int) -> bool:
    """Whether a Series' index says nothing, as when it is left over from sorting or filtering a frame."""
    name, index_name = bare_name(str(ids.name)), bare_name(str(ids.index.name))
    if ids.index.name is None and ids.index.equals(pd.RangeIndex(len(ids))):
        return True
    if index_name in ROW_NAMES:
        return False
    names_ids = name in ID_NAMES or (kind_of_thing(name) and not name.endswith(("idx", "index")))
    is_left_over = ids.index.name is None and ids.index.dtype.kind in "iu" and names_ids
    return bool(is_left_over) or row_numbers(id_array(ids), count) is None


def _only_rows(vectors: Vectors, rows: np.ndarray, origin: str) -> Vectors:
    unnamed = np.delete(np.arange(len(vectors.values)), rows).tolist()
    if not unnamed:
        return vectors
    note = (
        f"{vectors.source}: {counted(len(unnamed), 'row has', 'rows have')} no id in {origin}, and went "
        f"unused: {listed(unnamed)} (counted from 0)."
    )
    return replace(vectors, values=vectors.values[rows], notes=(*vectors.notes, note))
