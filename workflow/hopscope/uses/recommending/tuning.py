"""Choosing a prior and a grid point on one half of the queries, and measuring them on the other."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.retrieval.ranking import averaging, gains
from hopscope.measures.retrieval.settings import RANKED, RetrievalSettings

_SETTING = ["point", "params", "prior"]
_UNLABELLED = {
    "distance": "",
    "point": "",
    "params": "{}",
    "seed": 0,
    "baseline": False,
    "strangers": 0,
}


@dataclass(frozen=True, eq=False)
class Recommender:
    """One row of the retrieval table. Its figures are means over seeds.

    `label` has the setting that is best on all queries, which is the one to use. Each query was answered
    by the setting that is best on the other half.
    """

    label: dict[str, Any]
    gains: dict[str, np.ndarray]  # by measure, for each wanted item
    matched_auc: np.ndarray  # for each query
    by_seed: pd.DataFrame  # each measure's mean, and `catalogue_share`


def cross_fitted(
    queries: Queries, parts: Iterable[pd.DataFrame], settings: RetrievalSettings, select_by: str
) -> Iterator[Recommender]:
    """For each model and distance, the recommender without a prior and the tuned one, or the only one."""
    labelled = [
        part.assign(**{key: v for key, v in _UNLABELLED.items() if key not in part}) for part in parts
    ]
    results = pd.concat([part for part in labelled if len(part)], ignore_index=True)
    halves = queries.halves(settings.seed)
    means = {measure: averaging(queries, measure, settings.k) for measure in RANKED}
    to_halves = np.stack([halves == 0, halves == 1]) @ means[select_by]
    totals = np.array([to_halves @ gains(ranks, select_by) for ranks in results["ranks"]])
    results = results.assign(half_0=totals[:, 0], half_1=totals[:, 1]).sort_values("seed", kind="stable")
    entry_halves = np.repeat(halves, np.diff(queries.wanted.indptr))

    def fitted(runs: pd.DataFrame, tuned: bool) -> Recommender:
        tried = [seeds for _, seeds in runs.groupby(_SETTING, sort=False)]
        merit = np.array([seeds[["half_0", "half_1"]].mean() for seeds in tried])
        for_half_1, for_half_0 = (tried[best].itertuples() for best in merit.argmax(axis=0))
        total, aucs, by_seed = (
            {measure: np.zeros(len(entry_halves), np.float32) for measure in RANKED},
            [],
            [],
        )
        for first, second in zip(for_half_0, for_half_1, strict=True):
            ranks = np.where(entry_halves, second.ranks, first.ranks)
            aucs.append(np.where(halves, second.matched_auc, first.matched_auc))
            figures = {"catalogue_share": np.mean((first.offered & 1 | second.offered & 2) > 0)}
            for measure in RANKED:
                found = gains(ranks, measure)
                total[measure] += found
                figures[measure] = (means[measure] @ found).mean()
            by_seed.append(figures | {"matched_auc": pd.Series(aucs[-1], dtype=float).mean()})
        chosen = tried[merit.sum(axis=1).argmax()].iloc[0]
        kept = [
            "model",
            "distance",
            *_SETTING,
            "baseline",
            "offerable",
            "queries_without_vector",
            "strangers",
        ]
        return Recommender(
            chosen[kept].rename({"strangers": "test_only_vectors"}).to_dict()
            | {"tuned": tuned, "seeds": len(aucs)},
            {measure: found / len(aucs) for measure, found in total.items()},
            np.mean(aucs, axis=0),
            pd.DataFrame(by_seed),
        )

    for _, runs in results.groupby(["baseline", "model", "distance"], sort=False):
        several_priors = runs["prior"].nunique() > 1
        if several_priors:
            yield fitted(runs[runs["prior"] == 0], False)
        yield fitted(runs, several_priors or (runs["baseline"].any() and len(runs) > 1))
