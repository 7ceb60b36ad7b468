"""Which measure decides each order, and where each embedding stands by it.

The headline score decides, unless a caution calls it inconclusive. Then the measures that stand in for it
do. Either way `merit` runs from 0 at chance to 1, so that orders can be averaged.
"""

import numpy as np
import pandas as pd

from hopscope.comparison.margins import holds
from hopscope.measures import registry
from hopscope.measures.base import Metric
from hopscope.models import registry as models
from hopscope.models.base import ModelParams
from hopscope.uses.reading.differences import margin_between
from hopscope.uses.reading.objections import objection


def declared(method: str) -> type[ModelParams]:
    return models.load(method).Params


def with_standing(summary: pd.DataFrame) -> pd.DataFrame:
    """Adds `decided_by`, `merit`, `eligible`, `lead` and `distance_lead`, `best` and `tied`."""
    judged = pd.concat([_judge(rows) for _, rows in summary.groupby(["dataset", "order"])]).loc[summary.index]
    competing = judged[judged["eligible"] & ~judged["fitted_to_classes"]]
    by_distance = _leads(competing, ["distance"]).reindex(judged.index)
    return judged.assign(
        lead=_leads(competing, []).reindex(judged.index, fill_value=""),
        distance_lead=_leads(judged[judged["eligible"]], ["model"]).reindex(judged.index, fill_value=""),
        best=by_distance == "best",
        tied=by_distance == "tied",
    )


def _judge(rows: pd.DataFrame) -> pd.DataFrame:
    """For one dataset and order."""
    records, main = rows.to_dict("records"), registry.headline()
    sound = np.array([not objection(row) for row in records])
    compared = rows[rows["comparable"]]
    inconclusive = compared[main.name].isna().any() or any(
        registry.with_severity(codes, "inconclusive") for codes in compared["cautions"]
    )
    deciding = [main]
    if inconclusive:
        others = (one for one in registry.columns().values() if records[0]["order"] in one.stands_in)
        deciding = [one for one in others if compared[one.name].notna().all()]
    judged = rows.assign(
        decided_by=" and ".join(one.name for one in deciding),
        eligible=sound & bool(deciding),
        fitted_to_classes=[declared(method).fitted_to_classes for method in rows["method"]],
    )
    if not deciding:
        return judged.assign(merit=np.nan)
    merits, replicates, spreads = zip(*(_from_chance(rows, one) for one in deciding), strict=True)
    return judged.assign(
        merit=np.mean(merits, axis=0),
        merit_replicates=list(np.mean(replicates, axis=0)),
        merit_seed_std=np.mean(spreads, axis=0),  # at most this, however the measures go together
    )


def _from_chance(rows: pd.DataFrame, column: Metric) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One chance level serves for all rows, so that their order is that of the column itself."""
    chance = np.nan_to_num(rows[column.chance].mean()) if column.chance else 0.0
    room, name = max(column.limits[1] - chance, 1e-9), column.name
    values, replicates = rows[name].to_numpy(), np.array(list(rows[f"{name}_replicates"]))
    return (values - chance) / room, (replicates - chance) / room, rows[f"{name}_seed_std"].to_numpy() / room


def _leads(rows: pd.DataFrame, among: list[str]) -> pd.Series:
    """best, tied or worse, within each dataset, order and value of `among`."""
    leads = {}
    for _, group in rows.groupby(["dataset", "order", *among]):
        leader = group.loc[group["merit"].idxmax()]
        for label, row in group.iterrows():
            behind = holds(leader["merit"] - row["merit"], margin_between(leader, row, "merit"))
            leads[label] = "best" if label == leader.name else "worse" if behind else "tied"
    return pd.Series(leads, dtype="str")
