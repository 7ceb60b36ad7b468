"""Choosing a prior and a grid point on one half of the queries, and measuring them on the other."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.retrieval.ranking import gains, half_totals, per_query
from hopscope.measures.retrieval.settings import RANKED, TOP_MEASURES, RetrievalSettings

_SETTING = ["point", "params", "prior", "half_life"]
_UNLABELLED = {
    "distance": "",
    "query": "mean",
    "point": "",
    "params": "{}",
    "seed": 0,
    "baseline": False,
    "served": False,
    "at_chance": False,
    "strangers": 0,
    "half_life": np.nan,
    "merit": None,
    "ranks_among": None,
}
_LABELS = ["model", "distance", *_SETTING, "query", "served", "baseline", "offerable", "at_chance"]


@dataclass(frozen=True, eq=False)
class Recommender:
    """One row of the retrieval table. Its figures are means over seeds.

    `label` has the setting that is best on all queries, which is the one to use. Each query was answered
    by the setting that is best on the other half.
    """

    label: dict[str, Any]
    gains: dict[str, np.ndarray]  # by measure of RANKED, also as MEASURE_among, for each wanted item
    values: dict[str, np.ndarray]  # by measure, for each query
    can_offer: np.ndarray  # for each item of the catalogue
    by_seed: pd.DataFrame  # each measure's mean, `catalogue_share` and a graph's `roc_auc`


def cross_fitted(
    queries: Queries, parts: Iterable[pd.DataFrame], settings: RetrievalSettings, select_by: str
) -> Iterator[Recommender]:
    """Each model's recommender under each query and distance, and a second where priors are tuned."""
    labelled = [
        part.assign(**{key: v for key, v in _UNLABELLED.items() if key not in part}) for part in parts
    ]
    results = pd.concat([part for part in labelled if len(part)], ignore_index=True)
    halves = queries.halves(settings.seed)
    totals = half_totals(queries, results["ranks"], select_by, settings)
    for row, merit in results["merit"].dropna().items():  # of a setting that was chosen by a cheaper trial
        totals[row] = merit
    results = results.assign(half_0=totals[:, 0], half_1=totals[:, 1]).sort_values("seed", kind="stable")
    for _, runs in results.groupby(["baseline", "model", "query", "distance"], sort=False):
        several_priors = runs["prior"].nunique() > 1
        if several_priors:
            yield _fitted(queries, runs[runs["prior"] == 0], halves, tuned=False)
        yield _fitted(
            queries, runs, halves, tuned=several_priors or (runs["baseline"].any() and len(runs) > 1)
        )


def _fitted(queries: Queries, runs: pd.DataFrame, halves: np.ndarray, *, tuned: bool) -> Recommender:
    tried = [seeds for _, seeds in runs.groupby(_SETTING, sort=False, dropna=False)]
    merit = np.array([seeds[["half_0", "half_1"]].mean() for seeds in tried])
    for_half_1, for_half_0 = (tried[best].itertuples() for best in merit.argmax(axis=0))
    found, values, wholes = [], [], []
    for first, second in zip(for_half_0, for_half_1, strict=True):
        result = {"k": first.k, "ranks": np.where(halves[queries.askers], second.ranks, first.ranks)}
        found.append({measure: gains(result["ranks"], measure).astype(np.float32) for measure in RANKED})
        among = np.zeros_like(first.ranks)  # a list has one order
        if first.ranks_among is not None:
            among = np.where(halves[queries.askers], second.ranks_among, first.ranks_among)
        found[-1] |= {f"{measure}_among": gains(among, measure).astype(np.float32) for measure in RANKED}
        values.append(
            {measure: per_query(queries, result, measure) for measure in TOP_MEASURES}
            | {"matched_auc": np.where(halves, second.matched_auc, first.matched_auc)}
        )
        wholes.append({"catalogue_share": np.mean((first.offered & 1 | second.offered & 2) > 0)})
        if queries.graph:
            wholes[-1]["roc_auc"] = np.mean([getattr(run, "roc_auc", np.nan) for run in (first, second)])
    means = [
        {measure: pd.Series(one, dtype=float).mean() for measure, one in seed.items()} for seed in values
    ]
    chosen = tried[merit.sum(axis=1).argmax()].iloc[0]
    label = chosen[[*_LABELS, "queries_without_vector"]].to_dict() | _grid(runs, chosen)
    label |= {"test_only_vectors": chosen["strangers"], "tuned": tuned, "seeds": len(values)}
    by_seed = pd.DataFrame(means).join(pd.DataFrame(wholes))
    return Recommender(label, _over_seeds(found), _over_seeds(values), chosen["can_offer"], by_seed)


def _over_seeds(seeds: list[dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
    return {measure: np.mean([seed[measure] for seed in seeds], axis=0) for measure in seeds[0]}


def setting_of(run: Any) -> dict[str, Any]:
    """A row's parameters, with its prior and any half-life of that."""
    timed = {"half_life": run.half_life} if run.prior and pd.notna(run.half_life) else {}
    return json.loads(run.params) | {"prior": run.prior} | timed


def _grid(runs: pd.DataFrame, chosen: pd.Series) -> dict[str, str]:
    """The values that were `tried`, and the chosen ones that lie `at_edge` of them, as JSON by parameter."""
    points = list(map(setting_of, runs.itertuples()))
    tried, at_edge = {}, {}
    for name, value in setting_of(chosen).items():
        values = list({json.dumps(point[name]): point[name] for point in points if name in point}.values())
        numeric = all(type(one) in (int, float) for one in values)
        if len(values) > 1:
            tried[name] = sorted(values) if numeric else values
            # No parameter but the prior can go below 0.
            if numeric and value in (min(values), max(values)) and value != 0:
                at_edge[name] = value
    return {"tried": json.dumps(tried), "at_edge": json.dumps(at_edge)}
