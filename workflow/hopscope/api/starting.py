"""A config for one file of data, which is read as the commands read it."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import yaml

from hopscope.api import options as names
from hopscope.api.door import Door
from hopscope.api.held_out import links
from hopscope.core.conditions import parse_condition
from hopscope.core.errors import InputError
from hopscope.core.ids import are_among
from hopscope.core.nouns import table_nouns
from hopscope.core.table_options import GraphOptions, LabelOptions, TableOptions
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import group_rows
from hopscope.io.columns import SOURCE_NAMES, TARGET_NAMES, end_name, kind_of_thing, means_none
from hopscope.io.files import existing_file, existing_files, format_suffix
from hopscope.io.graphs.edge_lists import Wanted, edge_columns
from hopscope.io.graphs.matrix_files import MATRIX_SUFFIXES
from hopscope.io.graphs.readers import are_edge_lists
from hopscope.io.interactions import open_rows, with_columns_found
from hopscope.io.labels import label_columns
from hopscope.io.node_labels import read_node_labels
from hopscope.io.side_tables import read_side_table
from hopscope.io.tables.raw import RawTable
from hopscope.io.time_column import AUTO

_GRAPH_SUFFIXES = (".graphml", ".xml", ".gml", ".edgelist", ".edges")
_COMMENTS = {
    "labels": "the names to show, and any groups",
    "holdout": "hides some rows, the latest if they have times, to test recommending",
    "diversity": "tests measuring how varied each basket is",
    "classification": "tests predicting the groups",
    "graph_filter": "made for recommending, and tunes itself",
    "fastrp": "quick, and often the best on a graph",
    "prone": "made for reading distances",
    "export": "writes the embedding that recommends best to results/serving",
}


class Draft(NamedTuple):
    config: str
    size: str  # of the data, in words
    roles: dict[str, str]  # what each column was taken for


class _Data(NamedTuple):
    keys: dict[str, Any]
    items: Any
    size: str
    roles: dict[str, str]


def draft_config(data: str, graph: bool = False, **options: Any) -> Draft:
    with Door("init", options) as door:
        files = existing_files(door.parts_of(data))
        is_graph = graph or _seems_a_graph(door, files)
        found = (_graph if is_graph else _rows)(door, data, files)
        keys = {"kind": "edges" if is_graph else "baskets", "path": data} | found.keys
        uses = {"holdout": True} if is_graph else {"holdout": True, "diversity": True}
        if "labels" in door.options:
            keys["labels"], labels = _labels(door, found.items)
            uses |= {"classification": True} if labels["group"].nunique() > 1 else {}
    width = {"dimensions": max(2, min(64, len(found.items) // 16))}
    wide = {"dimensions": max(2, min(128, len(found.items) // 2))}  # a random projection only gains by width
    models = (
        {"fastrp": wide, "prone": width, "svd": width} if is_graph else {"graph_filter": {}, "prone": width}
    )
    name = re.sub(r"[^A-Za-z0-9]+", "_", files[0].name.partition(".")[0]).strip("_")[:40] or "data"
    lines = [
        "# Start this with `hopscope run`. Paths are relative to the folder that you run in.",
        "datasets:",
        f"  {_as_yaml(name)}:",
        *_lines(keys | uses, 2),
        "models:",
        *_lines({method: {"method": method} | own for method, own in models.items()}, 1),
        *_lines({"export": True}, 0),
    ]
    return Draft("\n".join(lines) + "\n", found.size, found.roles)


def _seems_a_graph(door: Door, files: list[Path]) -> bool:
    if door.options.keys() & {*names.ROWS.fields, *names.GRAPH.fields, "directed"}:
        return not door.options.keys() & names.ROWS.fields.keys()
    if format_suffix(files[0]) in _GRAPH_SUFFIXES:
        return True
    ends = set(map(end_name, open_rows(files, door.row_layout())[0].names or ()))
    return bool(ends & SOURCE_NAMES and ends & TARGET_NAMES)


def _rows(door: Door, data: str, files: list[Path]) -> _Data:
    door.require_rows()
    layout, columns = door.row_layout(), door.columns() | {"time": door.options.get("time", AUTO)}
    tables, _, places, _ = opened = with_columns_found(files, layout, columns)
    rows = group_rows(opened.read(), Funnel())
    baskets, items = rows.names("basket"), rows.names("item")
    nouns = table_nouns(columns, opened.names)
    size = f"{len(rows.rows):,} rows, {len(baskets):,} {nouns.basket}s and {len(items):,} {nouns.item}s"
    if not isinstance(table := tables[0], RawTable):
        return _Data(_chosen(layout), items, size, {})
    are_told = columns["basket"] is not None or columns["item"] is not None or table.width > 3
    are_told |= are_edge_lists(files, layout) and bool(kind_of_thing(str(places["item"])))
    if not are_told and 2 * are_among(items, baskets).sum() > min(len(items), len(baskets)):
        raise InputError(
            f"{data}: the first two columns share their ids, so this may be a graph or a log.\n"
            "Set `graph`, or name the log's columns with `basket` and `item`, as in --basket 0 --item 1."
        )
    tested = {f"tested by {text}": parse_condition(text).column for text in layout.where}
    named = {role: places.get(role, columns[role]) for role in columns if role in places or role == "basket"}
    named |= {"time": "none"} if means_none(columns["time"]) else {}
    return _Data(_chosen(layout) | {"columns": named}, items, size, _roles(table, tested | places))


def _graph(door: Door, data: str, files: list[Path]) -> _Data:
    door.require_graph()
    time = door.options.get("time", AUTO)
    network = links(door, data, time=time)  # asks for the direction now, where the run would later
    layout, named = door.settings(GraphOptions, names.TABLE_NAMES), door.settings(names.GraphColumns)
    keys = _chosen(layout) | {
        key: door.options[key] for key in ("repeated", "directed") if key in door.options
    }
    size = f"{len(network.ids):,} nodes and {network.adjacency.nnz // 2:,} edges"
    wanted = Wanted(named.source, named.target, named.weight, time)
    places, roles = {"weight": named.weight}, {}
    if are_edge_lists(files, layout):
        table, found = edge_columns(files, layout, wanted)
        places, roles = (
            {role: _key(table, at) for role, at in found.items()} | _given(places),
            _roles(table, found),
        )
    return _Data(keys | ({"columns": _given(places)} if _given(places) else {}), network.ids, size, roles)


def _labels(door: Door, items: Any) -> tuple[dict[str, Any], pd.DataFrame]:
    path, group = door.options["labels"], door.options.get("group_column")
    if format_suffix(Path(path)) in (*MATRIX_SUFFIXES, ".cmty"):
        own = {"columns": {"group": group}} if group else {}
        return {"path": path} | own, read_node_labels([path], LabelOptions(), group=group)

    def block(table: RawTable, layout: TableOptions) -> dict[str, Any]:
        found = label_columns(table, group, items)
        columns = {"item" if role == "id" else role: _key(table, at) for role, at in found.items()}
        return {"path": path, **_chosen(layout), "columns": columns | _given({"group": group})}

    found = read_side_table(existing_file(path), door.side_layout(), block, items)
    return found | _given({"group_separator": door.options.get("group_separator")}), door.labels(items=items)


def _given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _chosen(layout: TableOptions) -> dict[str, Any]:
    return layout.model_dump(mode="json", exclude_defaults=True)


def _key(table: RawTable, position: int) -> int | str:
    is_named = table.names and table.names[position] == table.distinct_names[position]
    return table.distinct_names[position] if is_named else position


def _roles(table: RawTable, places: Mapping[str, Any]) -> dict[str, str]:
    taken = {
        table.position(place): role
        for role, place in places.items()
        if str(place).isdecimal() or table.has(place)
    }
    return {f"column {table.label(i)}": taken.get(i, "not used") for i in range(table.width)}


def _lines(values: Mapping[str, Any], depth: int) -> list[str]:
    return [
        f"{'  ' * depth}{key}: {_as_yaml(value)}" + (f" # {_COMMENTS[key]}" if key in _COMMENTS else "")
        for key, value in values.items()
    ]


def _as_yaml(value: Any) -> str:
    return yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, sort_keys=False, width=10**6)[
        1:-2
    ]
