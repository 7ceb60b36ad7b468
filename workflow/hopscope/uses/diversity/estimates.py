"""Effects with intervals over owners. They are in closed form, so a million owners need no resampling."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.comparison.margins import critical_value
from hopscope.measures.diversity.settings import FEWEST_OWNERS
from hopscope.uses.diversity.correlations import PLACES, correlation
from hopscope.uses.diversity.questions import Comparison

_LEAST = 10.0**-PLACES
_FEWEST_INFORMATIVE = 5  # owners, by their weight in an adjusted estimate


class Estimate(NamedTuple):
    estimate: float = np.nan
    low: float = np.nan
    high: float = np.nan
    standardised: float = np.nan
    owners: int = 0
    paired: bool = False
    separation: float = np.nan  # how many standard deviations apart the groups are in what is held equal


class Pools(NamedTuple):
    """Each row's pool, and that row's part in the error of the pool's mean."""

    number: np.ndarray
    errors: np.ndarray


def plain_effect(comparison: Comparison, values: np.ndarray, pools: Pools | None = None) -> Estimate:
    """A difference of means, or a trend. `values` and `pools` follow the comparison's rows."""
    kept, paired = _compared(comparison, ~np.isnan(values))
    owners = int(np.count_nonzero(np.bincount(comparison.owner[kept])))
    if _fewest(comparison, kept, owners) < FEWEST_OWNERS:
        return Estimate(owners=owners, paired=paired)

    def standard_error(errors: np.ndarray, weights: np.ndarray) -> float:
        """The error, clustered by owner. `weights` are those of the kept values in the estimate."""
        by_owner = np.bincount(comparison.owner[kept], errors, comparison.owner.max() + 1)
        if pools is None:
            return float(np.linalg.norm(by_owner))
        of_pool = np.bincount(pools.number[kept], weights, pools.number.max() + 1)[pools.number]
        with_pools = by_owner + np.bincount(comparison.owner, of_pool * pools.errors)
        # The two errors can cancel, but in small pools that is too rough a guess to narrow an interval by.
        return float(max(np.linalg.norm(by_owner), np.linalg.norm(with_pools)))

    position, measured = _sides(comparison, values, kept, within=paired and comparison.group is None)
    if comparison.group is None:
        rho, errors = correlation(measured, position)
        if not abs(rho) < 1:
            return Estimate(rho, rho, rho, rho, owners, paired)
        weights = (position - position.mean()) / (len(position) * position.std() * measured.std())
        # On Fisher's scale. Few owners understate their own scatter, so the textbook error is the least.
        error = max(standard_error(errors, weights) / (1 - rho**2), 1 / np.sqrt(len(position) - 3))
        low, high = np.tanh(np.arctanh(rho) + np.array([-1, 1]) * critical_value(owners - 1) * error)
        return Estimate(rho, low, high, rho, owners, paired)
    side = position.astype(np.intp)
    counts = np.bincount(side)
    means = np.bincount(side, measured) / counts
    residuals, weights = measured - means[side], (np.array([-1, 1]) / counts)[side]
    error = standard_error(weights * residuals * np.sqrt(counts / (counts - 1))[side], weights)
    margin = critical_value(counts.min() - 1, comparison.tests) * error + _LEAST
    found, deviation = means[1] - means[0], np.sqrt(np.sum(residuals**2) / (len(side) - 2))
    standardised = found / deviation if deviation > _LEAST else np.nan
    return Estimate(found, found - margin, found + margin, standardised, owners, paired)


