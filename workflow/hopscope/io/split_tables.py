"""The user's own rows and edges, as the files of a split give them back."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import places_among
from hopscope.core.network import Network
from hopscope.data.edge_splits import EdgeSplit, own_edge_split, split_edges
from hopscope.data.holdout import Holdout
from hopscope.data.splits import rows_after_cut_off
from hopscope.io.graphs.edges import Edges, Repeated, named_network, shared_codes
from hopscope.io.graphs.whole import WholeEdges


def split_listed_edges(edges: WholeEdges, holdout: Holdout, repeated: Repeated) -> EdgeSplit:
    """Split a graph at random or by time. By time, each side's weights come from its own rows alone."""
    if holdout.by == "last" or holdout.repeats:
        raise InputError("A graph has no last items and no repeats. Split its edges at random, or by time.")
    if holdout.way(edges.times) == "random":
        return split_edges(edges.network, holdout)
    after, note = rows_after_cut_off(np.asarray(edges.times), holdout.share)

    def network(rows: pd.DataFrame, origin: str) -> Network:
        ids, *ends = shared_codes(pd.Categorical(rows["source"]), pd.Categorical(rows["target"]))
        directed = edges.network.arcs is not None
        return named_network(
            ids, Edges(ends[0], ends[1], rows["weight"].to_numpy(), origin, directed), repeated
        )

    train = network(edges.table[~after], "The graph before the cut-off")
    split = own_edge_split(train, network(edges.table[after], "The graph after the cut-off"))
    return replace(split, notes=(note, *split.notes))


def training_edges(edges: WholeEdges, holdout: Holdout, train: Network) -> pd.DataFrame:
    """The listed edges that the training graph was made from."""
    kept = edges_in(train, edges.table)
    if holdout.way(edges.times) == "time":
        kept &= ~rows_after_cut_off(np.asarray(edges.times), holdout.share)[0]
    return edges.table[kept]


def edges_in(network: Network, table: pd.DataFrame) -> np.ndarray:
    """Which rows of a table of `source`, `target` and `weight` are edges, or arcs, of the network."""
    sources, targets = (places_among(table[end], network.ids) for end in ("source", "target"))
    linked = network.links[sources, targets] > 0
    return (sources >= 0) & (targets >= 0) & linked & (table["weight"].to_numpy() > 0)


def with_own_columns(rows: pd.DataFrame, own: pd.DataFrame) -> pd.DataFrame:
    """The `rows` as they were understood, and then the user's `own` columns that say anything else."""
    own, kept = own.reset_index(drop=True), {}
    for name, column in own.items():
        if name not in rows:
            kept[name] = column
        elif not _same(rows[name], column):
            kept[f"{name}_original"] = column
    return pd.concat([rows, pd.DataFrame(kept, rows.index)], axis=1)


def _same(understood: pd.Series, written: pd.Series) -> bool:
    if understood.dtype.kind == "f":
        return bool((pd.to_numeric(written, errors="coerce") == understood).all())
    return bool((understood.astype("str") == written.astype("str")).all())
