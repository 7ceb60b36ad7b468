"""The labels to predict, as labelled networks ship them: a table, a label for each row, or a line a label."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.ids import listed
from hopscope.core.table_options import ColumnKey, LabelOptions
from hopscope.data.labels import with_split
from hopscope.io.arrays import untensored
from hopscope.io.columns import INDEX_NAMES, bare_name, means_none
from hopscope.io.files import existing_files, format_suffix
from hopscope.io.graphs.matrix_files import MATRIX_SUFFIXES, read_variables
from hopscope.io.labels import GROUP_NAMES, as_labels, label_columns, labels_from_rows
from hopscope.io.lines import read_basket_lines
from hopscope.io.side_tables import id_position, names_ids
from hopscope.io.tables.frames import frame_table
from hopscope.io.tables.raw import RawTable
from hopscope.io.tables.readers import column_names, open_layout, read_table

_LABEL_NAMES = (*GROUP_NAMES, "label", "labels", "target", "y", "nodelabel")
_GIVE_COLUMN = "Name the one to predict with `group_column`, or in a config with `group` under `columns`."
_OR_LINES = "If each line lists the nodes of one label, set `format: lines` (--lines)."


def read_node_labels(
    paths: Sequence[str | Path],
    options: LabelOptions,
    *,
    item: ColumnKey | None = None,
    name: ColumnKey | None = None,
    group: ColumnKey | None = None,
    split: ColumnKey | None = None,
) -> pd.DataFrame:
    """The table of labels in these files. The keywords are columns, or `group` is an array's name."""
    first, *others = files = existing_files(paths)
    suffix = None if options.format else format_suffix(first)
    is_lines = options.format == "lines" or suffix == ".cmty"
    if (is_lines or suffix in MATRIX_SUFFIXES) and not (split is None or means_none(split)):
        raise InputError(f"{first} has no column for a split. Give the split by itself, as `split`.")
    if is_lines:
        if (item, name, group) != (None, None, None):
            raise InputError(f"{first} has a line for each label, and no columns. Leave the columns out.")
        rows = read_basket_lines(files, options, options.first_field)
        return labels_from_rows(rows.rename(columns={"item": "id", "basket": "group"}), options, str(first))
    if options.first_field:
        raise InputError(f"{first}: `first_field` is for a line for each label. {_OR_LINES}")
    if suffix not in MATRIX_SUFFIXES:
        table = open_layout(
            first, options, column_names(item, name, group, None if means_none(split) else split)
        )
        return _table_labels(table, others, options, item, name, group, split)
    if others or item is not None:
        raise InputError(f"{first} has a row for each node. Name only that file, and no column of ids.")
    arrays = read_variables(first)
    found = [key for key in arrays if (key == group if group else not key or bare_name(key) in _LABEL_NAMES)]
    if len(found) != 1:
        raise InputError(f"{first} holds the variables {listed(arrays, 10)}.\n{_GIVE_COLUMN}")
    return _row_labels(arrays[found[0]], options, str(first))


def as_node_labels(
    labels: Any,
    group: ColumnKey | None = None,
    options: LabelOptions | None = None,
    item: ColumnKey | None = None,
    split: ColumnKey | None = None,
) -> pd.DataFrame:
    """The table of labels in a dict or Series by id, a DataFrame, or an array with a row per node."""
    labels, options = untensored(as_pandas(labels)), options or LabelOptions()
    if isinstance(labels, pd.DataFrame):
        has_ids = labels.index.name is not None or labels.index.dtype.kind not in "iu" or labels.shape[1] == 1
        if has_ids and item is None and not _counts_rows(labels.index):
            labels, item = labels.reset_index(allow_duplicates=True), 0
            group, split = (one + 1 if isinstance(one, int) else one for one in (group, split))
        return _table_labels(frame_table(labels, "`labels`"), [], options, item, None, group, split)
    if group is not None or not (split is None or means_none(split)):
        option = "split_column" if group is None else "group_column"
        raise InputError(f"`labels` is not a table, so it has no columns. Leave out `{option}`.")
    if isinstance(labels, np.ndarray) or sparse.issparse(labels):
        return _row_labels(labels, options, "`labels`")
    if isinstance(labels, list | tuple) or (isinstance(labels, pd.Series) and _counts_rows(labels.index)):
        return _by_row(pd.Series(list(labels), dtype=object), len(labels), options)
    return as_labels(options, group=labels)


