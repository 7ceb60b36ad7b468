"""What the sentences about recommending call a row of the retrieval table, and its settings."""

import json

import pandas as pd

from hopscope.core.nouns import Nouns

BASELINE_NAMES = {
    "item_knn": "item kNN",
    "ease": "EASE",
    "resource_allocation": "resource allocation",
    "adamic_adar": "Adamic–Adar",
    "history": "the history baseline",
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


def name(row: pd.Series, among: pd.DataFrame | None = None) -> str:
    """A row's model, with its distance if the model has several rows `among` those."""
    if row["baseline"]:
        return BASELINE_NAMES.get(row["model"], row["model"])
    several = among is not None and (among["model"] == row["model"]).sum() > 1
    return f"{row['model']} ({row['distance']})" if several else row["model"]


def subject(row: pd.Series, among: pd.DataFrame | None = None) -> str:
    """A row's `name` at the start of a sentence. A user's own name keeps its spelling."""
    text = name(row, among)
    return text[0].upper() + text[1:] if row["baseline"] else text


def parameters(row: pd.Series) -> str:
    """A baseline's parameters or a model's grid point, in brackets after a space, if there are any."""
    text = row["point"]
    if row["baseline"]:
        text = settings({key: v for key, v in json.loads(row["params"]).items() if key != "max_items"})
    return f" ({text})" if text else ""


def settings(values: dict[str, object]) -> str:
    return ", ".join(f"{key} {number(value)}" for key, value in values.items())


def number(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def way(row: pd.Series, nouns: Nouns) -> str:
    """How a model is queried, to follow the word "searched"."""
    start = {
        "mean": f"the mean of each {nouns.basket}'s {nouns.item}s",
        "last": f"each {nouns.basket}'s last {nouns.item}",
        "user": f"each {nouns.basket}'s own vector",
        "node": f"each {nouns.item}'s own vector",
    }[row["query"]]
    text = f"by {'dot product' if row['distance'] == 'dot' else row['distance']} from {start}"
    if not row["prior"]:
        return text
    favoured = "popular" if row["prior"] > 0 else "rare"
    days = ""
    if pd.notna(row.get("half_life")):
        favoured, days = "trending", f", half-life {row['half_life']:g} days"
    return f"{text}, with a bonus for {favoured} {nouns.item}s (prior {row['prior']:g}{days})"


def gap(difference: float, margin: float) -> str:
    places = 3 if margin >= 0.002 else 4
    return f"{difference:z.{places}f} ± {margin:.{places}f}"


def percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.01 else "over 99%" if 0.99 < share < 1 else f"{share:.0%}"
