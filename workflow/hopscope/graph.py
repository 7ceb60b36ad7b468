"""The network that every stage works on."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse


@dataclass(frozen=True, eq=False)
class Network:
    """An undirected weighted graph in which every node has an edge.

    `ids` is an object array of distinct strings. `adjacency` is symmetric, with positive float64
    weights, sorted indices and an empty diagonal. `notes` tell the user what was left out or changed.
    `matrix_rows` is set when the graph came as a matrix, and is that matrix's number of rows: ids are
    then row numbers, and vectors without ids may be matched by position.
    """

    ids: np.ndarray
    adjacency: sparse.csr_array
    notes: tuple[str, ...] = ()
    matrix_rows: int | None = None

    @property
    def degrees(self) -> np.ndarray:
        return np.diff(self.adjacency.indptr)