def adjusted_effect(comparison: Comparison, values: np.ndarray, held_equal: pd.DataFrame) -> Estimate:
    """The group's coefficient in a regression with `held_equal` beside it, with errors clustered by owner.

    A trend's coefficient is in standard deviations, so with nothing held equal it is the plain correlation.
    Owners who are compared with themselves each have their own intercept.
    """
    kept, paired = _compared(comparison, ~np.isnan(values) & held_equal.notna().all(axis=1).to_numpy())
    owner = pd.factorize(comparison.owner[kept])[0]
    owners = int(owner.max(initial=-1)) + 1
    position, measured = _sides(comparison, values, kept, within=paired)
    if _fewest(comparison, kept, owners) < FEWEST_OWNERS or not position.std():
        return Estimate(owners=owners, paired=paired)
    design, both = _design(held_equal[kept], owner if paired else None), np.column_stack([position, measured])
    fit, _, rank, _ = np.linalg.lstsq((design.T @ design).toarray(), design.T @ both, rcond=1e-10)
    free, rest = (both - design @ fit).T  # what is left of each once the rest is held equal
    information = np.bincount(owner, free**2)
    left = information.sum() / (len(free) * position.var())
    informative = information.sum() ** 2 / np.sum(information**2) if left > _LEAST else 0
    if min(informative, owners - rank) < _FEWEST_INFORMATIVE:
        return Estimate(owners=owners, paired=paired, separation=np.inf)
    found = free @ rest / information.sum()
    error = np.linalg.norm(np.bincount(owner, free * (rest - found * free))) / information.sum()
    error *= np.sqrt(informative / (informative - 1) * owners / (owners - rank))
    margin = critical_value(min(informative, owners - rank) - 1, comparison.tests) * error + _LEAST
    if comparison.group is None:
        balance, scale = 0.25, position.std() / max(measured.std(), _LEAST)
        standardised = found * scale
    else:
        inside = comparison.position[kept] == 1
        scatter = sum(values[kept][side].var() * side.sum() for side in (inside, ~inside)) / (len(free) - 2)
        balance, scale = inside.var(), 1.0
        standardised = found / np.sqrt(scatter) if scatter > _LEAST**2 else np.nan
    separation = np.sqrt(max(1 - left, 0) / left / balance)
    low, high = scale * (found - margin), scale * (found + margin)
    return Estimate(scale * found, low, high, standardised, owners, paired, separation)


def _compared(comparison: Comparison, known: np.ndarray) -> tuple[np.ndarray, bool]:
    """The rows that count, and whether owners are compared with themselves, as they are if most can be."""
    several = known & (np.bincount(comparison.owner, known)[comparison.owner] > 1)
    if comparison.group is None:
        paired = 2 * several.sum() > known.sum()
    else:  # most of the smaller group is in the other too
        paired = several.sum() > _fewest(comparison, known, 0)
    return several if paired else known, bool(paired)


def _fewest(comparison: Comparison, kept: np.ndarray, owners: int) -> int:
    """The owners in the smaller group, or in the whole of a trend."""
    if comparison.group is None:
        return owners
    inside = int(comparison.position[kept].sum())
    return min(inside, int(kept.sum()) - inside)


def _sides(comparison: Comparison, values: np.ndarray, kept: np.ndarray, *, within: bool) -> list[np.ndarray]:
    """The kept rows' positions and values. A trend ranks the numbers, but the values keep their scale.

    Values scatter less for owners with many items, and if skewed, their ranks would turn that into a trend.
    """
    position = comparison.position[kept]
    if comparison.group is None:
        position = pd.Series(position).rank().to_numpy()
    sides = [position, np.round(values[kept], PLACES)]
    return [_within(side, comparison.owner[kept]) for side in sides] if within else sides


def _within(values: np.ndarray, owner: np.ndarray) -> np.ndarray:
    return values - np.bincount(owner, values)[owner] / np.bincount(owner)[owner]


def _design(held_equal: pd.DataFrame, owner: np.ndarray | None) -> sparse.csr_array:
    """The regression's other columns. Within an `owner`, the groups that it belongs to are equal already."""
    size = len(held_equal)
    blocks = [sparse.csr_array(np.ones((size, 1)))]
    for _, column in held_equal.items():
        if column.dtype.kind == "f":
            numbers = ((column - column.mean()) / (column.std() or 1)).to_numpy()
            blocks.append(sparse.csr_array((numbers if owner is None else _within(numbers, owner))[:, None]))
        elif owner is None:
            blocks.append(sparse.csr_array((np.ones(size), (np.arange(size), pd.factorize(column)[0]))))
    return sparse.hstack(blocks, format="csr")
