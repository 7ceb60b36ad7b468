"""From edges as they were listed to a clean network, with a note for all that was changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.ids import counted, is_numbering
from hopscope.core.memory import require_memory
from hopscope.core.network import Network

Repeated = Literal["max", "sum"]
BYTES_PER_EDGE = 120
_LEAST_DEVIATIONS = 5
_LEAST_IN_CYCLES = 0.05  # of the edges
TOO_LARGE = "Use a part of the graph, or a machine with more memory."
_IS_DIRECTED = "The graph is directed, and was made undirected."
_SEEMS_DIRECTED = "The graph seems to be directed, and was made undirected."
_LEAST_BOTH_WAYS = 0.05  # of the pairs; fewer are stray repeats in an undirected list


@dataclass(frozen=True)
class Edges:
    """Edge i joins the nodes numbered `sources[i]` and `targets[i]`. `origin` names the input."""

    sources: np.ndarray
    targets: np.ndarray
    weights: np.ndarray
    origin: str
    directed: bool = False
    notes: Sequence[str] = ()


def check_weights(weights: np.ndarray, place: Callable[[int], str]) -> None:
    bad = ~(np.isfinite(weights) & (weights >= 0))
    if bad.any():
        index = int(np.argmax(bad))
        value = "missing or NaN" if np.isnan(weights[index]) else f"{weights[index]:g}"
        raise InputError(
            f"{place(index)}: the weight is {value}, and must be a finite number that is not negative.\n"
            "Correct or remove the edge; to ignore a file's weights, set `weight` (--weight) to none."
        )


def shared_codes(
    sources: pd.Categorical, targets: pd.Categorical
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The ids of both columns, and each column as positions among them."""
    names = [column.categories.tolist() for column in (sources, targets)]
    codes, ids = pd.factorize(np.array(names[0] + names[1], dtype=object))
    codes = codes.astype(np.int32)
    return ids, codes[: len(names[0])][sources.codes], codes[len(names[0]) :][targets.codes]


def named_network(ids: np.ndarray, edges: Edges, repeated: Repeated) -> Network:
    """The network of nodes that have distinct `ids`, sorted as text so that the listing's order is moot."""
    order = np.array(sorted(range(len(ids)), key=ids.tolist().__getitem__), dtype=np.int32)
    rank = np.empty_like(order)
    rank[order] = np.arange(len(ids))
    ids = ids[order]
    edges = replace(edges, sources=rank[edges.sources], targets=rank[edges.targets])
    adjacency, kept, notes = undirected(edges, len(ids), repeated)
    numbered = len(ids) if is_numbering(ids) else None
    as_listed = partial(arcs_among, replace(edges, directed=True), kept, repeated)
    arcs = arcs_among(edges, kept, repeated)
    return Network(ids[kept], adjacency, tuple(notes), numbered, arcs=arcs, as_listed=as_listed)


def with_direction(graph: Network, directed: bool | None, *, predicting: bool = True) -> Network:
    """The graph with arcs if it is `directed`, or by default if it says so itself.

    To predict links a direction cannot be guessed, so a list that only seems directed is then refused.
    """
    if directed is None and predicting and _SEEMS_DIRECTED in graph.notes and not graph.is_bipartite:
        raise InputError(
            "The edges seem to have a direction. Set `directed` (--directed) to predict arcs from source to "
            "target, or set it to false (--no-directed) to predict links either way."
        )
    arcs = None if directed is False or graph.is_bipartite else graph.arcs
    if directed and arcs is None:
        if graph.as_listed is None or graph.is_bipartite:
            kind = "two-sided" if graph.is_bipartite else "symmetric"
            raise InputError(f"The graph is {kind}, so its edges have no direction. Leave out `directed`.")
        arcs = graph.as_listed()
    settled = (_IS_DIRECTED,) if directed is None and not predicting else (_IS_DIRECTED, _SEEMS_DIRECTED)
    return replace(graph, arcs=arcs, notes=tuple(note for note in graph.notes if note not in settled))


def arcs_among(edges: Edges, kept: np.ndarray, repeated: Repeated) -> sparse.csr_array | None:
    """The weights from source to target among the `kept` nodes, or None if the edges have no direction."""
    if not edges.directed:
        return None
    real = (edges.weights > 0) & (edges.sources != edges.targets)
    sources, targets = (np.searchsorted(kept, end[real]) for end in (edges.sources, edges.targets))
    arcs = sparse.csr_array((len(kept), len(kept)))
    for way, turned in ((sources < targets, False), (sources > targets, True)):
        if way.any():
            upper, _ = _merged(sources[way], targets[way], edges.weights[real][way], len(kept), repeated)
            arcs += upper.T if turned else upper
    return arcs


