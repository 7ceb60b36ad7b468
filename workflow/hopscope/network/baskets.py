"""Baskets, and the filters that all kinds of them share."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.errors import InputError
from hopscope.network.funnel import Funnel
from hopscope.network.settings import MAX_BASKET_ITEMS, BasketFilters, PlaylistFilters


@dataclass(frozen=True, eq=False)
class Baskets:
    """`contents[b, i]` is how often item `items[i]` occurs in basket b, which weighs `weights[b]`."""

    items: np.ndarray
    contents: sparse.csr_array
    weights: np.ndarray

    @classmethod
    def from_codes(cls, basket: np.ndarray, item: np.ndarray, items: np.ndarray) -> "Baskets":
        shape = (int(basket.max(initial=-1)) + 1, len(items))
        coordinates = (basket.astype(np.int32, copy=False), item.astype(np.int32, copy=False))
        contents = sparse.csr_array((np.ones(len(item), np.int32), coordinates), shape=shape)
        return cls(items, contents, np.ones(shape[0]))

    @property
    def distinct_items(self) -> np.ndarray:
        return np.diff(self.contents.indptr)

    def keep(self, mask: np.ndarray, funnel: Funnel, step: str, fix: str) -> "Baskets":
        kept = self if mask.all() else Baskets(self.items, self.contents[mask], self.weights[mask])
        funnel.record(
            step,
            fix,
            rows=int(kept.contents.data.sum(dtype=np.int64)),
            baskets=kept.contents.shape[0],
            items=count_distinct(kept.contents.indices),
        )
        return kept


def count_distinct(codes: np.ndarray) -> int:
    seen = np.zeros(int(codes.max(initial=0)) + 1, bool)
    seen[codes] = True
    return int(seen.sum())


def sorted_codes(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Number a column's values in text order, so that the order of a file's rows changes nothing."""
    values = column.astype("category").cat
    order = values.categories.argsort()
    return np.argsort(order).astype(np.int32)[values.codes], values.categories[order].to_numpy(object)


def rows_with_items(
    rows: pd.DataFrame, funnel: Funnel, *, may_be_blank: tuple[str, ...] = ()
) -> pd.DataFrame:
    funnel.record("read", "The input has no rows.", rows=len(rows))
    rows = rows[rows["item"].notna()] if rows["item"].hasnans else rows
    funnel.record("rows with an item", "The item column is blank: check `columns.item`.", rows=len(rows))
    for name in rows.columns.difference(may_be_blank):
        blank = rows[name].isna()
        if blank.any():
            raise InputError(
                f"{blank.sum():,} row(s) have an item but no {name}, the first with the item "
                f"{rows['item'][blank].iloc[0]!r}. Fill them in or remove them."
            )
    return rows


def group_rows(rows: pd.DataFrame, funnel: Funnel) -> Baskets:
    """One basket per distinct value of all the columns but `item`."""
    rows = rows_with_items(rows, funnel)
    first, *others = (sorted_codes(rows[name])[0] for name in rows.columns.drop("item"))
    for codes in others:
        first = np.unique(first.astype(np.int64) * (int(codes.max()) + 1) + codes, return_inverse=True)[1]
    baskets = Baskets.from_codes(first, *sorted_codes(rows["item"]))
    return baskets.keep(baskets.distinct_items > 0, funnel, "grouped into baskets", "")


def size_mask(baskets: Baskets, filters: BasketFilters) -> tuple[np.ndarray, str, str]:
    """Which baskets have an allowed number of distinct items, that step's name, and its fix."""
    sizes = baskets.distinct_items
    mask = (sizes >= filters.min_items) & (sizes <= (filters.max_items or np.inf))
    allowed = f"to {filters.max_items}" if filters.max_items else "or more"
    fix = f"Baskets hold {sizes.min()} to {sizes.max()} distinct items. Lower `min_items`"
    fix += " or raise `max_items`." if filters.max_items else "."
    return mask, f"baskets with {filters.min_items} {allowed} distinct items", fix


def filter_by_size(baskets: Baskets, filters: BasketFilters, funnel: Funnel) -> Baskets:
    if filters.min_items == 1 and filters.max_items is None:
        return baskets
    mask, step, fix = size_mask(baskets, filters)
    return baskets.keep(mask, funnel, step, fix)


def filter_playlists(playlists: Baskets, filters: PlaylistFilters, funnel: Funnel) -> Baskets:
    hint = ""
    if filters.max_length_sigmas is not None:
        lengths = playlists.contents.sum(axis=1)
        longest = filters.max_length_sigmas * lengths.std()
        step = f"playlists no longer than {filters.max_length_sigmas:g}σ = {longest:.1f}"
        fix = (
            f"The shortest playlist has {lengths.min()} rows. This filter suits data with a few very long "
            "playlists. Raise `max_length_sigmas`, or set it to null to keep all."
        )
        playlists = playlists.keep(lengths <= longest, funnel, step, fix)
        if lengths.max() > longest:
            hint = f" Playlists longer than {longest:.1f} were dropped: `max_length_sigmas: null` keeps them."
    mask, step, fix = size_mask(playlists, filters)
    playlists = playlists.keep(mask, funnel, step, fix + hint)
    if filters.sample is not None:
        place = np.random.default_rng(filters.sample_seed).permutation(len(playlists.weights))
        playlists = playlists.keep(place < filters.sample, funnel, f"a sample of {filters.sample:,}", "")
    return playlists


def refuse_huge_baskets(baskets: Baskets) -> None:
    largest = int(baskets.distinct_items.max())
    if largest > MAX_BASKET_ITEMS:
        pairs = largest * (largest - 1) // 2
        raise InputError(
            f"One basket has {largest:,} distinct items, and the limit is {MAX_BASKET_ITEMS:,}. "
            f"It alone makes {pairs:,} pairs, about {pairs * 24 / 1e9:,.0f} GB as a network. "
            "Set `max_items` to leave such baskets out."
        )
