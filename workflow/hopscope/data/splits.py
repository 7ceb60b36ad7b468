"""Baskets, split into what models train on, what a query is given and what it wants."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hopscope.core.errors import InputError
from hopscope.core.ids import counted, listed, places_among
from hopscope.core.interactions import Interactions
from hopscope.core.near_ids import near_miss
from hopscope.core.notes import tell
from hopscope.data.holdout import Holdout


@dataclass(frozen=True, eq=False)
class Split:
    """The parts of a split. `given` has the rows of the baskets in `wanted` that a recommender may see.
    Unless repeats count, no wanted pair of basket and item is given, or in train."""

    train: Interactions
    given: Interactions
    wanted: Interactions
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Parts:
    """Masks over the rows of a dataset. A late row that repeats a given item may be in none."""

    train: np.ndarray
    given: np.ndarray
    wanted: np.ndarray
    notes: tuple[str, ...] = ()


def split_baskets(data: Interactions, holdout: Holdout) -> Split:
    parts = choose_parts(data, holdout)
    return Split(data.subset(parts.train), data.subset(parts.given), data.subset(parts.wanted), parts.notes)


def choose_parts(data: Interactions, holdout: Holdout) -> Parts:
    way = holdout.way(data.rows.get("time"))
    parts = {"random": _at_random, "time": _by_time, "last": _by_last}[way](data, holdout)
    if not parts.wanted.any():
        end = ", one of them after the cut-off. Raise `share`, or split at random." if way == "time" else "."
        raise InputError(f"Nothing can be held out: that takes a basket with two different items{end}")
    return parts


def own_split(
    train: Interactions,
    test: Interactions,
    given: Interactions | None = None,
    *,
    repeats: bool = False,
    new_items: bool = False,
) -> Split:
    """The user's own split. A basket is given its rows in `given`, or else its rows in train.

    With `new_items`, train may lack every item of the test.
    """
    _require_shared_ids(train, test, given, ("basket",) if new_items else ("item", "basket"))
    known = train.subset(_in_baskets_of(train, test))
    leaked = pairs_among(test, known)
    if given is not None:
        leaked |= pairs_among(test, given)
        known = _joined(known.subset(~_in_baskets_of(known, given)), given)
    unknown = test.names("item")[places_among(test.names("item"), train.names("item")) < 0]
    if spelling := near_miss(unknown, train.names("item"), ("in the test", "in train")):
        tell(f"Train lacks {counted(len(unknown), 'item', 'items')} of the test.{spelling}")
    if leaked.all() and not repeats:
        raise InputError(
            "Every test row is also a training row. Take the test rows out of the training data, "
            "or set `repeats` (--repeats) if they are items that were wanted again."
        )
    notes = []
    if leaked.all():
        notes.append(
            "Every test row repeats an item that its basket was given. If the test rows were never taken out "
            "of the training data, every figure is too high."
        )
    elif leaked.any() and not repeats:
        rows = counted(leaked.sum(), "test row is", "test rows are")
        notes.append(
            f"{rows} also in train{' or given' if given is not None else ''}, and left out of the test. "
            "If they are items that were wanted again, set `repeats` (--repeats)."
        )
    wanted = test if repeats else test.subset(~leaked)
    return Split(train, known.subset(_in_baskets_of(known, wanted)), wanted, tuple(notes))


def unseen_baskets_split(train: Interactions, test: Interactions, *, repeats: bool = False) -> Split:
    """The split for test baskets that are all new, whatever their keys, as sessions and sentences are: each
    gives its first half and wants the rest."""
    sequence = _sequence(test, 0)
    given = _in_first_half(test, _first_rows(test, sequence, repeats), sequence)
    if given.all():
        raise InputError("Nothing can be held out: no basket of the test rows has two different items.")
    wanted = test.subset(~given)
    return Split(train, test.subset(given & _in_baskets_of(test, wanted)), wanted)


def rows_after_cut_off(times: ArrayLike, share: float) -> tuple[np.ndarray, str]:
    """The latest `share` of the rows, as nearly as equal times allow, and a note that gives the cut-off."""
    times = np.asarray(times)
    moments, rows = np.unique(times, return_counts=True)
    if len(moments) < 2:
        raise InputError(
            "A split by time needs different times, and all rows have the same. Split at random."
        )
    shares_after = 1 - np.cumsum(rows[:-1]) / len(times)
    nearest = np.abs(shares_after - share).argmin()
    cut_off = np.datetime64(int(moments[nearest]), "s")
    return times > moments[nearest], f"{shares_after[nearest]:.1%} of the rows lie after {cut_off} UTC."


def last_rows(data: Interactions, seed: int = 0) -> np.ndarray:
    """Whether each row is its basket's last: by time, or without any by row."""
    order = np.argsort(_sequence(data, seed))
    last = np.zeros(len(order), bool)
    last[order] = ~pd.Index(data.codes("basket")[order]).duplicated(keep="last")
    return last


