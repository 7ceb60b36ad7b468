"""What every table format is opened as: named or numbered columns of cells that are not yet typed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hopscope.core.errors import InputError
from hopscope.core.ids import listed
from hopscope.core.table_options import ColumnKey
from hopscope.io.columns import bare_name
from hopscope.io.tables.cells import TextColumn, joined
from hopscope.io.tables.numbers import Place

FILE_COLUMN = "file"  # the name of each row's file, in a table with no such column of its own


class Batch(NamedTuple):
    """Some rows of the chosen columns, with the number that each row has in the file."""

    columns: list[pa.Array]
    rows: np.ndarray


class Origin(NamedTuple):
    """Where a column's values came from, for messages."""

    path: Path | str
    unit: str
    rows: np.ndarray

    def at(self, index: int | np.integer) -> str:
        return f"{self.path}, {self.unit} {self.rows[index]}"


class Tally(NamedTuple):
    """How many of a table's rows passed `where`, and a sentence on what its columns hold."""

    passed: int = 0
    total: int = 0
    held: str = ""


@dataclass(frozen=True)
class RawTable:
    """An opened table. `names` is None without a header, and `batches` streams the chosen columns."""

    path: Path | str
    unit: str
    names: list[str] | None
    width: int
    batches: Callable[[Sequence[int]], Iterator[Batch]]
    tally: Callable[[], Tally] = Tally

    def position(self, column: ColumnKey) -> int:
        return column_position(column, self.names, self.width, str(self.path))

    def has(self, name: str) -> bool:
        return name_key(name) in map(name_key, self.names or ())

    @property
    def distinct_names(self) -> list[str]:
        """A name for each column: its own if no other has it, and else one such as `column_2`."""
        names = self.names or [""] * self.width
        return [name if name and names.count(name) == 1 else f"column_{i}" for i, name in enumerate(names)]

    @property
    def bare_names(self) -> list[str]:
        """The names in lower case and without punctuation, or each "?" where there is no header."""
        return [bare_name(name) for name in self.names] if self.names else ["?"] * self.width

    def label(self, position: int) -> str:
        return repr(self.names[position]) if self.names and self.names[position] else str(position)


def name_key(name: str) -> str:
    """What is left of a column's name when case, stray spaces and a comment sign are ignored."""
    return " ".join(name.lstrip("#% ").split()).casefold()


def column_position(column: ColumnKey, names: Sequence[str] | None, width: int, source: str) -> int:
    if isinstance(column, str):
        exact = [index for index, name in enumerate(names or ()) if name == column]
        found = exact or [i for i, name in enumerate(names or ()) if name_key(name) == name_key(column)]
        if len(found) > 1:
            raise InputError(
                f"{source} has {len(found)} columns named {column!r}, at positions {listed(found)}. "
                "Give the position of the one you mean."
            )
        if found:
            return found[0]
    if str(column).isdecimal() and int(column) < width:
        return int(column)
    if names is None:
        raise InputError(
            f"{source} has no column {column!r}: it was read as {width} column(s) with no header.\n"
            "Give a position, counted from 0, or set `header` (--header) or `separator` (--separator)."
        )
    hint = "Use one of these names, or a position counted from 0." if width > 1 else "Is `separator` right?"
    raise InputError(f"{source} has no column {column!r}. Its columns are: {listed(names, 30)}.\n{hint}")


def collect(
    table: RawTable, sinks: Sequence[tuple[TextColumn, int]], positions: Sequence[int]
) -> tuple[list[pa.Array], Origin]:
    """Stream text columns into their sinks, and return the columns at `positions` whole, if there are rows.

    Numbers and times are parsed whole, because any one value may settle how all the others are read.
    """
    parts: list[list[pa.Array]] = [[] for _ in positions]
    rows = []
    for batch in table.batches([*(position for _, position in sinks), *positions]):
        for (sink, position), cells in zip(sinks, batch.columns, strict=False):
            sink.add(cells, f"{table.path}, column {table.label(position)}")
        for part, cells in zip(parts, batch.columns[len(sinks) :], strict=True):
            part.append(cells)
        rows.append(batch.rows)
    if not rows:
        return [], Origin(table.path, table.unit, np.empty(0, dtype=np.uint32))
    return [joined(part, str(table.path)) for part in parts], Origin(
        table.path, table.unit, np.concatenate(rows)
    )


def cell_place(origin: Origin, label: str) -> Place:
    return lambda index: f"{origin.at(index)}, column {label}"
