"""Baskets, and the filters that all kinds of them share."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.ids import counted, listed
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.data.funnel import Funnel
from hopscope.data.recency import latest_times
from hopscope.data.settings import MAX_BASKET_ITEMS, BasketFilters, PlaylistFilters, SessionFilters

_NAMED_BASKETS = 6


@dataclass(frozen=True, eq=False)
class Baskets:
    """Baskets as a matrix: `contents[b, i]` counts `items[i]` in basket b, which weighs `weights[b]`.

    `numbers[b]` is its position among the baskets of the interactions, which have its key, user and times.
    """

    items: np.ndarray
    contents: sparse.csr_array
    weights: np.ndarray
    numbers: np.ndarray
    largest_keys: tuple[str, ...] = ()  # of the few largest baskets, from the largest down, for messages
    times: np.ndarray | None = None  # for each entry of `contents`, when the basket last took the item

    @property
    def distinct_items(self) -> np.ndarray:
        return np.diff(self.contents.indptr)

    def only(self, mask: np.ndarray) -> "Baskets":
        if mask.all():
            return self
        times = None if self.times is None else self.times[np.repeat(mask, self.distinct_items)]
        return Baskets(self.items, self.contents[mask], self.weights[mask], self.numbers[mask], times=times)

    def advice_on_largest(self, largest: np.ndarray, *, named: bool = True) -> str:
        """The baskets that `largest` marks, and the `max_items` that leaves just them out."""
        sizes, keys = self.distinct_items, self.largest_keys[: largest.sum() if named else 0]
        bound = max(int(sizes[~largest].max(initial=0)), 2)
        return (
            f"{counted(largest.sum(), 'basket has', 'baskets have up to')} {sizes.max():,} distinct items, "
            f"as a bot's may{f': {listed(keys)}' if keys else ''}. "
            f"Leave such baskets out with `max_items` (--max-items {bound})."
        )

    def keep(self, mask: np.ndarray, funnel: Funnel, step: str, fix: str) -> "Baskets":
        kept = self.only(mask)
        funnel.record(
            step,
            fix,
            rows=int(kept.contents.data.sum(dtype=np.int64)),
            baskets=kept.contents.shape[0],
            items=count_distinct(kept.contents.indices),
        )
        return kept


def all_baskets(interactions: Interactions) -> Baskets:
    counts, times = interactions.counts(), latest_times(interactions)
    size = counts.shape[0]
    return Baskets(interactions.ids("item"), counts, np.ones(size), np.arange(size), times=times)


def arc_baskets(graph: Network) -> Baskets:
    """A directed graph as baskets: basket i holds the targets of node i, and item i is node i."""
    assert graph.arcs is not None
    size = len(graph.ids)
    return Baskets(graph.ids, (graph.arcs > 0).astype(np.int32), np.ones(size), np.arange(size))


def filtered_baskets(interactions: Interactions, filters: BasketFilters, funnel: Funnel) -> Baskets:
    """The baskets that a network is counted from. The class of `filters` says which steps apply."""
    baskets = all_baskets(interactions)
    if isinstance(filters, PlaylistFilters):
        baskets = _filter_playlists(baskets, filters, funnel)
    elif isinstance(filters, SessionFilters):
        baskets = _filter_sessions(baskets, interactions, filters, funnel)
    elif filters.min_items > 1 or filters.max_items is not None:
        baskets = _filter_by_size(baskets, filters, funnel)
    largest = baskets.numbers[np.argsort(-baskets.distinct_items, kind="stable")[:_NAMED_BASKETS]]
    baskets = replace(baskets, largest_keys=tuple(interactions.names("basket")[largest]))
    _refuse_huge_baskets(baskets)
    return baskets


def count_distinct(codes: np.ndarray) -> int:
    seen = np.zeros(int(codes.max(initial=0)) + 1, bool)
    seen[codes] = True
    return int(seen.sum())


def _filter_by_size(baskets: Baskets, filters: BasketFilters, funnel: Funnel, hint: str = "") -> Baskets:
    sizes = baskets.distinct_items
    mask = (sizes >= filters.min_items) & (sizes <= (filters.max_items or np.inf))
    allowed = f"to {filters.max_items}" if filters.max_items else "or more"
    fix = f"Baskets hold {sizes.min()} to {sizes.max()} distinct items. Lower `min_items`"
    fix += " or raise `max_items`." if filters.max_items else "."
    return baskets.keep(
        mask, funnel, f"baskets with {filters.min_items} {allowed} distinct items", fix + hint
    )


def _filter_playlists(playlists: Baskets, filters: PlaylistFilters, funnel: Funnel) -> Baskets:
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
    playlists = _filter_by_size(playlists, filters, funnel, hint)
    if filters.sample is not None:
        place = np.random.default_rng(filters.sample_seed).permutation(len(playlists.weights))
        playlists = playlists.keep(place < filters.sample, funnel, f"a sample of {filters.sample:,}", "")
    return playlists


def _filter_sessions(
    sessions: Baskets, interactions: Interactions, filters: SessionFilters, funnel: Funnel
) -> Baskets:
    owner = np.zeros(len(sessions.weights), np.int32)
    if "user" in interactions.rows:
        owner[interactions.codes("basket")] = interactions.codes("user")
    sessions = _filter_by_size(
        sessions, filters, funnel, " A higher `max_pause_minutes` makes sessions longer."
    )
    owners_sessions = np.bincount(owner[sessions.numbers])[owner[sessions.numbers]]
    return replace(sessions, weights=1 / owners_sessions).keep(
        owners_sessions >= filters.min_sessions,
        funnel,
        f"users with {filters.min_sessions} or more sessions",
        f"The most active user has {owners_sessions.max()}. Lower `min_sessions`.",
    )


def _refuse_huge_baskets(baskets: Baskets) -> None:
    largest = int(baskets.distinct_items.max())
    if largest > MAX_BASKET_ITEMS:
        pairs = largest * (largest - 1) // 2
        raise InputError(
            f"A basket may have {MAX_BASKET_ITEMS:,} distinct items, and the largest alone makes {pairs:,} "
            f"pairs, about {pairs * 24 / 1e9:,.0f} GB as a network.\n"
            + baskets.advice_on_largest(baskets.distinct_items > MAX_BASKET_ITEMS)
        )
