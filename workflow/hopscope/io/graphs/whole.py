"""A graph together with its edges as they were listed, so that a split can give them back."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.network import Network, side_of
from hopscope.core.notes import tell
from hopscope.core.table_options import ColumnKey, GraphOptions, TableOptions
from hopscope.core.validation import validated
from hopscope.io.files import existing_files
from hopscope.io.graphs.edge_lists import Wanted, read_edge_lists
from hopscope.io.graphs.edges import Repeated
from hopscope.io.graphs.listings import Listing
from hopscope.io.graphs.objects import as_network, edge_table, is_edge_frame
from hopscope.io.graphs.readers import are_edge_lists, read_graph
from hopscope.io.placeholders import undated_rows
from hopscope.io.tables.readers import column_names, open_table, read_cells
from hopscope.io.time_column import named_time


class WholeEdges(NamedTuple):
    """A network, a table with a row for each listed edge, and those rows' times if they have any.

    The table has `source`, `target` and `weight`, and then the user's other columns.
    """

    network: Network
    table: pd.DataFrame
    times: np.ndarray | None = None


def read_whole_edges(
    paths: Sequence[str | Path],
    options: TableOptions,
    *,
    source: ColumnKey | None = None,
    target: ColumnKey | None = None,
    weight: ColumnKey | None = None,
    time: ColumnKey | None = None,
    repeated: Repeated = "max",
) -> WholeEdges:
    """The graph that `read_graph` gives, with its edges. The other columns are the text that they hold."""
    files, layout = existing_files(paths), GraphOptions.of(options)
    wanted = Wanted(source, target, weight, time)
    if layout.one_based or not are_edge_lists(files, layout):
        return _of_network(read_graph(files, layout, repeated=repeated, **wanted._asdict()))
    listing = read_edge_lists(files, layout, wanted)
    cells = read_cells(files, layout, column_names(*wanted[:3], named_time(time))) if listing.others else None
    return _of_listing(listing, cells, repeated)


def as_whole_edges(
    graph: Any, *, time: ColumnKey | None = None, repeated: Repeated = "max", **reading: Any
) -> WholeEdges:
    """The graph that `as_network` gives, with its edges. The other columns keep their types."""
    graph, options = as_pandas(graph), validated(GraphOptions, reading)
    if not is_edge_frame(graph, options.bipartite):
        if named_time(time) is not None:
            raise InputError("Only a DataFrame of edges has a column of times. Leave out `time`.")
        return _of_network(as_network(graph, repeated=repeated, **reading))
    graph = graph.reset_index(allow_duplicates=True) if isinstance(graph.index, pd.MultiIndex) else graph
    listing = read_edge_lists([table := edge_table(graph)], options, Wanted(time=time))
    return _of_listing(listing, graph.iloc[next(open_table(table, options).batches([])).rows], repeated)


def _of_listing(listing: Listing, cells: pd.DataFrame | None, repeated: Repeated) -> WholeEdges:
    if listing.times is not None:
        undated, notes = undated_rows(listing.times)
        listing = listing.without(undated)
        tell(*(f"{listing.origin}: {note}" for note in notes))
    table = _table(listing.ends[0], listing.ends[1], listing.weights)
    if cells is not None:
        others = cells.iloc[slice(None) if listing.rows is None else listing.rows, listing.others]
        others = others.rename(columns={name: f"{name}_unused" for name in table}).reset_index(drop=True)
        table = pd.concat([table, others], axis=1)
    return WholeEdges(listing.network(repeated), table, listing.times)


def _of_network(network: Network) -> WholeEdges:
    entries = (sparse.triu(network.adjacency) if network.arcs is None else network.arcs).tocoo()
    sources, targets = network.ids[entries.row], network.ids[entries.col]
    if network.is_bipartite:
        is_user = np.array([side_of(node) == "user" for node in network.ids])[entries.row]
        sources, targets = np.where(is_user, sources, targets), np.where(is_user, targets, sources)
    return WholeEdges(network, _table(sources, targets, entries.data))


def _table(sources: Any, targets: Any, weights: np.ndarray) -> pd.DataFrame:
    ends = pd.DataFrame({"source": sources, "target": targets}).astype("str")
    return ends.assign(weight=weights)
