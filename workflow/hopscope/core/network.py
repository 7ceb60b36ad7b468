"""The network that every stage works on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

SIDES = ("user", "item")  # of a two-sided graph: its sources or rows, and its targets or columns


@dataclass(frozen=True, eq=False)
class Network:
    """An undirected weighted graph in which every node has an edge.

    `ids` is an object array of distinct strings. `adjacency` is symmetric, with positive float64
    weights, sorted indices and an empty diagonal. `notes` tell the user what was left out or changed.
    `matrix_rows` is set when the graph came as a matrix, or with nodes named 0 to n-1, and is that n,
    counting nodes that were left out. Vectors without ids may then be matched by position: a node's row
    is its id, or its entry in `row_numbers` if the matrix's rows had names. `listed_ids` are the input's
    nodes in the order in which it first mentions them, those left out included, where that is known.
    `arcs` has the weights from source to target, if the graph is directed. `as_listed` gives
    those that a list of edges would have, if it were. It is not stored.
    """

    ids: np.ndarray
    adjacency: sparse.csr_array
    notes: tuple[str, ...] = ()
    matrix_rows: int | None = None
    row_numbers: np.ndarray | None = None
    listed_ids: np.ndarray | None = None
    arcs: sparse.csr_array | None = None
    as_listed: Callable[[], sparse.csr_array | None] | None = field(default=None, repr=False)

    @property
    def is_bipartite(self) -> bool:
        """Whether the nodes are named by side, as `on_side` names them."""
        return all(map(side_of, self.ids)) and len(set(map(side_of, self.ids))) == len(SIDES)

    @property
    def links(self) -> sparse.csr_array:
        """What link prediction predicts: the arcs of a directed graph, and else the adjacency."""
        return self.adjacency if self.arcs is None else self.arcs

    @property
    def degrees(self) -> np.ndarray:
        return np.diff(self.adjacency.indptr)


def on_side(ids: Iterable[object], side: str) -> np.ndarray:
    return np.array([f"{side}:{text}" for text in ids], dtype=object)


def side_of(node: str) -> str | None:
    side, colon, _ = node.partition(":")
    return side if colon and side in SIDES else None
