"""The smallest form of an embedding that is shown to recommend nearly as well as the original."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from hopscope.comparison.decision import Decision, Reason, Standing
from hopscope.comparison.margins import critical_value
from hopscope.core.errors import InputError
from hopscope.core.ids import counted
from hopscope.core.progress import progress
from hopscope.measures.retrieval.embeddings import rank_points
from hopscope.measures.retrieval.ranking import per_query
from hopscope.measures.retrieval.settings import RetrievalSettings
from hopscope.uses.recommending.decision import MANY_UNANSWERED
from hopscope.uses.serving.exported import Exported
from hopscope.uses.serving.recipes import ORIGINAL, recipes_for
from hopscope.uses.serving.settings import ShrinkSettings

COLUMNS = ["recipe", "dimensions", "bytes", "ndcg", "ratio", "ratio_low", "overlap"]
# Items that share a code tie, and an index breaks ties as it likes. This prior breaks them the worse way.
_RARER_FIRST = -1e-9
_SMALLER = 4  # the decision shows the sizes down to the pick's over this


class Trial(NamedTuple):
    """Every recipe on one set of held-out queries."""

    table: pd.DataFrame  # `COLUMNS` and `chosen`, the largest recipe first
    queries: int
    decision: Decision  # among the best recipes of each size

    @property
    def chosen(self) -> pd.Series:
        return self.table[self.table["chosen"]].iloc[0]


class Ratio(NamedTuple):
    """A recipe's mean NDCG over the original's."""

    value: float
    low: float


def try_recipes(exact: Exported, settings: ShrinkSettings) -> Trial:
    """Measure each recipe on the held-out queries, which none is fitted on, and choose one."""
    queries, ranking = exact.queries, RetrievalSettings(k=settings.k, seed=settings.seed)

    def served(form: Exported, prior: float) -> tuple[np.ndarray, np.ndarray]:
        result = rank_points(queries, form.points, ranking, (prior,), keep_lists=True).iloc[0]
        return per_query(queries, result, "ndcg"), result["lists"]

    (original, lists), width = served(exact, 0.0), exact.points.items.shape[1]
    if not original.any():
        raise InputError(
            f"The vectors put no held-out item in any top {settings.k}, so there is no NDCG to keep. "
            "Check them with `hopscope evaluate`."
        )
    recipes = [recipe for recipe in recipes_for(width) if recipe != ORIGINAL]
    rows = [(ORIGINAL.name, width, 4 * width, original.mean(), 1.0, 1.0, 1.0)]
    for recipe in progress(recipes, "Trying recipes"):
        form = exact.shrunk(recipe)
        ndcg, own_lists = served(form, _RARER_FIRST)
        size, ratio = form.index.sa_code_size(), ratio_of(ndcg, original, len(recipes))
        rows.append(
            (recipe.name, recipe.directions or width, size, ndcg.mean(), *ratio, _overlap(lists, own_lists))
        )
    table = pd.DataFrame(rows, columns=COLUMNS)
    table["ratio_low"] = np.minimum(table["ratio_low"], _without_luck(table))
    table = table.sort_values(["bytes", "ratio_low"], ascending=[False, True], ignore_index=True)
    decision = _decided(table, settings, float(1 - exact.points.answerable.mean()))
    chosen = table.index.map(decision.leads().get) == "best"
    return Trial(table.assign(chosen=chosen), len(original), decision)


def _without_luck(table: pd.DataFrame) -> pd.Series:
    """Each ratio, but no higher than that of the same directions with the most bits.

    Rounding can reorder a few popular items for the better. That helps every query of one test alike, so no
    margin over queries sees it, and it is gone with the next model or the next week.
    """
    finest = table.sort_values("bytes").groupby("dimensions")["ratio"].transform("last")
    return table["ratio"].clip(upper=finest)


def _decided(table: pd.DataFrame, settings: ShrinkSettings, unanswered: float) -> Decision:
    """The pick is the smallest recipe that is shown to keep enough, which may be the original."""
    least, original = 1 - settings.max_loss, table["ndcg"][0]
    chosen, best = table[table["ratio_low"] >= least].iloc[-1], table.drop_duplicates("bytes", keep="last")
    best = best[best["bytes"] >= chosen["bytes"] / _SMALLER]
    ranked = (
        Standing(
            row.recipe,
            row.ndcg,
            row.ratio_low * original,
            row.ndcg,
            caveat="" if row.ratio_low >= least else f"may lose over {100 * settings.max_loss:g}%",
            label=f"{row.recipe} ({counted(row.bytes, 'byte', 'bytes')})",
            row=row.Index,
            lead="best" if row.Index == chosen.name else "",
        )
        for row in best.itertuples()
    )
    promising = best[(best["bytes"] < chosen["bytes"]) & (_without_luck(table)[best.index] >= least)]
    reasons = [Reason("promising", "limits", {"recipe": recipe}) for recipe in promising["recipe"].tail(1)]
    if unanswered >= MANY_UNANSWERED:
        reasons.append(Reason("unanswered", "voids", {"share": unanswered}))
    return Decision(f"NDCG@{settings.k}", tuple(ranked), tuple(reasons))


def ratio_of(ndcg: np.ndarray, original: np.ndarray, tried: int) -> Ratio:
    """The ratio of paired means, with a lower bound that holds for all the `tried` recipes at once.

    Few queries differ, and among few queries none may, which would leave no margin at all. So the bound is
    taken as if two more queries had been seen, and each had lost a typical hit. Where losses are rare and
    large, a sample with few of them also looks steady, so the margin has Johnson's term for that skew.
    """
    before, after = np.append(original, [original[original > 0].mean()] * 2), np.append(ndcg, [0, 0])
    ratio = after.mean() / before.mean()
    residuals = after - ratio * before
    spread, critical = np.sqrt(np.sum(residuals**2)), critical_value(len(original), tried)
    skew = max(-np.sum(residuals**3) / spread**3, 0) if spread else 0
    margin = (critical + skew * (2 * critical**2 + 1) / 6) * spread / before.sum()
    return Ratio(ndcg.mean() / original.mean(), max(ratio - margin, 0))


def _overlap(lists: np.ndarray, others: np.ndarray) -> float:
    """The share of the items of `lists` that are in the same query's row of `others`."""
    both = np.sort(np.hstack([lists, others]), axis=1)
    return float(
        np.count_nonzero((both[:, 1:] == both[:, :-1]) & (both[:, 1:] >= 0)) / np.count_nonzero(lists >= 0)
    )
