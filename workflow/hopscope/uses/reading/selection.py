"""Grid selection: by the lowest mean rank over the three orders, or by merit as the verdict averages it."""

import pandas as pd

from hopscope.measures.base import Metric
from hopscope.measures.merit import MERIT
from hopscope.proximity.settings import ORDERS
from hopscope.uses.reading.objections import fault

RUN = ["dataset", "model", "params", "point", "seed", "distance"]
CANDIDATE = ["dataset", "model", "distance"]


def rank_grid(scores: pd.DataFrame, measure: Metric) -> pd.DataFrame:
    """One row per grid point, with its `measure` (the mean over seeds) and its rank in each order."""
    by_merit = measure == MERIT
    if by_merit:  # an order with a fault counts as chance
        faulty = [bool(fault(row)) for row in scores[["cautions"]].to_dict("records")]
        by_point = scores.assign(faulty=faulty).groupby([*CANDIDATE, "point", "order"])
        scores = scores.assign(merit=scores["merit"].mask(by_point["faulty"].transform("any"), 0))
    by_order = (
        scores.groupby([*CANDIDATE, "point", "params", "order"])[measure.name].mean().unstack()[list(ORDERS)]
    )
    ascending = not measure.higher_is_better
    ranks = by_order.groupby(CANDIDATE).rank(ascending=ascending, na_option="bottom")
    grid = by_order.add_prefix("score_").join(ranks.add_prefix("rank_")).rename_axis(columns=None)
    grid = grid.assign(measure=measure.name, mean_rank=ranks.mean(axis=1), mean_score=by_order.mean(axis=1))
    ordered = grid.sort_values("mean_score", ascending=ascending, kind="stable")
    if not by_merit:
        ordered = ordered.sort_values("mean_rank", kind="stable")
    return grid.assign(selected=ordered.groupby(CANDIDATE).cumcount() == 0).reset_index()


def mark_selected(scores: pd.DataFrame, grid: pd.DataFrame) -> pd.DataFrame:
    point = [*CANDIDATE, "point"]
    return scores.merge(grid[[*point, "selected"]], on=point, validate="many_to_one")
