"""Graphs that come as tables with one edge a row."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hopscope.core.errors import InputError
from hopscope.core.ids import are_among, respelled
from hopscope.core.table_options import ColumnKey, GraphOptions, TableOptions
from hopscope.io.columns import bare_name, means_none
from hopscope.io.graphs.columns import Chosen, EdgeColumns, find_edge_columns
from hopscope.io.graphs.edges import check_weights
from hopscope.io.graphs.listings import Listing
from hopscope.io.graphs.roles import check_ends, check_unnamed_weights
from hopscope.io.patterns import files_name
from hopscope.io.row_columns import check_unused_outcome
from hopscope.io.tables.cells import TextColumn, as_text
from hopscope.io.tables.delimited import Rewrite, first_lines, open_delimited
from hopscope.io.tables.headers import is_number_or_time
from hopscope.io.tables.numbers import parse_numbers
from hopscope.io.tables.raw import Origin, RawTable, cell_place, collect
from hopscope.io.tables.readers import column_names, existing_tables, open_table, path_of, table_format
from hopscope.io.tables.times import parse_times
from hopscope.io.tables.where import refuse_where, tell_tallies
from hopscope.io.time_column import AUTO, find_time, named_time

_ATTRIBUTES = r"\{(['\"].*)?\}\s*$"
_KIND = re.compile(r"(?i)\s*(?:#.*?\b((?:un)?directed)|% *(asym|bip))\b")
_SAMPLE_ROWS = 1000


class Wanted(NamedTuple):
    """The columns that the user named."""

    source: ColumnKey | None = None
    target: ColumnKey | None = None
    weight: ColumnKey | None = None
    time: ColumnKey | None = None


class _Part(NamedTuple):
    """One file, with its weights as they were written."""

    table: RawTable
    columns: EdgeColumns
    weights: pa.Array | None
    origin: Origin


def read_edge_lists(paths: Sequence[Path | RawTable], options: GraphOptions, wanted: Wanted) -> Listing:
    texts, parts, times, notes, stated = (TextColumn(), TextColumn()), [], [], [], set()
    tallies = []
    for path in existing_tables(paths, options):
        lines = _head(path, options)
        table, chosen = _open(path, lines, options, wanted)
        sample = _sample(table)
        tallies.append(table.tally())
        if not sample:
            continue
        columns = _find_columns(table, sample, chosen)
        positions = [i for i in (columns.weight, chosen.time) if i is not None]
        cells, origin = collect(table, list(zip(texts, columns[:2], strict=True)), positions)
        parts.append(_Part(table, columns, None if columns.weight is None else cells[0], origin))
        if chosen.time is not None:
            place = cell_place(origin, table.label(chosen.time))
            times.append(parse_times(cells[-1], options, place, isinstance(table.path, str)))
        notes += columns.notes
        if options.header is None and lines and not table.names:
            _refuse_numbered_header(table, sample, lines[0])
        stated |= _stated_kinds(table, sample, lines)
    name = files_name(list(map(path_of, paths)))
    tell_tallies(tallies, options, name)
    if not parts:
        raise InputError(f"{name} has no edges.")
    ends = [column.finish() for column in texts]
    if "" not in (options.missing or ()):
        _refuse_blank_ids(ends[0].isna() | ends[1].isna(), [part.origin for part in parts])
    table, columns = parts[0].table, parts[0].columns
    if columns.next_column is not None:
        labels = [table.label(i) for i in (*columns[:2], columns.next_column)]
        check_ends([end.categories for end in ends], lambda: _next_column(parts), labels, name)
    weights = np.concatenate([_weights(part, options) for part in parts])
    if columns.guessed_weight and columns.weight is not None:
        between = columns.source < columns.weight < columns.target
        check_unnamed_weights(weights, f"{name}, column {table.label(columns.weight)}", between)

    bipartite = options.bipartite
    if bipartite is None and "bip" in stated:
        bipartite = bool(are_among(ends[0].categories, ends[1].categories).any())
    if table.names and columns.weight is None:
        check_unused_outcome(table, columns[:2], options.where)
    names = [table.names[i] for i in columns[:2]] if table.names else ()
    directed = bool(stated & {"directed", "asym"})
    others = [i for i in range(table.width) if i not in columns[:3]]
    listing = Listing(
        ends, weights, name, names, directed, notes, np.concatenate(times) if times else None, others
    )
    return listing.tidied(bipartite, options)


def edge_columns(
    paths: Sequence[Path], options: GraphOptions, wanted: Wanted
) -> tuple[RawTable, dict[str, int]]:
    """The first file's table, and the position of each role that it has."""
    first = existing_tables(paths, options)[0]
    table, chosen = _open(first, _head(first, options), options, wanted)
    found = zip(Wanted._fields, (*_find_columns(table, _sample(table), chosen)[:3], chosen.time), strict=True)
    return table, {role: position for role, position in found if position is not None}


def _head(path: Path | RawTable, options: TableOptions) -> list[str]:
    is_text = isinstance(path, Path) and table_format(path, options) == "csv"
    return first_lines(Path(path_of(path)), options.encoding) if is_text else []


def _next_column(parts: Sequence[_Part]) -> pd.Index:
    values = TextColumn(takes_lists=True)
    for table, columns, weights, _ in parts:
        if weights is not None and columns.next_column == columns.weight:
            values.add(weights, str(table.path))
        elif columns.next_column is not None and _sample(table)[columns.next_column]:
            collect(table, [(values, columns.next_column)], [])
    return respelled(values.finish()).categories


