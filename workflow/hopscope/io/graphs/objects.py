"""Graphs that are already in memory."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.ids import counted, id_array, id_text, listed, require_distinct
from hopscope.core.network import Network
from hopscope.core.table_options import GraphOptions
from hopscope.core.validation import validated
from hopscope.io.arrays import untensored
from hopscope.io.columns import LIKELY_WEIGHT_NAMES, WEIGHT_NAMES, bare_name, means_none
from hopscope.io.graphs.edge_lists import Wanted, read_edge_lists
from hopscope.io.graphs.edges import Edges, Repeated, check_weights, named_network
from hopscope.io.graphs.matrices import (
    check_size,
    edge_index_network,
    is_edge_index,
    matrix_network,
    two_sided,
)
from hopscope.io.tables.cells import as_array
from hopscope.io.tables.frames import frame_table
from hopscope.io.tables.numbers import parse_numbers
from hopscope.io.tables.raw import RawTable
from hopscope.io.tables.where import refuse_where

_FRAME = "The graph's DataFrame"


def as_network(
    graph: Any,
    *,
    ids: Iterable[object] | None = None,
    repeated: Repeated = "max",
    bipartite: bool | None = None,
    **reading: Any,
) -> Network:
    """The network of an adjacency matrix, an `edge_index`, a NetworkX graph or a DataFrame of edges.

    `ids` names the rows of a matrix. `bipartite` says whether sources and targets, or rows and columns, are
    different nodes. `reading` has the options for a DataFrame of edges. The input is never changed.
    """
    graph, options = as_pandas(graph), validated(GraphOptions, reading | {"bipartite": bipartite})
    if not is_edge_frame(graph, bipartite):
        refuse_where(options, "The graph")
    graph = untensored(graph) if getattr(graph, "shape", ())[:1] == (2,) else graph
    if is_edge_index(graph) and ids is None:
        return edge_index_network(graph, None, repeated, "The graph", bipartite)
    if isinstance(graph, np.ndarray) or sparse.issparse(graph):
        if bipartite:
            if ids is not None:
                raise InputError(
                    "A two-sided matrix's nodes are its row and column numbers. Leave out `ids`."
                )
            graph, ids = two_sided(graph, "The graph")
        return matrix_network(_without_duplicates(graph), ids, repeated, "The graph")
    if ids is not None:
        raise InputError(f"`ids` names the rows of a matrix, but a {type(graph).__name__} has its own ids.")
    if isinstance(graph, Network):
        return graph
    if is_edge_frame(graph, bipartite):
        return read_edge_lists([edge_table(graph)], options, Wanted()).network(repeated)
    if isinstance(graph, pd.DataFrame):
        return _adjacency_frame_network(graph, id_array(graph.columns).tolist(), repeated, _FRAME)
    if bipartite:
        raise InputError(
            "`bipartite` is for a DataFrame of edges or a matrix, whose two sides may share ids."
        )
    if is_networkx(graph):
        return networkx_network(graph, repeated, "The graph")
    raise InputError(
        f"A {type(graph).__name__} cannot be used as a graph. "
        "Give a SciPy sparse matrix, a square array, a NetworkX graph or a DataFrame of edges."
    )


def is_networkx(graph: object) -> bool:
    return hasattr(graph, "adj") and any(
        base.__module__.startswith("networkx.") for base in type(graph).__mro__
    )


def networkx_network(
    graph: Any,
    repeated: Repeated,
    origin: str,
    *,
    weight: str | None = None,
    names: Iterable[object] | None = None,
) -> Network:
    """A NetworkX graph's network. `weight` is the attribute to use, and `names` replace the nodes' keys."""
    ids = id_array(list(graph) if names is None else names)
    require_distinct(ids, origin)
    number = {node: index for index, node in enumerate(graph)}
    listing = list(graph.edges(data=True))
    sources = np.array([number[source] for source, _, _ in listing], dtype=np.int32)
    targets = np.array([number[target] for _, target, _ in listing], dtype=np.int32)

    defaults = graph.graph.get("edge_default", {})
    attributes = sorted({str(key) for _, _, data in listing for key in data} | set(defaults))
    key, notes = _weight_attribute(attributes, weight, origin)
    values = [data.get(key, defaults.get(key, 1)) for _, _, data in listing]
    lacking = sum(key not in data for _, _, data in listing) if key and key not in defaults else 0
    if lacking:
        notes.append(f"{counted(lacking, 'edge has', 'edges have')} no {key!r}, and got weight 1.")

    def place(edge: int) -> str:
        return f"{origin}, edge {edge + 1} from {ids[sources[edge]]!r} to {ids[targets[edge]]!r}"

    weights = parse_numbers(as_array(values, None), ".", place) if values else np.zeros(0)
    check_weights(weights, place)
    edges = Edges(sources, targets, weights, origin, graph.is_directed(), notes)
    return replace(named_network(ids, edges, repeated), listed_ids=ids, as_listed=None)


def _weight_attribute(attributes: list[str], weight: str | None, origin: str) -> tuple[str | None, list[str]]:
    if means_none(weight):
        return None, []
    for wanted in [{bare_name(weight)}] if weight else [{"weight"}, WEIGHT_NAMES | LIKELY_WEIGHT_NAMES]:
        found = [name for name in attributes if bare_name(name) in wanted]
        if len(found) == 1:
            obvious = weight or bare_name(found[0]) == "weight"
            return found[0], [] if obvious else [f"The edge attribute {found[0]!r} was taken as the weight."]
        if found or weight:
            raise InputError(
                f"{origin}: cannot tell which edge attribute is the weight"
                f"{f' {weight!r}' if weight else ''}. "
                f"The edges have: {listed(attributes, 20) or 'none'}.\n"
                "Name one of them weight, or set `weight` (--weight) to one of them or to none."
            )
    ignored = [name for name in attributes if name != "id"]
    return None, [f"The edges have no weight; {listed(ignored)} went unused."] if ignored else []


def _without_duplicates(matrix: Any) -> Any:
    """The matrix with entries that are stored twice added up, as SciPy means them."""
    if not sparse.issparse(matrix):
        return matrix
    check_size(matrix.shape, matrix.nnz, "The graph")
    summed = sparse.csr_array(matrix, copy=True)
    summed.sum_duplicates()
    return summed


def is_edge_frame(graph: object, bipartite: bool | None) -> bool:
    """Whether the graph is a DataFrame with an edge in each row, and so no adjacency matrix."""
    if not isinstance(graph, pd.DataFrame):
        return False
    square = len(graph) == graph.shape[1] and all(map(pd.api.types.is_numeric_dtype, graph.dtypes))
    return not (square and not bipartite and set(id_array(graph.index)) == set(id_array(graph.columns)))


def edge_table(frame: pd.DataFrame) -> RawTable:
    """The frame with any ends in its index as columns. Objects are text, since a node may be a tuple."""
    frame = frame.reset_index(allow_duplicates=True) if isinstance(frame.index, pd.MultiIndex) else frame
    return frame_table(
        frame.apply(lambda cells: cells.map(id_text) if cells.dtype == object else cells), _FRAME
    )


def _adjacency_frame_network(
    frame: pd.DataFrame, names: list[str], repeated: Repeated, origin: str
) -> Network:
    if len(names) <= 3 and names == [str(i) for i in range(len(names))]:
        raise InputError(
            f"{origin} could be a list of edges or an adjacency matrix.\n"
            "Name its columns source, target and weight, or pass `frame.to_numpy()` for a matrix."
        )
    ids = id_array(frame.index)
    require_distinct(ids, origin)
    matrix = frame.iloc[:, pd.Index(names).get_indexer(ids)].to_numpy(dtype=np.float64, na_value=np.nan)
    return matrix_network(matrix, ids, repeated, origin)
