"""The labels to predict, as labelled networks ship them: a table, a matrix, or a line a label."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.ids import id_array, listed
from hopscope.core.label_options import LabelOptions
from hopscope.core.table_options import ColumnKey
from hopscope.io.columns import ID_NAMES, INDEX_NAMES, bare_name, kind_of_thing
from hopscope.io.files import existing_files, format_suffix, open_seekable, parsing
from hopscope.io.labels import as_labels, labels_from_rows
from hopscope.io.lines import read_basket_lines
from hopscope.io.tables.raw import column_position
from hopscope.io.tables.readers import column_names, open_table, read_table

_LABEL_NAMES = ("group", "groups", "label", "labels", "class", "target", "category", "genre", "genres", "y")
_GIVE_COLUMN = "Name the one to predict with --group-column (`group_column`, or `group` under `columns`)."


def read_node_labels(
    paths: Sequence[str | Path],
    options: LabelOptions,
    *,
    item: ColumnKey | None = None,
    group: ColumnKey | None = None,
) -> pd.DataFrame:
    """The table of labels in these files. `item` and `group` are columns, or `group` is a matrix's name."""
    files = existing_files(paths)
    is_matrix, is_lines = (_form(files[0], options) == form for form in ("matrix", "lines"))
    if options.one_based and not is_matrix:
        raise InputError(f"{files[0]} names its nodes. `one_based` is for a matrix of labels; leave it out.")
    if options.first_field and not is_lines:
        raise InputError(
            f"{files[0]}: `first_field` is for a line for each label. Add `format: lines` (--lines)."
        )
    if is_matrix:
        if len(files) > 1 or item is not None:
            raise InputError(
                f"{files[0]} has a row for each node. Name only that file, and no column of ids."
            )
        return _matrix_labels(_matlab_matrix(files[0], group), str(files[0]), int(options.one_based))
    if is_lines:
        if (item, group) != (None, None):
            raise InputError(f"{files[0]} has a line for each label, and no columns. Leave the columns out.")
        rows = read_basket_lines(files, options, options.first_field)
        return labels_from_rows(rows.rename(columns={"item": "id", "basket": "group"}), options)
    table = open_table(files[0], options, column_names(item, group))
    given = [None if column is None else table.position(column) for column in (item, group)]
    first, second = _columns(table.names or [""] * table.width, str(files[0]), *given)
    columns = {"id": first if item is None else item, "group": second if group is None else group}
    rows = read_table(files, options, text=columns, lists=["group"])
    return labels_from_rows(rows, options)


def is_label_table(path: Path, options: LabelOptions) -> bool:
    """Whether the file is read by its columns, with no option that belongs to another form."""
    return _form(path, options) == "table" and not (options.one_based or options.first_field)


def _form(path: Path, options: LabelOptions) -> str:
    if options.format:
        return "lines" if options.format == "lines" else "table"
    return {".mat": "matrix", ".cmty": "lines"}.get(format_suffix(path), "table")


def as_node_labels(labels: Any, group: ColumnKey | None = None) -> pd.DataFrame:
    """The table of labels in a dict or Series by id, a DataFrame, or an array with a row per node."""
    labels = as_pandas(labels)
    if isinstance(labels, pd.DataFrame):
        return _frame_labels(labels, group)
    if group is not None:
        raise InputError("`labels` is not a table, so it has no columns. Leave out `group_column`.")
    if isinstance(labels, np.ndarray) or sparse.issparse(labels):
        return _matrix_labels(labels, "`labels`", 0)
    if isinstance(labels, list | tuple):
        raise InputError(
            "`labels` is a list, which does not say whose label each entry is. Give a dict from each id to "
            "its labels, a DataFrame of ids and labels, or a NumPy array whose row i is node i."
        )
    return as_labels(group=labels)


