"""The optimal one-dimensional k-means, by dynamic programming."""

import numpy as np

from hopscope.core.compute import kernel


def optimal_means(values: np.ndarray, counts: np.ndarray, k: int, *, rounding: float) -> np.ndarray:
    """The means of the best split of ascending `values`, each seen `counts` times, into up to k classes.

    Values within the relative distance `rounding` of each other are one value, so that rounding alone
    never makes a class.
    """
    if len(values) == 0:
        return np.empty(0)
    counts = counts.astype(float)
    mass = values * counts
    distinct = np.flatnonzero(np.diff(values, prepend=-np.inf) > rounding * values)
    mass, counts = np.add.reduceat(mass, distinct), np.add.reduceat(counts, distinct)
    # Scaled and centred, the sums of squares neither overflow nor cancel.
    centred = (mass - counts * (mass.sum() / counts.sum())) / values[-1]
    starts = _best_starts(np.append(0, centred.cumsum()), np.append(0, counts.cumsum()), min(k, len(counts)))
    return np.add.reduceat(mass, starts) / np.add.reduceat(counts, starts)


def boundaries(means: np.ndarray) -> np.ndarray:
    """The cuts between classes. A weight's class is the number of cuts below it: 0 for no weight, up to 4."""
    cuts = np.full(4, np.inf)
    cuts[0] = 0
    cuts[1 : max(1, len(means))] = (means[1:] + means[:-1]) / 2
    return cuts


@kernel
def _best_starts(mass: np.ndarray, count: np.ndarray, k: int) -> np.ndarray:
    """Where each class starts, maximising the sum of mass² / count, which minimises the variance.

    The best start of the last class never moves left as its end moves right, so each level is solved
    by divide and conquer.
    """
    size = len(mass) - 1
    gain = np.zeros(size + 1)
    for end in range(1, size + 1):
        gain[end] = mass[end] ** 2 / count[end]
    last_start = np.zeros((k, size + 1), np.int32)
    for level in range(1, k):
        previous, gain = gain, np.zeros(size + 1)
        pending = [(level + 1, size, level, size - 1)]
        while pending:
            first_end, last_end, earliest, latest = pending.pop()
            end = (first_end + last_end) // 2
            best, best_start = -1.0, earliest
            for start in range(earliest, min(latest, end - 1) + 1):
                total = previous[start] + (mass[end] - mass[start]) ** 2 / (count[end] - count[start])
                if total > best:
                    best, best_start = total, start
            gain[end], last_start[level, end] = best, best_start
            if first_end < end:
                pending.append((first_end, end - 1, earliest, best_start))
            if end < last_end:
                pending.append((end + 1, last_end, best_start, latest))
    starts = np.zeros(k, np.int64)
    end = size
    for level in range(k - 1, 0, -1):
        end = starts[level] = last_start[level, end]
    return starts
