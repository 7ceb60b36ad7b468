"""Which embeddings compete, and where each stands among them."""

import numpy as np
import pandas as pd

from hopscope.comparison.margins import holds
from hopscope.comparison.verdicts import Standing, standings_table
from hopscope.measures import registry
from hopscope.models import registry as models
from hopscope.models.base import ModelParams
from hopscope.uses.reading.differences import margin_between, margin_of, over_orders
from hopscope.uses.reading.objections import is_usable, why_not
from hopscope.uses.reading.selection import CANDIDATE

FITTED = "trained on what is measured"
_MERIT = "How well distance shows how closely two are related (0 is chance, 1 perfect)"


def declared(method: str) -> type[ModelParams]:
    return models.load(method).Params


def with_standing(summary: pd.DataFrame) -> pd.DataFrame:
    """The summary with `comparable`, `eligible`, the leads, and the `overall` merit with its interval."""
    summary = summary.assign(fitted_to_classes=[declared(one).fitted_to_classes for one in summary["method"]])
    usable = pd.Series(map(is_usable, summary.to_dict("records")), summary.index)
    comparable = pd.concat([_comparable(rows, usable[rows.index]) for _, rows in summary.groupby("dataset")])
    summary = summary.assign(comparable=comparable, eligible=comparable & usable)
    eligible, headline = summary[summary["eligible"]], registry.headline().name
    competing = eligible[~eligible["fitted_to_classes"]]

    def leads(rows: pd.DataFrame, among: list[str], name: str = "merit") -> pd.Series:
        return _leads(rows, among, name).reindex(summary.index, fill_value="")

    by_distance = leads(competing, ["distance"])
    standing = {
        "lead": leads(competing, []),
        "distance_lead": leads(eligible, ["model"]),
        f"{headline}_lead": leads(competing[competing["decided_by"] == headline], ["distance"], headline),
        "best": by_distance == "best",
        "tied": by_distance == "tied",
    }
    return summary.assign(**standing).merge(_overall(summary), on=CANDIDATE)


def reading_standings(summary: pd.DataFrame) -> pd.DataFrame:
    """One dataset's bars: each model under the distance that suits it best."""
    standings = []
    for model, own in summary.sort_values("overall", ascending=False, kind="stable").groupby("model"):
        rows = own[own["distance"] == own["distance"].iloc[0]].to_dict("records")
        first, caveat = rows[0], ""
        if not any(row["eligible"] for row in rows):
            caveat = " or ".join(sorted({why_not(row) for row in rows if row["decided_by"]})) or "not scored"
        elif first["fitted_to_classes"]:
            caveat = FITTED
        figures = first["overall"], first["overall_low"], first["overall_high"]
        standings.append(Standing(str(model), *figures, first["distance"], caveat=caveat))
    return standings_table(_MERIT, standings)


def _comparable(rows: pd.DataFrame, usable: pd.Series) -> pd.Series:
    """Which of one dataset's rows were scored on the nodes that its verdict rests on.

    Those are the most nodes that any embedding which could be chosen has. If several sets of nodes are that
    large, none has a better claim, and no row is marked.
    """
    claims = next(
        some for some in (rows[usable & ~rows["fitted_to_classes"]], rows[usable], rows) if len(some)
    )
    largest = claims.loc[claims["nodes"] == claims["nodes"].max(), "node_set"].unique()
    return rows["node_set"].isin(largest) & (len(largest) == 1 or not usable.any())


def _overall(summary: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for embedding in over_orders(summary):
        merit, margin = embedding["merit"], margin_of(embedding, "merit")
        rows.append(
            [*(embedding[key] for key in CANDIDATE), merit, merit - margin, np.minimum(merit + margin, 1)]
        )
    return pd.DataFrame(rows, columns=[*CANDIDATE, "overall", "overall_low", "overall_high"])


def _leads(rows: pd.DataFrame, among: list[str], name: str) -> pd.Series:
    """Each row's word by the column `name`: best, tied or worse, within its dataset, order and `among`."""
    leads = {}
    for _, group in rows.groupby(["dataset", "order", *among]):
        leader = group.loc[group[name].idxmax()]
        for label, row in group.iterrows():
            behind = holds(leader[name] - row[name], margin_between(leader, row, name))
            leads[label] = "best" if label == leader.name else "worse" if behind else "tied"
    return pd.Series(leads, dtype="str")
