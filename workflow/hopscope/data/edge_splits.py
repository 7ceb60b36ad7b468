"""A graph, split into the edges that models train on and those that are wanted."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.ids import counted, listed, places_among
from hopscope.core.network import Network
from hopscope.data.holdout import Holdout


@dataclass(frozen=True, eq=False)
class EdgeSplit:
    """The two parts of a graph. No wanted edge is in train."""

    train: Network
    wanted: Network
    notes: tuple[str, ...] = ()


def split_edges(graph: Network, holdout: Holdout) -> EdgeSplit:
    """Hold out a random share of the edges, but never a node's last one."""
    if holdout.by == "time":
        raise InputError(
            "A split by time needs times, and these edges have none. "
            "Name their column with `columns.time` (--time), or split at random."
        )
    edges = sparse.triu(graph.adjacency, format="coo")
    order = np.random.default_rng(holdout.seed).permutation(edges.nnz)
    aim = missing = max(1, round(holdout.share * edges.nnz))
    held, degrees = np.zeros(edges.nnz, bool), graph.degrees.tolist()
    for edge, one, other in zip(order, edges.row[order], edges.col[order], strict=True):
        if degrees[one] > 1 and degrees[other] > 1:
            held[edge] = True
            degrees[one] -= 1
            degrees[other] -= 1
            missing -= 1
            if not missing:
                break
    if missing == aim:
        raise InputError("No edge can be held out, because each is the only edge of some node.")
    note = f"Only {aim - missing:,} of {aim:,} edges could be held out, since every node must keep one."
    return EdgeSplit(
        _with_edges(graph, edges, ~held), _with_edges(graph, edges, held), ((note,) if missing > 0 else ())
    )


def own_edge_split(train: Network, test: Network) -> EdgeSplit:
    numbers = places_among(test.ids, train.ids)
    if (numbers < 0).all():
        raise InputError(
            f"No node of the test edges is in train.\nTest: {listed(test.ids)}\nTrain: {listed(train.ids)}\n"
            "Check that the two belong together, with ids spelled alike."
        )
    edges = sparse.triu(test.adjacency, format="coo")
    one, other = numbers[edges.row], numbers[edges.col]
    leaked = (one >= 0) & (other >= 0) & (train.adjacency[one, other] > 0)
    if leaked.all():
        raise InputError("Every test edge is also a training edge. Take the test edges out of the graph.")
    note = (
        f"{counted(leaked.sum(), 'test edge is', 'test edges are')} also in train, and left out of the test."
    )
    return EdgeSplit(train, _with_edges(test, edges, ~leaked), ((note,) if leaked.any() else ()))


def _with_edges(graph: Network, edges: sparse.coo_array, kept: np.ndarray) -> Network:
    upper = sparse.csr_array((edges.data[kept], (edges.row[kept], edges.col[kept])), shape=edges.shape)
    adjacency = upper + upper.T
    linked = np.flatnonzero(np.diff(adjacency.indptr))
    rows = None if graph.row_numbers is None else graph.row_numbers[linked]
    adjacency = adjacency[linked][:, linked].sorted_indices()
    return replace(graph, ids=graph.ids[linked], adjacency=adjacency, row_numbers=rows)
