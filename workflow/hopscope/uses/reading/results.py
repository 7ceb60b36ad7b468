"""One dataset's scores, ranked: the selected grid points, their comparisons and the decision."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from hopscope.comparison.decision import Decision, Reason
from hopscope.measures.base import Metric
from hopscope.measures.merit import FRESH_MERIT, MERIT
from hopscope.measures.score import without_replicates
from hopscope.uses.reading.decision import reading_decision
from hopscope.uses.reading.differences import compare_models, over_seeds
from hopscope.uses.reading.fresh import NOT_FRESH, deciding_scores
from hopscope.uses.reading.merit import with_merit
from hopscope.uses.reading.selection import RUN, mark_selected, rank_grid
from hopscope.uses.reading.standing import with_standing

_OF_STANDING = ["comparable", "eligible", "lead", "distance_lead", "best", "tied"]
_OF_PAIR = ["order", "model", "distance", "other_model", "other_distance"]


class Ranking(NamedTuple):
    scores: pd.DataFrame  # per model, grid point, seed, distance and order
    grid: pd.DataFrame  # per model, distance and grid point
    summary: pd.DataFrame  # per model, distance and order: the selected point over its seeds
    comparisons: pd.DataFrame  # per order and ordered pair of (model, distance)
    decision: Decision


def rank_models(
    scores: pd.DataFrame,
    select_by: Metric = MERIT,
    known: Sequence[Reason] = (),
    fresh: pd.DataFrame | None = None,
) -> Ranking:
    """`scores` has the columns of RUN, `method`, and those of `score_vectors`. Any `fresh` scores decide."""
    scores = with_merit(scores)
    if fresh is None:
        return _ranked(scores.assign(merit_fresh=np.nan), rank_grid(scores, select_by), known)
    fresh, keys = with_merit(fresh), [*RUN, "order"]
    scores = scores.merge(fresh.set_index(keys)["merit"].rename(FRESH_MERIT.name), "left", keys)
    deciding = deciding_scores(scores, fresh)
    if select_by == MERIT:
        # A model without fresh scores still has a best point of its own.
        tested = deciding["cautions"].map(lambda codes: NOT_FRESH not in codes)
        grid = rank_grid(pd.concat([deciding[tested], scores[~tested]]), MERIT).assign(
            measure=FRESH_MERIT.name
        )
    else:
        grid = rank_grid(scores, select_by)
    return _beside(_ranked(scores, grid), _ranked(deciding, grid, known, FRESH_MERIT))


def _ranked(
    scores: pd.DataFrame, grid: pd.DataFrame, known: Sequence[Reason] = (), measure: Metric = MERIT
) -> Ranking:
    scores = mark_selected(scores, grid)
    summary = with_standing(over_seeds(scores[scores["selected"]]))
    decision = reading_decision(summary, measure.label, known)
    names = {"value": "overall", **{key: f"overall_{key}" for key in ("low", "high", "lead", "caveat")}}
    overall = pd.DataFrame(decision.ranked)[["model", "distance", *names]].rename(columns=names)
    shown = without_replicates(summary).merge(overall, on=["model", "distance"])
    return Ranking(without_replicates(scores), grid, shown, compare_models(summary), decision)


def _beside(own: Ranking, fresh: Ranking) -> Ranking:
    """The `own` figures, with the `fresh` ones beside them and every standing from those."""
    standing = fresh.summary[[*_OF_STANDING, "overall_lead", "overall_caveat"]]
    figures = fresh.summary[["overall", "cautions"]].add_suffix("_fresh")
    pairs = fresh.comparisons.set_index(_OF_PAIR).filter(like="merit_")
    pairs.columns = pairs.columns.str.replace(MERIT.name, FRESH_MERIT.name)
    return own._replace(
        summary=own.summary.assign(**standing, **figures),
        comparisons=own.comparisons.join(pairs, on=_OF_PAIR),
        decision=_with_own_merit(fresh.decision, own.decision),
    )


def _with_own_merit(fresh: Decision, own: Decision) -> Decision:
    """The decision, with how much of the pick's own merit held, and who was not tested and may be better."""
    merits = {one.name: one for one in own.ranked}
    reasons = [*fresh.reasons]
    if fresh.pick:
        reasons.insert(0, Reason("own_merit", "limits", {"merit": merits[fresh.pick.name].value}))
    untested = [one for one in fresh.ranked if np.isnan(one.value) and not merits[one.name].caveat]
    if models := list(dict.fromkeys(one.model for one in untested)):
        reasons.append(Reason(NOT_FRESH, "voids", {"models": models}))
    return replace(fresh, reasons=tuple(reasons))
