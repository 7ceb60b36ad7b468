"""Python's containers of baskets and items, as tables. Values beside the items become a column."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.ids import id_array

VALUED = ["basket", "item", "value"]


def as_frame(table: Any, source: str) -> Any:
    """A frame of pandas or polars, from any table, a dict or Series by basket, or a sparse matrix."""
    if sparse.issparse(table):
        entries = sparse.csr_array(table, copy=True)
        entries.sum_duplicates()
        return pd.DataFrame(dict(zip(VALUED, sparse.find(entries), strict=True)))
    if isinstance(table, pd.Series) and table.index.nlevels == 2:
        return table.rename_axis(VALUED[:2]).reset_index(name="value")
    if isinstance(table, Mapping | pd.Series):
        keys, cells = id_array(list(table.keys())), [cell for _, cell in table.items()]
        return (
            _with_values(keys, cells) if _has_values(cells) else pd.DataFrame({"basket": keys, "item": cells})
        )
    frame = table if hasattr(table, "get_columns") else as_pandas(table)
    if not hasattr(frame, "columns") or len(frame.columns) < 2:
        raise InputError(f"{source} must be a DataFrame whose first two columns are the basket and the item.")
    if isinstance(frame, pd.DataFrame) and len(frame) and isinstance(frame.iloc[0, 0], tuple):
        frame = frame.copy(deep=False)
        frame.isetitem(0, id_array(frame.iloc[:, 0]))  # a key of several parts, and no list
    if len(frame.columns) == 2 and _has_values(as_pandas(frame.head(100)).iloc[:, 1]):
        return _with_values(*(cells for _, cells in as_pandas(frame).items()))
    return frame


def _has_values(cells: Iterable[Any]) -> bool:
    """Whether each basket has more than bare items: a dict or Series of values, pairs, or records."""
    first = next((cell for cell in cells if is_list_like(cell) and len(cell)), ())
    if isinstance(first, pd.Series):
        return first.dtype.kind == "f" or first.index.name is not None
    entry = next(iter(first), None)
    is_pair = isinstance(entry, list | tuple) and len(entry) == 2 and isinstance(entry[1], Real)
    return isinstance(first, Mapping) or isinstance(entry, Mapping) or is_pair or _are_two_arrays(first)


def _are_two_arrays(cell: Any) -> bool:
    """Whether these are the items and their scores, as implicit returns them."""
    return isinstance(cell, tuple) and [type(part) for part in cell] == [np.ndarray] * 2


def _with_values(keys: Iterable[Any], cells: Iterable[Any]) -> pd.DataFrame:
    def entries(cell: Any) -> Sequence[Any]:
        if hasattr(cell, "items"):
            return list(cell.items())
        return list(zip(*cell, strict=True) if _are_two_arrays(cell) else cell) if is_list_like(cell) else []

    lists = list(map(entries, cells))
    rows = [entry for own in lists for entry in own]
    if not all(issubclass(kind, Mapping | list | tuple) for kind in set(map(type, rows))):
        raise InputError("Some baskets have a value for each item, and some do not. Give all in one form.")
    frame = pd.DataFrame(rows, columns=None if isinstance(rows[0], Mapping) else VALUED[1:], dtype=object)
    frame.insert(0, "basket", np.repeat(id_array(keys), list(map(len, lists))), allow_duplicates=True)
    is_bare = isinstance(rows[0], tuple) and not isinstance(rows[0][1], Real | np.bool_)
    return frame.iloc[:, :2] if is_bare else frame  # as from dict.fromkeys
