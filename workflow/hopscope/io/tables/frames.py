"""A DataFrame as an opened table, so that rows in memory follow the rules of those in files."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from hopscope.core.errors import InputError
from hopscope.core.ids import id_array
from hopscope.io.tables.cells import as_array
from hopscope.io.tables.raw import Batch, RawTable


def frame_table(frame: pd.DataFrame, source: str) -> RawTable:
    """The frame's columns as one batch, whose rows are numbered from 0 as `iloc` numbers them."""

    def batches(positions: Sequence[int]) -> Iterator[Batch]:
        if len(frame):
            yield Batch([_cells(frame.iloc[:, position]) for position in positions], np.arange(len(frame)))

    return RawTable(source, "row", id_array(frame.columns).tolist(), frame.shape[1], batches)


def frame_numbers(column: pd.Series, source: str) -> np.ndarray:
    """A column as floats, with times and durations in seconds."""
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


def _cells(column: pd.Series) -> pa.Array:
    try:
        cells = pa.array(column)
    except (pa.ArrowException, OverflowError):  # of mixed types
        return as_array(column.tolist(), None)
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    return cells.dictionary_decode() if isinstance(cells, pa.DictionaryArray) else cells
