"""Rank statistics over the classes' attraction: significance and direction."""

from itertools import combinations
from typing import Literal

import numpy as np

SIGNIFICANCE_LEVEL = 0.05


class Sample:
    """The values that are finite, in order, with their weights."""

    def __init__(self, values: np.ndarray, weights: np.ndarray) -> None:
        order = np.flatnonzero(np.isfinite(values))
        order = order[np.argsort(values[order])]
        self.values, self.weights = values[order], weights[order]
        self._running = np.append(0, np.cumsum(self.weights))

    def __len__(self) -> int:
        return len(self.values)

    def share_below(self, limits: np.ndarray, side: Literal["left", "right"]) -> np.ndarray:
        return self._running[np.searchsorted(self.values, limits, side)] / self._running[-1]


def all_differ(samples: list[Sample]) -> bool:
    """Whether every pair of samples passes a Bonferroni-corrected Kolmogorov–Smirnov test."""
    pairs = list(combinations(samples, 2))
    return bool(pairs) and all(
        _differ(first, second, SIGNIFICANCE_LEVEL / len(pairs)) for first, second in pairs
    )


def monotonicity(samples: list[Sample]) -> float:
    """Cliff's delta of stronger against weaker, averaged over pairs of samples, weakest first."""
    deltas = [
        np.average(
            weaker.share_below(stronger.values, "left") + weaker.share_below(stronger.values, "right") - 1,
            weights=stronger.weights,
        )
        for weaker, stronger in combinations(samples, 2)
    ]
    return float(np.mean(deltas)) if deltas else np.nan


def _differ(first: Sample, second: Sample, level: float) -> bool:
    """Whether two samples differ. Unequal weights count as Kish's effective number of values."""
    pooled = np.concatenate([first.values, second.values])
    gap = np.abs(first.share_below(pooled, "right") - second.share_below(pooled, "right")).max()
    effective_size = 1 / sum(one.weights @ one.weights / one.weights.sum() ** 2 for one in (first, second))
    # Most pairs are far past the level by the asymptotic bound; the exact test costs more than the score.
    if 2 * np.exp(-2 * effective_size * gap**2) < level / 100:
        return True
    from scipy.stats import ks_2samp, kstwo

    if np.ptp(first.weights) or np.ptp(second.weights):
        return bool(kstwo.sf(gap, max(1, round(effective_size))) < level)
    return bool(ks_2samp(first.values, second.values).pvalue < level)
