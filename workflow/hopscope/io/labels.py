"""Display names and groups, from a command's file or from memory."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import id_array, listed
from hopscope.core.table_options import ColumnKey, TableOptions
from hopscope.data.labels import tidy_labels
from hopscope.io.columns import INDEX_NAMES, bare_name, means_none
from hopscope.io.files import existing_file
from hopscope.io.placeholders import placeholders
from hopscope.io.tables.readers import column_names, open_table, read_table

ById: TypeAlias = Mapping[Any, Any] | pd.Series | None


def read_label_table(
    path: str | Path, encoding: str, group_column: ColumnKey | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """Ids come first and names second. Groups are in `group_column`, or else in a column named group."""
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
    rows = read_table([path], options, text={key: i for key, i in columns.items() if i is not None})

    notes, distinct = [], rows.drop_duplicates()
    if group_column is None and group == first + 1 and distinct["group"].dropna().is_unique:
        rows["name"] = rows.pop("group")  # one for each id, as with the names of bands
    elif group_column is None and group is not None and distinct["id"].duplicated().any():
        rows, notes = rows.drop(columns="group"), [f"{path}: some ids have several groups, so none is used."]
    elif group_column is None and group is None and 0 < rows["name"].nunique() * 4 < rows["name"].count():
        notes = [f"{path}: {table.label(others[0])} gives display names. For groups, add --group-column."]
    labels = labels_from_rows(rows, options)
    groups = labels["group"].dropna().drop_duplicates()
    plain = groups.str.normalize("NFKC").str.casefold().str.rstrip(".")
    if len(alike := groups[plain.duplicated(keep=False)].tolist()):
        notes.append(f"{path}: the groups {listed(alike)} are spelled nearly alike, but count as different.")
    return labels, notes


def as_labels(**columns: ById) -> pd.DataFrame:
    """From a dict or a Series for `name`, for `group` or for both. None gives no such labels."""
    labels = pd.DataFrame({"id": []}, dtype=object)
    for key, by_id in columns.items():
        if not isinstance(by_id, Mapping | pd.Series | None):
            raise InputError(f"`{key}s` must be a dict or a Series from each id to its {key}.")
        known = pd.Series(by_id, dtype=object).dropna()
        column = pd.DataFrame({"id": id_array(known.index), key: id_array(known)}, dtype=object)
        labels = labels.merge(column, how="outer", on="id")
    return tidy_labels(labels)


def labels_from_rows(rows: pd.DataFrame, options: TableOptions) -> pd.DataFrame:
    return tidy_labels(rows.mask(rows.isin(list(placeholders(options.missing)))))