def _open(
    path: Path | RawTable, lines: Sequence[str], options: TableOptions, wanted: Wanted
) -> tuple[RawTable, Chosen]:
    source, target, weight, time = *wanted[:3], named_time(wanted.time)
    weighted = not means_none(weight)
    attribute, weight = weight, weight if weighted else None
    written = [line for line in lines if line.strip() and not line.startswith("#")]
    if (
        isinstance(path, Path)
        and written
        and all(re.search(r"[\s,;]" + _ATTRIBUTES, line) for line in written)
    ):
        refuse_where(options, path)
        headerless = options.model_copy(update={"header": bool(options.header)})
        table = open_delimited(path, headerless, rewrite=_attribute_reader(written, attribute, path))
        weight = None
    else:
        table = open_table(path, options, column_names(source, target, weight, time))
    if wanted.time == AUTO:
        ends = (0, 1) if source is None or target is None else ()
        time = find_time(table, [column for column in (*ends, source, target, weight) if column is not None])
    first, second, third, fourth = (
        None if c is None else table.position(c) for c in (source, target, weight, time)
    )
    return table, Chosen(first, second, third, weighted, fourth)


def _attribute_reader(lines: Sequence[str], weight: ColumnKey | None, path: Path) -> Rewrite:
    """A function that replaces the dict at the end of NetworkX's lines by its weight, or by 1."""
    key = (column_names(weight) or ["weight"])[0]
    value = rf"(?i)\{{.*['\"]{re.escape(key)}['\"]: *(?:np\.\w+\()?([^,)}}]*).*\}}\s*$"
    if not means_none(weight) and not any(re.search(value, line) for line in lines):
        others = [line for line in lines if not line.rstrip().endswith("{}")]
        if weight is not None or (others and re.search(r": *(np\.|[0-9])", others[0])):
            raise InputError(
                f"{path}: the edges have no attribute {key!r}, as in {(others or lines)[0][:80]!r}.\n"
                "Set `weight` (--weight) to the attribute that is the weight, or to none."
            )
    return lambda block: pc.replace_substring_regex(
        pc.replace_substring_regex(block, value, r"\1"), _ATTRIBUTES, "1"
    )


def _sample(table: RawTable) -> list[list[str]]:
    """Each column's first cells; nothing if the table has no rows."""
    batch = next(table.batches(range(table.width)), None) if table.width else None
    if batch is None:
        return []
    return [
        [] if pa.types.is_nested(cells.type) else as_text(cells[:_SAMPLE_ROWS], str(table.path)).to_pylist()
        for cells in batch.columns
    ]


def _find_columns(table: RawTable, sample: list[list[str]], chosen: Chosen) -> EdgeColumns:
    if table.names and table.width > 3 and sample[0] == table.names[1 : _SAMPLE_ROWS + 1]:
        raise InputError(
            f"{table.path} is an adjacency matrix, and a table must list one edge a row.\n"
            "Save it as an edge list, or as npy, npz or Matrix Market."
        )

    if (
        table.width > 4
        and len(sample[0]) == 2
        and not table.names
        and chosen.source is None
        and all(c[-1][:1].isdecimal() for c in sample if c)
    ):
        raise InputError(
            f"{table.path} has two long rows, like PyTorch Geometric's edge_index.\n"
            "Save it with np.save, or transposed so that each edge is a row."
        )

    def is_numeric(position: int) -> bool:
        return sum(map(is_number_or_time, sample[position])) * 2 > len(sample[position])

    return find_edge_columns(table.names, table.width, is_numeric, chosen, str(table.path))


def _weights(part: _Part, options: TableOptions) -> np.ndarray:
    if part.columns.weight is None:
        return np.ones(len(part.origin.rows))
    place = cell_place(part.origin, part.table.label(part.columns.weight))
    try:
        weights = parse_numbers(part.weights, options.decimal, place)
    except InputError as error:
        raise InputError(
            f"{error}\nIf this column is no weight, set `weight` (--weight) to another column or to none. "
            "If it is an end of the edge, name both ends (--source, --target)."
        ) from None
    check_weights(weights, place)
    return weights


def _stated_kinds(table: RawTable, sample: list[list[str]], lines: Sequence[str]) -> set[str]:
    """What a file says of its kind of graph: Gephi in a column, SNAP and KONECT in a comment."""
    words = {found[1] or found[2] for found in map(_KIND.match, lines[:20]) if found}
    for name, cells in zip(table.names or (), sample, strict=False):
        words.update(cells if bare_name(name) == "type" else ())
    return {word.casefold() for word in words} & {"directed", "asym", "bip"}


def _refuse_numbered_header(table: RawTable, sample: list[list[str]], line: str) -> None:
    """Refuse a first row 0,1 that may be pandas' header. As an edge, the next would go on from it."""
    first, *rows = zip(*sample, strict=True)
    if first not in (("0", "1"), ("0", "1", "2")) or " " in line.strip() or not rows:
        return
    if first[:2] in {row[:2] for row in rows} or len(first) == 3 or {"0", "1"}.isdisjoint(rows[0][:2]):
        raise InputError(
            f"{table.path}: the first row, {','.join(first)}, could be an edge or pandas' default header.\n"
            "Set `header` to true or false (--header or --no-header)."
        )


def _refuse_blank_ids(blank: np.ndarray, origins: Sequence[Origin]) -> None:
    for origin in origins:
        here, blank = np.split(blank, [len(origin.rows)])
        if here.any():
            raise InputError(
                f"{origin.at(np.argmax(here))}: the edge has a blank source or target. "
                'Fill it in, or leave such rows out with `missing: [""]` (--missing ""). '
                "pandas makes a blank of the ids NA and null, unless it reads with `keep_default_na=False`."
            )
