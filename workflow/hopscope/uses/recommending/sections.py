"""Held-out retrieval as tables and a figure."""

import json
from functools import partial
from typing import Any

import pandas as pd

from hopscope.core.nouns import Nouns
from hopscope.core.words import MISSING, count, decimal, with_and
from hopscope.report.markup import Column, Strong, Table, filled
from hopscope.report.sections import Part, Picture, Section
from hopscope.uses.recommending.tuning import setting_of
from hopscope.uses.recommending.words import BASELINE_MEANINGS, number, settings

_SLICES = {
    "popularity": "by how many training {basket}s have the held-out {item}",
    "group": "by the group of the held-out {item}",
    "length": "by how many {item}s the {basket} was given",
    "catalogue": "for {item}s that are new, and for those in train",
    "among": "for rare {item}s (in at most 5 {basket}s) and for new ones, each ranked among themselves",
    "repeat": "for {item}s that the {basket} had before, and for the others",
    "coverage": "for the {item}s that every model can offer",
}
_QUERIES = {
    "mean": "is the mean of the {basket}'s {item}s",
    "last": "is the {basket}'s last {item}",
    "user": "is the {basket}'s own vector",
    "node": "is the node's own vector as a target",
    "list": "is a ranked list from another system",
}
_SLICES_SHOWN = 6
_NOUNS = Nouns()


def sections(
    table: pd.DataFrame,
    slices: pd.DataFrame,
    interpretability: pd.DataFrame | None = None,
    nouns: Nouns = _NOUNS,
    setup: pd.DataFrame | None = None,
) -> list[Section]:
    """The page's sections for one dataset.

    `interpretability` has `model`, `distance` and `I`. `setup` says what the models were trained on.
    """
    table, slices = (_with_later_columns(one) for one in (table, slices))
    overall: list[Part] = [retrieval_table(table, nouns)]
    if table["precision"].notna().any():
        overall.append(other_measures_table(table, nouns))
    if interpretability is not None:
        scores = interpretability.groupby(["model", "distance"], as_index=False)["I"].mean()
        by_items = table[~table["baseline"] & ~table["query"].isin(["user", "list"])]
        points = by_items.astype({"distance": "str"}).merge(scores.dropna(), on=["model", "distance"])
        if len(points):
            overall.append(_picture(points, table[table["baseline"]]))
    return [
        Section("Recommending", overall),
        Section("Where each recommender does well", slice_tables(table, slices, nouns)),
        Section(
            "How the recommending figures were made",
            [*([] if setup is None else [_setup_text(setup.iloc[0], nouns)]), _tried_table(table, nouns)],
        ),
    ]


def slice_tables(table: pd.DataFrame, slices: pd.DataFrame, nouns: Nouns = _NOUNS) -> list[Table]:
    return [_slice_table(table, part, kind, nouns) for kind, part in slices.groupby("by", sort=False)]


def retrieval_table(table: pd.DataFrame, nouns: Nouns = _NOUNS) -> Table:
    """Every row with its main figures, in the width of a terminal."""
    rows, k, item = _best_first(table), table["k"].iloc[0], nouns.item
    ndcg = [
        Strong(f"{decimal(row.ndcg, 3)}*") if row.best else decimal(row.ndcg, 3) + ("=" if row.tied else " ")
        for row in rows.itertuples()
    ]
    offers = ["<1%" if 0 < share < 0.005 else f"{share:.0%}" for share in rows["catalogue_share"]]
    columns = filled(
        *_naming_columns(rows),
        Column("NDCG", ndcg),
        Column("Margin", [_margin(row) for row in rows.itertuples()]),
        _figures("Recall", rows["recall"]),
        _figures("ROC-AUC", rows["roc_auc"])
        if "roc_auc" in rows
        else _figures("Matched AUC", rows["matched_auc"]),
        Column("Offers", offers),
    )
    auc = f"Matched AUC is how often a held-out {item} ranks above another of like popularity"
    if "roc_auc" in rows:
        auc = "ROC-AUC is how often a held-out edge outscores a non-edge, with no prior"
    notes = [
        "* marks the row to use, and = the rows that are tied with the leader.",
        f"NDCG is 1 when the held-out {item}s top every list, and Margin is its 95% margin of error. Recall "
        f"is the share of the held-out {item}s that the lists hold. {auc}, where 0.5 is chance. "
        f"Offers is the share of all {item}s that are ever recommended.",
    ]
    if kinds := _explained(_QUERIES, rows["query"], nouns) if _queries_differ(rows) else "":
        notes.append(f"Query is what a model is asked with: {kinds}.")
    if table["prior"].any():
        notes.append(f"Prior is the weight of a bonus for popular {item}s.")
    if baselines := _explained(BASELINE_MEANINGS, rows.loc[rows["baseline"], "model"], nouns):
        notes.append(f"The baselines need no embedding: {baselines}.")
    if table["seen"].any():
        notes.append("† marks a model that has probably seen the held-out rows, so its figures are too high.")
    notes += [
        f"{row.model} covers only the most popular {row.offerable:.0%} of the {item}s: see its `max_items`."
        for row in table[table["baseline"] & (table["offerable"] < 1)].itertuples()
    ]
    return Table(f"The top {k} {item}s for {count(table['queries'].iloc[0])} {nouns.basket}s", columns, notes)


