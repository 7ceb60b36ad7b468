"""`hopscope.split`: training and test rows, for training elsewhere."""

from typing import Any, Literal, NamedTuple

import pandas as pd

from hopscope.api.networks import Conditions
from hopscope.api.notes import warning_of_notes
from hopscope.core.errors import InputError
from hopscope.core.interactions import Interactions
from hopscope.core.notes import tell
from hopscope.core.table_options import ColumnKey
from hopscope.core.validation import validated
from hopscope.data.edge_splits import split_edges
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import group_rows, in_text_order, with_baskets
from hopscope.data.holdout import Holdout
from hopscope.data.splits import choose_parts, rows_after_cut_off
from hopscope.io.dated_edges import split_dated_edges
from hopscope.io.graphs.whole import WholeEdges, as_whole_edges
from hopscope.io.interactions import as_whole_rows
from hopscope.io.split_tables import edges_in


class SplitTables(NamedTuple):
    """The parts of a split. `given` is None where every test basket starts from its rows in `train`."""

    train: pd.DataFrame
    test: pd.DataFrame
    given: pd.DataFrame | None = None


def split(
    data: Any,
    *,
    by: Literal["random", "time", "last"] = "random",
    share: float = 0.2,
    seed: int = 0,
    time: ColumnKey | None = None,
    graph: bool = False,
    repeats: bool = False,
    where: Conditions = None,
    missing: Conditions = None,
    bipartite: bool | None = None,
) -> SplitTables:
    """Hold out rows for `evaluate`. The result is (train, test, given), each with all columns of `data`.

    Args:
        data: a DataFrame whose first two columns are the basket and the item, or a dict of baskets.
        by: "random" holds out half of the items of some baskets, "time" all that follows one cut-off, and
            "last" each basket's last item.
        share: of the baskets, of the rows by time, or of a graph's edges.
        seed: seeds a random split.
        time: the column of times, by name or position.
        graph: `data` is a graph. The tables then start with `source`, `target` and `weight`, with ids as
            text, and each edge keeps its direction.
        repeats: an item that a basket had before may be held out again.
        where, missing, bipartite: as in `evaluate`.

    Example:
        >>> import hopscope
        >>> train, test, given = hopscope.split({"ann": ["tea", "jam", "bun", "ale"]})
        >>> len(train), len(test), given
        (2, 2, None)
    """
    holdout = validated(Holdout, {"by": by, "share": share, "seed": seed, "repeats": repeats})
    with warning_of_notes():
        if graph:
            edges = as_whole_edges(data, time=time, bipartite=bipartite, where=where, missing=missing)
            return split_graph(edges, holdout)
        if bipartite:
            raise InputError("`bipartite` is for a two-sided graph. Set `graph`, or leave it out.")
        whole = as_whole_rows(data, "`data`", {"time": time}, where=where, missing=missing)
        return split_rows(group_rows(whole.rows, Funnel()), holdout, whole.table)


def split_rows(data: Interactions, holdout: Holdout, table: pd.DataFrame) -> SplitTables:
    """The parts of `table`, which has a row for each row of `data`."""
    parts = choose_parts(data, holdout)
    given = table[parts.given] if (parts.given & ~parts.train).any() else None
    tell(*data.notes, *parts.notes)
    return SplitTables(table[parts.train], table[parts.wanted], given)


def split_graph(edges: WholeEdges, holdout: Holdout) -> SplitTables:
    """The parts of a graph's listed edges. No pair of nodes is in both, whichever way its edges point."""
    if holdout.by == "last" or holdout.repeats:
        raise InputError("A graph has no last items and no repeats. Split its edges at random, or by time.")
    network, table, times = edges
    tell(*network.notes)
    real = edges_in(network, table)
    if 2 * real.sum() > network.adjacency.nnz or network.arcs is not None:
        tell("The parts keep each edge as it was listed. Only the choice of what to hold out ignores that.")
    if holdout.by == "random" or times is None:
        parts, early = split_edges(network, holdout), real
    else:
        rows = pd.DataFrame({"item": table["target"], "time": times, "plays": table["weight"]})
        parts = split_dated_edges(with_baskets(rows, in_text_order(table["source"])), holdout.share)
        early = ~rows_after_cut_off(times, holdout.share)[0]
    tell(*parts.notes)
    return SplitTables(table[edges_in(parts.train, table) & early], table[edges_in(parts.wanted, table)])
