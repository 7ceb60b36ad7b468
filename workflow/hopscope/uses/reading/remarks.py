"""What a reader must know about the scores in a summary: gaps, warnings and sampling."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

import pandas as pd

from hopscope.core.words import ORDER_NAMES, count, with_and
from hopscope.measures import registry
from hopscope.measures.base import Metric, Row
from hopscope.proximity.settings import ORDERS


def candidate_name(row: Row, with_distance: bool) -> str:
    return f"{row['model']} ({row['distance']})" if with_distance else row["model"]


def order_words(orders: Iterable[str]) -> str:
    return with_and(ORDER_NAMES[order] for order in sorted(orders, key=ORDERS.index))


def prose_name(column: Metric) -> str:
    """What a sentence calls a column: `score I`, `placement`."""
    return f"score {column.label}" if column.label.isupper() else column.label.lower()


def deciding_columns(row: Row) -> list[Metric]:
    return [column for name, column in registry.columns().items() if name in row["decided_by"].split()]


def warnings_of(summary: pd.DataFrame, codes: Collection[str] | None = None, noun: str = "node") -> list[str]:
    """One dataset's warnings. Each is given once, with the orders and the embeddings that it holds for."""
    kinds, holders, orders = registry.caution_kinds(), defaultdict(list), defaultdict(list)
    for row in summary[["model", "distance", "order", "reason", "caution_figures"]].to_dict("records"):
        if row["reason"] and codes is None and "unscorable" not in row["caution_figures"]:
            holders[f"No {prose_name(registry.headline())}", row["reason"], row["order"]].append(row)
        for code, figures in json.loads(row["caution_figures"]).items():
            if codes is None or code in codes:
                holders[kinds[code].title, kinds[code].explain(noun, **figures), row["order"]].append(row)
    for (title, explanation, order), rows in holders.items():
        orders[title, f"{_holders(rows, summary)}: {explanation}"].append(order)
    return [f"{title}{_in_orders(found)}{rest}" for (title, rest), found in orders.items()]


def sampling_of(summary: pd.DataFrame, noun: str = "node") -> list[str]:
    """The remark that one dataset was scored from a sample, if it was."""
    if not summary["sampled"].any():
        return []
    targets = count(summary["targets"].max())
    return [f"Distances were measured from a random sample of {targets} {noun}s to all {noun}s."]


def by_dataset(summary: pd.DataFrame, noun: str = "node") -> list[str]:
    """Sampling and warnings, each under its dataset's name where there are several."""
    several = summary["dataset"].nunique() > 1
    return [
        (f"[{dataset}] " if several else "") + line
        for dataset, rows in summary.groupby("dataset", sort=False)
        for line in (*sampling_of(rows, noun), *warnings_of(rows, noun=noun))
    ]


def _in_orders(orders: list[str]) -> str:
    """The words that name the orders of a warning, or nothing if it holds in all."""
    named = [f"{ORDER_NAMES[order]} ({order})" for order in ORDERS if order in orders]
    return f" in {with_and(named)}" if len(named) < len(ORDERS) else ""


def _holders(rows: list[Row], summary: pd.DataFrame) -> str:
    """The words that name who has a warning: nothing for all, and a bare model for all of its distances."""
    if len(rows) == len(summary.drop_duplicates(["model", "distance"])):
        return ""
    held, distances = Counter(row["model"] for row in rows), summary["distance"].nunique()
    names = (candidate_name(row, with_distance=held[row["model"]] < distances) for row in rows)
    return f" for {with_and(dict.fromkeys(names))}"
