"""Mean ranks across datasets, and which models they tell apart (Demšar 2006; Benavoli et al. 2016)."""

import math
from collections.abc import Collection
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from hopscope.measures.bootstrap import CONFIDENCE

LEVEL = 1 - CONFIDENCE
_COLUMNS = ["use", "kind", "model", "baseline", "datasets", "complete", "mean_rank", "wins", "tied"]
_COLUMNS += ["tied_with", "members"]


def leaderboard(standings: pd.DataFrame, graphs: Collection[str] = ()) -> pd.DataFrame:
    """A row for each use, kind of dataset and model, from the stored decisions of every `dataset` and `use`.

    The `graphs` are ranked apart from the baskets, and each ranking takes two datasets. A rank is a place
    among all that ran on that dataset. Only the models that are `complete`, having run on each, are tested.
    """
    boards, kinds = [], standings["dataset"].isin(graphs).map({True: "graphs", False: "baskets"})
    for (use, kind), rows in standings.groupby(["use", kinds], sort=False):
        rows = model_rows(rows[rows.groupby("dataset")["value"].transform("count") > 0])
        if len(members := list(rows["dataset"].unique())) > 1:
            board = _board(rows)
            boards.append(board.assign(use=use, kind=kind, members=[members] * len(board)))
    return pd.concat(boards, ignore_index=True)[_COLUMNS] if boards else pd.DataFrame(columns=_COLUMNS)


def model_rows(standings: pd.DataFrame) -> pd.DataFrame:
    """Each model's one row on each dataset: the pick, or else its best that competed, or else its best."""
    order = np.lexsort([-standings["value"], standings["caveat"] != "", standings["lead"] != "best"])
    return standings.iloc[order].drop_duplicates(["dataset", "model"]).sort_index()


def datasets_needed(models: int) -> int:
    """The fewest datasets on which the tests can tell two of that many models apart."""
    # One model ahead on all n datasets has p = 2 / 2ⁿ, which Holm multiplies by the number of pairs.
    return math.floor(math.log2(2 * max(math.comb(models, 2), 1) / LEVEL)) + 1


def _board(rows: pd.DataFrame) -> pd.DataFrame:
    places, values = _places(rows)
    ranks = places.rank(axis=1)
    board = pd.DataFrame(
        {
            "baseline": rows.groupby("model")["baseline"].any(),
            "datasets": places.count(),
            "complete": places.notna().all(),
            "mean_rank": ranks.mean(),
            "wins": (rows["lead"] == "best").groupby(rows["model"]).sum(),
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


def _places(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """By dataset and model: its place, where lower is better, and its figure.

    A model that was set aside, as after a leak, comes last if its figure would put it ahead of all others.
    """
    by_dataset = rows.groupby("dataset")["value"]
    highest = rows["value"].where(rows["caveat"] == "").groupby(rows["dataset"]).transform("max")
    merit = by_dataset.rank().fillna(0) + (rows["value"] <= highest) * len(rows)
    rows = rows.assign(place=-merit, value=rows["value"].fillna(by_dataset.transform("min")))
    wide = rows.set_index(["dataset", "model"])
    return wide["place"].unstack(), wide["value"].unstack()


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
