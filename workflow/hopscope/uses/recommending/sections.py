"""Held-out retrieval as tables and a figure."""

from functools import partial
from typing import Any

import pandas as pd

from hopscope.core.words import MISSING, count, decimal, interval
from hopscope.report.markup import Column, Strong, Table, filled
from hopscope.report.sections import Picture, Section

_SLICES = {
    "popularity": "the wanted item's count in train",
    "group": "the wanted item's group",
    "length": "the number of given items",
}
_SLICES_SHOWN = 6


def sections(
    table: pd.DataFrame, slices: pd.DataFrame, interpretability: pd.DataFrame | None = None
) -> list[Section]:
    """For one dataset. `interpretability` has `model`, `distance` and `I`, averaged over its rows."""
    overall: list[str | Table | Picture] = [retrieval_table(table)]
    if interpretability is not None:
        scores = interpretability.groupby(["model", "distance"], as_index=False)["I"].mean()
        points = table[~table["baseline"]].merge(scores.dropna(), on=["model", "distance"])
        if len(points):
            overall.append(_picture(points, table[table["baseline"]]))
    parts = slice_tables(table, slices)
    return [Section("Recommending", overall), Section("Where each recommender does well", parts)]


def slice_tables(table: pd.DataFrame, slices: pd.DataFrame) -> list[Table]:
    return [_slice_table(table, part, kind) for kind, part in slices.groupby("by", sort=False)]


def retrieval_table(table: pd.DataFrame) -> Table:
    """It fits a terminal."""
    leading = table.groupby(["model", "distance"], dropna=False)["ndcg"].transform("max")
    rows = table.assign(leading=-leading).sort_values(["seen", "leading"], kind="stable")
    k = table["k"].iloc[0]
    ndcg = [
        Strong(f"{decimal(row.ndcg, 3)}*") if row.best else decimal(row.ndcg, 3) + ("=" if row.tied else " ")
        for row in rows.itertuples()
    ]
    columns = filled(
        Column("Model", list(rows["model"] + rows["seen"].map({True: " †", False: ""})), is_text=True),
        Column("Distance", list(rows["distance"].fillna("")), is_text=True),
        Column(
            "Prior",
            [
                "" if row.baseline else f"{row.prior:g}" + (" tuned" if row.tuned else "")
                for row in rows.itertuples()
            ],
        ),
        Column("NDCG", ndcg),
        Column("95%", list(map(interval, rows["ndcg_low"], rows["ndcg_high"]))),
        Column("Recall", [decimal(value, 3) for value in rows["recall"]]),
        Column("AUC", [decimal(value, 3) for value in rows["matched_auc"]]),
        Column(
            "Offers", ["<1%" if 0 < share < 0.005 else f"{share:.0%}" for share in rows["catalogue_share"]]
        ),
    )
    notes = [
        "* best, = tied with it. AUC is against items of like popularity, where 0.5 is chance. "
        "Offers is the share of the catalogue that is ever recommended."
    ]
    if table["tuned"].any():
        notes.append("Priors and baselines are tuned on one half of the queries and measured on the other.")
    if table["seen"].any():
        notes.append("† has probably seen the held-out rows, so its figures are too high.")
    notes += [
        f"{row.model} covers only the most popular {row.offerable:.0%} of the catalogue: see its `max_items`."
        for row in table[table["baseline"] & (table["offerable"] < 1)].itertuples()
    ]
    return Table(f"The top {k} for {count(table['queries'].iloc[0])} held-out queries", columns, notes)


def _slice_table(table: pd.DataFrame, part: pd.DataFrame, kind: str) -> Table:
    """The best row of each of the leading models, and the best baseline."""
    best = (
        table[table["entered"]].sort_values("ndcg", ascending=False, kind="stable").drop_duplicates("model")
    )
    shown = pd.concat([best[~best["baseline"]].head(_SLICES_SHOWN - 2), best[best["baseline"]].head(2)])
    names = part.drop_duplicates("slice")
    columns = [
        Column("Slice", list(names["slice"]), is_text=True),
        Column("Queries", list(names["queries"].map(count))),
    ]
    for row in shown.itertuples():
        own = part[(part["model"] == row.model) & (part["tuned"] == row.tuned)]
        own = own if row.baseline else own[own["distance"] == row.distance]
        heading = row.model if row.baseline else f"{row.model}, {row.distance}"
        columns.append(Column(heading, [_with_margin(one) for one in own.itertuples()]))
    note = "Each slice is measured as if only its items were wanted, with a 95% margin."
    return Table(f"NDCG@{table['k'].iloc[0]} by {_SLICES[kind]}", columns, [note])


def _with_margin(row: Any) -> str:
    margin = max(row.ndcg_high - row.ndcg, row.ndcg - row.ndcg_low)
    return MISSING if pd.isna(margin) else f"{row.ndcg:.3f} ±{margin:.3f}"


def _picture(points: pd.DataFrame, baselines: pd.DataFrame) -> Picture:
    caption = "If I predicted recommending here, the filled points would rise to the right."
    plain = points[~points["tuned"] & ~points["seen"]]
    if len(plain) >= 4 and min(plain["I"].nunique(), plain["ndcg"].nunique()) > 1:
        agreement = plain["I"].corr(plain["ndcg"], method="spearman")
        caption += f" Their rank correlation is {agreement:+.2f}, over only {len(plain)} points."
    description = "Each embedding's mean I against its held-out NDCG, with the baselines as lines."
    draw = partial(_draw, points, baselines)
    return Picture("i-against-ndcg", draw, description, caption, partial(draw, narrow=True))


def _draw(points: pd.DataFrame, baselines: pd.DataFrame, *, narrow: bool = False) -> Any:
    from hopscope.uses.recommending.figure import retrieval_figure

    return retrieval_figure(points, baselines, narrow=narrow)