def _frame_labels(frame: pd.DataFrame, group: ColumnKey | None) -> pd.DataFrame:
    """The ids are the index if it has a name or stands beside one column, and otherwise a column."""
    names = [str(name) for name in frame.columns]
    position = None if group is None else column_position(group, names, len(names), "`labels`")
    if len(names) == 1 or frame.index.name is not None:
        position = _columns(["id", *names], "`labels`", 0, None if position is None else position + 1)[1] - 1
        return as_labels(group=frame.iloc[:, position])
    first, second = _columns(names, "`labels`", None, position)
    if first > second and not _names_ids(bare_name(names[first])):
        raise InputError(
            "`labels` has no clear column of ids. Put the ids first, or name the index that has them."
        )
    return as_labels(group=pd.Series(frame.iloc[:, second].to_numpy(), frame.iloc[:, first].to_numpy()))


def _columns(names: Sequence[str], source: str, item: int | None, group: int | None) -> tuple[int, int]:
    """The positions of the ids and of the labels. Without telling names, the ids come first."""
    bare = [bare_name(name) for name in names]
    free = [i for i in range(len(bare)) if i not in (item, group)]
    if len(bare) > 2 and bare[0] in INDEX_NAMES and any(bare):  # pandas and R write the row numbers first
        ids_follow = item is not None or any(_names_ids(bare[i]) for i in free[1:]) or len(bare) == 3
        free = [i for i in free if i or not ids_follow]
    if len(bare) < 2:
        raise InputError(
            f"{source} was read as one column, but labels take two: a node's id and its label. Check "
            "`separator`. If each line lists the nodes of one label, set `format: lines` (--lines)."
        )
    if group is None:
        named = [i for i in free if bare[i] in _LABEL_NAMES]
        left = named or free[int(item is None) :]
        if len(left) != 1:
            found = f": {listed([names[i] for i in left], 10)}" if any(bare) else ""
            raise InputError(
                f"{source} has {len(left)} columns that could hold the labels{found}.\n{_GIVE_COLUMN} "
                "If each line lists the nodes of one label, set `format: lines` (--lines)."
            )
        group = left[0]
    others = [i for i in free if i != group]
    return (item if item is not None else next((i for i in others if _names_ids(bare[i])), others[0])), group


def _names_ids(name: str) -> bool:
    return name != "name" and (name in ID_NAMES or name.endswith("id") or kind_of_thing(name) is not None)


def _matlab_matrix(path: Path, name: ColumnKey | None) -> Any:
    import scipy.io

    with open_seekable(path) as stream, parsing(path, "a MATLAB file up to version 7 (save -v7)"):
        variables = {key: value for key, value in scipy.io.loadmat(stream).items() if key[:2] != "__"}
        found = [key for key in variables if (key == name if name else key.casefold() in _LABEL_NAMES)]
        if len(found) == 1:
            if sparse.issparse(variables[found[0]]):  # SciPy trusts stored indices
                variables[found[0]].tocsc().check_format(full_check=True)
            return variables[found[0]]
    raise InputError(f"{path} holds the variables {listed(variables, 10)}.\n{_GIVE_COLUMN}")


def _matrix_labels(matrix: Any, source: str, first_id: int) -> pd.DataFrame:
    """Row i is node i. One row or column holds each node's class, and any other matrix a 1 for each label."""
    if matrix.ndim == 1 or (matrix.ndim == 2 and 1 in matrix.shape):
        classes = np.ravel(matrix.toarray() if sparse.issparse(matrix) else matrix)
        if classes.dtype.kind == "O" and any(isinstance(one, np.ndarray) for one in classes):
            raise InputError(f"{source} holds the labels as nested arrays. Save them as numbers.")
        return as_labels(group=pd.Series(classes, np.arange(len(classes)) + first_id))
    entries = sparse.coo_array(matrix) if matrix.ndim == 2 and matrix.dtype.kind in "biuf" else None
    if entries is None or not np.isin(entries.data, (0, 1)).all():
        raise InputError(
            f"{source} is not a matrix of labels, which has a row for each node, a column for each label, "
            "and only 0 and 1. Give pairs of an id and a label as a table."
        )
    rows, columns = entries.nonzero()
    return labels_from_rows(
        pd.DataFrame({"id": id_array(rows + first_id), "group": id_array(columns)}), LabelOptions()
    )
