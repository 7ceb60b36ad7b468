"""Held-out retrieval as tables."""

import json
from dataclasses import replace
from typing import Any

import pandas as pd

from hopscope.core.nouns import Nouns
from hopscope.core.words import MISSING, count, decimal, with_and
from hopscope.report.markup import Column, Strong, Table, filled
from hopscope.report.sections import Section
from hopscope.uses.recommending.decision import shown_rows
from hopscope.uses.recommending.tuning import setting_of
from hopscope.uses.recommending.words import TWO_SIDED_NOUNS, name, number, percent, query_texts, settings
from hopscope.uses.values import Outcome

_SLICES = {
    "popularity": "by how many training {basket}s have the held-out {item}",
    "group": "by the group of the held-out {item}",
    "length": "by how many {item}s the {basket} was given",
    "catalogue": "for {item}s that are new, and for those in train",
    "among": "for rare {item}s (of at most 5 {basket}s) and for new ones, each ranked among themselves",
    "repeat": "for {item}s that the {basket} had before, and for the others",
    "coverage": "for the {item}s that every model can offer",
}
_QUERIES = {
    "node": "each node's own vector as a target",
    "list": "a ranked list from another system",
}
_INTRODUCTION = "Each model ranked the whole catalogue, and was scored by how high the held-out rows came."
_MARKS = {"*": "pick", "=": "tied", "†": "set aside"}
_OTHER_MEASURES = {"Precision": "precision", "Hit rate": "hit_rate", "MRR": "mrr"}
_MATCHED = (
    "Matched AUC is how often a held-out {item} ranks above another of like popularity. Popularity alone has "
    "0.5, so it is not the usual ROC-AUC."
)
_SLICES_SHOWN = 6


def sections(outcome: Outcome) -> list[Section]:
    table, nouns = outcome.tables["table"], nouns_of(outcome)
    others, tried = further_tables(table, nouns)
    made = [_setup_text(outcome.tables["setup"].iloc[0], nouns)] if "setup" in outcome.tables else []
    return [
        Section("Recommending", [_INTRODUCTION, retrieval_table(table, nouns), others]),
        Section("Where each recommender does well", slice_tables(table, outcome.tables["slices"], nouns)),
        Section("How the recommending figures were made", [*made, tried]),
    ]


def nouns_of(outcome: Outcome) -> Nouns:
    """The words for an outcome's baskets and items."""
    setup = outcome.tables.get("setup")
    return TWO_SIDED_NOUNS if setup is not None and setup["two_sided"].any() else outcome.nouns


def retrieval_table(table: pd.DataFrame, nouns: Nouns, most: int | None = None) -> Table:
    """Each model's one row, for the `most` best and any pick, in the width of a terminal."""
    every = shown_rows(table).reset_index(drop=True)
    rows = every[every["best"] | (every.index < (most or len(every)))]
    marks = [
        "*" if row.best else "=" if row.tied else " " if row.entered else "†" for row in rows.itertuples()
    ]
    ndcg = [
        f"{row.ndcg:.3f}{mark} {_margin(row):>6}" for row, mark in zip(rows.itertuples(), marks, strict=True)
    ]
    is_graph = "roc_auc" in rows and rows["roc_auc"].notna().any()
    columns = filled(
        *_naming_columns(rows),
        Column("NDCG ±95%", [Strong(cell) if "*" in cell else cell for cell in ndcg]),
        _figures("Recall", rows["recall"]),
        _figures("ROC-AUC", rows["roc_auc"]) if is_graph else _figures("Matched AUC", rows["matched_auc"]),
        Column("Coverage", [percent(share).replace("under ", "<") for share in rows["catalogue_share"]]),
    )
    notes = [
        f"Coverage is the share of the {nouns.item}s that any list holds.",
        "ROC-AUC is against all non-edges, with no prior." if is_graph else _MATCHED.format(item=nouns.item),
    ]
    if rows["prior"].any():
        notes.append(f"The prior is the weight of a bonus for popular {nouns.item}s.")
    if _queries_differ(rows):
        texts = query_texts(nouns) | _QUERIES
        kinds = [f"{key} is {text}" for key, text in texts.items() if key in set(rows["query"])]
        notes.append(f"As a query, {with_and(kinds)}.")
    notes += [
        f"{name(row)} can offer only {percent(row['offerable'])} of the {nouns.item}s."
        for _, row in rows[rows["offerable"] < 0.995].iterrows()
    ]
    key = [f"{len(rows)} of {len(every)} models"] if len(rows) < len(every) else []
    key += [f"{mark} {meaning}" for mark, meaning in _MARKS.items() if mark in marks]
    title = f"Lists of {table['k'].iloc[0]} for {count(table['queries'].iloc[0])} {nouns.basket}s"
    return Table(f"{title} ({', '.join(key)})" if key else title, columns, notes)


