"""Each model's scores over its seeds, and which differences between models hold."""

import json
from itertools import permutations

import numpy as np
import pandas as pd

from hopscope.comparison.margins import Seeds, judged, with_seeds
from hopscope.measures import bootstrap, registry
from hopscope.measures.base import Row
from hopscope.proximity.settings import ORDERS
from hopscope.uses.reading.objections import is_usable
from hopscope.uses.reading.selection import CANDIDATE

# The seed of a randomised solver alone moves merit by nearly this, and pairing would show such a gap as real.
_LEAST_MERIT_MARGIN = 0.01
_SHARED = [
    *("method", "permutations", "params", "nodes", "targets", "sampled", "missing_vectors", "reason"),
    "decided_by",
]
_COMPARISON_COLUMNS = [
    *("dataset", "order", "model", "distance", "other_model", "other_distance"),
    *("difference", "margin", "verdict", "merit_difference", "merit_margin", "merit_verdict"),
]


def over_seeds(scores: pd.DataFrame) -> pd.DataFrame:
    """One row per dataset, model, distance, point and order, with each column's mean over the seeds."""
    rows, columns = [], registry.columns_of(scores.columns).values()
    keys = [*CANDIDATE, "point", "order"]
    for values_of_keys, runs in scores.groupby(keys):
        row = dict(zip(keys, values_of_keys, strict=True)) | runs.iloc[0][_SHARED].to_dict()
        for column in columns:
            name, values = column.name, runs[column.name]
            row[name] = values.all() if values.dtype == bool else values.mean()
            if f"{name}_replicates" in runs:
                replicates = np.mean(list(runs[f"{name}_replicates"]), axis=0)
                row[f"{name}_low"], row[f"{name}_high"] = bootstrap.interval(
                    row[name], replicates, column.limits
                )
                row |= {f"{name}_seed_std": values.std(), f"{name}_replicates": replicates}
        # One seed's figures stand for each caution.
        figures = {
            code: found for text in runs["caution_figures"] for code, found in json.loads(text).items()
        }
        row |= {"seeds": len(runs), "cautions": list(figures), "caution_figures": json.dumps(figures)}
        rows.append(row | {"node_set": "+".join(sorted(set(runs["node_set"])))})
    points = pd.DataFrame(rows).sort_values("order", key=lambda orders: orders.map(ORDERS.index))
    return points.sort_values([*CANDIDATE, "point"], kind="stable", ignore_index=True)


def over_orders(points: pd.DataFrame) -> list[Row]:
    """Each embedding's mean merit over the orders, highest first, with its `rows` of `over_seeds`.

    An order in which the embedding has a fault counts as chance.
    """
    embeddings = []
    for _, own in points.groupby([*CANDIDATE, "point"]):
        rows = own.to_dict("records")
        usable, orders = list(filter(is_usable, rows)), sum(bool(row["decided_by"]) for row in rows) or np.nan
        means = {
            "merit": sum(row["merit"] for row in usable),
            "merit_replicates": sum(
                (row["merit_replicates"] for row in usable), np.zeros(len(rows[0]["merit_replicates"]))
            ),
            # At most these, however the orders go together.
            "merit_seed_std": sum(row["merit_seed_std"] for row in usable),
            "merit_chance_std": sum(row["merit_chance_std"] for row in usable),
        }
        embeddings.append(
            rows[0]
            | {name: total / orders for name, total in means.items()}
            | {"rows": rows, "usable": bool(usable), "permutations": min(own["permutations"])}
        )
    return sorted(embeddings, key=lambda embedding: -np.nan_to_num(embedding["merit"], nan=-np.inf))


def compare_models(summary: pd.DataFrame) -> pd.DataFrame:
    """Every ordered pair of embeddings that were scored on the same nodes, as better, worse or tied.

    Each pair is compared in each order, by the headline score and by merit.
    """
    rows, headline = [], registry.headline().name
    scored = summary.dropna(subset=headline)
    for (dataset, order, _), candidates in scored.groupby(["dataset", "order", "node_set"], sort=False):
        for one, other in permutations(candidates.to_dict("records"), 2):
            rows.append([dataset, order, one["model"], one["distance"], other["model"], other["distance"]])
            for name in (headline, "merit"):
                difference, margin = one[name] - other[name], margin_between(one, other, name)
                rows[-1] += [difference, margin, judged(difference, margin)]
    return pd.DataFrame(rows, columns=_COMPARISON_COLUMNS)


def margin_between(one: Row, other: Row, name: str) -> float:
    """The margin of a difference: the paired bootstrap's, with that of what else varies. NaN without one."""
    replicates = f"{name}_replicates"
    paired = bootstrap.margin(one[name] - other[name], one[replicates] - other[replicates])
    margin = with_seeds(paired, *_draws(one, name), *_draws(other, name))
    return float(np.maximum(margin, _LEAST_MERIT_MARGIN)) if name == "merit" else margin


def margin_of(row: Row, name: str) -> float:
    """The margin of one embedding's own figure."""
    return with_seeds(bootstrap.margin(row[name], row[f"{name}_replicates"]), *_draws(row, name))


def _draws(row: Row, name: str) -> list[Seeds]:
    """What a figure is a mean over: the seeds, and for merit the permutations behind its chance level."""
    seeds = Seeds(row[f"{name}_seed_std"], row["seeds"])
    return [seeds, Seeds(row["merit_chance_std"], row["permutations"])] if name == "merit" else [seeds]
