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
from hopscope.io.vectors.matching import Matched, match
from hopscope.proximity.classes import Proximities
from hopscope.proximity.classify import classify, codes_of
from hopscope.proximity.relations import RELATIONS
from hopscope.proximity.settings import ProximitySettings
from hopscope.uses.reading.explain import Explainer, Pair, find_node
from hopscope.uses.reading.explanations import Findings, nearest_text, pair_text
from hopscope.uses.reading.settings import ExplainSettings


class Explanation:
    """What `hopscope.explain` returns. Printed, it says the same in words.

    Attributes:
        table: a row per embedding and other node: its `id`, `name` and `distance`, the `percentile` of
            that distance among all pairs, how often pairs at that distance are related in each way
            (`p_direct` and so on), the true `relation` with its `strength` from 1 to 4, and the `model`.
    """

    def __init__(self, table: pd.DataFrame, found: Findings, *, is_pair: bool) -> None:
        self.table, self._found, self._is_pair = table, found, is_pair

    def __repr__(self) -> str:
        return self._text(verbose=False)

    def _text(self, *, verbose: bool) -> str:
        return pair_text(self._found) if self._is_pair else nearest_text(self._found, verbose=verbose)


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
    side = next(iter(embeddings.values())).side
    first = _find(id_text(node), network, all_labels, side)
    second = None if other is None else _find(id_text(other), network, all_labels, side)
    if first == second:
        raise InputError("The two nodes are the same node. Leave the second out to list the nearest nodes.")
    classes = classes or classify(network, settings, rare=False)
    on_fresh = classify(others, settings, rare=False) if others else None
    pairs = _pairs(classes, on_fresh, matched, (first, second), settings)
    return _explanation(
        network, labels_of(network.ids, all_labels), pairs, (first, second), settings, bool(others)
    )


def _stored_classes(door: Door, network: Network) -> Proximities | None:
    """A run's own classes, unless the options ask for others."""
    stored = door.run_folder and door.run_folder / "classes.npz"
    if stored and stored.exists() and not door.options.keys() & {*ProximitySettings.model_fields, "weight"}:
        return load_classes(stored, network)
    return None


def _pairs(
    classes: Proximities,
    fresh: Proximities | None,
    matched: Mapping[str, Matched],
    nodes: tuple[int, int | None],
    settings: ExplainSettings,
) -> dict[str, list[Pair]]:
    (first, second), pairs = nodes, {}
    codes = codes_of(classes, first, settings.seed)
    for model, one in matched.items():
        try:
            explainer = Explainer(classes, codes, one.values, settings.distance, settings.seed)
            if fresh:
                explainer.go_by(fresh)
            pairs[model] = (
                explainer.nearest(first, settings.top)
                if second is None
                else explainer.read(first, np.array([second]))
            )
        except InputError as error:
            raise InputError(f"{model}: {error}" if len(matched) > 1 else error) from None
    return pairs


def _explanation(
    network: Network,
    labels: pd.DataFrame,
    pairs: Mapping[str, list[Pair]],
    nodes: tuple[int, int | None],
    settings: ExplainSettings,
    is_fresh: bool,
) -> Explanation:
    shown = labels["name"].where(labels["name"] == labels["id"], labels["name"] + " [" + labels["id"] + "]")
    called = list(pairs) if len(pairs) > 1 else ["this embedding"]
    by_model = dict(zip(called, pairs.values(), strict=True))
    built = network if isinstance(network, BuiltNetwork) else None
    caveat = "What a distance usually means was read from the fresh baskets." if is_fresh else ""
    if built and not is_fresh and built.replication.is_low:
        caveat = f"These shares describe these rows alone: replicability is {built.replicability:.2f}."
    found = Findings(
        nodes[0], by_model, network, shown, settings.distance, built.nouns.item if built else "node", caveat
    )
    rows = [
        labels.loc[pair.other, ["id", "name"]].to_dict()
        | {"distance": pair.distance, "percentile": pair.percentile}
        | {f"p_{relation}": pair.usual[f"p_{relation}"] for relation in RELATIONS}
        | {"relation": pair.relation, "strength": pair.strength, "model": model}
        for model, own in pairs.items()
        for pair in own
    ]
    return Explanation(pd.DataFrame(rows), found, is_pair=nodes[1] is not None)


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
