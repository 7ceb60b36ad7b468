"""Graph files of every format, told apart by suffix."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hopscope.core.errors import InputError
from hopscope.core.network import Network
from hopscope.core.table_options import DEFAULT_OPTIONS, ColumnKey, GraphOptions, TableOptions
from hopscope.io.columns import means_none
from hopscope.io.files import (
    existing_files,
    format_suffix,
    open_bytes,
)
from hopscope.io.graphs.edge_lists import Wanted, read_edge_lists
from hopscope.io.graphs.edges import Repeated
from hopscope.io.graphs.markup import read_gml, read_graphml
from hopscope.io.graphs.matrices import (
    edge_index_network,
    is_edge_index,
    matrix_network,
    two_sided,
)
from hopscope.io.graphs.matrix_files import MATRIX_SUFFIXES, read_matrix
from hopscope.io.graphs.objects import networkx_network
from hopscope.io.tables.where import refuse_where
from hopscope.io.time_column import named_time

_MARKUP = (".graphml", ".xml", ".gml")
_UNSUPPORTED = (".gexf", ".net", ".dot", ".gv", ".adjlist", ".emb", ".vec")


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
    special = [kind for kind in kinds if kind in _MARKUP + MATRIX_SUFFIXES]
    if layout.one_based and not set(special) & set(MATRIX_SUFFIXES):
        raise InputError(
            f"{files[0]} names its nodes. `one_based` (--one-based) is for a matrix; leave it out."
        )
    if not special:
        return read_edge_lists(files, layout, Wanted(source, target, weight, time)).network(repeated)
    kind, path = special[0], kinds[special[0]]
    refuse_where(options, path)
    if len(files) > 1:
        raise InputError(f"{path} is a whole graph, but {len(files)} files were given. Name only one.")
    if (source, target, named_time(time)) != (None, None, None):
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


def are_edge_lists(files: Sequence[Path], options: TableOptions) -> bool:
    return bool(options.format) or all(_kind(path) not in _MARKUP + MATRIX_SUFFIXES for path in files)


def _matrix_file_network(
    path: Path, kind: str, options: GraphOptions, repeated: Repeated, weighted: bool
) -> Network:
    matrix, stored = read_matrix(path, kind, bool(options.bipartite))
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
