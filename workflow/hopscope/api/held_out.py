"""The held-out rows, ranked lists and catalogue that come in at the door."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from hopscope.api.door import Door, is_path
from hopscope.core.errors import InputError
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.core.notes import listening, tell
from hopscope.core.table_options import ListOptions, TableOptions
from hopscope.core.validation import validated
from hopscope.data.edge_splits import own_edge_split
from hopscope.data.splits import own_split
from hopscope.io.catalogues import as_catalogue, read_catalogue
from hopscope.io.graphs.edges import with_direction
from hopscope.io.ranked_lists import as_lists, read_lists
from hopscope.io.time_column import AUTO
from hopscope.measures.retrieval.queries import Queries, basket_queries, edge_queries


def training_rows(door: Door, train: Any, graph: bool) -> Interactions | Network:
    if graph:
        door.require_graph()
        return links(door, train)
    door.require_rows()
    return dated_rows(door, train, "train")


def held_out_queries(
    door: Door, train: Interactions | Network, test: Any, given: Any = None, *, repeats: bool = False
) -> Queries:
    """The queries of a user's own split."""
    offered = catalogue(door)
    if isinstance(train, Network):
        if given is not None or repeats:
            key = "repeats" if repeats else "given"
            raise InputError(
                f"`{key}` is for baskets. In a graph each node is given its training neighbours."
            )
        edges = own_edge_split(train, links(door, test, directed=train.arcs is not None))
        tell(*edges.notes)
        return edge_queries(edges.train, edges.wanted, offered)
    if given is None and is_path(test) and Path(test).name == "test.csv":  # as `split` writes them
        given = beside if (beside := Path(test).with_name("given.csv")).exists() else None
    if is_path(given):
        tell(f"The test's queries start from the rows in {given}.")
    parts = [train, door.interactions(test, "test", time=None, plays=None)]
    parts += [] if given is None else [dated_rows(door, given, "given")]
    split = own_split(*parts, repeats=repeats, new_items=offered is not None)
    tell(*split.notes)
    return basket_queries(split.train, split.given, split.wanted, repeats=repeats, catalogue=offered)


def dated_rows(door: Door, table: Any, name: str) -> Interactions:
    """Rows with their times, if a column is named or plainly holds them."""
    rows = door.interactions(table, name, time=door.options.get("time", AUTO))
    door.dated |= "time" in rows.rows
    return rows


def links(
    door: Door, graph: Any, directed: bool | None = None, time: Any = None, *, predicting: bool = True
) -> Network:
    """A graph with its direction settled. `predicting` is as in `with_direction`."""
    directed = door.direction(graph) if directed is None else directed
    with listening(lambda note: None) as notes:
        network = door.graph(graph, time=time)
    network = with_direction(replace(network, notes=tuple(notes)), directed, predicting=predicting)
    tell(*network.notes)
    return network


def ranked_lists(door: Door, lists: Any, name: str) -> Interactions:
    """One system's lists. Under `lines` a file of them is lines too, each with its basket's key first."""
    are_lines = is_path(lists) and door.row_layout().format == "lines"
    layout = door.row_layout() if are_lines else _shared_layout(door)
    order = {key: door.options.get(key) for key in ("rank_column", "score_column")}
    own = validated(ListOptions, dict(layout) | order | {"where": door.options.get("lists_where")})
    if is_path(lists):
        return read_lists(door.files_of(lists), own, door.columns())
    return as_lists(lists, f"The lists {name!r}", own, door.columns())


def catalogue(door: Door) -> np.ndarray | None:
    items = door.options.get("catalogue")
    if is_path(items):
        return read_catalogue(door.files_of(items), _shared_layout(door), door.options.get("item"))
    return None if items is None else as_catalogue(items)


def _shared_layout(door: Door) -> TableOptions:
    """The options of the rows that other files share. Their separator and header are their own."""
    shared = {"encoding", "decimal", "missing", "records", "trust_ids"}
    return TableOptions(**door.row_layout().model_dump(include=shared))
