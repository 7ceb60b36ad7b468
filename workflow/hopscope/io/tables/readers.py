"""The one reader that all tables go through."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from hopscope.core.conditions import parse_condition
from hopscope.core.errors import InputError
from hopscope.core.table_options import ColumnKey, TableOptions
from hopscope.io.columns import is_label_name
from hopscope.io.files import existing_files, format_suffix, open_seekable, parsing
from hopscope.io.patterns import files_name, is_header_file, partition_values, short_names
from hopscope.io.tables.cells import TextColumn, written
from hopscope.io.tables.delimited import first_lines, open_delimited
from hopscope.io.tables.grids import open_workbook
from hopscope.io.tables.numbers import parse_numbers
from hopscope.io.tables.raw import FILE_COLUMN, Batch, RawTable, cell_place, collect
from hopscope.io.tables.records import open_json, open_json_lines, open_records
from hopscope.io.tables.separators import find_dialect
from hopscope.io.tables.times import parse_times
from hopscope.io.tables.where import blanked, tell_tallies, with_passing_rows

_NO_COLUMNS: Mapping[str, ColumnKey] = MappingProxyType({})
_FORMATS = {".parquet": "parquet", ".pq": "parquet", ".xlsx": "xlsx", ".xlsm": "xlsx", ".json": "json"}
_FORMATS |= {".jsonl": "jsonl", ".ndjson": "jsonl"}
_UNSUPPORTED = (".xls", ".ods", ".tar", ".tgz", ".xml")

Tables: TypeAlias = Sequence[str | Path | RawTable]
"""The parts of one table: files, or what `open_layout` or `frame_table` has opened already."""


def read_table(
    paths: Tables,
    options: TableOptions,
    *,
    text: Mapping[str, ColumnKey] = _NO_COLUMNS,
    numbers: Mapping[str, ColumnKey] = _NO_COLUMNS,
    times: Mapping[str, ColumnKey] = _NO_COLUMNS,
    lists: Collection[str] = (),
) -> pd.DataFrame:
    """Read the chosen columns of all files, one after the other, under the names that the mappings give.

    `text` columns are categoricals of stripped strings with sorted categories, `numbers` are float64 and
    `times` are float64 Unix seconds. A blank cell is missing, as is a placeholder among the times.
    The `text` columns in `lists` may hold stored lists, which become text joined by LIST_JOINT.
    """
    files = existing_tables(paths, options)
    names = column_names(*text.values(), *numbers.values(), *times.values())
    texts = {key: TextColumn(key in lists) for key in text}
    floats: dict[str, list[np.ndarray]] = {key: [] for key in (*numbers, *times)}
    row_count = 0
    for table, from_path in open_tables(files, options, names):
        constant = {key: from_path[c] for key, c in text.items() if c in from_path and not table.has(c)}
        try:
            sinks = [(texts[key], table.position(c)) for key, c in text.items() if key not in constant]
        except InputError as error:
            hint = f"\nIf each file is one basket or playlist, give `{FILE_COLUMN}` as that column."
            raise InputError(f"{error}{hint if len(files) > 1 and lists else ''}") from None
        positions = {key: table.position(column) for key, column in {**numbers, **times}.items()}
        cells, origin = collect(table, sinks, list(positions.values()))
        row_count += len(origin.rows)
        for key, value in constant.items():
            texts[key].add(pa.repeat(value, len(origin.rows)), str(table.path))
        for (key, position), column in zip(positions.items(), cells, strict=False):
            place = cell_place(origin, table.label(position))
            known = blanked(column, options, place) if options.missing or key in times else column
            floats[key].append(
                parse_times(known, options, place, isinstance(table.path, str))
                if key in times
                else parse_numbers(known, options.decimal, place, counts=key == "plays")
            )
    if not row_count:
        others = " and the other files have" if len(files) > 1 else " has"
        raise InputError(f"{path_of(files[0])}{others} no rows of data.")
    columns = {key: column.finish() for key, column in texts.items()}
    return pd.DataFrame(columns | {key: np.concatenate(parts) for key, parts in floats.items()}, copy=False)


def read_cells(paths: Tables, options: TableOptions, names: Sequence[str]) -> pd.DataFrame:
    """Every column as the text that it holds, in the rows that `read_table` gives for the columns `names`."""
    parts = []
    for table, from_path in open_tables(existing_tables(paths, options), options, names):
        added = {k: v for k, v in from_path.items() if not table.has(k) and (k != FILE_COLUMN or k in names)}
        for columns, _ in table.batches(range(table.width)):
            texts = (pd.array(written(cells), dtype="str") for cells in columns)
            parts.append(pd.DataFrame(dict(zip(table.distinct_names, texts, strict=True)) | added))
    return pd.concat(parts, ignore_index=True).fillna("")


def existing_tables(paths: Tables, options: TableOptions) -> Sequence[Path | RawTable]:
    """The parts of a table. Those beside a file of their header alone, as Neo4j's are, get that header."""
    opened = [path for path in paths if isinstance(path, RawTable)]
    named = [path for path in paths if not isinstance(path, RawTable)]
    files = existing_files(named) if named or not opened else []
    headers = [file for file in files if is_header_file(file) and len(files) > 1]
    if not headers:
        return [*opened, *files]
    if len(headers) > 1:
        raise InputError(
            f"{headers[0]} and {headers[1].name} each hold a header alone, so these are the parts of several "
            "tables. Move each table's files to a folder of their own."
        )
    lines = first_lines(headers[0], options.encoding)
    dialect = find_dialect(lines, options, (), headers[0])
    bare = options.model_copy(update={"separator": dialect.separator, "header": False})
    parts = (open_delimited(file, bare) for file in files if file not in headers)
    return [replace(part, names=dialect.split(lines[0])) for part in parts]