def other_measures_table(table: pd.DataFrame, nouns: Nouns = _NOUNS) -> Table:
    rows = _best_first(table)
    measures = {"Precision": "precision", "Hit rate": "hit_rate", "MRR": "mrr"}
    columns = filled(*_naming_columns(rows), *(_figures(title, rows[key]) for title, key in measures.items()))
    note = (
        f"Precision is the share of a list that is held-out {nouns.item}s. Hit rate is the share of the "
        f"{nouns.basket}s whose list holds any. MRR is the mean of 1 over the rank of the first."
    )
    return Table("Other measures of the same lists", columns, [note])


def _with_later_columns(table: pd.DataFrame) -> pd.DataFrame:
    """A table of format 2, with the columns that it lacks."""
    blank = dict.fromkeys(["precision", "hit_rate", "mrr", "half_life"], float("nan"))
    later = {"query": "mean", "tried": "{}", "at_edge": "{}"} | blank
    return table.assign(**{name: value for name, value in later.items() if name not in table})


def _setup_text(setup: pd.Series, nouns: Nouns) -> str:
    text = (
        f"The baselines and the counts of popularity come from the training part alone: {setup['pairs']:,} "
        f"pairs of {setup['baskets']:,} {nouns.basket}s and {setup['items']:,} {nouns.item}s. The test has "
        f"{setup['wanted']:,} held-out pairs."
    )
    if pd.isna(setup["network_nodes"]):
        return f"{text} Any vectors and lists were made elsewhere, and are taken to have seen only that part."
    return (
        f"{text} Each model was trained again on that part, whose network has {setup['network_nodes']:,.0f} "
        f"{nouns.item}s and {setup['network_edges']:,.0f} links. Vectors and lists from files were made "
        "elsewhere."
    )


def _tried_table(table: pd.DataFrame, nouns: Nouns) -> Table:
    rows = table[table["query"] != "list"].drop_duplicates(["model", "query", "distance"], keep="last")
    used, tried = [], []
    for row in rows.itertuples():
        chosen = json.loads(row.params) if row.baseline else setting_of(row)
        edges, grid = json.loads(row.at_edge), json.loads(row.tried)
        shown = chosen if row.baseline else {key: chosen[key] for key in (*grid, "prior")}
        used.append(settings(shown) + (f" (at the edge: {with_and(edges)})" if edges else ""))
        tried.append("; ".join(f"{key} {', '.join(map(number, values))}" for key, values in grid.items()))
    columns = filled(
        *_naming_columns(rows)[:-1],
        Column("Best setting", used, is_text=True),
        Column("Tried", tried, is_text=True),
    )
    note = (
        f"Settings were chosen on one random half of the {nouns.basket}s and measured on the other, both "
        "ways round. A best setting at the edge of those tried may be beaten by one beyond that edge."
    )
    return Table("What was tried", columns, [note])