def _at_random(data: Interactions, holdout: Holdout) -> Parts:
    random = np.random.default_rng(holdout.seed)
    pairs, pair_of_row = np.unique(data.pair_numbers(), return_inverse=True)
    basket = pairs // len(data.names("item"))
    sizes = np.bincount(basket)
    divisible = np.flatnonzero(sizes > 1)
    chosen = np.zeros(len(sizes), bool)
    chosen[random.permutation(divisible)[: max(1, round(holdout.share * len(divisible)))]] = True
    place = _places(basket, random.random(len(pairs)))
    wanted = (chosen[basket] & (place < sizes[basket] // 2))[pair_of_row]
    return Parts(~wanted, ~wanted & chosen[data.codes("basket")], wanted)


def _by_last(data: Interactions, holdout: Holdout) -> Parts:
    basket, wanted = data.codes("basket"), last_rows(data, holdout.seed)
    if not holdout.repeats:  # the item's earlier rows would give it away
        pairs = data.pair_numbers()
        wanted = np.isin(pairs, pairs[wanted])
    wanted &= (np.bincount(basket, ~wanted) > 0)[basket]
    note = (
        f"Each basket's last item by {'time' if 'time' in data.rows else 'row'} is held out. Other baskets' "
        "later rows are then in train, so a model sees some of the future."
    )
    return Parts(~wanted, ~wanted & (np.bincount(basket, wanted) > 0)[basket], wanted, (note,))


def _by_time(data: Interactions, holdout: Holdout) -> Parts:
    after, note = rows_after_cut_off(data.rows["time"], holdout.share)
    sequence = _sequence(data, holdout.seed)
    basket, first = data.codes("basket"), _first_rows(data, sequence, holdout.repeats)
    spans = (np.bincount(basket, ~after) > 0)[basket]
    given = np.where(spans, ~after, _in_first_half(data, first, sequence))
    wanted = np.where(spans, after[first], ~given)
    return Parts(~after, given & (np.bincount(basket, wanted) > 0)[basket], wanted, (note,))


def _first_rows(data: Interactions, sequence: np.ndarray, repeats: bool) -> np.ndarray:
    """For each row, the earliest row of its basket and item. Where repeats count, each row is its own."""
    if repeats:
        return np.arange(len(data.rows))
    order = np.argsort(sequence)
    _, first, pair = np.unique(data.pair_numbers()[order], return_index=True, return_inverse=True)
    found = np.empty_like(order)
    found[order] = order[first][pair]
    return found


def _in_first_half(data: Interactions, first: np.ndarray, sequence: np.ndarray) -> np.ndarray:
    """Whether a row's item is in the earlier half of its basket's distinct items, rounded up."""
    distinct = np.flatnonzero(first == np.arange(len(first)))
    basket = data.codes("basket")[distinct]
    early = np.zeros(len(first), bool)
    early[distinct] = 2 * _places(basket, sequence[distinct]) < np.bincount(basket)[basket]
    return early[first]


def _sequence(data: Interactions, seed: int) -> np.ndarray:
    """Each row's place in time. Equal times go by a seeded hash, since files are often sorted by item."""
    if "time" not in data.rows:
        return np.arange(len(data.rows))
    draws = pd.util.hash_array(data.pair_numbers() ^ pd.util.hash_array(np.array([seed])).view(np.int64))
    return np.argsort(np.lexsort((draws, data.rows["time"].to_numpy())))


def _places(groups: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Each entry's place within its group, from 0, in order of `keys`."""
    sizes = np.bincount(groups)
    return np.argsort(np.lexsort((keys, groups))) - (np.cumsum(sizes) - sizes)[groups]


def _in_baskets_of(data: Interactions, other: Interactions) -> np.ndarray:
    return data.places("basket", other.names("basket")) >= 0


def pairs_among(data: Interactions, other: Interactions) -> np.ndarray:
    """Whether each row's basket has its item in `other` too."""
    basket, item = (data.places(column, other.names(column)) for column in ("basket", "item"))
    pairs = pd.Index(basket * len(other.names("item")) + item)
    return (basket >= 0) & (item >= 0) & pairs.isin(other.pair_numbers())


def _joined(*parts: Interactions) -> Interactions:
    ids = ["basket", "item"]
    columns = [name for name in (*ids, "time", "plays") if all(name in part.rows for part in parts)]
    rows = pd.concat([part.rows[columns].astype(dict.fromkeys(ids, "str")) for part in parts])
    return Interactions(rows.astype(dict.fromkeys(ids, "category")).reset_index(drop=True))


def _require_shared_ids(
    train: Interactions, test: Interactions, given: Interactions | None, columns: tuple[str, ...]
) -> None:
    for column in columns:
        sources = [train, given] if given is not None and column == "basket" else [train]
        if not any((test.places(column, source.names(column)) >= 0).any() for source in sources):
            fix = "Check that the two belong together, with the same columns and ids spelled alike."
            if column == "basket":
                fix += " For baskets that are new, say what each starts from with `given` (--given)."
            raise InputError(
                f"No {column} of the test rows is in train.\nTest: {listed(test.ids(column))}\n"
                f"Train: {listed(train.ids(column))}\n{fix}"
                + near_miss(test.names(column), train.names(column), ("in the test", "in train"))
            )
