"""A table of what is known about owners: their ids first, then any numbers and groups."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.ids import counted, id_array, listed, require_distinct
from hopscope.core.near_ids import near_miss
from hopscope.core.notes import tell
from hopscope.core.table_options import TableOptions
from hopscope.io.columns import INDEX_NAMES, bare_name
from hopscope.io.files import existing_files
from hopscope.io.placeholders import placeholders
from hopscope.io.side_tables import id_position, read_side_table
from hopscope.io.tables.frames import frame_table
from hopscope.io.tables.numbers import parse_numbers
from hopscope.io.tables.raw import RawTable
from hopscope.io.tables.readers import read_table
from hopscope.io.vectors.matching import positions

_NUMERAL = r"[-+]?[0-9.,'’\s]*[0-9]([eE][-+]?[0-9]+)?"
_NO_NUMBER = ("na", "n/a", "nan", "null", "none", "-", ".")  # among groups, NA can be a place
_FEW_VALUES = 12  # such as 1, 2 and 3+, which are groups


def read_attributes(
    paths: Sequence[str | Path], options: TableOptions, owners: pd.Index, noun: str = "owner"
) -> pd.DataFrame:
    """What `as_attributes` gives, from files. Without a header, the columns are `column_1` and so on."""
    files = existing_files(paths)

    def read(opened: RawTable, settled: TableOptions) -> pd.DataFrame:
        names = opened.names or opened.distinct_names
        # By name where that is unambiguous, so that further files may order their columns otherwise.
        named = [name for name in opened.names or () if names.count(name) == 1 and name[:1].isalpha()]
        places = {str(i): name if name in named else i for i, name in enumerate(names)}
        table = read_table([opened, *files[1:]], settled, text=places).set_axis(names, axis=1)
        return as_attributes(table, owners, str(files[0]), settled, noun)

    return read_side_table(files[0], options, read, owners)


def as_attributes(
    table: object, owners: pd.Index, source: str, options: TableOptions | None = None, noun: str = "owner"
) -> pd.DataFrame:
    """A row per owner, with columns of floats or categories. `options` are those of a file."""
    table = as_pandas(table)
    if isinstance(table, pd.Series):
        table = table.to_frame("attribute" if table.name is None else table.name).reset_index()
    elif isinstance(table, pd.DataFrame) and (table.index.name is not None or table.index.dtype.kind == "O"):
        table = table.reset_index(drop=table.index.name in table.columns)
    if not isinstance(table, pd.DataFrame) or table.shape[1] < 2:
        raise InputError(f"{source} must be a table with the {noun}s first, and then a column per attribute.")
    key, bare = id_position(frame_table(table, source), owners), bare_name(str(table.columns[0]))
    others = [i for i in range(bare in INDEX_NAMES, table.shape[1]) if i != key]
    frame = table.iloc[:, [key, *others]].drop_duplicates().dropna(how="all")
    names = id_array(frame.columns[1:])
    ids = id_array(frame.iloc[:, 0])
    require_distinct(ids, source)
    rows = positions(owners.to_numpy(object), ids)
    if (rows < 0).all():
        raise InputError(
            f"{source}: none of the ids in its first column is a {noun}'s. The {noun}s must come first.\n"
            f"Its ids: {listed(ids)}\nIn the rows: {listed(owners)}."
            + near_miss(owners, ids, ("in the rows", "in this table"))
        )
    columns = {}
    if (rows < 0).any():
        lacking = counted((rows < 0).sum(), f"{noun} has", f"{noun}s have")
        tell(
            f"{source}: {lacking} no row there, and went uncompared."
            + near_miss(owners[rows < 0], np.delete(ids, rows[rows >= 0]), None)
        )
    if strangers := len(ids) - np.count_nonzero(rows >= 0):
        tell(f"{source}: {counted(strangers, 'id is', 'ids are')} no {noun}'s.")
    for place, name in enumerate(names, start=1):
        values = _typed(frame.iloc[:, place], f"{source}, column {name!r}", options)
        if name in columns:
            raise InputError(f"{source} has two columns named {name!r}. Rename one.")
        if (taken := pd.Series(values.take(rows, allow_fill=True))).nunique() > 1:
            columns[name] = taken
        elif name:
            tell(f"{source}: the {noun}s do not differ in {name!r}.")
    if not columns:
        raise InputError(
            f"{source}: the {noun}s differ in none of its columns, so there is nothing to compare."
        )
    return pd.DataFrame(columns)


def _typed(column: pd.Series, where: str, options: TableOptions | None) -> pd.api.extensions.ExtensionArray:
    """The column as numbers if it holds more than two different ones, and else as groups."""
    if column.dtype.kind == "M":
        column = (column - column.min()).dt.total_seconds()
    if column.dtype.kind in "iuf" and column.nunique() > 2:
        numbers = column.to_numpy(np.float64, na_value=np.nan)
        if np.isinf(numbers).any():
            raise InputError(f"{where} holds an infinite value. Correct it, or leave it blank.")
        return pd.Series(numbers).array
    groups = column.astype("category").array
    texts = pd.Index(id_array(groups.categories), dtype="str")
    texts = texts.where(~texts.isin(["", *placeholders(options.missing if options else None)]))
    numerals, unknown = texts.str.fullmatch(_NUMERAL), texts.isna() | texts.str.casefold().isin(_NO_NUMBER)
    all_numbers = (numerals | unknown).all()
    mostly_numbers = 2 * numerals.sum() > len(texts) > _FEW_VALUES
    chosen_groups = options is None and column.dtype == "category"
    if all_numbers or mostly_numbers:
        texts = texts.where(~unknown)
        if numerals.sum() > 2 and not chosen_groups:
            cells = pa.array(texts.to_numpy(object, na_value=None), pa.string())
            numbers = parse_numbers(cells, options.decimal if options else None, lambda _: where)
            return pd.Series(np.append(numbers, np.nan)[groups.codes]).array
    codes, distinct = pd.factorize(texts)
    return pd.Categorical.from_codes(np.append(codes, -1)[groups.codes], distinct)
