"""Intervals and paired margins over the queries."""

import numpy as np
import pandas as pd

from hopscope.core.compute import slices
from hopscope.measures.bootstrap import CONFIDENCE

_RESAMPLES = 1000
_FEWEST_DIFFERING = 10  # a bootstrap of fewer queries is too sure of itself


class Sample:
    """A measure for each query and row of the table, and a bootstrap over queries that all rows share.

    A resample takes each query twice or not at all, which has the usual variance and costs one random bit.
    """

    def __init__(self, values: np.ndarray, seed: int) -> None:
        self.values = values
        self.means = pd.DataFrame(values, dtype=float).mean().to_numpy()
        centred = np.column_stack([values - self.means, np.ones(len(values))]).astype(np.float32)
        totals = np.zeros((_RESAMPLES, centred.shape[1]))
        random = np.random.default_rng(seed)
        for part in slices(len(values), 256):
            bits = random.integers(0, 256, (part.stop - part.start, _RESAMPLES // 8), np.uint8)
            totals += np.unpackbits(bits, axis=1).astype(np.float32).T @ centred[part]
        self._deviations = totals[:, :-1] / np.maximum(totals[:, -1:], 1)

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        margin = _margin(self._deviations) if len(self.values) >= _FEWEST_DIFFERING else np.nan
        return np.maximum(self.means - margin, 0), np.minimum(self.means + margin, 1)

    def margins_against(self, row: int) -> np.ndarray:
        """Each row's margin. Where few queries differ it takes in the whole difference, so nothing holds."""
        margins = _margin(self._deviations - self._deviations[:, [row]])
        differing = np.count_nonzero(self.values != self.values[:, [row]], axis=0)
        whole = 1.001 * np.abs(self.means - self.means[row])
        return np.where(differing < _FEWEST_DIFFERING, np.maximum(margins, whole), margins)


def _margin(deviations: np.ndarray) -> np.ndarray:
    return np.quantile(np.abs(deviations), CONFIDENCE, axis=0)