def _counts_rows(index: pd.Index) -> bool:
    return index.name is None and index.equals(pd.RangeIndex(len(index)))


def _table_labels(
    table: RawTable,
    others: Sequence[Path],
    options: LabelOptions,
    item: ColumnKey | None,
    name: ColumnKey | None,
    group: ColumnKey | None,
    split: ColumnKey | None,
) -> pd.DataFrame:
    source, names = str(table.path), table.bare_names
    if table.width == 1:
        cells = read_table([table, *others], options, text={"group": 0}, lists=["group"])["group"]
        if table.unit == "line" and 2 * cells.nunique() > len(cells) + 1:
            raise InputError(f"{source} was read as one column of ids. Check `separator`. {_OR_LINES}")
        return _by_row(cells, len(cells), options)
    if options.one_based:
        raise InputError(f"{source} names its nodes. `one_based` is for a matrix of labels; leave it out.")
    item = "item" if item is None and table.has("item") else item
    display_names = ("name", "title", "?" if group is None else "")
    if split is None and "split" in names and table.width > 2:
        split = names.index("split")
    split = None if split is None or means_none(split) else table.position(split)
    if group is None and name is None:
        group = _label_position(table, names, item, split)
    found = label_columns(table, group)
    if item is None and found["id"] > found.get("group", table.width) and not names_ids(names[found["id"]]):
        raise InputError(f"{source} has no clear column of ids. Put the ids first, or name them with `item`.")
    if "name" in found and names[found["name"]] not in display_names:
        del found["name"]
    # A name holds for every file, whatever the order of its columns.
    named = {"id": item, "name": name, "group": None if means_none(group) else group}
    columns = found | {key: column for key, column in named.items() if column is not None}
    labels = labels_from_rows(
        read_table([table, *others], options, text=columns, lists=["group"]), options, source
    )
    if split is None:
        return labels
    parts = read_table([table, *others], options, text={"id": columns["id"], "group": split})
    return with_split(labels, labels_from_rows(parts, options, source))


def _label_position(table: RawTable, names: list[str], item: ColumnKey | None, split: int | None) -> int:
    """The column whose name says that it holds labels, or else the only one beside the ids."""
    ids = id_position(table, ()) if item is None else table.position(item)
    left = [i for i, name in enumerate(names) if name in _LABEL_NAMES]
    left = left or [
        i for i, name in enumerate(names) if i not in (ids, split) and (i or name not in INDEX_NAMES)
    ]
    if not table.names and len(left) == 2 and (group := label_columns(table, None).get("group")):
        return group  # as in MovieLens's movies.dat
    if len(left) != 1:
        found = f": {listed([table.names[i] for i in left], 10)}" if table.names else ""
        raise InputError(
            f"{table.path} has {len(left)} columns that could hold the labels{found}.\n"
            f"{_GIVE_COLUMN} {_OR_LINES}"
        )
    return left[0]


def _row_labels(matrix: Any, options: LabelOptions, source: str) -> pd.DataFrame:
    """Row i is node i. One row or column holds each node's class, and any other matrix a 1 for each label."""
    if matrix.ndim == 1 or (matrix.ndim == 2 and 1 in matrix.shape):
        classes = np.ravel(matrix.toarray() if sparse.issparse(matrix) else matrix)
        if classes.dtype.kind == "O" and any(isinstance(one, np.ndarray) for one in classes):
            raise InputError(f"{source} holds the labels as nested arrays. Save them as numbers.")
        return as_node_labels(classes.tolist(), options=options)
    entries = sparse.coo_array(matrix) if matrix.ndim == 2 and matrix.dtype.kind in "biuf" else None
    if entries is None or not np.isin(entries.data, (0, 1)).all():
        raise InputError(
            f"{source} is not a matrix of labels, which has a row for each node, a column for each label, "
            "and only 0 and 1. Give pairs of an id and a label as a table."
        )
    rows, columns = entries.nonzero()
    return _by_row(pd.Series(columns, rows), matrix.shape[0], options)


def _by_row(groups: pd.Series, count: int, options: LabelOptions) -> pd.DataFrame:
    """Labels by their row from 0. They keep the `count` of rows, which must be the number of nodes."""
    labels = as_labels(options, group=groups.set_axis(groups.index + options.one_based))
    return labels if options.trust_ids else labels.assign(rows=count)
