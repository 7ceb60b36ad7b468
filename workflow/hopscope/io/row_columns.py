"""Which columns of a table are the basket and the item, and which unused one could choose its rows."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from typing import TypeAlias

import pandas as pd
import pyarrow.compute as pc

from hopscope.core.conditions import parse_condition
from hopscope.core.errors import InputError
from hopscope.core.ids import listed
from hopscope.core.notes import tell
from hopscope.core.table_options import ColumnKey
from hopscope.io.columns import INDEX_NAMES, bare_name, is_label_name, kind_of_thing
from hopscope.io.tables.cells import as_text
from hopscope.io.tables.numbers import NUMBER
from hopscope.io.tables.raw import FILE_COLUMN, RawTable, name_key
from hopscope.io.tables.readers import column_names

Columns: TypeAlias = Mapping[str, ColumnKey | Sequence[ColumnKey] | None]
Places: TypeAlias = dict[str, ColumnKey]

_RATING = re.compile(r"(user|book|my|your|review)?(ratings?|rate|stars?|overall)(float)?|value|[2-5]")
_EVENT = re.compile(
    r"(event|action|behaviou?r|interaction|activity)(type|name|kind)?|(is|was)?(skip|return|cancel)([pl]?ed)?"
)
_EVENT_WORDS = (
    r"(?i)(page|detail|product)?.?(view|click|buy|purchase|like|play|skip)(e?d)?|pv|fav|.*cart|transaction"
)
_OWNERS = {"person", "basket"}
_WIDEST_LOG = 4  # user, item, rating and time
_MOST_VALUES = 21  # half stars from 0 to 10


def named_places(columns: Columns) -> Places:
    """The columns that the user named, with an entry for each part of a key of several."""
    places: Places = {}
    for name, place in columns.items():
        if isinstance(place, int | str):
            places[name] = place
        elif place is not None:
            places |= {f"{name} ({part})": part for part in place}
    return places


def first_columns(keys: list[str], places: Places, table: RawTable) -> Places:
    """The first columns that nothing else takes, as the `keys`: the basket, the item or both."""
    # The user's column may be the basket's too, as in a table of user, item and time.
    named = [place for key, place in places.items() if key != "user" or "basket" not in keys]
    taken, names = {table.position(place) for place in named if place != FILE_COLUMN}, table.names
    if all(key in (names or ()) for key in keys) and len(keys) == 2:
        return {key: key for key in keys}
    free = [
        i for i in range(table.width) if i not in taken and not (names and bare_name(names[i]) in INDEX_NAMES)
    ]
    if len(free) < len(keys):
        raise InputError(
            f"{table.path} needs a column for the basket and one for the item, but has {table.width}.\n"
            "Check its `separator` (--separator), or add --lines if each line is a basket."
        )
    if not names and len(keys) == 2 and table.width > _WIDEST_LOG and _seem_baskets(table):
        raise InputError(
            f"{table.path} has {table.width} fields a line, and each line may be a basket.\n"
            "If so, add --lines or --first-field key. If not, give --basket and --item."
        )
    # A name holds for every file, whatever the order of its columns.
    found: Places = {
        key: names[i] if names and names.count(names[i]) == 1 and column_names(names[i]) else i
        for key, i in zip(keys, free, strict=False)
    }
    if not _fit_their_roles(found, table, [names[i] for i in free[len(keys) :]] if names else []):
        taken_as = " and ".join(f"{place!r} as the {key}" for key, place in found.items())
        columns = f" The columns are {listed(names, 20)}." if names else ""
        raise InputError(
            f"{table.path}: the first free columns would give {taken_as}, which seems wrong.{columns}\n"
            "Name the columns with `basket` (--basket) and `item` (--item)."
        )
    return found


def _fit_their_roles(found: Places, table: RawTable, later: list[str]) -> bool:
    """Whether neither the names nor the values speak against the columns that were taken by position."""
    kinds = {key: kind_of_thing(str(place)) for key, place in found.items()}
    others = set(map(kind_of_thing, later))
    if "basket" in kinds and kinds["basket"] not in _OWNERS and others & _OWNERS:
        return False
    if "item" not in kinds:
        return True
    if kinds["item"] != "thing" and ("thing" in others or (kinds.get("basket") == "thing" and kinds["item"])):
        return False
    if kinds["item"] == "thing" and not _EVENT.fullmatch(bare_name(str(found["item"]))):
        return True
    values = pd.Index(_first_values(table, table.position(found["item"])), dtype="str")
    return len(values) > _MOST_VALUES or 2 * values.str.fullmatch(_EVENT_WORDS).sum() <= len(values)


def _seem_baskets(table: RawTable) -> bool:
    """Whether each line has a key of its own, or its last field holds the ids that its second does."""
    second, last = (set(_first_values(table, position)) for position in (1, table.width - 1))
    return has_distinct_keys(table) or 2 * len(second & last) > len(second)


def has_distinct_keys(table: RawTable) -> bool:
    return all(len(pc.unique(keys)) == len(keys) for (keys,), _ in islice(table.batches([0]), 1))


def check_unused_outcome(
    table: RawTable, used: Collection[ColumnKey], where: Collection[str], only_positive: bool = False
) -> None:
    """Refuse negative examples that would count as positive, and point out low ratings and kinds of event."""
    taken = {name_key(str(column)) for column in (*used, *(parse_condition(text).column for text in where))}
    outcomes = {
        name: [text for text in _first_values(table, position) if _number(text) > 0 or not only_positive]
        for position, name in enumerate(table.names or map(str, range(table.width)))
        if not taken & {name_key(name), str(position)}
        and (_is_graded(name) or _EVENT.fullmatch(bare_name(name)))
    }
    # Rows that were chosen by one outcome, such as a click, may well lack another, such as a purchase.
    are_chosen = where or any(is_label_name(name) and len(values) == 1 for name, values in outcomes.items())
    notes = []
    for name, values in outcomes.items():
        if len(values) < 2 or (len(values) > _MOST_VALUES and "rating" not in bare_name(name)):
            continue
        (low, *higher), found = map(_number, values), f"the column {name!r} ({listed(values)})"
        has_negatives = low <= 0 < higher[-1] and _is_graded(name) and (is_label_name(name) or higher == [1])
        if has_negatives and (bare_name(name) == "label" or not are_chosen):
            raise InputError(
                f"{table.path}: {found} seems to mark negative examples, which would count as positive.\n"
                f'Set `where` to "{name} != {values[0]}" to leave them out, '
                f'or to "{name} != none" to keep them.'
            )
        if not _is_graded(name):
            notes.append(f'{found}. To keep only some, set `where`, as in "{name} == {values[0]}".')
        elif not has_negatives and 2 * low <= higher[-1] > 0 and (table.names or higher[-1] <= 10):
            example = f"{name} >= {values[len(values) * 3 // 4]}"
            notes.append(f'{found}. To leave out low ones, set `where`, as in "{example}".')
    tell(*(f"{table.path}: every row counts alike, whatever it has in {note}" for note in notes[:1]))


def _is_graded(name: str) -> bool:
    return is_label_name(name) or _RATING.fullmatch(bare_name(name)) is not None


def _first_values(table: RawTable, position: int) -> list[str]:
    """A column's different values, read until there are two, since the negative rows may all come last."""
    values: set[str] = set()
    for (cells,), _ in table.batches([position]):
        if cells.type.num_fields:
            break
        values |= set(as_text(pc.unique(cells)[:100], str(table.path)).to_pylist()) - {""}
        if len(values) > 1:
            break
    return sorted(values, key=lambda text: (_number(text), text))


def _number(text: str) -> float:
    plain = text.replace(",", ".")
    return float(plain) if re.fullmatch(NUMBER, plain) else text.casefold() in ("true", "yes")
