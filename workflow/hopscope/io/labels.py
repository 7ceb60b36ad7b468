"""Tables of ids with their display names and groups, from a file or from memory."""

from collections import Counter
from collections.abc import Collection, Mapping, Set
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.ids import id_array, listed, without_float_spelling
from hopscope.core.notes import tell
from hopscope.core.table_options import DEFAULT_OPTIONS, ColumnKey, LabelOptions, TableOptions
from hopscope.data.labels import GROUP_JOINT, LABEL_COLUMNS, tidy_labels
from hopscope.io.columns import INDEX_NAMES, means_none
from hopscope.io.files import existing_file
from hopscope.io.item_lists import split_cells
from hopscope.io.placeholders import placeholders, refuse_doubtful
from hopscope.io.side_tables import first_rows, id_position, read_side_table
from hopscope.io.tables.cells import LIST_JOINT
from hopscope.io.tables.raw import RawTable
from hopscope.io.tables.readers import column_names, read_table

ById: TypeAlias = Mapping[Any, Any] | pd.Series | pd.DataFrame | None
GROUP_NAMES = ("group", "groups", "genres", "genre", "category", "categories", "class")
_NO_GENRE = "(no genres listed)"  # MovieLens's


def read_label_table(
    path: str | Path,
    options: TableOptions = DEFAULT_OPTIONS,
    group_column: ColumnKey | None = None,
    known_ids: Collection[str] = (),
    group_separator: str | None = None,
) -> pd.DataFrame:
    """A file's ids, names and groups. The dataset's `known_ids` show which column holds the ids."""
    file, chosen = existing_file(path), None if means_none(group_column) else group_column

    def read(table: RawTable, settled: TableOptions) -> pd.DataFrame:
        if table.width < 2:
            raise InputError(f"{path} has one column, but labels need ids and names. Set `separator`.")
        rows = read_table(
            [table], settled, text=label_columns(table, group_column, known_ids), lists=["group"]
        )
        layout = LabelOptions.of(settled).model_copy(update={"group_separator": group_separator})
        return labels_from_rows(rows, layout, str(path))

    return read_side_table(file, options, read, known_ids, column_names(chosen))


def label_columns(
    table: RawTable, group_column: ColumnKey | None, known_ids: Collection[str] = ()
) -> dict[str, int]:
    """The positions of `id` and, where the table has them, of `name` and `group`."""
    names, sample = table.bare_names, first_rows(table)
    group = None if group_column is None or means_none(group_column) else table.position(group_column)
    if group_column is None:
        group = next((names.index(name) for name in GROUP_NAMES if name in names), None)
    ids = id_position(table, known_ids, group)
    others = [
        i for i in range(table.width) if i not in (ids, group) and not (i < ids and names[i] in INDEX_NAMES)
    ]
    if group_column is None and group is None and sample:
        repeating = [i for i in others[:1] if 0 < sample[i].nunique() * 4 < sample[i].count()]
        joined = [i for i in others[1:] if sample[i].str.contains(GROUP_JOINT, regex=False).mean() > 0.1]
        group = next(iter(repeating + joined), None)
    elif group_column is None and group is not None and not others and sample:
        is_band = names[group] == "group" and sample[group].is_unique and sample[ids].is_unique
        if is_band and not sample[group].str.contains(GROUP_JOINT, regex=False).any():
            others, group = [group], None
    found = {"id": ids, "name": next((i for i in others if i != group), None), "group": group}
    return {key: position for key, position in found.items() if position is not None}


def as_labels(options: LabelOptions | None = None, **columns: ById) -> pd.DataFrame:
    """The labels in a dict or a Series for `name`, for `group` or for both. Several groups may be a list."""
    if not (given := {key: by_id for key, by_id in columns.items() if by_id is not None}):
        return pd.DataFrame(columns=LABEL_COLUMNS, dtype="str")
    labels = pd.DataFrame({"id": []}, dtype=object)
    for key, by_id in given.items():
        if isinstance(table := as_pandas(by_id), pd.DataFrame) and table.shape[1] == 2:
            by_id = pd.Series(table.iloc[:, 1].to_numpy(object), table.iloc[:, 0].to_numpy(object))
        if not isinstance(by_id, Mapping | pd.Series):
            raise InputError(
                f"`{key}s` must be a dict or a Series from each id to its {key}, or a table of the two."
            )
        known = pd.Series(by_id, dtype=object)
        if key == "group":
            known = known.map(lambda own: sorted(own, key=str) if isinstance(own, Set) else own).explode()
        known = known.dropna()
        column = pd.DataFrame({"id": id_array(known.index), key: id_array(known)}, dtype=object)
        labels = labels.merge(column, how="outer", on="id")
    return labels_from_rows(labels, options or LabelOptions(), "The labels")


def labels_from_rows(rows: pd.DataFrame, options: LabelOptions, source: str) -> pd.DataFrame:
    """The table of labels, from rows of `id` and of `name`, `group` or both, as they were read."""
    rows = rows.mask(rows.isin(list(placeholders(options.missing))))
    if "group" in rows:
        codes, cells = pd.factorize(rows["group"].astype("str"))
        groups = _groups_in(cells, np.bincount(codes[codes >= 0]), options, source)
        joined = [GROUP_JOINT.join(own) or None for own in groups]
        rows["group"] = pd.array(joined, dtype="str").take(codes, allow_fill=True)
    return tidy_labels(rows)


def _groups_in(cells: pd.Index, uses: np.ndarray, options: LabelOptions, source: str) -> list[list[str]]:
    """The groups of each of the different cells, which so many rows use."""
    if options.group_separator is None:
        cells = cells.str.replace(GROUP_JOINT, LIST_JOINT, regex=False)
    entries = split_cells(cells, options.group_separator, source, "group_separator") or [[c] for c in cells]
    entries = [list(map(without_float_spelling, own)) for own in entries]
    absent = {"", _NO_GENRE, *placeholders(options.missing)}
    counts = Counter[str]()
    for own, count in zip(entries, uses.tolist(), strict=True):
        counts.update({group: count for group in own if group not in absent})
    if options.missing is None and counts.keys() != {"-1", "1"}:  # those are the two sides of a classifier
        refuse_doubtful(pd.Index(counts, dtype="str"), "a label", source)
    groups = pd.Series([group for group, _ in counts.most_common()], dtype="str")
    plain = groups.str.normalize("NFKC").str.casefold().str.rstrip(".")
    # A and a may be two classes.
    usual = groups.groupby(plain.where(plain.str.len() > 2, groups)).transform("first")
    spelling = dict(zip(groups, groups if options.trust_ids else usual, strict=True))
    if merged := [group for group in spelling if spelling[group] != group]:
        tell(f"{source}: {listed(merged)} counted as {listed([spelling[group] for group in merged])}.")
    return [[spelling[group] for group in own if group in spelling] for own in entries]
