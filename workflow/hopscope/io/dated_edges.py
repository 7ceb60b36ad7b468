"""Edges with times, split by time. Each side's weights come from its own rows alone."""

from dataclasses import replace

import numpy as np

from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.data.edge_splits import EdgeSplit, own_edge_split
from hopscope.data.splits import rows_after_cut_off
from hopscope.io.graphs.edges import Edges, Repeated, check_weights, named_network, shared_codes


def split_dated_edges(edges: Interactions, share: float, repeated: Repeated = "max") -> EdgeSplit:
    """Split `edges`, which has the source as its basket, the target as its item and any weight as plays."""
    after, note = rows_after_cut_off(edges.rows.get("time"), share)
    train = _network(edges.subset(~after), "The graph before the cut-off", repeated)
    split = own_edge_split(train, _network(edges.subset(after), "The graph after the cut-off", repeated))
    return replace(split, notes=(note, *split.notes))


def _network(edges: Interactions, origin: str, repeated: Repeated) -> Network:
    rows = edges.rows
    ids, sources, targets = shared_codes(rows["basket"].array, rows["item"].array)
    weights = rows["plays"].to_numpy(float) if "plays" in rows else np.ones(len(rows))
    check_weights(weights, lambda _: origin)
    return named_network(ids, Edges(sources, targets, weights, origin), repeated)
