"""What the sentences about recommending call a row of the retrieval table, and its settings."""

import json
from typing import Any

import pandas as pd

from hopscope.core.nouns import GRAPH_NOUNS, Nouns

TWO_SIDED_NOUNS = Nouns(basket="user")
BASELINE_NAMES = {
    "item_knn": "item kNN",
    "ease": "EASE",
    "resource_allocation": "resource allocation",
    "adamic_adar": "Adamic–Adar",
}
BASELINE_MEANINGS = {
    "popularity": "offers the commonest {item}s",
    "trending": "offers the {item}s that were commonest of late",
    "item_knn": "offers what often comes with the {basket}'s {item}s",
    "ease": "learns which {item}s come together, by a linear model",
    "history": "offers the {basket}'s own {item}s again",
    "resource_allocation": "offers the neighbours of neighbours",
    "adamic_adar": "offers them too, and discounts hubs less",
}
SET_ASIDE = {
    "trained_on_all": "may have seen the test",
    "stale": "saved before the split changed",
    "finds_test_items": "has seen the test",
    "sampled_candidates": "ranks sampled candidates",
    "at_chance": "no better than chance",
    "no_rail": "has user vectors, which a rail does not use",
    "not_served": "has no user vectors",
}


def name(row: pd.Series) -> str:
    return BASELINE_NAMES.get(row["model"], row["model"]) if row["baseline"] else row["model"]


def parameters(row: pd.Series) -> str:
    """A baseline's parameters, or a model's grid point."""
    if not row["baseline"]:
        return row["point"]
    return settings({key: v for key, v in json.loads(row["params"]).items() if key != "max_items"})


def settings(values: dict[str, object]) -> str:
    return ", ".join(f"{key} {number(value)}" for key, value in values.items())


def number(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def query_texts(nouns: Nouns) -> dict[str, str]:
    """What each kind of query searches with."""
    basket, item, graph = nouns.basket, nouns.item, nouns == GRAPH_NOUNS
    return {
        "mean": f"the mean of each {basket}'s {'target' if graph else item}s",
        "last": f"each {basket}'s last {item}",
        "user": f"each {basket}'s {'source' if graph else 'own'} vector",
        "node": f"each {item}'s own vector",
    }


def way(ranking: Any, nouns: Nouns) -> str:
    """How a row of the table, or an export's settings, rank the items. It follows "Search it" or "ranked"."""
    start = query_texts(nouns)[ranking.query]
    text = f"by {'dot product' if ranking.distance == 'dot' else ranking.distance} from {start}"
    if not ranking.prior:
        return text
    favoured, days = "popular" if ranking.prior > 0 else "rare", ""
    if ranking.half_life != "none" and pd.notna(ranking.half_life):
        favoured, days = "trending", f", half-life {ranking.half_life:g} days"
    return f"{text}, with a bonus for {favoured} {nouns.item}s (prior {ranking.prior:g}{days})"


def percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.01 else "over 99%" if 0.99 < share < 1 else f"{share:.0%}"
