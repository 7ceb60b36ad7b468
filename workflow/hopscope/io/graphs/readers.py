"""Graph files of every format, told apart by suffix."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.ids import listed
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.core.table_options import DEFAULT_OPTIONS, ColumnKey, GraphOptions, TableOptions
from hopscope.data.grouping import in_text_order, with_baskets
from hopscope.io.arrays import load_arrays
from hopscope.io.columns import means_none
from hopscope.io.files import (
    existing_files,
    format_suffix,
    open_bytes,
    open_seekable,
    parsing,
)
from hopscope.io.graphs.edge_lists import Wanted, read_edge_lists
from hopscope.io.graphs.edges import Repeated
from hopscope.io.graphs.markup import read_gml, read_graphml
from hopscope.io.graphs.matrices import (
    check_size,
    edge_index_network,
    is_edge_index,
    matrix_network,
    two_sided,
)
from hopscope.io.graphs.objects import networkx_network
from hopscope.io.placeholders import undated_rows

_MARKUP = (".graphml", ".xml", ".gml")
_MATRICES = (".mtx", ".mm", ".mat", ".npz", ".npy")
_UNSUPPORTED = (".gexf", ".net", ".dot", ".gv", ".adjlist", ".emb", ".vec")
_MATLAB_NAMES = ("network", "A", "adjacency", "adj")


def read_graph(
    paths: Sequence[str | Path],
    options: TableOptions = DEFAULT_OPTIONS,
    *,
    source: ColumnKey | None = None,
    target: ColumnKey | None = None,
    weight: ColumnKey | None = None,
    time: ColumnKey | None = None,
    repeated: Repeated = "max",
) -> Network:
    """Read a graph from one file, or from several edge lists.

    `source`, `target` and `weight` are columns of an edge list, and are found if left out. `weight` may
    also name an edge attribute, or be "none" to give every edge weight 1. `time` is a column that is
    neither of these.
    """
    files, layout = existing_files(paths), GraphOptions.of(options)
    kinds = {"" if options.format else _kind(path): path for path in files}
    special = [kind for kind in kinds if kind in _MARKUP + _MATRICES]
    if layout.one_based and not set(special) & set(_MATRICES):
        raise InputError(
            f"{files[0]} names its nodes. `one_based` (--one-based) is for a matrix; leave it out."
        )
    if not special:
        return read_edge_lists(files, layout, Wanted(source, target, weight, time)).network(repeated)
    kind, path = special[0], kinds[special[0]]
    if len(files) > 1:
        raise InputError(f"{path} is a whole graph, but {len(files)} files were given. Name only one.")
    if (source, target, time) != (None, None, None):
        raise InputError(
            f"{path} has no columns. Leave out `source`, `target` and `time` (--source, --target)."
        )
    if kind in _MARKUP:
        if layout.bipartite:
            raise InputError(f"{path} gives each node an id of its own. Leave out `bipartite` (--bipartite).")
        graph, names = read_gml(path, options.encoding) if kind == ".gml" else read_graphml(path)
        attribute = None if weight is None else str(weight)
        return networkx_network(graph, repeated, str(path), weight=attribute, names=names)
    if weight is not None and not means_none(weight):
        raise InputError(f"{path} is a matrix, whose entries are the weights. Leave out `weight` (--weight).")
    return _matrix_file_network(path, kind, layout, repeated, weighted=weight is None)


def read_dated_edges(
    paths: Sequence[str | Path],
    options: TableOptions = DEFAULT_OPTIONS,
    *,
    time: ColumnKey,
    source: ColumnKey | None = None,
    target: ColumnKey | None = None,
    weight: ColumnKey | None = None,
) -> Interactions:
    """Edge lists with times: the source is the basket, the target the item and the weight the plays."""
    files = existing_files(paths)
    if not options.format and any(_kind(path) in _MARKUP + _MATRICES for path in files):
        raise InputError(
            f"{files[0]} has no column of times. Give an edge list, or leave out `time` (--time)."
        )
    listing = read_edge_lists(files, GraphOptions.of(options), Wanted(source, target, weight, time))
    undated, notes = undated_rows(np.asarray(listing.times))
    dated = listing.without(undated)
    rows = pd.DataFrame({"item": dated.ends[1], "time": dated.times, "plays": dated.weights})
    rows.attrs["notes"] = (*listing.notes, *notes)
    return with_baskets(rows, in_text_order(pd.Series(dated.ends[0])))


def _matrix_file_network(
    path: Path, kind: str, options: GraphOptions, repeated: Repeated, weighted: bool
) -> Network:
    matrix, stored = _read_matrix(path, kind, bool(options.bipartite))
    first_id, ids = int(options.one_based), stored.get("ids")
    if is_edge_index(matrix):
        weights = stored.get("edge_weight") if weighted else None
        return edge_index_network(
            matrix.astype(np.int64) + first_id, weights, repeated, str(path), options.bipartite
        )
    if options.bipartite and ids is None:
        matrix, ids = two_sided(matrix, str(path), first_id)
    elif first_id and ids is None and matrix.ndim:
        ids = np.arange(matrix.shape[0]) + first_id
    return matrix_network(matrix, ids, repeated, str(path), weighted=weighted)


def _kind(path: Path) -> str:
    suffix = format_suffix(path)
    if suffix in _UNSUPPORTED:
        raise InputError(
            f"{path}: {suffix} is not a graph format that can be read. Give an edge list, GraphML, GML, "
            "Matrix Market, .mat or npz, and the graph before the vectors."
        )
    # Read as an edge list, a matrix's size line would become an edge.
    with open_bytes(path) as stream:
        return ".mtx" if b"%matrixmarket" in stream.read(20).lower() else suffix


def _read_matrix(path: Path, kind: str, bipartite: bool) -> tuple[Any, dict[str, np.ndarray]]:
    """The matrix or edge_index, and the arrays that were stored with it."""
    if kind == ".mat":
        return _read_matlab(path, bipartite), {}
    if kind in (".mtx", ".mm"):
        return _read_matrix_market(path, bipartite), {}
    arrays = load_arrays(path)
    if "" in arrays or is_edge_index(arrays.get("edge_index")):
        return arrays.get("", arrays.get("edge_index")), arrays
    if not {"format", "shape", "data"} <= arrays.keys():
        raise InputError(
            f"{path} is not a sparse matrix: it holds {listed(arrays, 10)}.\n"
            "Save the graph with scipy.sparse.save_npz, and give it before the vectors."
        )
    with open_seekable(path) as stream, parsing(path, "a SciPy sparse matrix"):
        shape = arrays["shape"].tolist()
        check_size([sum(shape)] * 2 if bipartite else shape, arrays["data"].size, str(path))
        return _validated(sparse.load_npz(stream)), arrays


def _validated(matrix: Any) -> Any:
    """SciPy trusts stored indices, and would crash on damaged ones."""
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    return matrix


def _read_matrix_market(path: Path, bipartite: bool) -> Any:
    import scipy.io

    with open_bytes(path) as stream:
        content = stream.read().removeprefix(b"\xef\xbb\xbf")
    # Network Repository's files start with one percent sign too few.
    content = b"%%" + content.lstrip(b"%").replace(b"\r\n", b"\n").replace(b"\r", b"\n").rstrip() + b"\n"
    with parsing(path, "Matrix Market"):
        rows, columns, entries, _, field, _ = scipy.io.mminfo(io.BytesIO(content))
        check_size([rows + columns] * 2 if bipartite else (rows, columns), entries, str(path))
        # SciPy stops at the first character that does not fit, and would read 1,5 as 1.
        stray = re.compile(rb"[^-+0-9\s]" if field == "integer" else rb"[^-+0-9.eE\s]")
        if found := stray.search(content, content.find(b"\n", content.rfind(b"\n%") + 1)):
            line = content.count(b"\n", 0, found.start()) + 1
            raise InputError(
                f"{path}, line {line}: the entry is not a finite number of the declared type, {field}.\n"
                "Correct it; a fraction needs the type real and a decimal point."
            )
        return scipy.io.mmread(io.BytesIO(content), spmatrix=False)


def _read_matlab(path: Path, bipartite: bool) -> Any:
    import scipy.io

    with open_seekable(path) as stream, parsing(path, "a MATLAB file up to version 7 (save -v7)"):
        variables = scipy.io.loadmat(stream, simplify_cells=True)
        # The SuiteSparse collection wraps its matrix in a struct.
        variables |= variables.pop("Problem", {})
        shapes: dict[str, Any] = {name: getattr(value, "shape", ()) for name, value in variables.items()}
        square = [
            name for name, shape in shapes.items() if len(shape) == 2 and (bipartite or shape[0] == shape[1])
        ]
        found = [name for name in _MATLAB_NAMES if name in square][:1] or square
        if len(found) == 1:
            return _validated(variables[found[0]])
    names = [name for name in variables if not name.startswith("__")]
    raise InputError(
        f"{path} holds {len(found)} square matrices; its variables are {listed(names, 10)}.\n"
        "Save the adjacency matrix under the name `network`."
    )
