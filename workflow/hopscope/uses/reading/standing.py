"""Which embeddings compete, and where each stands among them in each order."""

import pandas as pd

from hopscope.comparison.decision import Standing, decide
from hopscope.measures import registry
from hopscope.models import registry as models
from hopscope.uses.reading.differences import margin_between
from hopscope.uses.reading.objections import is_usable


def with_standing(summary: pd.DataFrame) -> pd.DataFrame:
    """One dataset's summary with `comparable`, `eligible` and the leads."""
    fitted = [models.load(method).Params.fitted_to_classes for method in summary["method"]]
    summary = summary.assign(fitted_to_classes=fitted)
    usable = pd.Series(map(is_usable, summary.to_dict("records")), summary.index)
    comparable = _comparable(summary, usable)
    eligible, headline = summary[comparable & usable], registry.headline().name
    competing = eligible[~eligible["fitted_to_classes"]]

    def leads(rows: pd.DataFrame, among: list[str], name: str = "merit") -> pd.Series:
        return _leads(rows, among, name).reindex(summary.index, fill_value="")

    by_distance = leads(competing, ["distance"])
    return summary.assign(
        comparable=comparable,
        eligible=comparable & usable,
        lead=leads(competing, []),
        distance_lead=leads(eligible, ["model"]),
        best=by_distance == "best",
        tied=by_distance == "tied",
        **{f"{headline}_lead": leads(competing[competing["decided_by"] == headline], ["distance"], headline)},
    )


def _comparable(rows: pd.DataFrame, usable: pd.Series) -> pd.Series:
    """Which rows were scored on the nodes that the verdict rests on.

    Those are the most nodes that any embedding which could be chosen has. If several sets of nodes are that
    large, none has a better claim, and no row is marked.
    """
    claims = next(
        some for some in (rows[usable & ~rows["fitted_to_classes"]], rows[usable], rows) if len(some)
    )
    largest = claims.loc[claims["nodes"] == claims["nodes"].max(), "node_set"].unique()
    return rows["node_set"].isin(largest) & (len(largest) == 1 or not usable.any())


def _leads(rows: pd.DataFrame, among: list[str], name: str) -> pd.Series:
    """Each row's lead by the column `name`, within its order and `among`."""
    leads, by_label = dict[object, str](), rows.to_dict("index")
    for _, group in rows.groupby(["order", *among]):
        leads |= decide(
            name,
            [Standing("", value, value, value, row=label) for label, value in group[name].items()],
            lambda one, other: margin_between(by_label[one.row], by_label[other.row], name),
        ).leads()
    return pd.Series(leads, dtype="str")
