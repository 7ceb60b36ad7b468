"""Ranked lists that another system made, with each basket's rows together and the best first."""

import re
from collections.abc import Mapping, Set
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import listed
from hopscope.core.interactions import Interactions
from hopscope.core.table_options import DEFAULT_OPTIONS, ColumnKey, ListOptions, TableOptions
from hopscope.io.columns import INDEX_NAMES, bare_name, kind_of_thing, means_none
from hopscope.io.containers import as_frame
from hopscope.io.interactions import FIRST_TWO, open_rows, read_rows
from hopscope.io.row_columns import first_columns
from hopscope.io.side_tables import first_rows
from hopscope.io.tables.frames import frame_table
from hopscope.io.tables.numbers import NUMBER
from hopscope.io.tables.raw import RawTable
from hopscope.io.tables.readers import Tables, column_names, existing_tables, open_table
from hopscope.io.wide_lists import has_baskets_in_index, place_columns, with_a_row_for_each_place

_ORDER_NAMES = {  # in the order in which they are tried
    "rank": r"rank(ing)?|rnk|pos(ition)?",
    "score": r"scores?|pred(iction)?|sim(ilarity)?|prob(ability|a)?|relevance|value",
    "distance": r"dist(ance)?",
}
_SET_NAME = re.compile(
    r".*(date|day|time|timestamp|model|version|algorithm|variant|batch|run)(id|name)?|ds|dt"
)
_ONE_SET = "If these are several days' or models' lists, choose one with `lists_where` (in a config, where)."
_FEWEST_RISES = 10


class _Order(NamedTuple):
    """The column that ranks each list, and what it holds: a rank, score, distance, or something unknown."""

    column: ColumnKey | None = None
    kind: str = "rows"
    is_chosen: bool = False


def as_lists(
    table: object, source: str, options: TableOptions = DEFAULT_OPTIONS, known: Any = None
) -> Interactions:
    """What `read_lists` gives, from anything that `as_frame` takes."""
    if isinstance(table, Interactions):
        return table
    if isinstance(table, Mapping) and any(isinstance(own, Set) and len(own) > 1 for own in table.values()):
        raise InputError(f"{source}: a set has no order. Give each basket a list, or a dict of scores.")
    frame = as_frame(table, source)
    opened = frame_table(frame, source)
    if isinstance(frame, pd.DataFrame) and has_baskets_in_index(frame, opened):
        opened = frame_table(frame.add_prefix("item ").reset_index(names="basket"), source)
    return read_lists([opened], options, known)


def read_lists(paths: Tables, options: TableOptions, known: Mapping[str, Any] | None = None) -> Interactions:
    """Lists from the files of one table. `known` has the training rows' names for `basket` and `item`.

    If any scores are equal, the column `tied` marks each row whose score is that of the row above.
    """
    layout = ListOptions.of(options)
    if layout.format == "lines":
        return _in_order(read_rows(paths, layout, FIRST_TWO), _Order(), str(paths[0]))
    named = [
        column
        for column in (layout.rank_column, layout.score_column)
        if not (column is None or means_none(column))
    ]
    table, tables = open_rows(paths, layout, column_names(*named))
    if not named and (places := place_columns(table)):
        tables = melted = [
            with_a_row_for_each_place(open_table(one, layout), places)
            for one in existing_tables(tables, layout)
        ]
        table, layout = melted[0], ListOptions(missing=layout.missing, trust_ids=layout.trust_ids)
    order = _named_order(table, layout)
    columns = _columns(table, known or {}, {} if order.column is None else {"duration": order.column})
    taken = set(map(table.position, columns.values()))
    names = {i: name for i, name in enumerate(table.bare_names) if i not in taken}
    sets = [i for i, name in names.items() if _SET_NAME.fullmatch(name)]
    if order == _Order() and (others := [i for i in names if i not in sets and names[i] not in INDEX_NAMES]):
        order = _unknown_order(table, others)
    columns |= {"duration": order.column, "context": sets[0] if sets else None}
    return _in_order(read_rows(tables, layout, columns), order, str(table.path))


def _columns(table: RawTable, known: Mapping[str, Any], order: dict[str, ColumnKey]) -> dict[str, Any]:
    """The `order`, and the basket and the item by the rows' names, by their own, or else by position."""
    names, found = table.names or [], dict(order)
    for key, kinds in {"basket": ("person", "basket"), "item": ("thing",)}.items():
        fitting = [name for name in names if kind_of_thing(name) in kinds]
        for name in (known.get(key), key, *(fitting if "basket" in found or key == "basket" else ())):
            if name in names:
                found.setdefault(key, name)
    lacking = [key for key in FIRST_TWO if key not in found]
    return found | (first_columns(lacking, found, table) if lacking else {})


