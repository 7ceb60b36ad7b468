"""A DataFrame as an opened table, so that rows in memory are read by the code that reads those in files."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import is_list_like

from hopscope.core.frames import as_pandas
from hopscope.core.ids import id_array, id_text
from hopscope.io.arrays import untensored
from hopscope.io.tables.cells import as_array
from hopscope.io.tables.raw import Batch, RawTable


def frame_table(frame: Any, source: str) -> RawTable:
    """The columns of pandas' or polars' frame as one batch, whose rows are numbered from 0."""

    def column(position: int) -> pd.Series:
        return frame.iloc[:, position] if hasattr(frame, "iloc") else as_pandas(frame.to_series(position))

    def batches(positions: Sequence[int]) -> Iterator[Batch]:
        if len(frame):
            yield Batch([_cells(column(position)) for position in positions], np.arange(len(frame)))

    names = id_array(frame.columns).tolist()
    is_numbered = names == list(map(str, range(len(names))))  # as in a frame that was given no names
    return RawTable(source, "row", None if is_numbered else names, len(names), batches)


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    with suppress(pa.ArrowException, OverflowError, TypeError, UnicodeError):  # of mixed types
        cells = pa.array(column)
        cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
        if not isinstance(cells, pa.ExtensionArray | pa.BinaryArray):  # such as UUIDs, which are to be text
            return cells.dictionary_decode() if isinstance(cells, pa.DictionaryArray) else cells
    values = untensored(column.tolist())
    if not any(map(is_list_like, values)):
        return as_array(list(map(id_text, values)), None)
    return pa.array(
        [list(map(id_text, v if is_list_like(v) else [v])) for v in values], pa.list_(pa.string())
    )
