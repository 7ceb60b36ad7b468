"""The steps of DeepWalk's and node2vec's walks.

They use the random numbers as PecanPy does, so a seed gives the same walks by either walker. Stored
embeddings were trained on those walks: no edit may change them.
"""

import numpy as np

from hopscope.core.compute import kernel
from hopscope.core.lanes import prefetch
from hopscope.models.walks.returning_steps import extend_returning


@kernel
def alias_tables(
    weights: np.ndarray, indices: np.ndarray, indptr: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Vose's alias method: an edge is kept with the chance in `thresholds`, or else swapped for its alias."""
    aliases, thresholds = np.zeros(len(indices), np.uint32), np.empty(len(indices), np.float32)
    for node in range(len(indptr) - 1):
        first, degree = indptr[node], indptr[node + 1] - indptr[node]
        total = 0.0
        for edge in range(degree):
            total += weights[first + edge]
        stacks, heights = np.empty((2, degree), np.int64), np.zeros(2, np.int64)  # under 1, and the others
        for edge in range(degree):
            thresholds[first + edge] = degree * (weights[first + edge] / total)
            _push(stacks, heights, edge, thresholds[first + edge])
        while heights[0] > 0 and heights[1] > 0:
            heights[0] -= 1
            heights[1] -= 1
            light, heavy = stacks[0, heights[0]], stacks[1, heights[1]]
            aliases[first + light] = heavy
            thresholds[first + heavy] = thresholds[first + heavy] + thresholds[first + light] - 1.0
            _push(stacks, heights, heavy, thresholds[first + heavy])
    return aliases, thresholds


@kernel
def _push(stacks: np.ndarray, heights: np.ndarray, edge: int, threshold: float) -> None:
    side = 0 if threshold < 1 else 1
    stacks[side, heights[side]] = edge
    heights[side] += 1


@kernel
def extend_unbiased(
    walks: np.ndarray, indices: np.ndarray, indptr: np.ndarray, aliases: np.ndarray, thresholds: np.ndarray
) -> None:
    for walk in range(len(walks)):
        for step in range(1, walks.shape[1]):
            here = walks[walk, step - 1]
            edge = indptr[here] + np.random.randint(0, indptr[here + 1] - indptr[here])  # noqa: NPY002
            if np.random.random() >= thresholds[edge]:  # noqa: NPY002
                edge = indptr[here] + aliases[edge]
            walks[walk, step] = indices[edge]


def extend_biased(
    walks: np.ndarray, weights: np.ndarray, indices: np.ndarray, indptr: np.ndarray, p: float, q: float
) -> None:
    if q == 1:
        extend_returning(walks, weights, indices, indptr, p)
    else:
        _extend_by_scanning(walks, weights, indices, indptr, p, q)


@kernel
def _extend_by_scanning(
    walks: np.ndarray, weights: np.ndarray, indices: np.ndarray, indptr: np.ndarray, p: float, q: float
) -> None:
    """Extend biased walks. A step stamps the ends of its node's edges, so the next knows the near ones."""
    stamps = np.zeros((2, len(indptr) - 1), np.uint32)
    running = np.empty(len(indptr) - 1)
    biases = np.ones(4)  # away, near, and twice back: a table, since a branch here is unpredictable
    clock, steps = 1, walks.shape[1] - 1
    for start in range(0, len(walks), 2):
        pair = walks[start : start + 2]  # they take turns, so that one's edges load while the other steps
        uniforms = np.random.random(len(pair) * steps)  # noqa: NPY002
        for step in range(1, steps + 1):
            biases[0] = 1.0 if step == 1 else 1 / q
            biases[2] = biases[3] = 1.0 if step == 1 else 1 / p
            for walk in range(len(pair)):
                here, before, own = pair[walk, step - 1], pair[walk, max(0, step - 2)], stamps[walk]
                first, degree = indptr[here], indptr[here + 1] - indptr[here]
                total = 0.0
                for place in range(np.uint64(degree)):
                    edge = np.uint64(first) + place
                    other = indices[edge]
                    near, own[other] = own[other] == clock, clock + 1
                    total += weights[edge] * biases[np.uint8(near) + 2 * np.uint8(other == before)]
                    running[place] = total
                drawn, low, high = uniforms[walk * steps + step - 1] * total, 0, degree - 1
                while low < high:
                    middle = (low + high) // 2
                    low, high = (middle + 1, high) if running[middle] < drawn else (low, middle)
                pair[walk, step] = chosen = indices[first + low]
                for ahead in range(indptr[chosen], indptr[chosen + 1], 8):  # a cache line of weights
                    prefetch(weights, ahead)
                    prefetch(indices, ahead)
            clock += 1
