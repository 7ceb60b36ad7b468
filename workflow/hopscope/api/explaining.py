"""`hopscope.explain`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from hopscope.api.door import Door, is_path, with_options
from hopscope.api.embeddings import by_name, network_and_vectors
from hopscope.api.networks import fresh_network
from hopscope.core.errors import InputError
from hopscope.core.ids import are_among, id_text
from hopscope.core.network import Network
from hopscope.core.notes import tell
from hopscope.data.build import BuiltNetwork
from hopscope.data.labels import labels_of
from hopscope.io.labels import ById
from hopscope.io.store.classes import load_classes
from hopscope.io.vectors.matching import match
from hopscope.proximity.classes import Proximities
from hopscope.proximity.passes import codes_of, pair_classes
from hopscope.proximity.settings import ProximitySettings
from hopscope.uses.reading.explain import find_node, read_pairs
from hopscope.uses.reading.explanations import Explanation
from hopscope.uses.reading.settings import ExplainSettings

__all__ = ["Explanation", "explain"]


@with_options("explain")
def explain(
    graph: Any,
    vectors: Any,
    node: object,
    other: object = None,
    *,
    names: ById = None,
    fresh: Any = None,
    **options: Any,
) -> Explanation:
    """Say what the distance between two nodes means, or list one node's `top` nearest nodes.

    Args:
        graph, fresh: as in `score`.
        vectors: as in `score`, or a dict of several embeddings by name, to see them side by side.
        node, other: each an id or a display name.
        names: each node's display name, as a dict or a Series by id.

    Example:
        >>> import networkx as nx, hopscope
        >>> graph = nx.les_miserables_graph()
        >>> found = hopscope.explain(graph, nx.to_numpy_array(graph), "Valjean", "Cosette", ids=list(graph))
        >>> found.table["relation"].tolist()
        ['direct']
    """
    given = graph if isinstance(graph, Proximities) else None
    with Door("explain", options) as door:
        settings = door.settings(ExplainSettings)
        if other is not None:
            door.refuse(["top"], "lists the nearest nodes. Leave it out, or leave out the second node")
        network, embeddings = network_and_vectors(
            door, replace(given.network, notes=()) if given else graph, _by_name(vectors)
        )
        all_labels, classes = door.labels(network, name=names), given or _stored_classes(door, network)
        others = None if fresh is None else fresh_network(door, fresh, network)
        door.refuse_idle()
        matched, is_filtered = {}, isinstance(network, BuiltNetwork)
        for model, one in embeddings.items():
            matched[model] = match(network, one, allow_missing=settings.allow_missing, filtered=is_filtered)
            tell(*(f"{model}: {note}" if len(embeddings) > 1 else note for note in matched[model].notes))
    side, labels = next(iter(embeddings.values())).side, labels_of(network.ids, all_labels)
    nodes = [_find(id_text(one), network, all_labels, side) for one in (node, other) if one is not None]
    if len(set(nodes)) < len(nodes):
        raise InputError("The two nodes are the same node. Leave the second out to list the nearest nodes.")
    classes = classes or pair_classes(network, settings, rare=False)
    codes, tables = codes_of(classes, nodes[0], settings.seed), []
    on_fresh = pair_classes(others, settings, rare=False) if others else None
    for model, own in matched.items():
        try:
            tables.append(
                read_pairs(classes, codes, own.values, nodes, settings, on_fresh).assign(model=model)
            )
        except InputError as error:
            raise InputError(f"{model}: {error}" if len(matched) > 1 else error) from None
    return Explanation(pd.concat(tables), nodes, network, labels, settings.distance, is_fresh=bool(others))


def _stored_classes(door: Door, network: Network) -> Proximities | None:
    """A run's own classes, unless the options ask for others."""
    stored = door.run_folder and door.run_folder / "classes.npz"
    if stored and stored.exists() and not door.options.keys() & {*ProximitySettings.model_fields, "weight"}:
        return load_classes(stored, network)
    return None


def _by_name(vectors: Any) -> Mapping[str, Any]:
    """Embeddings by name. A dict whose values are single vectors is one embedding, by id."""
    if all(map(is_path, vectors if isinstance(vectors, list | tuple) and vectors else [vectors])):
        return by_name(vectors, "vectors")
    if isinstance(vectors, Mapping) and vectors:
        first = next(iter(vectors.values()))
        is_flat = (isinstance(first, Sequence) and not is_path(first)) or getattr(first, "ndim", None) == 1
        if not (is_flat and np.ndim(next(iter(first), 0)) == 0):
            return vectors
    return {"vectors": vectors}


def _find(wanted: str, network: Network, all_labels: pd.DataFrame, side: str | None) -> int:
    """A node's row. All items are searched, so that no dropped one is taken for a node of like name."""
    labels = labels_of(network.ids, all_labels)
    if network.is_bipartite and f"{side}:{wanted}" in network.ids:
        wanted = f"{side}:{wanted}"
    if not isinstance(network, BuiltNetwork):
        return find_node(wanted, labels)
    dropped = network.items[~are_among(network.items, network.ids)]
    if (labels[["id", "name"]] == wanted).any(axis=None) and wanted not in dropped:
        return find_node(wanted, labels)
    node = find_node(wanted, pd.concat([labels, labels_of(dropped, all_labels)], ignore_index=True))
    if node >= len(labels):
        raise InputError(
            f"{wanted!r} is in the data, but the filters left it out of the network, which has "
            f"{len(labels):,} of the {len(network.items):,} items."
        )
    return node
