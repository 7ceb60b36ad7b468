"""`hopscope.network`, and a network as the `Dataset` of a use."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from hopscope.api.door import Door, with_options
from hopscope.core.errors import InputError
from hopscope.core.ids import are_among
from hopscope.core.network import Network
from hopscope.core.nouns import GRAPH_NOUNS
from hopscope.data.build import BuiltNetwork, Catalogue
from hopscope.data.funnel import Funnel
from hopscope.data.splits import pairs_among
from hopscope.proximity.classes import Proximities
from hopscope.proximity.properties import network_properties
from hopscope.uses.values import Dataset

_MOST_OVERLAP = 0.5  # two files that number their baskets from 0 share a few rows by chance


@with_options("network")
def network(baskets: Any, **options: Any) -> BuiltNetwork:
    """Link the items that share more baskets than by chance, as `--baskets` and the workflow do.

    Every function that takes a graph takes the result. Its `ids` name the rows of its sparse `adjacency`,
    and its `replicability` is the correlation between the networks of two halves of the baskets.

    Args:
        baskets: a row per basket and item, a dict of each basket's items, or a path.

    Example:
        >>> import hopscope
        >>> baskets = {1: ["tea", "jam"], 2: ["tea", "jam"], 3: ["ale", "pie"], 4: ["ale", "pie"]}
        >>> hopscope.network(baskets).ids.tolist()
        ['ale', 'jam', 'pie', 'tea']
    """
    with Door("network", options) as door:
        built = door.built(baskets)
        door.refuse_idle()
    return replace(built, notes=tuple(door.notes))


def fresh_network(door: Door, fresh: Any, own: Network) -> Network:
    """The network of baskets that the vectors never saw, which are read as those of their `own` network."""
    found = fresh if isinstance(fresh, Network) else door.network(fresh)
    if _is_of_baskets(own) and not (_is_of_baskets(found) or isinstance(fresh, Network)):
        raise InputError("Give `fresh` as the first network is given, or both as rows with `baskets`.")
    if are_among(found.ids, own.ids).sum() < 2:
        raise InputError("`fresh` shares no items with the network. Check that both spell their ids alike.")
    if _overlap(own, found) > _MOST_OVERLAP:
        raise InputError("`fresh` repeats the network's own rows. Give baskets that the vectors never saw.")
    return found


def _is_of_baskets(network: Network) -> bool:
    return isinstance(network, BuiltNetwork) and bool(network.rows or network.funnel["baskets"].notna().any())


def _overlap(first: Network, second: Network) -> float:
    """The share of the smaller data that the larger has too, as far as the networks tell."""
    if np.array_equal(first.ids, second.ids) and not (first.adjacency != second.adjacency).nnz:
        return 1.0
    if isinstance(first, BuiltNetwork) and isinstance(second, BuiltNetwork) and first.rows and second.rows:
        return float(
            max(pairs_among(first.rows, second.rows).mean(), pairs_among(second.rows, first.rows).mean())
        )
    return 0.0


def graph_dataset(
    graph: Network, classes: Proximities, labels: pd.DataFrame, name: str, fresh: Proximities | None
) -> Dataset:
    """A network in memory, with all that a results folder would hold of it."""
    built = graph if isinstance(graph, BuiltNetwork) else None
    catalogue = (
        Catalogue(len(graph.ids), len(built.items), built.row_share) if built else Catalogue(len(graph.ids))
    )
    return Dataset(
        name,
        nouns=built.nouns if built else GRAPH_NOUNS,
        network=graph,
        classes=classes,
        fresh=fresh,
        replicability=lambda: built.replication if built and _is_of_baskets(built) else None,
        catalogue=catalogue,
        properties=lambda: network_properties(classes, built.gamma if built else None, np.nan),
        funnel=built.funnel if built else lambda: Funnel().table(),
        labels=labels,
    )
