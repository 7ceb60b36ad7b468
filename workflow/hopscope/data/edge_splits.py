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
    """The two parts of a graph. No wanted edge is in train, though the reverse of a wanted arc may be."""

    train: Network
    wanted: Network
    notes: tuple[str, ...] = ()


def split_edges(graph: Network, holdout: Holdout) -> EdgeSplit:
    """Hold out a random share of the edges, but never a node's last one."""
    edges = _listed(graph)
    order = np.random.default_rng(holdout.seed).permutation(edges.nnz)
    aim = missing = max(1, round(holdout.share * edges.nnz))
    held, degrees = np.zeros(edges.nnz, bool), np.bincount(np.concatenate(edges.coords)).tolist()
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
    """The user's own split. The test has a direction if, and only if, train has."""
    numbers = places_among(test.ids, train.ids)
    if (numbers < 0).all():
        raise InputError(
            f"No node of the test edges is in train.\nTest: {listed(test.ids)}\nTrain: {listed(train.ids)}\n"
            "Check that the two belong together, with ids spelled alike."
        )
    test = replace(test, arcs=None if train.arcs is None else test.links)
    edges = _listed(test)
    one, other = numbers[edges.row], numbers[edges.col]
    leaked = (one >= 0) & (other >= 0) & (train.links[one, other] > 0)
    if leaked.all():
        raise InputError("Every test edge is also a training edge. Take the test edges out of the graph.")
    note = (
        f"{counted(leaked.sum(), 'test edge is', 'test edges are')} also in train, and left out of the test."
    )
    return EdgeSplit(train, _with_edges(test, edges, ~leaked), ((note,) if leaked.any() else ()))


def _listed(graph: Network) -> sparse.coo_array:
    """Each edge or arc once."""
    return sparse.triu(graph.adjacency, format="coo") if graph.arcs is None else graph.arcs.tocoo()


def _with_edges(graph: Network, edges: sparse.coo_array, kept: np.ndarray) -> Network:
    one_way = sparse.csr_array((edges.data[kept], (edges.row[kept], edges.col[kept])), shape=edges.shape)
    adjacency = one_way.maximum(one_way.T)  # a held-out arc adds nothing to the weight of its reverse
    linked = np.flatnonzero(np.diff(adjacency.indptr))
    rows = None if graph.row_numbers is None else graph.row_numbers[linked]
    adjacency = adjacency[linked][:, linked].sorted_indices()
    arcs = None if graph.arcs is None else one_way[linked][:, linked].sorted_indices()
    return replace(
        graph, ids=graph.ids[linked], adjacency=adjacency, row_numbers=rows, arcs=arcs, as_listed=None
    )
