"""Keeping the rows that pass `where`, in a file's table or in a DataFrame."""

import operator
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hopscope.core.conditions import Condition, parse_condition
from hopscope.core.errors import InputError
from hopscope.core.ids import id_text, listed
from hopscope.core.notes import tell
from hopscope.core.table_options import TableOptions
from hopscope.io.columns import is_label_name
from hopscope.io.placeholders import placeholders
from hopscope.io.tables.cells import TextColumn, as_text
from hopscope.io.tables.numbers import NUMBER, Place, is_numeric, parse_numbers
from hopscope.io.tables.raw import Batch, RawTable, Tally, cell_place, collect
from hopscope.io.tables.times import parse_times

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
# A float holds these exactly. Longer numerals, and those with a leading zero, are ids.
_PLAIN_NUMBER = re.compile(r"[-+]?(0|[1-9][0-9]{0,14})([.,][0-9]+)?")


def with_passing_rows(table: RawTable, options: TableOptions, constants: Mapping[str, str]) -> RawTable:
    """The table without the rows that fail `options.where`. `constants` are columns that its path gives."""
    # A table without a column of labels, such as the training rows beside a test's, has no negative examples.
    conditions = [
        c for c in map(parse_condition, options.where) if table.has(c.column) or not is_label_name(c.column)
    ]
    if len(conditions) < len(options.where):
        tell(f"{table.path} has no column of labels for `where` to test, so its rows count as positive.")
    if not conditions or not table.width:
        return table
    stored = [c.column for c in conditions if c.column not in constants or table.has(c.column)]

    @cache
    def judged() -> tuple[np.ndarray, Tally]:
        # A pass of its own, since any one value may settle how the others of its column are read.
        cells, origin = collect(table, [], [table.position(column) for column in stored] or [0])
        columns = {name: pa.repeat(value, len(origin.rows)) for name, value in constants.items()}
        columns |= zip(stored, cells, strict=False)
        places = {c.column: cell_place(origin, repr(c.column)) for c in conditions}
        return _judged(conditions, columns, places, options) if cells else (np.zeros(0, bool), Tally())

    def batches(positions: Sequence[int]) -> Iterator[Batch]:
        later = judged()[0]
        for columns, rows in table.batches(positions):
            passing, later = np.split(later, [len(rows)])
            if passing.any():
                yield Batch([cells.filter(passing) for cells in columns], rows[passing])

    return replace(table, batches=batches, tally=lambda: judged()[1])


def tell_tallies(tallies: Sequence[Tally], options: TableOptions, source: str) -> None:
    """Say how many rows of all the files passed `where`, and refuse if none did."""
    passed, total = sum(tally.passed for tally in tallies), sum(tally.total for tally in tallies)
    conditions = " and ".join(options.where)
    if total and not passed:
        held = next(tally.held for tally in tallies if tally.total)
        raise InputError(f"{source}: no row has {conditions}. Check `where` (--where).\n{held}")
    if passed < total:
        tell(f"{source}: {passed:,} of {total:,} rows have {conditions}, and only those count.")


def refuse_where(options: TableOptions, path: Path | str) -> None:
    """Refuse `where` for a file that is no table, on which it would have no effect."""
    if options.where:
        raise InputError(f"{path} has no columns to choose rows by. Leave out `where` (--where).")


def _judged(
    conditions: Sequence[Condition],
    columns: Mapping[str, pa.Array],
    places: Mapping[str, Place],
    options: TableOptions,
) -> tuple[np.ndarray, Tally]:
    passing = np.all([_passes(columns[c.column], c, options, places[c.column]) for c in conditions], axis=0)
    held = (
        f"The column {name!r} holds {listed(pc.unique(as_text(columns[name][:1000], name)).to_pylist())}."
        for name in places
    )
    return passing, Tally(int(passing.sum()), len(passing), " ".join(held))


def _passes(cells: pa.Array, condition: Condition, options: TableOptions, place: Place) -> np.ndarray:
    if condition.comparison in _ORDERINGS:
        cells, (value,) = blanked(cells, options, place), condition.values
        is_number = re.fullmatch(NUMBER, value.replace(",", "."))
        bound = _number(value, options) if is_number else _time(value, options)
        values = (
            parse_numbers(cells, options.decimal, place) if is_number else parse_times(cells, options, place)
        )
        if cells.type == pa.float32():  # in which 0.7 is less than 0.7
            bound = float(np.float32(bound))
        return _ORDERINGS[condition.comparison](values, bound)
    equal = _equals_any(cells, condition.values, options, place)
    return equal if condition.comparison in ("==", "in") else ~equal


def _equals_any(cells: pa.Array, values: Sequence[str], options: TableOptions, place: Place) -> np.ndarray:
    """Equal text, or equal numbers however they are spelled: 4, 4.0 and 4,0. True is 1, and false is 0."""
    column = TextColumn()
    column.add(cells.cast(pa.string()) if cells.type == pa.float32() else cells, place(0))
    texts = column.finish()
    held, wanted = (_one_spelling(pd.Index(t, dtype="str")) for t in (texts.categories, map(id_text, values)))
    numbers = [_number(text, options) for text in wanted if _PLAIN_NUMBER.fullmatch(text)]
    equal, numerals = held.isin(wanted), np.flatnonzero(held.str.fullmatch(_PLAIN_NUMBER.pattern))
    if numbers and numerals.size:
        parsed = parse_numbers(
            pa.array(held[numerals], pa.string()),
            "." if is_numeric(cells) else options.decimal,
            lambda index: place(int(np.argmax(texts.codes == numerals[index]))),
        )
        equal[numerals] |= np.isin(parsed, numbers)
    return np.append(equal, "" in wanted)[texts.codes]


def _one_spelling(texts: pd.Index) -> pd.Index:
    lower = texts.str.lower()
    return texts.where(lower != "true", "1").where(lower != "false", "0")


def _number(value: str, options: TableOptions) -> float:
    mark = options.decimal if "," in value else "."
    return float(parse_numbers(pa.array([value]), mark, lambda _: "`where`")[0])


def _time(value: str, options: TableOptions) -> float:
    if not re.search("[0-9]", value):
        raise InputError(f"`where` (--where): {value!r} is no number or time. Compare text with == or !=.")
    return float(parse_times(pa.array([value]), options, lambda _: "`where`")[0])


def blanked(cells: pa.Array, options: TableOptions, place: Place) -> pa.Array:
    """The cells, with nothing in place of each placeholder."""
    if not (options.missing or cells.type in (pa.string(), pa.large_string())):
        return cells
    marked = pc.is_in(as_text(cells, place(0)), pa.array(list(placeholders(options.missing))))
    return pc.if_else(marked, pa.scalar(None, cells.type), cells)
