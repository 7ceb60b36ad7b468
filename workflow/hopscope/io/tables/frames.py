"""A DataFrame as an opened table, so that rows in memory follow the rules of those in files."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from hopscope.core.ids import id_array
from hopscope.io.tables.cells import as_array
from hopscope.io.tables.raw import Batch, RawTable


def frame_table(frame: pd.DataFrame, source: str) -> RawTable:
    """The frame's columns as one batch, whose rows are numbered from 0 as `iloc` numbers them."""

    def batches(positions: Sequence[int]) -> Iterator[Batch]:
        if len(frame):
            yield Batch([_cells(frame.iloc[:, position]) for position in positions], np.arange(len(frame)))

    return RawTable(source, "row", id_array(frame.columns).tolist(), frame.shape[1], batches)


def _cells(column: pd.Series) -> pa.Array:
    try:
        cells = pa.array(column)
    except (pa.ArrowException, OverflowError):  # of mixed types
        return as_array(column.tolist(), None)
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    return cells.dictionary_decode() if isinstance(cells, pa.DictionaryArray) else cells