def path_of(table: str | Path | RawTable) -> Path | str:
    return table.path if isinstance(table, RawTable) else table


def open_tables(
    files: Sequence[Path | RawTable], options: TableOptions, names: Sequence[str]
) -> Iterator[tuple[RawTable, dict[str, str]]]:
    """Each file's table, with the columns that its path gives. At the end, say what passed `where`."""
    tallies, paths = [], list(map(path_of, files))
    for file, path, file_name in zip(files, paths, short_names(paths), strict=True):
        from_path = _path_columns(path) | {FILE_COLUMN: file_name}
        table = with_passing_rows(open_layout(file, options, names), options, from_path)
        if table.width:
            yield table, from_path
            tallies.append(table.tally())
    tell_tallies(tallies, options, files_name(paths))


def column_names(*columns: ColumnKey | None) -> list[str]:
    """The columns that are given by name. A numeral may be a position, so it says nothing of a header."""
    return [column for column in columns if isinstance(column, str) and not column.isdecimal()]


def table_format(path: Path, options: TableOptions) -> str:
    suffix = format_suffix(path)
    if options.format is None and suffix in _UNSUPPORTED:
        raise InputError(f"{path}: {suffix} files are not read. Unpack or save it as CSV, parquet or xlsx.")
    return options.format or _FORMATS.get(suffix, "csv")


def open_table(path: Path | RawTable, options: TableOptions, names: Sequence[str] = ()) -> RawTable:
    """What `open_layout` gives, with only the rows that pass `options.where`."""
    return with_passing_rows(open_layout(path, options, names), options, _path_columns(path_of(path)))


def _path_columns(path: Path | str) -> dict[str, str]:
    return {FILE_COLUMN: Path(path).stem} | partition_values(Path(path))


def open_layout(path: Path | RawTable, options: TableOptions, names: Sequence[str] = ()) -> RawTable:
    """Find a file's columns. `names` are those that the caller expects, and help to find the header."""
    if isinstance(path, RawTable):
        return path
    tested = column_names(*(parse_condition(text).column for text in options.where))
    expected = [*names, *(name for name in tested if not is_label_name(name))]
    names = [name for name in expected if name not in _path_columns(path)]
    match table_format(path, options):
        case "parquet":
            return _open_parquet(path, options, names)
        case "xlsx":
            return open_workbook(path, options, names)
        case "json":
            return open_json(path, options, names)
        case "jsonl":
            return open_json_lines(path, options, names)
        case "lines":
            raise InputError(f"{path}: `format: lines` is for baskets and playlists only. Leave it out.")
    return open_delimited(path, options, names)


def _open_parquet(path: Path, options: TableOptions, wanted: Sequence[str]) -> RawTable:
    import pyarrow.parquet as pq

    with open_seekable(path) as stream, parsing(path, "parquet"):
        schema = pq.ParquetFile(stream).schema_arrow
    names = schema.names

    def blocks(columns: Sequence[str], size: int) -> Iterator[pa.RecordBatch]:
        with open_seekable(path) as stream, parsing(path, "parquet"):
            yield from filter(len, pq.ParquetFile(stream).iter_batches(size, columns=columns))

    def batches(positions: Sequence[int]) -> Iterator[Batch]:
        count = 0
        for batch in blocks(sorted({names[i] for i in positions}), 1 << 20):
            count += len(batch)
            rows = np.arange(count - len(batch), count, dtype=np.uint32) + 1
            yield Batch([batch[names[i]] for i in positions], rows)

    def records() -> Iterator[list[Any]]:
        return (batch.to_pylist() for batch in blocks(names, 1 << 12))

    table = RawTable(path, "row", names, len(names), batches)
    nested = sum(pa.types.is_struct(getattr(kind, "value_type", pa.null())) for kind in schema.types)
    is_flat = len(names) - nested > 1 and all(map(table.has, wanted))
    if (options.records or "").partition(".")[0] in names or (nested and not is_flat):
        return open_records(path, options, wanted, next(records(), []), records)
    return table