def further_tables(table: pd.DataFrame, nouns: Nouns) -> list[Table]:
    """The other measures of each model's row, and then what was tried."""
    rows = shown_rows(table)
    figures = (_figures(title, rows[key]) for title, key in _OTHER_MEASURES.items())
    others = Table("Other measures of the same lists", filled(_naming_columns(rows)[0], *figures))
    return [others, _tried_table(table, nouns)]


def slice_tables(table: pd.DataFrame, slices: pd.DataFrame, nouns: Nouns) -> list[Table]:
    tables = [_slice_table(table, part, str(kind), nouns) for kind, part in slices.groupby("by", sort=False)]
    note = f"Each slice is measured as if only its own {nouns.item}s were held out, with a 95% interval."
    return [replace(tables[0], notes=[note]), *tables[1:]]


def _setup_text(setup: pd.Series, nouns: Nouns) -> str:
    return (
        f"The training part has {setup['pairs']:,} pairs of {setup['baskets']:,} {nouns.basket}s and "
        f"{setup['items']:,} {nouns.item}s, and the test has {setup['wanted']:,}. Baselines, popularity and "
        "the models that hopscope trained saw that part alone."
    )


def _tried_table(table: pd.DataFrame, nouns: Nouns) -> Table:
    """Each way of searching each model, with its tuned setting, and its NDCG less that of the model's row."""
    rows = table[table["query"] != "list"].drop_duplicates(["model", "query", "distance"], keep="last")
    used, tried = [], []
    for row in rows.itertuples():
        chosen = setting_of(row)
        edges, grid = json.loads(row.at_edge), json.loads(row.tried)
        shown = {key: value for key, value in chosen.items() if key in grid}
        used.append(settings(shown) + (f" (at the edge: {with_and(edges)})" if edges else ""))
        tried.append("; ".join(f"{key} {_span(values)}" for key, values in grid.items()))
    gaps = rows["ndcg"] - rows["model"].map(shown_rows(table).set_index("model")["ndcg"])
    columns = filled(
        *_naming_columns(rows)[:-1],
        Column("Change in NDCG", [f"{gap:+z.3f}" if gap else "" for gap in gaps]),
        Column("Best setting", used, is_text=True),
        Column("Tried", tried, is_text=True),
    )
    note = (
        f"Settings were chosen on one half of the {nouns.basket}s and measured on the other, both ways round."
    )
    return Table("What was tried", columns, [note])


def _span(values: list[Any]) -> str:
    numbers = [value for value in values if type(value) in (int, float)]
    return f"{min(numbers):g} to {max(numbers):g}" if len(numbers) > 3 else ", ".join(map(number, values))


def _naming_columns(rows: pd.DataFrame) -> list[Column]:
    priors = ["" if pd.isna(row.distance) else f"{row.prior:g}" for row in rows.itertuples()]
    return [
        Column("Model", [name(row) for _, row in rows.iterrows()], is_text=True),
        Column("Query", list(rows["query"].fillna("")) if _queries_differ(rows) else [], is_text=True),
        Column("Distance", list(rows["distance"].fillna("")), is_text=True),
        Column("Prior", priors),
    ]


def _queries_differ(rows: pd.DataFrame) -> bool:
    """Whether any row is queried in another way than the default."""
    return bool(rows["query"].isin(["last", "user", "list"]).any() or rows["query"].nunique() > 1)


def _figures(heading: str, values: pd.Series) -> Column:
    return Column(heading, [decimal(value, 3) for value in values])


def _slice_table(table: pd.DataFrame, part: pd.DataFrame, kind: str, nouns: Nouns) -> Table:
    """The slices of one kind, for the leading models and baselines."""
    best = shown_rows(table).query("entered")
    shown = pd.concat([best[~best["baseline"]].head(_SLICES_SHOWN - 2), best[best["baseline"]].head(2)])
    names, keys = part.drop_duplicates("slice"), ["model", "query", "distance", "tuned"]
    columns = [
        Column("Slice", list(names["slice"]), is_text=True),
        Column(f"{nouns.basket.capitalize()}s", list(names["queries"].map(count))),
    ]
    for _, row in shown.iterrows():
        own = part[((part[keys] == row[keys]) | row[keys].isna()).all(axis=1)]
        cells = [
            f"{one.ndcg:.3f} {_margin(one)}" if _margin(one) != MISSING else MISSING
            for one in own.itertuples()
        ]
        columns += [Column(name(row), cells)] if cells else []
    return Table(f"NDCG@{table['k'].iloc[0]} {_SLICES[kind].format(**nouns._asdict())}", columns)


def _margin(row: Any) -> str:
    margin = max(row.ndcg_high - row.ndcg, row.ndcg - row.ndcg_low)
    return MISSING if pd.isna(margin) else f"±{margin:.3f}"
