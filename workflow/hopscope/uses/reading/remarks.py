"""The words for embeddings, orders and cautions."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable

import pandas as pd

from hopscope.core.words import ORDER_NAMES, with_and
from hopscope.measures import registry
from hopscope.measures.base import Row
from hopscope.proximity.settings import ORDERS


def candidate_name(row: Row, with_distance: bool) -> str:
    return f"{row['model']} ({row['distance']})" if with_distance else row["model"]


def order_words(orders: Iterable[str]) -> str:
    return with_and(ORDER_NAMES[order] for order in sorted(orders, key=ORDERS.index))


def cautions_explained(scores: pd.DataFrame, noun: str = "node", codes: Collection[str] = ()) -> list[str]:
    """Each caution once, with the models that it holds for. Without `codes`, also why scores are missing."""
    kinds, holders = registry.caution_kinds(), defaultdict[tuple[str, str], dict[str, None]](dict)
    for row in scores[["model", "order", "reason", "caution_figures"]].to_dict("records"):
        found = json.loads(row["caution_figures"])
        if row["reason"] and not codes and "unscorable" not in found:
            holders[f"No score in {row['order']}", row["reason"]][row["model"]] = None
        for code in (code for code in found if not codes or code in codes):
            holders[kinds[code].title, kinds[code].explain(noun, **found[code])][row["model"]] = None
    return [f"{title} ({', '.join(models)}): {text}" for (title, text), models in holders.items()]