def _named_order(table: RawTable, options: ListOptions) -> _Order:
    if options.score_column is not None:
        if options.rank_column is not None:
            raise InputError("`rank_column` and `score_column` both order the lists. Leave one out.")
        return _Order(options.score_column, "score", True)
    if means_none(options.rank_column):
        return _Order(is_chosen=True)
    for kind, pattern in _ORDER_NAMES.items():
        for name in table.names or ():
            if re.fullmatch(pattern, bare_name(name)) and options.rank_column in (None, name):
                is_chosen = options.rank_column is not None
                return _Order(name, "distance" if is_chosen and kind == "score" else kind, is_chosen)
    return _Order() if options.rank_column is None else _Order(options.rank_column, "rank", True)


def _unknown_order(table: RawTable, others: list[int]) -> _Order:
    """The one column of numbers that may rank the lists, although its name does not say so."""
    sample = {i: cells.dropna() for i, cells in enumerate(first_rows(table)) if i in others}
    numeric = [i for i, cells in sample.items() if cells.nunique() > 1 and cells.str.match(NUMBER).all()]
    if len(numeric) > 1:
        raise _unclear_order(str(table.path), list(map(table.label, numeric)))
    return _Order(table.names[numeric[0]] if table.names else numeric[0], "unknown") if numeric else _Order()


def _unclear_order(source: str, labels: list[str]) -> InputError:
    return InputError(
        f"{source}: no column is named rank or score, and {' or '.join(labels)} may rank the lists.\n"
        "Set `rank_column` to the column that is lowest for the best item, or to none if the rows are in "
        "order. Or set `score_column` to the one that is highest."
    )


def _in_order(rows: pd.DataFrame, order: _Order, source: str) -> Interactions:
    rows = rows[rows["item"].notna()] if rows["item"].hasnans else rows
    if rows.empty:
        raise InputError(f"{source}: no list has an item.")
    if "context" in rows:
        sets = rows[["basket", "context"]].drop_duplicates()
        # A column that differs from item to item, such as a date of release, marks no sets of lists.
        if sets["basket"].duplicated().any() and 3 * len(sets) <= len(rows):
            found = listed(sets["context"].unique())
            raise InputError(f"{source}: a basket has a list for each of {found}.\n{_ONE_SET}")
    if order.column is None:
        return Interactions(rows[["basket", "item"]].reset_index(drop=True))
    baskets, values = rows["basket"].array.codes, rows["duration"].to_numpy()
    if blank := np.isnan(values).sum():
        raise InputError(f"{source}: {blank:,} row(s) have no rank or score. Fill them in or remove them.")
    taken = np.argsort(baskets, kind="stable")
    within = np.diff(baskets[taken]) == 0
    kind = _settled_kind(order, np.diff(values[taken])[within], source)
    places = -values if kind == "score" else values
    if (np.diff(places[taken])[within] < 0).any():  # most files are in order already
        taken = np.lexsort((places, baskets))
    tied = np.append(False, within & (np.diff(places[taken]) == 0))
    if kind == "rank" and tied.any() and (not order.is_chosen or (places == places.round()).all()):
        raise InputError(
            f"{source}: ranks repeat within a list, {tied.sum():,} times.\n{_ONE_SET} "
            "If equal ranks are ties, give the scores as `score_column`."
        )
    rows = rows[["basket", "item"]].take(taken).reset_index(drop=True)
    return Interactions(rows.assign(tied=tied) if tied.any() else rows)


def _settled_kind(order: _Order, steps: np.ndarray, source: str) -> str:
    """What the column holds, given its `steps` from row to row of a list."""
    if order.kind == "unknown":
        if (steps == 1).all() or ((steps <= 0).all() and steps.any()):
            return "rank" if (steps == 1).all() else "score"
        raise _unclear_order(source, [f"the column {order.column!r}"])
    if (
        order.kind == "score"
        and not order.is_chosen
        and (steps >= 0).all()
        and steps.astype(bool).sum() >= _FEWEST_RISES
    ):
        raise InputError(
            f"{source}: the column {order.column!r} rises down every list, as a distance would.\n"
            f"If the lowest is best, set `rank_column` to {order.column}, and else `score_column`."
        )
    return order.kind
