"""Ranked lists with a column for each place, such as `user,rec1,rec2`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from hopscope.io.columns import INDEX_NAMES
from hopscope.io.row_columns import first_columns, has_distinct_keys
from hopscope.io.tables.cells import as_text
from hopscope.io.tables.raw import Batch, RawTable


def place_columns(table: RawTable) -> list[int]:
    """The columns of the places, best first. A table with a row for each item has none."""
    if not table.names:
        return list(range(1, table.width)) if table.width > 3 and has_distinct_keys(table) else []
    places: dict[str, dict[int, int]] = {}
    for position, name in enumerate(table.bare_names):
        found = re.fullmatch(r"(\D*)(\d+)(\D*)", name)
        if found and name not in INDEX_NAMES and not re.search("level|column|score|prob|dist|sim", name):
            places.setdefault(found[1] + found[3], {})[int(found[2])] = position
    first = next(iter(places.values()), {})
    is_long = any(name in ("item", "itemid", "rank", "score") for name in table.bare_names)
    return [first[number] for number in sorted(first)] if len(first) > 1 and not is_long else []


def has_baskets_in_index(frame: pd.DataFrame, table: RawTable) -> bool:
    if table.names:
        return len(place_columns(table)) == table.width
    return table.width > 4 and not frame.index.equals(pd.RangeIndex(len(frame)))


def with_a_row_for_each_place(table: RawTable, places: list[int]) -> RawTable:
    key = first_columns(["basket"], {str(place): place for place in places}, table)["basket"]

    def batches(positions: Sequence[int]) -> Iterator[Batch]:
        for (keys, *items), rows in table.batches([table.position(key), *places]):
            row, place = np.divmod(np.arange(len(rows) * len(places)), len(places))
            texts = [as_text(cells, str(table.path)).cast(pa.large_string()) for cells in items]
            columns = keys.take(row), pa.concat_arrays(texts).take(place * len(rows) + row)
            yield Batch([columns[position] for position in positions], rows[row])

    return replace(table, names=["basket", "item"], width=2, batches=batches)
