"""Graphs that are already in memory."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.ids import counted, id_array, listed, require_distinct
from hopscope.core.network import Network
from hopscope.core.table_options import ColumnKey, TableOptions
from hopscope.core.validation import validated
from hopscope.io.arrays import untensored
from hopscope.io.columns import LIKELY_WEIGHT_NAMES, WEIGHT_NAMES, bare_name, means_none
from hopscope.io.graphs.columns import Chosen, find_edge_columns
from hopscope.io.graphs.edges import Edges, Repeated, check_weights, named_network
from hopscope.io.graphs.listings import Listing
from hopscope.io.graphs.matrices import (
    check_size,
    edge_index_network,
    is_edge_index,
    matrix_network,
    two_sided,
)
from hopscope.io.graphs.roles import check_ends, check_unnamed_weights
from hopscope.io.tables.frames import frame_numbers
from hopscope.io.tables.raw import column_position
from hopscope.io.tables.where import passing_rows, refuse_where

_FRAME = "The graph's DataFrame"


def as_network(
    graph: Any,
    *,
    ids: Iterable[object] | None = None,
    repeated: Repeated = "max",
    bipartite: bool | None = None,
    where: str | Sequence[str] | None = None,
    missing: object = None,
) -> Network:
    """The network of an adjacency matrix, an `edge_index`, a NetworkX graph or a DataFrame of edges.

    `ids` names the rows of a matrix. `bipartite` says whether sources and targets, or rows and columns, are
    different nodes. `where` and `missing` leave out rows of a DataFrame. The input is never changed.
    """
    graph, options = as_pandas(graph), validated(TableOptions, {"where": where, "missing": missing})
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
        return frame_listing(passing_rows(graph, options, "The graph"), bipartite, options)[0].network(
            repeated
        )
    if isinstance(graph, pd.DataFrame):
        return _adjacency_frame_network(graph, id_array(graph.columns).tolist(), repeated, _FRAME)
    if bipartite:
        raise InputError(
            "`bipartite` is for a DataFrame of edges or a matrix, whose two sides may share ids."
        )
    if any(base.__module__.startswith("networkx.") for base in type(graph).__mro__) and hasattr(graph, "adj"):
        return networkx_network(graph, repeated, "The graph")
    raise InputError(
        f"A {type(graph).__name__} cannot be used as a graph. "
        "Give a SciPy sparse matrix, a square array, a NetworkX graph or a DataFrame of edges."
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
    weights = _weights(pd.Series(values, dtype=object), lambda i: (ids[sources[i]], ids[targets[i]]), origin)
    edges = Edges(sources, targets, weights, origin, graph.is_directed(), notes)
    return replace(named_network(ids, edges, repeated), listed_ids=ids)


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


def frame_listing(
    frame: pd.DataFrame, bipartite: bool | None, options: TableOptions, time: ColumnKey | None = None
) -> tuple[Listing, pd.DataFrame]:
    """A DataFrame's edges, and the frame whose rows and columns they refer to."""
    if isinstance(frame.index, pd.MultiIndex):
        frame = frame.reset_index(allow_duplicates=True)
    origin, names, missing = _FRAME, id_array(frame.columns).tolist(), options.missing
    dates = None if time is None else column_position(time, names, len(names), origin)
    columns = find_edge_columns(
        None if names == [str(i) for i in range(len(names))] else names,
        len(names),
        lambda position: pd.to_numeric(frame.iloc[:1000, position], errors="coerce").notna().mean() >= 0.5,
        Chosen(time=dates),
        origin,
    )
    ends = [_id_column(frame.iloc[:, position], origin, missing) for position in columns[:2]]
    if (third := columns.next_column) is not None:
        check_ends(
            [end.categories for end in ends],
            lambda: pd.Index(id_array(frame.iloc[:, third].astype(str).unique()), dtype="str"),
            [repr(names[i]) for i in (*columns[:2], third)],
            origin,
            "Pass only the two ends and any weight, named source, target and weight.",
        )
    weights, notes = np.ones(len(frame)), columns.notes
    if columns.weight is not None:
        weights = _weights(frame.iloc[:, columns.weight], lambda i: (ends[0][i], ends[1][i]), origin)
        if columns.guessed_weight and len(weights):
            place = f"{origin}, column {names[columns.weight]!r}"
            notes += check_unnamed_weights(weights, place, False, "Drop the column, or name it weight.")
    times = None if dates is None else frame_numbers(frame.iloc[:, dates], origin)
    others = [i for i in range(len(names)) if i not in columns[:3]]
    listing = Listing(ends, weights, origin, [names[i] for i in columns[:2]], False, notes, times, others)
    return listing.tidied(bipartite, missing), frame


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


def _id_column(column: pd.Series, origin: str, missing: Sequence[str] | None) -> pd.Categorical:
    codes, values = pd.factorize(column, use_na_sentinel=False)
    texts = pd.Categorical(pd.array(id_array(values), dtype="str"))[codes]
    if "" in texts.categories and "" not in (missing or ()):
        raise InputError(
            f"{origin}, row {column.index[np.argmax(texts == '')]}: the column {column.name!r} has no id.\n"
            "Remove the row. If the id was NA or null, read the file with `keep_default_na=False`."
        )
    return texts


def _weights(values: pd.Series, ends: Callable[[int], tuple[str, str]], origin: str) -> np.ndarray:
    def place(index: int) -> str:
        return f"{origin}, edge {index + 1} from {ends(index)[0]!r} to {ends(index)[1]!r}"

    numbers = pd.to_numeric(values, errors="coerce")
    junk = (numbers.isna() & values.notna()).to_numpy() | (
        values.dtype.kind in "mM" or numbers.dtype.kind == "c"
    )
    if junk.any():
        index = int(np.argmax(junk))
        raise InputError(f"{place(index)}: the weight {values.iloc[index]!r} is not a number. Correct it.")
    weights = numbers.to_numpy(dtype=np.float64, na_value=np.nan)
    check_weights(weights, place)
    return weights
