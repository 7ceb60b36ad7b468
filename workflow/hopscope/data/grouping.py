"""Rows as they were read, into interactions."""

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.interactions import Interactions
from hopscope.data.funnel import Funnel

DETAILS = ("user", "time", "plays", "context")  # the columns that interactions may have beside their two
_TEXT = ("basket", "item", "user", "context")


def group_rows(rows: pd.DataFrame, funnel: Funnel) -> Interactions:
    """One basket per distinct value of all the columns but `item` and the DETAILS."""
    rows = rows_with_items(rows, funnel)
    keys = [name for name in rows if name not in ("item", *DETAILS)]
    interactions = with_baskets(rows.drop(columns=keys), *(in_text_order(rows[key]) for key in keys))
    return recorded(interactions, funnel, "grouped into baskets", "")


def with_baskets(rows: pd.DataFrame, *keys: pd.Categorical) -> Interactions:
    """The rows as interactions. A key of several columns is spelled with a slash between its parts."""
    basket, *others = keys
    for other in others:
        width = len(other.categories)
        pairs, codes = np.unique(basket.codes.astype(np.int64) * width + other.codes, return_inverse=True)
        escaped = other.categories.str.replace("%", "%25").str.replace("/", "%2F")
        basket = pd.Categorical.from_codes(
            codes, basket.categories[pairs // width] + "/" + escaped[pairs % width]
        )
    columns = {name: in_text_order(rows[name]) if name in _TEXT else rows[name].to_numpy() for name in rows}
    whole = Interactions(pd.DataFrame({"basket": basket, **columns}, copy=False))
    return whole.subset(np.ones(len(rows), bool))  # without the ids of rows that were dropped before


def in_text_order(column: pd.Series) -> pd.Categorical:
    """The column numbered in the order of its values, so that the order of a file's rows is moot."""
    values = column.astype("category").array
    values = values.reorder_categories(values.categories.sort_values())
    return values.rename_categories(values.categories.astype("str"))


def recorded(interactions: Interactions, funnel: Funnel, step: str, fix: str) -> Interactions:
    baskets, items = (len(interactions.names(name)) for name in ("basket", "item"))
    funnel.record(step, fix, rows=len(interactions.rows), baskets=baskets, items=items)
    return interactions


def rows_with_items(rows: pd.DataFrame, funnel: Funnel) -> pd.DataFrame:
    funnel.record("read", "The input has no rows.", rows=len(rows))
    rows = rows[rows["item"].notna()] if rows["item"].hasnans else rows
    funnel.record("rows with an item", "The item column is blank: check `columns.item`.", rows=len(rows))
    for name in rows.columns.difference(["duration", "context"]):
        blank = rows[name].isna()
        if blank.any():
            raise InputError(
                f"{blank.sum():,} row(s) have an item but no {name}, the first with the item "
                f"{rows['item'][blank].iloc[0]!r}. Fill them in or remove them."
            )
    return rows
