"""node2vec's steps at q = 1, where only the edge back is biased, so that no step needs all of a node's edges.

Each walk takes its random numbers as it would alone, and so is the walk that PecanPy takes.
"""

import numpy as np

from hopscope.core.compute import kernel, slices

_ABREAST = 1024  # walks that advance side by side, so that their waits for memory overlap


def extend_returning(
    walks: np.ndarray, weights: np.ndarray, indices: np.ndarray, indptr: np.ndarray, p: float
) -> None:
    """Extend walks that only p biases. A step searches running weights, shifted from the edge back on."""
    running = _running_weights(weights, indptr)
    for rows in slices(len(walks), _ABREAST):
        group = walks[rows]
        uniforms = _uniforms(group[:, 1:].size).reshape(len(group), -1)
        for step in range(1, walks.shape[1]):
            here, before = group[:, step - 1], group[:, max(0, step - 2)].copy()
            first, last = indptr[here], indptr[here + 1] - 1
            back = _first_reaching(indices, first.copy(), last.copy(), before)
            shift = np.where((indices[back] == before) & (step > 1), weights[back] * (1 / p - 1), 0)
            drawn = uniforms[:, step - 1] * (running[last] + shift)
            early = (back > first) & (drawn <= running[back - 1])
            low, high = np.where(early, first, back), np.where(early, back, last)
            group[:, step] = indices[_first_reaching(running, low, high, drawn - shift * ~early)]


@kernel
def _running_weights(weights: np.ndarray, indptr: np.ndarray) -> np.ndarray:
    running = np.empty(len(weights))
    for node in range(len(indptr) - 1):
        total = 0.0
        for edge in range(indptr[node], indptr[node + 1]):
            total += weights[edge]
            running[edge] = total
    return running


@kernel
def _uniforms(count: int) -> np.ndarray:
    return np.random.random(count)  # noqa: NPY002 - numba's generator, which the caller has seeded


@kernel
def _first_reaching(values: np.ndarray, low: np.ndarray, high: np.ndarray, sought: np.ndarray) -> np.ndarray:
    """Binary searches without branches, until each `low` is the first place that reaches it, or `high`."""
    searching = True
    while searching:
        searching = False
        for lane in range(len(low)):
            middle = (low[lane] + high[lane]) >> 1
            short = (values[middle] < sought[lane]) & (low[lane] < high[lane])
            low[lane] += short * (middle + 1 - low[lane])
            high[lane] += (not short) * (middle - high[lane])
            searching |= low[lane] < high[lane]
    return low
