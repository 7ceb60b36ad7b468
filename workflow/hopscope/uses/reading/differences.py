"""Each model's scores over its seeds, and which differences between models hold."""

import json
from itertools import permutations

import numpy as np
import pandas as pd

from hopscope.comparison.margins import Seeds, judged, with_seeds
from hopscope.measures import bootstrap, registry
from hopscope.measures.base import Row
from hopscope.proximity.settings import ORDERS
from hopscope.uses.reading.selection import CANDIDATE

_SHARED = [
    "method",
    "permutations",
    "point",
    "params",
    "nodes",
    "targets",
    "sampled",
    "missing_vectors",
    "reason",
]
_COMPARISON_COLUMNS = [
    *["dataset", "order", "model", "distance", "other_model", "other_distance"],
    *["difference", "margin", "verdict"],
]


def over_seeds(selected: pd.DataFrame) -> pd.DataFrame:
    """One row per dataset, model, distance and order, with the mean of each column and of its replicates."""
    rows, columns = [], [column for name, column in registry.columns().items() if name in selected]
    for keys, runs in selected.groupby([*CANDIDATE, "order"]):
        row = dict(zip([*CANDIDATE, "order"], keys, strict=True)) | runs.iloc[0][_SHARED].to_dict()
        for column in columns:
            name, values = column.name, runs[column.name]
            row[name] = values.all() if values.dtype == bool else values.mean()
            if f"{name}_replicates" in runs:
                replicates = np.mean(list(runs[f"{name}_replicates"]), axis=0)
                row[f"{name}_low"], row[f"{name}_high"] = bootstrap.interval(
                    row[name], replicates, column.limits
                )
                row |= {f"{name}_seed_std": values.std(), f"{name}_replicates": replicates}
        # One seed's figures and wording stand for each caution.
        figures = {
            code: found for text in runs["caution_figures"] for code, found in json.loads(text).items()
        }
        lines = {
            code: line
            for codes, text in zip(runs["cautions"], runs["warnings"], strict=True)
            for code, line in zip(codes, text.splitlines(), strict=True)
        }
        row |= {"seeds": len(runs), "cautions": list(figures), "caution_figures": json.dumps(figures)}
        rows.append(row | {"warnings": "\n".join(lines.values())})
    summary = pd.DataFrame(rows).sort_values("order", key=lambda orders: orders.map(ORDERS.index))
    # A score of fewer nodes measures something else, so it is not compared with a fuller one.
    summary["comparable"] = summary["nodes"] == summary.groupby("dataset")["nodes"].transform("max")
    return summary.sort_values(CANDIDATE, kind="stable", ignore_index=True)


def compare_models(summary: pd.DataFrame) -> pd.DataFrame:
    """Every ordered pair of scored candidates in a dataset and order, as better, worse or tied."""
    rows, name = [], registry.headline().name
    scored = summary[summary["comparable"]].dropna(subset=name)
    for (dataset, order), candidates in scored.groupby(["dataset", "order"], sort=False):
        for one, other in permutations(candidates.to_dict("records"), 2):
            difference, margin = one[name] - other[name], margin_between(one, other, name)
            names = [one["model"], one["distance"], other["model"], other["distance"]]
            rows.append([dataset, order, *names, difference, margin, judged(difference, margin)])
    return pd.DataFrame(rows, columns=_COMPARISON_COLUMNS)


def margin_between(one: Row, other: Row, name: str) -> float:
    """The paired bootstrap's margin and Welch's over seeds, in quadrature. Without a bootstrap it is NaN."""
    replicates, spread = f"{name}_replicates", f"{name}_seed_std"
    paired = bootstrap.margin(one[name] - other[name], one[replicates] - other[replicates])
    return with_seeds(paired, *(Seeds(row[spread], row["seeds"]) for row in (one, other)))
