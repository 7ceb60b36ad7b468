"""Distances between vectors, a block of rows at a time, each block one float32 product."""

import math
from dataclasses import dataclass, replace

import numpy as np

from hopscope.core.compute import map_in_threads, slices
from hopscope.core.errors import InputError
from hopscope.measures.settings import Distance

BLOCK_VALUES = 2**24  # distances per block, within the limits on its rows
BLOCK_ROWS = (32, 256)


@dataclass(frozen=True, eq=False)
class Distances:
    """The distances between all nodes: `unit` × (left @ right.T), which is their square where `squared`.

    Cosine and Euclidean distances are both expanded around the mean vector. That keeps float32 precise
    for embeddings whose vectors all lie close together.
    """

    right: np.ndarray
    expanded: bool  # each row ends in 1 and half its squared length
    squared: bool
    unit: float

    @property
    def left(self) -> np.ndarray:
        return self._left(slice(None))

    def blocks(self, rows: int) -> list[slice]:
        """The blocks of `rows`. Eight at a time are of one size, so that threads finish together."""
        most = int(np.clip(BLOCK_VALUES // len(self.right), *BLOCK_ROWS))
        return slices(rows, max(math.ceil(rows / (8 * math.ceil(rows / (8 * most) or 1))), BLOCK_ROWS[0]))

    def from_rows(self, rows: np.ndarray, first_column: int = 0) -> np.ndarray:
        """The distances from `rows` to every node from `first_column` on, in multiples of `unit`."""
        return self._finish(self._left(rows) @ self.right[first_column:].T)

    def between(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The distance of each pair, in multiples of `unit`."""
        parts = (
            np.einsum("ij,ij->i", self._left(first[part]), self.right[second[part]])
            for part in slices(len(first), 2048)
        )
        return self._finish(np.concatenate([np.empty(0, np.float32), *parts]))

    def permuted(self, order: np.ndarray) -> "Distances":
        """The same vectors, with node i taking that of node `order[i]`. Nodes that it omits are left out."""
        return replace(self, right=self.right[order])

    def span(self, targets: np.ndarray) -> tuple[float, float]:
        """The least and the greatest distance between a target and another node."""
        every_node = len(targets) == len(self.right)

        def extremes(block: slice) -> tuple[float, float]:
            # Distances are symmetric, so all nodes as targets need only half of the matrix.
            start = min(block.start, len(self.right) - 2) if every_node else 0
            distances = self.from_rows(targets[block], start)
            rows, own = np.arange(len(distances)), targets[block] - start
            distances[rows, own] = distances[rows, own - 1]
            return distances.min(), distances.max()

        lows, highs = zip(*map_in_threads(extremes, self.blocks(len(targets))), strict=True)
        low, high = float(min(lows)), float(max(highs))
        if high - low <= max(1e-5 * max(abs(low), abs(high)), 1e-13):
            raise InputError(
                f"Every pair of nodes is at the same distance ({high * self.unit:.3g}), so there is nothing "
                "to score. The vectors may differ in length only: try another distance."
            )
        return low, high

    def _left(self, rows: np.ndarray | slice) -> np.ndarray:
        """Rows of the other factor, which would double the memory if it were kept."""
        left = -self.right[rows]
        if self.expanded:
            left[:, -2:] = -left[:, :-3:-1]
        return left

    def _finish(self, products: np.ndarray) -> np.ndarray:
        return np.sqrt(np.maximum(products, 0, out=products), out=products) if self.squared else products


def distances_of(vectors: np.ndarray, distance: Distance) -> Distances:
    if (vectors == vectors[0]).all():
        raise InputError(
            "The vectors are all the same, so there is nothing to score. Did the training collapse?"
        )
    points = vectors.astype(float)
    scale = max(points.max(), -points.min())
    points /= scale
    if distance == "dot":
        right = points.astype(np.float32)
        return Distances(right, expanded=False, squared=False, unit=scale**2)
    is_zero = np.zeros(len(points))
    if distance == "cosine":
        norms = np.sqrt(np.einsum("ij,ij->i", points, points))
        is_zero = norms == 0
        points /= np.where(is_zero, 1, norms)[:, None]
    # For unit vectors 1 − cos is half the squared distance; a zero vector lacks another half.
    points -= points.mean(axis=0)
    halves = (np.einsum("ij,ij->i", points, points) + is_zero) / 2
    right = np.empty((len(points), points.shape[1] + 2), np.float32)
    right[:, :-2], right[:, -2], right[:, -1] = points, 1, halves
    if distance == "cosine":
        return Distances(right, expanded=True, squared=False, unit=1.0)
    return Distances(right, expanded=True, squared=True, unit=scale * np.sqrt(2))


def nearest_neighbours(distances: Distances, nodes: np.ndarray) -> np.ndarray:
    """Each node's ten nearest others, nearest first."""
    count = min(10, len(distances.right) - 1)

    def of_block(block: slice) -> np.ndarray:
        rows = distances.from_rows(nodes[block])
        rows[np.arange(len(rows)), nodes[block]] = np.inf
        near = np.argpartition(rows, count - 1, axis=1)[:, :count]
        return np.take_along_axis(near, np.take_along_axis(rows, near, axis=1).argsort(axis=1), axis=1)

    return np.concatenate(list(map_in_threads(of_block, distances.blocks(len(nodes)))))
