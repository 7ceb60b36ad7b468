"""Mean ranks across datasets, and which models they tell apart (Demšar 2006; Benavoli et al. 2016)."""

import math
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from hopscope.measures.bootstrap import CONFIDENCE

LEVEL = 1 - CONFIDENCE
_COLUMNS = ["use", "model", "baseline", "datasets", "complete", "mean_rank", "wins", "tied", "tied_with"]


def leaderboard(standings: pd.DataFrame) -> pd.DataFrame:
    """A row for each use and model, from the standings of every `dataset` and `use`.

    A use needs two datasets. Only the models that are `complete`, with a figure on each of them, are ranked
    against each other and tested. Any other model gets the mean place that it would take among those.
    """
    boards = []
    for use, rows in standings.groupby("use", sort=False):
        rows = rows[rows.groupby("dataset")["value"].transform("count") > 0]
        if rows["dataset"].nunique() > 1:
            boards.append(_board(rows).assign(use=use))
    return pd.concat(boards, ignore_index=True)[_COLUMNS] if boards else pd.DataFrame(columns=_COLUMNS)


def datasets_needed(models: int) -> int:
    """The fewest datasets on which the tests can tell two of that many models apart."""
    # One model ahead on all n datasets has p = 2 / 2ⁿ, which Holm multiplies by the number of pairs.
    return math.floor(math.log2(2 * max(math.comb(models, 2), 1) / LEVEL)) + 1


def _board(rows: pd.DataFrame) -> pd.DataFrame:
    places, values, eligible = _places(rows)
    complete = places.columns[places.notna().all()]
    ranks = places[complete].rank(axis=1)
    for model in places.columns.difference(complete):
        ahead = places[complete].lt(places[model], axis=0).sum(axis=1)
        ranks[model] = (ahead + 1).where(places[model].notna() & (len(complete) > 0))
    board = pd.DataFrame(
        {
            "baseline": rows.groupby("model")["baseline"].any(),
            "datasets": places.count(),
            "complete": places.notna().all(),
            "mean_rank": ranks.mean(),
            "wins": (places.eq(places.min(axis=1), axis=0) & eligible).sum(),
        }
    ).sort_values(["complete", "mean_rank", "wins"], ascending=[False, True, False], kind="stable")
    ranked = list(board.index[board["complete"]])
    apart = _told_apart(ranks[ranked], values[ranked])
    board["tied_with"] = [
        [other for other in ranked if model in ranked and other != model and {model, other} not in apart]
        for model in board.index
    ]
    leading = {*board["tied_with"].iloc[0], *ranked[:1]}
    board["tied"] = board.index.isin(leading) & (len(leading) > 1)
    return board.reset_index(names="model")


def _places(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """By dataset and model: its place, its figure, and whether the verdict could have chosen it.

    A model that could not be chosen, as after a leak, or that has no figure, comes behind all others.
    """
    by_dataset = rows.groupby("dataset")["value"]
    eligible = (rows["caveat"].fillna("") == "") & rows["value"].notna()
    merit = by_dataset.rank().fillna(0) + eligible * len(rows)
    rows = rows.assign(
        place=-merit, eligible=eligible, value=rows["value"].fillna(by_dataset.transform("min"))
    )
    best = rows.sort_values("place").drop_duplicates(["dataset", "model"])  # of a model's distances
    wide = best.set_index(["dataset", "model"])
    return wide["place"].unstack(), wide["value"].unstack(), wide["eligible"].unstack(fill_value=False)


def _told_apart(ranks: pd.DataFrame, values: pd.DataFrame) -> list[set[str]]:
    """The pairs that differ by Wilcoxon's test with Holm's correction, if Friedman's finds any difference."""
    models = list(ranks.columns)
    if len(ranks) < datasets_needed(len(models)) or not (ranks.nunique(axis=1) > 1).any():
        return []
    if len(models) > 2 and stats.friedmanchisquare(*ranks.to_numpy().T).pvalue >= LEVEL:
        return []
    chances = {}
    for one, other in combinations(models, 2):
        gaps = (np.sign(ranks[other] - ranks[one]) * abs(values[one] - values[other])).to_numpy()
        chances[one, other] = stats.wilcoxon(gaps[gaps != 0]).pvalue if gaps.any() else 1.0
    apart: list[set[str]] = []
    for pair in sorted(chances, key=lambda pair: chances[pair]):
        if chances[pair] * (len(chances) - len(apart)) >= LEVEL:
            break
        apart.append(set(pair))
    return apart
