"""Python's containers of baskets and items, as tables."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.ids import id_array

VALUED = ["basket", "item", "value"]


def as_frame(table: Any, source: str) -> Any:
    """A frame of pandas or polars, from any table, a dict of each basket's items or a sparse matrix."""
    if sparse.issparse(table):
        entries = sparse.csr_array(table, copy=True)
        entries.sum_duplicates()
        table = pd.DataFrame(dict(zip(VALUED, sparse.find(entries), strict=True)))
    elif isinstance(table, Mapping):
        table = pd.DataFrame({"basket": id_array(list(table)), "item": list(table.values())})
    frame = table if hasattr(table, "get_columns") else as_pandas(table)
    if not hasattr(frame, "columns") or len(frame.columns) < 2:
        raise InputError(f"{source} must be a DataFrame whose first two columns are the basket and the item.")
    return frame
