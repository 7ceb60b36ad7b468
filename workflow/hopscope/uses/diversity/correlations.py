"""Correlations over owners."""

import numpy as np
import pandas as pd

from hopscope.measures.diversity.settings import FEWEST_OWNERS

PLACES = 6  # beyond these, float32 would break real ties by rounding
_ROUNDING = 1e-12


def ranked(values: np.ndarray | pd.Series) -> np.ndarray:
    return pd.Series(np.round(np.asarray(values, np.float64), PLACES)).rank().to_numpy()


def rank_correlation(first: np.ndarray | pd.Series, second: np.ndarray | pd.Series) -> float:
    """Spearman's ρ, over the owners that have both values."""
    one, other = np.asarray(first, np.float64), np.asarray(second, np.float64)
    both = ~np.isnan(one + other)
    if both.sum() < FEWEST_OWNERS:
        return np.nan
    return correlation(ranked(one[both]), ranked(other[both]))[0]


def correlation(first: np.ndarray, second: np.ndarray) -> tuple[float, np.ndarray]:
    """Pearson's r, and each point's part in its error. Their squares add up to its variance."""
    if min(first.std(), second.std()) < _ROUNDING:
        return np.nan, np.full(len(first), np.nan)
    one, other = ((values - values.mean()) / values.std() for values in (first, second))
    r = float(np.clip(np.mean(one * other), -1, 1))
    return r, (one * other - r * (one**2 + other**2) / 2) / len(one)
