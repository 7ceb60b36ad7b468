"""One dataset's scores, ranked: the selected grid points, their comparisons and the decision."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from hopscope.comparison.decision import Decision, Reason
from hopscope.measures.base import Metric
from hopscope.measures.merit import MERIT
from hopscope.measures.score import without_replicates
from hopscope.uses.reading.decision import reading_decision
from hopscope.uses.reading.differences import compare_models, over_seeds
from hopscope.uses.reading.merit import with_merit
from hopscope.uses.reading.selection import mark_selected, rank_grid
from hopscope.uses.reading.standing import with_standing

RUN = ["dataset", "model", "params", "point", "seed", "distance"]


class Ranking(NamedTuple):
    scores: pd.DataFrame  # per model, grid point, seed, distance and order
    grid: pd.DataFrame  # per model, distance and grid point
    summary: pd.DataFrame  # per model, distance and order: the selected point over its seeds
    comparisons: pd.DataFrame  # per order and ordered pair of (model, distance)
    decision: Decision


def rank_models(scores: pd.DataFrame, select_by: Metric = MERIT, known: Iterable[Reason] = ()) -> Ranking:
    """`scores` has the columns of RUN, `method`, and those of `score_vectors`."""
    scores = with_merit(scores)
    grid = rank_grid(scores, select_by)
    scores = mark_selected(scores, grid)
    summary = with_standing(over_seeds(scores[scores["selected"]]))
    decision = reading_decision(summary, MERIT.label, known)
    shown = without_replicates(summary).merge(_overall(decision), on=["model", "distance"])
    return Ranking(without_replicates(scores), grid, shown, compare_models(summary), decision)


def _overall(decision: Decision) -> pd.DataFrame:
    names = {"value": "overall", **{key: f"overall_{key}" for key in ("low", "high", "lead", "caveat")}}
    return pd.DataFrame(decision.ranked)[["model", "distance", *names]].rename(columns=names)
