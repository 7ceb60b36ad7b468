"""Tables that describe a dataset's ids, such as labels and attributes. They usually have a header."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import are_among, id_array
from hopscope.core.notes import listening, tell
from hopscope.core.table_options import TableOptions
from hopscope.io.columns import ID_NAMES, INDEX_NAMES, is_usual_name, kind_of_thing
from hopscope.io.tables.cells import written
from hopscope.io.tables.raw import RawTable
from hopscope.io.tables.readers import open_layout, table_format
from hopscope.io.vectors.matching import positions

Read = TypeVar("Read")
_SAMPLE_ROWS = 100_000
_FOR_EVERY_FILE = {"encoding", "decimal", "missing", "trust_ids"}
_LAYOUT = {"format", "separator", "quoting", "sheet", "records"}


class DatasetOptions(TableOptions):
    """A dataset's options, for a table beside it that has none of its own and may be laid out otherwise."""


def read_side_table(
    path: Path,
    options: TableOptions,
    read: Callable[[RawTable, TableOptions], Read],
    known_ids: Collection[str] = (),
    names: Sequence[str] = (),
) -> Read:
    """What `read` gives for the opened table. A dataset's layout counts if the file's own fails.

    `known_ids` are the dataset's, which show that a first row is data, and `names` are of expected columns.
    """
    if not isinstance(options, DatasetOptions):
        return read(*_opened(path, options, None, known_ids, names))
    own = TableOptions(**options.model_dump(include=_FOR_EVERY_FILE))
    borrowed = own.model_copy(update=options.model_dump(include=_LAYOUT))
    if borrowed != own:
        with suppress(InputError):
            with listening(lambda _: None) as notes:
                found = read(*_opened(path, own, options.header, known_ids, names))
            tell(*notes)
            return found
    return read(*_opened(path, borrowed, options.header, known_ids, names))


def first_rows(table: RawTable) -> list[pd.Series]:
    """Each column's first cells as text, in which a blank is missing."""
    batch = next(table.batches(range(table.width)), None)
    columns = (
        pd.Series(pd.array(written(cells[:_SAMPLE_ROWS]), dtype="str")) for cells in (batch or [()])[0]
    )
    return [cells.mask(cells == "") for cells in columns]


def names_ids(name: str) -> bool:
    return name != "name" and (name in ID_NAMES or name.endswith("id") or kind_of_thing(name) is not None)


def id_position(table: RawTable, known_ids: Collection[str], taken: int | None = None) -> int:
    """The column of ids: the first, unless the names or the dataset's `known_ids` point to another."""
    names = table.bare_names
    first, *others = (i for i in range(table.width) if i != taken)
    counts_rows = names[first] in INDEX_NAMES  # as pandas and R write the row numbers
    if (counts_rows or not len(known_ids)) and not names_ids(names[first]):
        first = next((i for i in others if names_ids(names[i])), first)
    if not (len(known_ids) and (sample := first_rows(table))):
        return first
    wanted = np.asarray(known_ids, object)
    values = {i: id_array(sample[i].dropna().unique()) for i in (first, *others)}
    known = {i: int((positions(wanted, own) >= 0).sum()) for i, own in values.items()}
    # A column of years or counts also meets some numbered ids, but repeats its values.
    keys = [i for i in others if len(values[i]) * 2 > len(sample[i]) or names[i].endswith("id")]
    keys = [i for i in keys if names_ids(names[i]) or not names_ids(names[first])]
    best = max(keys, key=known.__getitem__, default=first)
    needed = known[first] if names[first] in INDEX_NAMES else 10 * known[first] + 1
    return best if known[best] >= max(needed, 1) else first


def _opened(
    path: Path, options: TableOptions, in_doubt: bool | None, known_ids: Collection[str], names: Sequence[str]
) -> tuple[RawTable, TableOptions]:
    """The table, with a header unless the first row is plainly data or `in_doubt` is false."""
    settled = options.model_copy(update={"header": options.header is not False})
    table = open_layout(path, settled, names)
    if options.header is not None or in_doubt or names or table_format(path, options) not in ("csv", "xlsx"):
        return table, settled
    batch = next(table.batches([0]), None)
    first, others = (table.names or [""])[0], written(batch.columns[0]).to_pylist() if batch else []
    could_be_name = is_usual_name(first) or kind_of_thing(first) or (first in others and in_doubt is None)
    if not first or (could_be_name and not re.search(r"\d", first)):
        return table, settled
    has_header = first in others or not are_among([first], known_ids)[0]
    try:
        has_header = has_header and open_layout(path, options).names is not None
    except InputError:  # the contents do not say
        has_header = in_doubt is None
    if has_header:
        return table, settled
    bare = options.model_copy(update={"header": False})
    return open_layout(path, bare), bare
