"""JSON and JSON Lines as tables. A row is an object in a list, and inherits its parents' fields."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from hopscope.core.errors import InputError
from hopscope.core.ids import listed
from hopscope.core.table_options import TableOptions
from hopscope.io.columns import is_usual_name, kind_of_thing
from hopscope.io.containers import as_frame
from hopscope.io.files import text_blocks
from hopscope.io.tables.cells import as_array
from hopscope.io.tables.frames import frame_table
from hopscope.io.tables.grids import open_grid
from hopscope.io.tables.raw import Batch, RawTable, name_key

Keys = tuple[str, ...]
_SAMPLE = 1000
_WIDEST_UNNAMED = 4  # more keys than this, with no usual name among them, are ids


class _Level(NamedTuple):
    """The objects at one depth of the path to the rows, and for each the index of its parent."""

    objects: list[dict[str, Any]]
    parents: np.ndarray


class _Field(NamedTuple):
    depth: int
    keys: Keys


def open_json(path: Path, options: TableOptions, names: Sequence[str]) -> RawTable:
    document = _parse("".join(text_blocks(path, options.encoding)), path, None)
    if isinstance(document, dict) and (options.records or "").partition(".")[0] not in document:
        if (rows := _rows_of_columns(document)) is None and _is_by_basket(document):
            return replace(frame_table(as_frame(document, str(path)), str(path)), path=path)
        document = rows or document
    roots = document if isinstance(document, list) else [document]
    if roots and all(isinstance(row, list) for row in roots):
        return open_grid(roots, path, options, names)
    return open_records(path, options, names, roots, lambda: iter([roots]))


def open_json_lines(path: Path, options: TableOptions, names: Sequence[str]) -> RawTable:
    def blocks() -> Iterator[list[Any]]:
        number = 0
        for block in text_blocks(path, options.encoding):
            lines = block.removesuffix("\n").split("\n")
            yield [_parse(line, path, n) for n, line in enumerate(lines, number + 1) if line.strip()]
            number += len(lines)

    first = next(blocks(), [])
    if first and isinstance(first[0], list):
        rows = list(chain.from_iterable(blocks()))
        return open_grid([row if isinstance(row, list) else [row] for row in rows], path, options, names)
    return open_records(path, options, names, first, blocks)


def open_records(
    path: Path,
    options: TableOptions,
    names: Sequence[str],
    first: list[Any],
    blocks: Callable[[], Iterator[list[Any]]],
) -> RawTable:
    route = tuple(options.records.split(".")) if options.records else ()
    # A command's `records` is for all its files, and this one may be nested otherwise.
    if not route or not any(isinstance(root, dict) and route[0] in root for root in first):
        route = _find_route(first, names, path)
    first_levels = _descend(first, route, path)
    if options.records and not first_levels[-1].objects and first:
        routes = listed([".".join(keys) for keys in _routes(first) if keys], 10) or "none; leave it out"
        raise InputError(f"{path} has no rows at `records: {options.records}`. Its lists are: {routes}.")
    fields = _fields(first_levels, route) if first_levels[-1].objects else {}
    # A basket's fields go before its items', and those that all rows share go last.
    depths = [depth if len(level.objects) > 1 else len(route) + 1 for depth, level in enumerate(first_levels)]
    columns = sorted(fields, key=lambda name: depths[fields[name].depth])

    def batches(positions: Sequence[int]) -> Iterator[Batch]:
        count = 0
        for roots in blocks():
            levels = first_levels if roots is first else _descend(roots, route, path)
            rows = np.arange(count + 1, count + len(levels[-1].objects) + 1, dtype=np.uint32)
            count += len(rows)
            if len(rows):
                yield Batch([_column(levels, fields[columns[i]], options, path) for i in positions], rows)

    return RawTable(path, "record", columns, len(columns), batches)


def _parse(text: str, path: Path, line: int | None) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        fix = "Check that the file is complete."
        if line is not None:
            fix = "Each line must be JSON. If the file is one value, set `format` (--table-format) to json."
        elif error.msg == "Extra data":
            fix = "If each line is a value, name it .jsonl or set `format` (--table-format) to jsonl."
        raise InputError(f"{path}, line {line or error.lineno}: not JSON ({error.msg}).\n{fix}") from None
    except (RecursionError, ValueError) as error:
        raise InputError(f"{path} cannot be read as JSON: {error}. Export it again.") from None


def _rows_of_columns(document: dict[str, Any]) -> list[dict[str, Any]] | None:
    """The rows of an object that holds whole columns, which is what pandas writes by default."""
    if not document or not all(isinstance(column, list | dict) for column in document.values()):
        return None
    words = [name for name in document if not re.search(r"\d", name)]
    if len(document) > _WIDEST_UNNAMED and not any(
        is_usual_name(word) or kind_of_thing(word) for word in words
    ):
        return None
    columns = [dict(enumerate(c)) if isinstance(c, list) else c for c in document.values()]
    if any(column.keys() != columns[0].keys() for column in columns):
        return None
    if any(isinstance(cell, dict) for column in columns for cell in column.values()):
        return None
    return [{name: c[key] for name, c in zip(document, columns, strict=True)} for key in columns[0]]


def _is_by_basket(document: dict[str, Any]) -> bool:
    """Whether each key is a basket, with its items or their values, as ranx and pytrec_eval keep them."""
    cells = list(document.values())[:_SAMPLE]
    if len(cells) < 2 or not all(isinstance(cell, list | dict) for cell in cells):
        return False
    values = (value for cell in cells for value in (cell.values() if isinstance(cell, dict) else cell))
    return len(cells) > _WIDEST_UNNAMED or not any(isinstance(value, dict) for value in values)


def _descend(roots: list[Any], route: Keys, path: Path) -> list[_Level]:
    if not all(isinstance(root, dict) for root in roots):
        raise InputError(f'{path} is not a table. Write each row as an object, like {{"item": "a"}}.')
    levels = [_Level(roots, np.arange(len(roots)))]
    for key in route:
        values = (parent.get(key) for parent in levels[-1].objects)
        groups = [v if isinstance(v, list) else [] if v is None else [v] for v in values]
        children = [c if isinstance(c, dict) else {key: c} for c in chain.from_iterable(groups)]
        sizes = np.array([len(group) for group in groups], dtype=int)
        levels.append(_Level(children, np.repeat(np.arange(len(groups)), sizes)))
    return levels


def _routes(objects: list[Any], prefix: Keys = (), is_list: bool = True) -> list[Keys]:
    """The paths to all lists of objects, parents first."""
    inside: dict[str, list[Any]] = {}
    lists = set()
    for parent in objects[:_SAMPLE]:
        for key, value in parent.items() if isinstance(parent, dict) else ():
            if isinstance(value, dict):
                inside.setdefault(key, []).append(value)
            elif isinstance(value, list) and value and isinstance(value[0], dict):
                inside.setdefault(key, []).extend(value[:10])
                lists.add(key)
    deeper = (_routes(children, (*prefix, key), key in lists) for key, children in inside.items())
    return ([prefix] if is_list else []) + list(chain.from_iterable(deeper))


def _find_route(roots: list[Any], names: Sequence[str], path: Path) -> Keys:
    """The shallowest list that has all the wanted fields, or else the only innermost list."""
    routes = _routes(roots)
    if len(routes) == 1:
        return routes[0]
    wanted = {name_key(name) for name in names}
    fitting = [
        route
        for route in routes
        if wanted and wanted <= set(map(name_key, _fields(_descend(roots[:_SAMPLE], route, path), route)))
    ]
    if fitting:
        found = [route for route in fitting if not any(_is_inside(route, other) for other in fitting)]
    else:
        found = [route for route in routes if not any(_is_inside(other, route) for other in routes)]
    if len(found) > 1:
        paths = listed([".".join(route) for route in found], 10)
        raise InputError(f"{path} has several lists of rows. Set `records` (--records) to one of: {paths}.")
    return found[0]


def _is_inside(route: Keys, other: Keys) -> bool:
    return len(route) > len(other) and route[: len(other)] == other


def _fields(levels: list[_Level], route: Keys) -> dict[str, _Field]:
    """Every column by name. A parent's field that a row's own field hides goes by its full path."""
    fields: dict[str, _Field] = {}
    for depth in reversed(range(len(levels))):
        for keys in _leaves(levels[depth].objects, route[depth : depth + 1]):
            name = ".".join(keys)
            fields.setdefault(
                ".".join((*route[:depth], name)) if name in fields else name, _Field(depth, keys)
            )
    return fields


def _leaves(objects: list[dict[str, Any]], skipped: Keys = ()) -> Iterator[Keys]:
    for key in dict.fromkeys(chain.from_iterable(objects)):
        if key in skipped:
            continue
        sample = next((item[key] for item in objects if item.get(key) is not None), None)
        if isinstance(sample, dict):
            nested = [item[key] for item in objects if isinstance(item.get(key), dict)]
            yield from ((key, *keys) for keys in _leaves(nested))
        elif not (isinstance(sample, list) and sample and isinstance(sample[0], dict)):
            yield (key,)


def _column(levels: list[_Level], field: _Field, options: TableOptions, path: Path) -> Any:
    values: list[Any] = levels[field.depth].objects
    for key in field.keys:
        values = [value.get(key) if isinstance(value, dict) else value for value in values]
    kinds = set(map(type, values))
    lists = [v if isinstance(v, list) else [v] for v in values] if list in kinds else None
    if lists:
        values = list(chain.from_iterable(lists))
        kinds = set(map(type, values))
    if kinds & {list, dict}:
        raise InputError(
            f"{path}: the field {'.'.join(field.keys)!r} holds lists or objects, not single values.\n"
            "Set `records` to its dotted path to get one row for each entry."
        )
    column = as_array(values, options.decimal)
    if lists:
        column = pa.LargeListArray.from_arrays(np.cumsum([0, *map(len, lists)]), column)
    for level in levels[field.depth + 1 :]:
        column = column.take(level.parents)
    return column
