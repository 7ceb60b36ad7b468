"""Adjacency matrices and arrays of edges as networks."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.ids import id_array, require_distinct
from hopscope.core.memory import require_memory
from hopscope.core.network import SIDES, Network, on_side
from hopscope.io.graphs.edges import (
    BYTES_PER_EDGE,
    TOO_LARGE,
    Edges,
    Repeated,
    arcs_among,
    check_weights,
    undirected,
)
from hopscope.io.graphs.listings import Listing

_BYTES_PER_NODE = 100
_ROUNDING = 1e-6


def check_size(shape: Sequence[int], entries: int, origin: str) -> None:
    """Refuse a matrix that is not square, or too large, from its declared size alone."""
    if len(shape) != 2 or shape[0] != shape[1]:
        raise InputError(
            f"{origin} has shape {tuple(map(int, shape))}, but an adjacency matrix is square.\n"
            "Give edges as a table or DataFrame, and check that the graph comes before the vectors. "
            "For users by items, set `bipartite` (--bipartite)."
        )
    needed = int(shape[0]) * _BYTES_PER_NODE + int(entries) * BYTES_PER_EDGE
    require_memory(needed, f"{origin}, with {shape[0]:,} nodes and {entries:,} entries,", TOO_LARGE)


def matrix_network(
    matrix: Any, ids: Iterable[object] | None, repeated: Repeated, origin: str, *, weighted: bool = True
) -> Network:
    """The network of a dense or sparse matrix, in row order. Entries stored twice are repeated edges."""
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"{origin} holds values of type {matrix.dtype}, but weights are real numbers.")
    check_size(matrix.shape, matrix.nnz if sparse.issparse(matrix) else int(np.count_nonzero(matrix)), origin)
    size = matrix.shape[0]
    names = None if ids is None else id_array(ids)
    if names is not None:
        if len(names) != size:
            raise InputError(f"{origin} has {size:,} rows, but there are {len(names):,} `ids` for them.")
        require_distinct(names, origin)

    rows, columns, weights = _entries(matrix)
    if not weighted:
        weights = np.ones_like(weights)
    label = range(size) if names is None else names
    check_weights(weights, lambda i: f"{origin}, row {label[rows[i]]!r}, column {label[columns[i]]!r}")
    symmetric = _is_symmetric(sparse.csr_array((weights, (rows, columns)), shape=matrix.shape))
    # A symmetric matrix holds each edge twice, which is no repeat.
    once = rows <= columns if symmetric else slice(None)
    edges = Edges(rows[once], columns[once], weights[once], origin, directed=not symmetric)
    adjacency, kept, notes = undirected(edges, size, repeated)
    arcs = arcs_among(edges, kept, repeated)
    if names is None:
        return Network(kept.astype(str).astype(object), adjacency, tuple(notes), size, arcs=arcs)
    return Network(names[kept], adjacency, tuple(notes), size, kept, arcs=arcs)


def two_sided(matrix: Any, origin: str, first_id: int = 0) -> tuple[sparse.coo_array, np.ndarray]:
    """The adjacency and ids of a matrix whose rows are users and whose columns are items."""
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise InputError(
            f"{origin} must be a matrix of real numbers, with users as rows and items as columns."
        )
    size = sum(matrix.shape)
    check_size((size, size), matrix.size if sparse.issparse(matrix) else 0, origin)
    users, items, weights = _entries(matrix)
    items = items + np.int64(matrix.shape[0])
    both_ways = np.tile(weights, 2), (np.append(users, items), np.append(items, users))
    ids = [on_side(range(first_id, first_id + n), side) for n, side in zip(matrix.shape, SIDES, strict=True)]
    return sparse.coo_array(both_ways, shape=(size, size)), np.concatenate(ids)


def is_edge_index(array: object) -> bool:
    """Whether it is two rows of node numbers, as in PyTorch Geometric, or two such columns."""
    if not isinstance(array, np.ndarray) or array.ndim != 2 or array.dtype.kind not in "iu":
        return False
    return min(array.shape) == 2 < max(array.shape) and array.min() >= 0 and array.max() > 1


def edge_index_network(
    index: np.ndarray, weights: np.ndarray | None, repeated: Repeated, origin: str, bipartite: bool | None
) -> Network:
    rows = index if len(index) == 2 else index.T
    weights = np.ones(rows.shape[1]) if weights is None else weights.ravel()
    if len(weights) != rows.shape[1] or weights.dtype.kind not in "biuf":
        raise InputError(
            f"{origin}: `edge_weight` must be one number for each of the {rows.shape[1]:,} edges."
        )
    check_weights(weights, lambda i: f"{origin}, edge {i + 1}")
    ends = [column.rename_categories(column.categories.astype("str")) for column in map(pd.Categorical, rows)]
    network = Listing(ends, weights.astype(np.float64), origin).tidied(bipartite).network(repeated)
    # In an edge_index, a node's number is its row, whether or not the nodes before it have edges.
    return replace(network, matrix_rows=int(rows.max()) + 1) if rows is index and not bipartite else network


def _entries(matrix: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    if sparse.issparse(matrix):
        entries = matrix.tocoo()
        stored = entries.data != 0
        return entries.row[stored], entries.col[stored], entries.data[stored].astype(np.float64)
    dense = np.asarray(np.ma.filled(matrix, 0))
    rows, columns = np.nonzero(dense)
    return rows, columns, dense[rows, columns].astype(np.float64)


def _is_symmetric(matrix: sparse.csr_array) -> bool:
    return bool((abs(matrix - matrix.T) > _ROUNDING * matrix).nnz == 0)
