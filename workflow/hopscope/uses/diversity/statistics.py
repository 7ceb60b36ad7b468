"""Estimates with intervals over owners. They are in closed form, so a million owners need no resampling."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from hopscope.comparison.margins import critical_value

FEWEST_OWNERS = 10
_ROUNDING = 1e-12
_PLACES = 6  # beyond these, float32 would break real ties by rounding


class Estimate(NamedTuple):
    estimate: float = np.nan
    low: float = np.nan
    high: float = np.nan
    standardised: float = np.nan
    owners: int = 0
    paired: bool = False


def ranked(values: np.ndarray | pd.Series) -> np.ndarray:
    return pd.Series(np.round(np.asarray(values, np.float64), _PLACES)).rank().to_numpy()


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


def difference(values: np.ndarray, baseline: np.ndarray, tests: int) -> Estimate:
    """Of means. Each array has an entry per owner, which is NaN outside that group.

    If most of the smaller group is in the other too, those owners are each compared with themselves.
    """
    sides = np.round([values, baseline], _PLACES)
    present = ~np.isnan(sides)
    both = present.all(axis=0)
    paired = bool(2 * both.sum() > present.sum(axis=1).min())
    present = present & both if paired else present
    counts, owners = present.sum(axis=1), int(present.any(axis=0).sum())
    if counts.min() < FEWEST_OWNERS:
        return Estimate(owners=owners, paired=paired)
    means = sides.mean(axis=1, where=present)
    residuals = np.where(present, sides - means[:, None], 0)
    errors = residuals / np.sqrt(counts * (counts - 1.0))[:, None]
    margin = critical_value(counts.min() - 1, tests) * np.linalg.norm(errors[0] - errors[1]) + 10.0**-_PLACES
    found, deviation = means[0] - means[1], np.sqrt(np.sum(residuals**2) / (counts.sum() - 2))
    standardised = found / deviation if deviation > 10.0**-_PLACES else np.nan
    return Estimate(found, found - margin, found + margin, standardised, owners, paired)


def association(values: np.ndarray, numbers: np.ndarray, owner: np.ndarray) -> Estimate:
    """The correlation of the values with the numbers' ranks, within owners if most have several values.

    The values keep their scale. They scatter less for owners with many items, and where they are skewed
    their ranks would turn that alone into a trend.
    """
    known = ~np.isnan(values + numbers)
    several = known & (np.bincount(owner, known)[owner] > 1)
    paired = bool(2 * several.sum() > known.sum())
    kept = several if paired else known
    owner, distinct = pd.factorize(owner[kept])
    if len(distinct) < FEWEST_OWNERS:
        return Estimate(owners=len(distinct), paired=paired)
    sides = [np.round(values[kept], _PLACES), pd.Series(numbers[kept]).rank().to_numpy()]
    if paired:
        sides = [side - (np.bincount(owner, side) / np.bincount(owner))[owner] for side in sides]
    rho, errors = correlation(*sides)
    if not abs(rho) < 1:
        return Estimate(rho, rho, rho, rho, len(distinct), paired)
    # On Fisher's scale. Few owners understate their own scatter, so the textbook error is the least.
    error = max(np.linalg.norm(np.bincount(owner, errors)) / (1 - rho**2), 1 / np.sqrt(len(owner) - 3))
    low, high = np.tanh(np.arctanh(rho) + np.array([-1, 1]) * critical_value(len(distinct) - 1) * error)
    return Estimate(rho, low, high, rho, len(distinct), paired)
