"""Intervals and paired margins over the queries."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from hopscope.core.compute import slices
from hopscope.measures.bootstrap import CONFIDENCE

_RESAMPLES = 1000
_FEWEST_DIFFERING = 10  # a bootstrap of fewer queries is too sure of itself


def resampled(tables: Sequence[np.ndarray], seed: int) -> list["Sample"]:
    """A sample of each of the tables, which have a row for each query and share one bootstrap over those.

    A resample takes each query twice or not at all, which has the usual variance and costs one random bit.
    """
    means = [pd.DataFrame(values, dtype=float).mean().to_numpy() for values in tables]
    ends, random = np.cumsum([len(mean) for mean in means]), np.random.default_rng(seed)
    totals = np.zeros((_RESAMPLES, ends[-1] + 1))
    for part in slices(len(tables[0]), 256):
        centred = [values[part] - mean for values, mean in zip(tables, means, strict=True)]
        bits = random.integers(0, 256, (part.stop - part.start, _RESAMPLES // 8), np.uint8)
        counted = np.hstack([*centred, np.ones((len(bits), 1))], dtype=np.float32)
        totals += np.unpackbits(bits, axis=1).astype(np.float32).T @ counted
    deviations = np.split(totals[:, :-1] / np.maximum(totals[:, -1:], 1), ends[:-1], axis=1)
    return [Sample(*parts) for parts in zip(tables, means, deviations, strict=True)]


class Sample(NamedTuple):
    """One measure under each row of the retrieval table."""

    values: np.ndarray  # queries × rows
    means: np.ndarray
    deviations: np.ndarray  # resamples × rows, from the means

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        margin = _margin(self.deviations) if len(self.values) >= _FEWEST_DIFFERING else np.nan
        return np.maximum(self.means - margin, 0), np.minimum(self.means + margin, 1)

    def margins_against(self, row: int) -> np.ndarray:
        """Each row's margin. Where few queries differ it takes in the whole difference, so nothing holds."""
        margins = _margin(self.deviations - self.deviations[:, [row]])
        differing = np.count_nonzero(self.values != self.values[:, [row]], axis=0)
        whole = 1.001 * np.abs(self.means - self.means[row])
        return np.where(differing < _FEWEST_DIFFERING, np.maximum(margins, whole), margins)


def _margin(deviations: np.ndarray) -> np.ndarray:
    return np.quantile(np.abs(deviations), CONFIDENCE, axis=0)
