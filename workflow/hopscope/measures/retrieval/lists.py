"""Measuring ranked lists that another system made."""

import numpy as np
import pandas as pd

from hopscope.core.compute import kernel
from hopscope.core.errors import InputError
from hopscope.core.ids import counted, listed, places_among
from hopscope.core.interactions import Interactions
from hopscope.core.near_ids import near_miss
from hopscope.core.notes import tell
from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.retrieval.settings import RetrievalSettings

_FEWEST_WANTED = 50  # below which good lists may hold them all by luck
_NEARLY_ALL = 0.99


def rank_lists(
    queries: Queries, lists: Interactions, settings: RetrievalSettings, name: str = "The lists"
) -> pd.DataFrame:
    """One row of results, as `rank_catalogue` gives them. A basket's rows of `lists` are best first.

    A list is cut to k after dropping given items, repeated items, and those outside the user's own catalogue.
    """
    count, size = len(queries.keys), len(queries.counts)
    askers, codes = lists.places("basket", queries.keys).astype(np.int32), lists.codes("item")
    places = places_among(lists.names("item"), queries.items).astype(np.int32)
    _require_shared_ids(queries, lists, askers, places, name)
    if "tied" in lists.rows:  # with the row above; such rows are ordered at random
        draws = np.random.default_rng([settings.seed, 2]).random(len(codes))
        codes = codes[np.lexsort((draws, np.cumsum(~lists.rows["tied"].to_numpy())))]
    if (askers < 0).any() or (askers[1:] < askers[:-1]).any():
        order = np.argsort(askers, kind="stable")[np.count_nonzero(askers < 0) :]
        askers, codes = askers[order], codes[order]
    starts = np.searchsorted(askers, np.arange(count + 1, dtype=np.int32))
    ranks, offered = np.zeros(queries.wanted.nnz, np.uint16), np.zeros(len(queries.items), np.uint8)
    hidden, wanted = ((part.indptr, part.indices) for part in (queries.hidden, queries.wanted))
    stocked = (places >= 0) & (places < size) | (queries.train_columns is None)
    halves = queries.halves(settings.seed)
    lengths, dropped, held = _walk(
        starts, codes, places, stocked, hidden, wanted, halves, settings.k, ranks, offered, size
    )

    if unknown := np.count_nonzero(places < 0):
        strange = lists.ids("item")[places < 0]
        tell(
            f"{name}: {counted(unknown, 'listed item is', 'listed items are')} in no other rows: "
            f"{listed(strange)}.{near_miss(queries.items, strange, ('in the rows', 'in the lists'))}"
        )
    reasons = ("already given", "that a list repeats", "outside the catalogue")
    for number, reason in zip(dropped, reasons, strict=True):
        if number:
            tell(f"{name}: dropped {counted(number, 'listed item', 'listed items')} {reason}.")
    if short := np.count_nonzero((lengths > 0) & (lengths < min(settings.k, size))):
        tell(
            f"{name}: {counted(short, 'list has', 'lists have')} fewer than {settings.k} items to offer, and "
            "the empty places count as misses. Give longer lists, or lower `k` (--k)."
        )
    result = {
        "k": settings.k,
        "prior": 0.0,
        "offerable": 1.0,
        "queries_without_vector": np.count_nonzero(np.diff(starts) == 0),
        "can_offer": np.ones(size, bool),
        "ranks": ranks,
        "matched_auc": np.full(count, np.nan, np.float32),
        "offered": offered[:size],
        "query": "list",
        "served": True,
        "leak": "sampled_candidates" if _are_candidates(queries, lengths, held) else "",
        "strangers": np.count_nonzero(offered[queries.test_only]),
    }
    return pd.DataFrame([result])


def _are_candidates(queries: Queries, lengths: np.ndarray, held: int) -> bool:
    """Whether lists far shorter than the catalogue hold every wanted item, as sampled candidates do."""
    size = len(queries.counts)
    wanted = np.count_nonzero((queries.wanted.indices < size) & (lengths[queries.askers] > 0))
    short = lengths[lengths > 0].mean() < size / 2 if wanted else False
    return bool(short and wanted >= _FEWEST_WANTED and held >= _NEARLY_ALL * wanted)


def _require_shared_ids(
    queries: Queries, lists: Interactions, askers: np.ndarray, places: np.ndarray, name: str
) -> None:
    for column, found, known in (("basket", askers, queries.keys), ("item", places, queries.items)):
        if (found < 0).all():
            raise InputError(
                f"{name}: no listed {column} is in the {'test' if column == 'basket' else 'training'} rows.\n"
                f"Listed: {listed(lists.ids(column))}\nIn the rows: {listed(known)}\n"
                "Check that the lists have the basket first and the item second, with ids spelled alike."
                + near_miss(known, lists.ids(column), ("in the rows", "in the lists"))
            )


@kernel
def _walk(
    starts: np.ndarray,
    codes: np.ndarray,
    places: np.ndarray,
    stocked: np.ndarray,
    hidden: tuple[np.ndarray, np.ndarray],
    wanted: tuple[np.ndarray, np.ndarray],
    halves: np.ndarray,
    k: int,
    ranks: np.ndarray,
    offered: np.ndarray,
    size: int,
) -> tuple[np.ndarray, np.ndarray, int]:
    """Fill `ranks` and `offered` from each list's top k. Give each whole list's length, the items dropped
    for each reason, and how many wanted items of the catalogue, which has `size`, are listed at any rank.

    `codes` are the listed items by query, from `starts`. `places[code]` is that item's number, or -1.
    """
    lengths, dropped, held = np.zeros(len(halves), np.int32), np.zeros(3, np.int64), 0
    last_listed = np.full(len(places), -1, np.int32)  # by which query
    last_hidden = np.full(len(offered), -1, np.int32)
    entry_of = np.full(len(offered), -1, np.int64)
    for query in range(len(halves)):
        for entry in range(hidden[0][query], hidden[0][query + 1]):
            last_hidden[hidden[1][entry]] = query
        for entry in range(wanted[0][query], wanted[0][query + 1]):
            entry_of[wanted[1][entry]] = entry
        for row in range(starts[query], starts[query + 1]):
            code = codes[row]
            item = places[code]
            if item >= 0 and last_hidden[item] == query:
                dropped[0] += 1
            elif last_listed[code] == query:
                dropped[1] += 1
            elif not stocked[code]:
                dropped[2] += 1
            else:
                last_listed[code] = query
                lengths[query] += 1
                held += 0 <= item < size and entry_of[item] >= wanted[0][query]
                if item >= 0 and lengths[query] <= k:
                    offered[item] |= 1 + halves[query]
                    if entry_of[item] >= wanted[0][query]:
                        ranks[entry_of[item]] = lengths[query]
    return lengths, dropped, held