def _best_first(table: pd.DataFrame) -> pd.DataFrame:
    leading = table.groupby(["model", "query", "distance"], dropna=False)["ndcg"].transform("max")
    return table.assign(leading=-leading).sort_values(["seen", "leading"], kind="stable")


def _naming_columns(rows: pd.DataFrame) -> list[Column]:
    priors = [
        "" if row.baseline or row.query == "list" else f"{row.prior:g}" + (" tuned" if row.tuned else "")
        for row in rows.itertuples()
    ]
    return [
        Column("Model", list(rows["model"] + rows["seen"].map({True: " †", False: ""})), is_text=True),
        Column("Query", list(rows["query"].fillna("")) if _queries_differ(rows) else [], is_text=True),
        Column("Distance", list(rows["distance"].fillna("")), is_text=True),
        Column("Prior", priors),
    ]


def _queries_differ(rows: pd.DataFrame) -> bool:
    """Whether any row is queried in another way than the default."""
    return bool(rows["query"].isin(["last", "user", "list"]).any() or rows["query"].nunique() > 1)


def _explained(meanings: dict[str, str], names: pd.Series, nouns: Nouns) -> str:
    present = set(names)
    return "; ".join(
        f"{name} {text.format(**nouns._asdict())}" for name, text in meanings.items() if name in present
    )


def _figures(heading: str, values: pd.Series) -> Column:
    return Column(heading, [decimal(value, 3) for value in values])


def _slice_table(table: pd.DataFrame, part: pd.DataFrame, kind: str, nouns: Nouns) -> Table:
    """The slices of one kind, for the best row of each of the leading models and baselines."""
    best = (
        table[table["entered"]].sort_values("ndcg", ascending=False, kind="stable").drop_duplicates("model")
    )
    shown = pd.concat([best[~best["baseline"]].head(_SLICES_SHOWN - 2), best[best["baseline"]].head(2)])
    names, keys = part.drop_duplicates("slice"), ["model", "query", "distance", "tuned"]
    columns = [
        Column("Slice", list(names["slice"]), is_text=True),
        Column(f"{nouns.basket.capitalize()}s", list(names["queries"].map(count))),
    ]
    for _, row in shown.iterrows():
        own = part[((part[keys] == row[keys]) | row[keys].isna()).all(axis=1)]
        heading = row["model"] if pd.isna(row["distance"]) else f"{row['model']}, {row['distance']}"
        columns.append(
            Column(
                heading,
                [
                    f"{one.ndcg:.3f} {_margin(one)}" if _margin(one) != MISSING else MISSING
                    for one in own.itertuples()
                ],
            )
        )
    note = f"Each row is measured as if only its own {nouns.item}s were held out, with a 95% margin."
    return Table(f"NDCG@{table['k'].iloc[0]} {_SLICES[kind].format(**nouns._asdict())}", columns, [note])


def _margin(row: Any) -> str:
    margin = max(row.ndcg_high - row.ndcg, row.ndcg - row.ndcg_low)
    return MISSING if pd.isna(margin) else f"±{margin:.3f}"


def _picture(points: pd.DataFrame, baselines: pd.DataFrame) -> Picture:
    caption = (
        "Each point is an embedding. Further right, its distances are easier to read (the interpretability "
        "score), and higher up, it recommends better. The filled points rise to the right only where the two "
        "go together."
    )
    plain = points[~points["tuned"] & ~points["seen"]]
    if len(plain) >= 4 and min(plain["I"].nunique(), plain["ndcg"].nunique()) > 1:
        agreement = plain["I"].corr(plain["ndcg"], method="spearman")
        caption += f" Their rank correlation is {agreement:+.2f}, over only {len(plain)} points."
    description = "Each embedding's interpretability against its held-out NDCG, with the baselines as lines."
    draw = partial(_draw, points, baselines)
    return Picture("i-against-ndcg", draw, description, caption, partial(draw, narrow=True))


def _draw(points: pd.DataFrame, baselines: pd.DataFrame, *, narrow: bool = False) -> Any:
    from hopscope.uses.recommending.figure import retrieval_figure

    return retrieval_figure(points, baselines, narrow=narrow)
