"""A fixed split, as benchmarks publish it: each node's part, or each part's nodes."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import id_array
from hopscope.core.table_options import LabelOptions
from hopscope.io.arrays import untensored
from hopscope.io.files import format_suffix
from hopscope.io.graphs.matrix_files import read_variables
from hopscope.io.node_labels import as_node_labels, read_node_labels
from hopscope.io.tables.readers import read_table

_PART = re.compile(r"(?:idx_)?(train|val|valid|validation|test)(?:_mask|_idx|_index)?", re.IGNORECASE)


def read_split(files: list[str], options: LabelOptions) -> pd.DataFrame:
    """Rows of `id` and `group`, which is the part: from a file for each part, their arrays, or one table."""
    by_part = {name: file for file in files if _PART.fullmatch(name := Path(file).name.partition(".")[0])}
    if len(by_part) > 1:
        return as_split({name: _nodes_in(Path(file), options) for name, file in by_part.items()}, options)
    if format_suffix(Path(files[0])) in (".npz", ".mat"):
        return as_split(read_variables(Path(files[0])), options)
    return read_node_labels(files, options, split="none")


def as_split(split: Any, options: LabelOptions) -> pd.DataFrame:
    """The same, from each part's ids or mask, or from each node's part in any form that labels take."""
    parts = []
    for name, nodes in split.items() if isinstance(split, Mapping) else ():
        if not (part := _PART.fullmatch(str(name))) or isinstance(nodes, str):
            continue
        ids = np.asarray(list(nodes) if isinstance(nodes, set) else untensored(nodes))
        if ids.squeeze().ndim > 1:
            raise InputError(f"The split's `{name}` has the shape {ids.shape}. Give one split at a time.")
        rows = pd.DataFrame({"id": id_array(ids.ravel()), "group": part[1]})
        if ids.size > 2 and ids.dtype.kind in "biuf" and np.isin(ids, (0, 1)).all():  # a mask
            rows = as_node_labels(nodes if isinstance(nodes, pd.Series) else ids, options=options)
            rows = rows[rows["group"].isin(["True", "1"])].assign(group=part[1])
        parts.append(rows)
    return pd.concat(parts) if parts else as_node_labels(split, options=options, split="none")


def _nodes_in(path: Path, options: LabelOptions) -> np.ndarray:
    if format_suffix(path) == ".npy":
        return read_variables(path)[""]
    return read_table([path], options, text={"id": 0})["id"].to_numpy(object)
