"""A text for each item, from a table that describes the items."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from hopscope.core.table_options import ColumnKey, TableOptions
from hopscope.data.labels import GROUP_JOINT
from hopscope.io.tables.cells import LIST_JOINT
from hopscope.io.tables.readers import read_table


def read_texts(
    files: Sequence[Path], options: TableOptions, item: ColumnKey, columns: Sequence[ColumnKey]
) -> pd.Series:
    text = {f"text {place}": column for place, column in enumerate(columns)}
    return joined_texts(read_table(files, options, text={"id": item} | text, lists=list(text)))


def label_texts(labels: pd.DataFrame) -> pd.Series:
    return joined_texts(labels[["id", "name", "group"]])


def joined_texts(rows: pd.DataFrame) -> pd.Series:
    """By `id`, the other cells of its rows as sentences, with commas between the entries of a list."""
    cells = rows.astype("str").melt("id").astype("str").dropna().drop_duplicates(["id", "value"])
    words = cells["value"].str.replace(LIST_JOINT, ", ").str.replace(GROUP_JOINT, ", ").str.strip()
    return words[words != ""].groupby(cells["id"]).agg(". ".join)
