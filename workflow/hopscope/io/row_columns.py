"""Which columns of a table are the basket and the item, and which unused one could choose its rows."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from typing import TypeAlias

import pyarrow.compute as pc

from hopscope.core.conditions import parse_condition
from hopscope.core.errors import InputError
from hopscope.core.ids import listed
from hopscope.core.notes import tell
from hopscope.core.table_options import ColumnKey
from hopscope.io.columns import INDEX_NAMES, bare_name, kind_of_thing
from hopscope.io.tables.cells import as_text
from hopscope.io.tables.numbers import NUMBER
from hopscope.io.tables.raw import FILE_COLUMN, RawTable, name_key
from hopscope.io.tables.readers import column_names

Columns: TypeAlias = Mapping[str, ColumnKey | Sequence[ColumnKey] | None]
Places: TypeAlias = dict[str, ColumnKey]

_OUTCOME = re.compile(
    r"(user|book|my|your|review)?(ratings?|rate|stars?|score|overall)(float)?|label(float)?|target|y|value"
    r"|(is|has|was)?(click|like|purchase|skip|recommend|convert|return|cancel)([pl]?e?d)?|relevance|feedback"
    r"|(event|action|behaviou?r|interaction|activity)(type|name|kind)?|reward"
)
_SMALL_NUMBER = re.compile(r"-1|([0-9]|10)([.,][05]0*)?")
_FIRST_POSITIONS = tuple(map(str, range(6)))  # where a table without names has its rating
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
    free = [
        i for i in range(table.width) if i not in taken and not (names and bare_name(names[i]) in INDEX_NAMES)
    ]
    if len(free) < len(keys):
        raise InputError(
            f"{table.path} needs a column for the basket and one for the item, but has {table.width}.\n"
            "Check its `separator` (--separator), or add --lines if each line is a basket."
        )
    if not names and len(keys) == 2 and table.width > _WIDEST_LOG and has_distinct_keys(table):
        raise InputError(
            f"{table.path} has {table.width} fields a line, and the first differs on every line.\n"
            "If each is a basket, add --lines or --first-field key. If not, give --basket and --item."
        )
    # A name holds for every file, whatever the order of its columns.
    found: Places = {
        key: names[i] if names and names.count(names[i]) == 1 and column_names(names[i]) else i
        for key, i in zip(keys, free, strict=False)
    }
    if list(found.values()) == ["basket", "item"]:  # as `split` writes them, before the user's own columns
        return found
    kinds = [kind_of_thing(str(place)) for place in found.values()]
    rivals = [names[i] for i in free[len(keys) :] if names and kind_of_thing(names[i]) == "thing"]
    if len(keys) == 2 and kinds[0] == "thing" and kinds[1] in ("person", "basket"):
        doubt = ", though their names suggest the reverse"
    elif rivals and "item" in keys:
        doubt = f", though {rivals[0]!r} may hold the items"
    elif len(free) == len(keys) or (all(kinds) and kinds.count("thing") == ("item" in keys)):
        return found
    else:
        doubt = ""
    taken_as = " and ".join(f"column {place!r} as the {key}" for key, place in found.items())
    tell(f"{table.path}: took {taken_as}{doubt}. Put the right ones first, or name them (--basket, --item).")
    return found


def has_distinct_keys(table: RawTable) -> bool:
    return all(len(pc.unique(keys)) == len(keys) for (keys,), _ in islice(table.batches([0]), 1))


def tell_unused_outcome(table: RawTable, used: Collection[ColumnKey], where: Collection[str]) -> None:
    """Name the first column that nothing uses, and that looks like a rating, a label or a kind of event."""
    taken = {name_key(str(column)) for column in (*used, *(parse_condition(text).column for text in where))}
    if "rank" in taken:  # in ranked lists, a score beside the rank chooses no rows
        return
    for position, name in enumerate(table.names or map(str, range(table.width))):
        is_named = _OUTCOME.fullmatch(bare_name(name))
        if taken & {name_key(name), str(position)} or not (is_named or name in _FIRST_POSITIONS):
            continue
        values = _first_values(table, position)
        are_small = all(map(_SMALL_NUMBER.fullmatch, values))
        is_rating = "rating" in bare_name(name)
        if len(values) > 1 and (is_rating or (len(values) <= _MOST_VALUES and (is_named or are_small))):
            example = f">= {values[len(values) * 3 // 4]}" if are_small or is_rating else f"== {values[0]}"
            tell(
                f"{table.path}: every row counts alike, whatever it has in the column "
                f"{table.label(position)} ({listed(values)}). If only some rows show a liking, keep those "
                f'with `where`, as in --where "{name} {example}".'
            )
            return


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
    return float(plain) if re.fullmatch(NUMBER, plain := text.replace(",", ".")) else 0
