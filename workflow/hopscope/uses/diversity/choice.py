"""Which embeddings can be trusted to measure diversity, and which of them does it best."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from hopscope.comparison.margins import Seeds, critical_value, holds, with_seeds
from hopscope.measures.diversity.settings import FEWEST_OWNERS
from hopscope.uses.diversity.correlations import correlation, ranked

FEWEST_TO_JUDGE = 30
LEAST_RELIABILITY = 0.5
LEAST_AGREEMENT = 0.3
# Why an embedding is rejected, in the order of the checks.
REJECTIONS = ("few_owners", "at_chance", "low_coverage", "unreliable", "unchecked", "disagrees")


class Choice(NamedTuple):
    reference: str | None  # which of the REFERENCES judged
    models: pd.DataFrame  # the selected candidates, with `agreement`, `margin`, `spread` and `rejected`
    errors: Mapping[str, np.ndarray]  # by model, each owner's part in the margin of its agreement


def choose(
    candidates: pd.DataFrame, values: np.ndarray, references: Mapping[str, pd.Series], *, for_means: bool
) -> Choice:
    """Judge the `candidates`, each a model's grid point and seed, by their `values` for the sampled owners.

    Reliability only admits: a measure can repeat perfectly and mean nothing. The groups judge, since no
    embedding has seen them. If none agrees with them they may be the ones at fault, and the network judges.
    Where owners have too few items for any embedding to rank them reliably, one may still serve `for_means`.
    """
    rejected = pd.Series(None, candidates.index, "str")

    def reject(failed: pd.Series, reason: str) -> None:
        rejected[failed & rejected.isna()] = reason

    reject(candidates["measured"] < FEWEST_TO_JUDGE, "few_owners")
    reject(candidates["at_chance"], "at_chance")
    reject(candidates["measured"] < candidates["measured"][rejected.isna()].max() / 2, "low_coverage")
    reliable = candidates["reliability"] >= LEAST_RELIABILITY
    if reliable[rejected.isna()].any() or not for_means:
        reject(~reliable, "unreliable")

    candidates, shared = candidates.assign(rejected=rejected), ~np.isnan(values[rejected.isna()]).any(axis=0)
    choice = _judged(candidates, values, None, np.full(len(shared), np.nan))
    for name, reference in references.items():
        own = reference.where(shared).to_numpy()
        if choice.models["rejected"].notna().all() and np.isfinite(own).sum() >= FEWEST_TO_JUDGE:
            choice = _judged(candidates, values, name, own)
    return choice


def _judged(candidates: pd.DataFrame, values: np.ndarray, name: str | None, reference: np.ndarray) -> Choice:
    """Each model's mean agreement with one reference over its seeds, among the points that got furthest."""
    reached = candidates["rejected"].map(REJECTIONS.index, na_action="ignore").fillna(len(REJECTIONS))
    furthest = candidates[reached == reached.groupby(candidates["model"]).transform("max")]
    tests = max(furthest["model"][furthest["rejected"].isna()].nunique(), 1)
    critical, rows, errors = critical_value(np.isfinite(reference).sum() - 1, tests), {}, {}
    for model, points in furthest.groupby("model", sort=False):
        seeds = [_selected(own.index, values, reference) for _, own in points.groupby("seed")]
        found = [_agreement(ranks, reference) for _, ranks in seeds]
        agreements = pd.Series([rho for rho, _ in found])
        errors[str(model)], spread = (
            critical * np.mean([own for _, own in found], axis=0),
            Seeds(agreements.std(), len(seeds)),
        )
        margin = with_seeds(float(np.linalg.norm(errors[str(model)])), spread)
        rows[seeds[0][0]] = {"agreement": agreements.mean(), "margin": margin, "spread": spread}
    models = candidates.loc[list(rows)].join(pd.DataFrame(rows.values(), list(rows)))
    passes = (models["agreement"] >= LEAST_AGREEMENT) & holds(models["agreement"], models["margin"])
    models.loc[models["rejected"].isna() & ~passes, "rejected"] = "disagrees" if name else "unchecked"
    return Choice(name, models, errors)


def _selected(points: pd.Index, values: np.ndarray, reference: np.ndarray) -> tuple[int, np.ndarray]:
    """The best point, and the ranks to report: each half of the owners has the other half's best point."""
    ranks = pd.DataFrame([ranked(own) for own in values[points]]).rank(axis=1, pct=True).to_numpy()
    first = np.random.default_rng(0).random(len(reference)) < 0.5

    def best_on(owners: np.ndarray | slice) -> int:
        return int(np.argmax(np.nan_to_num([_agreement(own[owners], reference[owners])[0] for own in ranks])))

    return points[best_on(slice(None))], np.where(first, ranks[best_on(~first)], ranks[best_on(first)])


def _agreement(values: np.ndarray, reference: np.ndarray) -> tuple[float, np.ndarray]:
    """The rank correlation over the owners that have both, and each owner's part in its error."""
    both, errors = ~np.isnan(values + reference), np.zeros(len(values))
    if both.sum() < FEWEST_OWNERS:
        return np.nan, errors
    rho, errors[both] = correlation(ranked(values[both]), ranked(reference[both]))
    return rho, errors