def undirected(
    edges: Edges, node_count: int, repeated: Repeated
) -> tuple[sparse.csr_array, np.ndarray, list[str]]:
    """The symmetric adjacency of the nodes that have an edge, those nodes' numbers, and the notes."""
    if repeated not in ("max", "sum"):
        raise InputError(f"`repeated` must be 'max' or 'sum', not {repeated!r}.")
    listed_count = len(edges.weights)
    require_memory(listed_count * BYTES_PER_EDGE, f"{edges.origin}, with {listed_count:,} edges,", TOO_LARGE)
    weightless = edges.weights == 0
    loops = (edges.sources == edges.targets) & ~weightless
    real = ~(weightless | loops)
    if not real.any():
        detail = ", once self-loops and zero weights are left out" if listed_count else ""
        raise InputError(f"{edges.origin} has no edges{detail}. Check that it is the right graph.")
    sources, targets = edges.sources[real], edges.targets[real]
    connected = np.zeros(node_count, dtype=bool)
    connected[sources] = connected[targets] = True
    kept = np.flatnonzero(connected)
    renumbered = np.cumsum(connected, dtype=np.int32) - 1
    upper, both_ways = _merged(
        renumbered[sources], renumbered[targets], edges.weights[real], len(kept), repeated
    )
    adjacency = sparse.csr_array(upper + upper.T)
    adjacency.sort_indices()

    notes = list(edges.notes)
    if edges.directed:
        notes.append(_IS_DIRECTED)
    elif not 0 < both_ways < _LEAST_BOTH_WAYS * upper.nnz and _seem_directed(
        renumbered[sources], renumbered[targets], len(kept)
    ):
        notes.append(_SEEMS_DIRECTED)
    if len(sources) > upper.nnz:
        repeats = counted(len(sources) - upper.nnz, "repeated edge was", "repeated edges were")
        reverse = f" ({both_ways:,} in the other direction; the graph is undirected)" if both_ways else ""
        rule = "keeping the larger weight" if repeated == "max" else "adding the weights"
        notes.append(f"{repeats} merged{reverse}, {rule}.")
    for count, singular, plural in (
        (loops.sum(), "self-loop was", "self-loops were"),
        (weightless.sum(), "edge of weight zero was", "edges of weight zero were"),
        (node_count - len(kept), "node without edges was", "nodes without edges were"),
    ):
        if count:
            notes.append(f"{counted(count, singular, plural)} left out.")
    return adjacency, kept, notes


def _seem_directed(sources: np.ndarray, targets: np.ndarray, size: int) -> bool:
    """Whether the side on which each node is listed seems to mean something.

    An undirected list names the ends by some order of the nodes, which makes no cycle, or else at random,
    which has each node about as often on either side.
    """
    leaving, arriving = (np.bincount(ends, minlength=size) for ends in (sources, targets))
    # At random this has a mean of 1, and a standard deviation under √(2 / size).
    one_sidedness = np.mean((leaving - arriving) ** 2 / (leaving + arriving))
    if one_sidedness < 1 + _LEAST_DEVIATIONS * np.sqrt(2 / size):
        return False
    from scipy.sparse.csgraph import connected_components  # which loads all of scipy.linalg

    arcs = sparse.csr_array((np.ones(len(sources), bool), (sources, targets)), shape=(size, size))
    _, components = connected_components(arcs, connection="strong")
    return bool(np.mean(components[sources] == components[targets]) > _LEAST_IN_CYCLES)


def _merged(
    sources: np.ndarray, targets: np.ndarray, weights: np.ndarray, size: int, repeated: Repeated
) -> tuple[sparse.csr_array, int]:
    """The upper triangle with one entry per pair, and how many pairs were listed in both directions."""
    pairs = np.minimum(sources, targets).astype(np.int64) * size + np.maximum(sources, targets)
    # Rounding depends on the order of a sum, so equal pairs are put in order of weight.
    order = np.lexsort((weights, pairs)) if repeated == "sum" else np.argsort(pairs)
    pairs, forward = pairs[order], (sources < targets)[order]
    starts = np.flatnonzero(np.concatenate([[True], pairs[1:] != pairs[:-1]]))
    merged = (np.add if repeated == "sum" else np.maximum).reduceat(weights[order], starts)
    both_ways = np.logical_or.reduceat(forward, starts) & np.logical_or.reduceat(~forward, starts)
    rows, columns = (part.astype(np.int32) for part in np.divmod(pairs[starts], size))
    upper = sparse.csr_array((merged, (rows, columns)), shape=(size, size), dtype=np.float64)
    return upper, int(both_ways.sum())
