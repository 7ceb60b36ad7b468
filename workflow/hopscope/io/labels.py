"""Display names and groups, from a command's file or from memory."""

from collections.abc import Mapping, Set
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import id_array, listed
from hopscope.core.table_options import ColumnKey, TableOptions
from hopscope.data.labels import GROUP_JOINT, group_pairs, tidy_labels
from hopscope.io.columns import INDEX_NAMES, bare_name, means_none
from hopscope.io.files import existing_file
from hopscope.io.placeholders import placeholders
from hopscope.io.tables.cells import LIST_JOINT
from hopscope.io.tables.readers import column_names, open_table, read_table

ById: TypeAlias = Mapping[Any, Any] | pd.Series | None


def read_label_table(
    path: str | Path, encoding: str, group_column: ColumnKey | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """A file's labels: ids first, names second, and groups in `group_column` or else in one named group."""
    options = TableOptions(encoding=encoding, header=True)
    chosen = None if means_none(group_column) else group_column
    table = open_table(existing_file(path), options, column_names(chosen))
    names = [bare_name(name) for name in table.names or ()]
    group = None if chosen is None else table.position(chosen)
    # Before a column of ids, pandas and R write the row numbers.
    first = int(len(names) > 2 and names[0] in INDEX_NAMES and names[1].endswith("id"))
    if group_column is None and names.count("group") == 1:
        group = names.index("group")
    others = [i for i in range(first + 1, max(table.width, 2)) if i != group]
    columns = {"id": first, "name": others[0] if others else None, "group": group}
    text = {key: i for key, i in columns.items() if i is not None}
    rows = read_table([path], options, text=text, lists=["group"])

    notes = []
    if group_column is None and group == first + 1 and _one_for_each_id(rows):
        rows["name"] = rows.pop("group")  # as with the names of bands
    elif group_column is None and group is None:
        if 0 < rows["name"].nunique() * 4 < rows["name"].count():
            notes.append(
                f"{path}: {table.label(others[0])} gives display names. For groups, add --group-column."
            )
        if unused := [table.label(i) for i in others[1:]]:
            notes.append(
                f"{path}: no groups were read, and {'this column was' if len(unused) == 1 else 'these were'} "
                f"ignored: {', '.join(unused[:10])}. To use a column as groups, name it with --group-column."
            )
    labels = labels_from_rows(rows, options)
    groups = group_pairs(labels)["group"].drop_duplicates()
    plain = groups.str.normalize("NFKC").str.casefold().str.rstrip(".")
    if len(alike := groups[plain.duplicated(keep=False)].tolist()):
        notes.append(f"{path}: the groups {listed(alike)} are spelled nearly alike, but count as different.")
    return labels, notes


def as_labels(**columns: ById) -> pd.DataFrame:
    """The labels in a dict or a Series for `name`, for `group` or for both. Several groups may be a list."""
    labels = pd.DataFrame({"id": []}, dtype=object)
    for key, by_id in columns.items():
        if not isinstance(by_id, Mapping | pd.Series | None):
            raise InputError(f"`{key}s` must be a dict or a Series from each id to its {key}.")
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
