"""Counts in which recent rows weigh more. Times are Unix seconds, and a half-life is in days."""

import numpy as np

from hopscope.core.interactions import Interactions

_DAY = 86400
_PARTS_OF_SPAN = (4, 16, 64, 256)


def latest_times(data: Interactions) -> np.ndarray | None:
    """When each basket last took each of its items, in the order of the entries of `data.counts()`."""
    if "time" not in data.rows:
        return None
    pairs = data.pair_numbers()
    order = np.argsort(pairs)
    starts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
    return np.maximum.reduceat(data.rows["time"].to_numpy(float)[order], starts)


def half_lives(times: np.ndarray | None) -> list[float | None]:
    """The half-lives to try: none, and then ever smaller parts of the log's span, to two digits."""
    span = 0 if times is None else (_now(times) - np.quantile(times, 0.01)) / _DAY
    return [None, *(float(f"{span / part:.2g}") for part in _PARTS_OF_SPAN if span)]


def decayed_counts(
    items: np.ndarray, times: np.ndarray | None, half_life: float | None, size: int
) -> np.ndarray:
    """The count of each of `size` items, where an entry of `items` counts 0.5^(age / half_life).

    Age runs back from the latest of `times`. With no half-life, every entry counts 1.
    """
    if half_life is None or times is None:
        return np.bincount(items, minlength=size).astype(float)
    return np.bincount(items, np.exp2(np.minimum(times - _now(times), 0) / (half_life * _DAY)), size)


def _now(times: np.ndarray) -> float:
    """The latest time, but for a few far beyond the others, which would make every other row ancient."""
    first, last = np.quantile(times, [0.01, 0.99], method="nearest")
    return float(times[times <= last + (last - first) / 10].max())
