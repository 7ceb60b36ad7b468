"""Display names and groups, from a command's file or from memory."""

from collections.abc import Collection, Mapping, Set
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.ids import id_array, listed, places_among
from hopscope.core.notes import tell
from hopscope.core.table_options import DEFAULT_OPTIONS, ColumnKey, TableOptions
from hopscope.data.labels import GROUP_JOINT, group_pairs, tidy_labels
from hopscope.io.columns import INDEX_NAMES, bare_name, means_none
from hopscope.io.files import existing_file
from hopscope.io.placeholders import placeholders
from hopscope.io.side_tables import read_side_table
from hopscope.io.tables.cells import LIST_JOINT, written
from hopscope.io.tables.raw import RawTable
from hopscope.io.tables.readers import column_names, open_table, read_table

ById: TypeAlias = Mapping[Any, Any] | pd.Series | pd.DataFrame | None


def read_label_table(
    path: str | Path,
    options: TableOptions = DEFAULT_OPTIONS,
    group_column: ColumnKey | None = None,
    known_ids: Collection[str] = (),
) -> pd.DataFrame:
    """A file's labels: ids, names, and groups in `group_column` or else in a column named group.

    The ids come first, unless only another column holds the dataset's `known_ids`.
    """
    file = existing_file(path)
    if column_names(group_column) and not means_none(group_column):
        options = options.model_copy(update={"header": True})
    return read_side_table(
        file, options, lambda settled: _read(file, settled, group_column, known_ids), known_ids
    )


def _read(
    path: Path, options: TableOptions, group_column: ColumnKey | None, known_ids: Collection[str]
) -> pd.DataFrame:
    chosen = None if means_none(group_column) else group_column
    table = open_table(path, options, column_names(chosen))
    if table.width < 2:
        raise InputError(
            f"{path} has one column, but labels need ids and names. Set `separator` (--separator)."
        )
    names = [bare_name(name) for name in table.names or ()]
    group = None if chosen is None else table.position(chosen)
    if group_column is None and names.count("group") == 1:
        group = names.index("group")
    ids = _id_position(table, group, known_ids)
    others = [
        i
        for i in range(table.width)
        if i not in (ids, group) and not (i < ids and names[i:] and names[i] in INDEX_NAMES)
    ]
    columns = {"id": ids, "name": others[0] if others else None, "group": group}
    text = {key: i for key, i in columns.items() if i is not None}
    rows = read_table([path], options, text=text, lists=["group"])

    if group_column is None and group == ids + 1 and _one_for_each_id(rows):
        rows["name"] = rows.pop("group")  # as with the names of bands
    elif group_column is None and group is None and others:
        if 0 < rows["name"].nunique() * 4 < rows["name"].count():
            tell(f"{path}: {table.label(others[0])} gives display names. For groups, add --group-column.")
        if unused := [table.label(i) for i in others[1:]]:
            tell(
                f"{path}: no groups were read, and {'this column was' if len(unused) == 1 else 'these were'} "
                f"ignored: {', '.join(unused[:10])}. To use a column as groups, name it with --group-column."
            )
    labels = labels_from_rows(rows, options)
    groups = group_pairs(labels)["group"].drop_duplicates()
    plain = groups.str.normalize("NFKC").str.casefold().str.rstrip(".")
    if len(alike := groups[plain.duplicated(keep=False)].tolist()):
        tell(f"{path}: the groups {listed(alike)} are spelled nearly alike, but count as different.")
    return labels


def _id_position(table: RawTable, group: int | None, known_ids: Collection[str]) -> int:
    names = [bare_name(name) for name in table.names or ()]
    # Before a column of ids, pandas and R write the row numbers.
    first = int(group == 0 or (len(names) > 2 and names[0] in INDEX_NAMES and names[1].endswith("id")))
    batch = next(table.batches(range(table.width)), None) if len(known_ids) else None
    if batch is None:
        return first
    columns = [pc.unique(written(cells)).to_numpy(zero_copy_only=False) for cells in batch.columns]
    known = [np.count_nonzero(places_among(values, known_ids) >= 0) for values in columns]
    best = int(np.argmax(known))
    # A column of years or counts also meets some numbered ids, but repeats its values.
    is_key = len(columns[best]) * 2 > len(batch.rows) or (names and names[best].endswith("id"))
    if known[first] * 10 >= known[best] or best == group or not is_key:
        return first
    tell(f"{table.path}: the column {table.label(best)} holds the dataset's ids, and was taken as the ids.")
    return best


def as_labels(**columns: ById) -> pd.DataFrame:
    """The labels in a dict or a Series for `name`, for `group` or for both. Several groups may be a list."""
    labels = pd.DataFrame({"id": []}, dtype=object)
    for key, by_id in columns.items():
        if isinstance(table := as_pandas(by_id), pd.DataFrame) and table.shape[1] == 2:
            by_id = pd.Series(table.iloc[:, 1].to_numpy(object), table.iloc[:, 0].to_numpy(object))
        if not isinstance(by_id, Mapping | pd.Series | None):
            raise InputError(
                f"`{key}s` must be a dict or a Series from each id to its {key}, or a table of the two."
            )
        known = pd.Series(by_id, dtype=object)
        if key == "group":
            known = known.map(lambda own: sorted(own, key=str) if isinstance(own, Set) else own).explode()
        known = known.dropna()
        column = pd.DataFrame({"id": id_array(known.index), key: id_array(known)}, dtype=object)
        labels = labels.merge(column, how="outer", on="id")
    return tidy_labels(labels)


def labels_from_rows(rows: pd.DataFrame, options: TableOptions) -> pd.DataFrame:
    rows = rows.mask(rows.isin(list(placeholders(options.missing))))
    if "group" in rows:
        rows["group"] = rows["group"].astype("str").str.replace(LIST_JOINT, GROUP_JOINT)
    return tidy_labels(rows)


def _one_for_each_id(rows: pd.DataFrame) -> bool:
    pairs = group_pairs(labels_from_rows(rows[["id", "group"]], TableOptions()))
    return pairs["id"].is_unique and pairs["group"].is_unique
