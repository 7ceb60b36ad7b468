"""`hopscope.explain`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from hopscope.api.networks import graph_dataset
from hopscope.api.notes import warning_of_notes
from hopscope.core.errors import InputError
from hopscope.core.ids import are_among, id_text
from hopscope.core.notes import tell
from hopscope.core.validation import validated
from hopscope.core.vectors import Vectors
from hopscope.data.build import BuiltNetwork
from hopscope.data.labels import labels_of
from hopscope.io.labels import ById, as_labels
from hopscope.io.naming import named_inputs
from hopscope.io.vectors.matching import match
from hopscope.measures.settings import Distance
from hopscope.proximity.classes import Proximities
from hopscope.proximity.classify import classify
from hopscope.proximity.relations import RELATIONS
from hopscope.uses.reading.explain import Explainer, find_node
from hopscope.uses.reading.explain_settings import ExplainSettings
from hopscope.uses.reading.explanations import Findings, nearest_text, pair_text
from hopscope.uses.values import Dataset

if TYPE_CHECKING:
    from hopscope.api.scoring import Graph, Ids, Side, Targets, VectorsLike


class Explanation:
    """What `hopscope.explain` returns. Printed, it says the same in words.

    Attributes:
        table: a row per embedding and other node: its `id`, `name` and `distance`, the `percentile` of
            that distance among all pairs, how often pairs at that distance are related in each way
            (`p_direct` and so on), the true `relation` with its `strength` from 1 to 4, and the `model`.
    """

    def __init__(self, table: pd.DataFrame, text: str) -> None:
        self.table, self._text = table, text

    def __repr__(self) -> str:
        return self._text


def explain(
    graph: Graph | Proximities,
    vectors: VectorsLike | Mapping[str, VectorsLike],
    node: object,
    other: object = None,
    *,
    top: int = 10,
    ids: Ids | None = None,
    names: ById = None,
    distance: Distance = "cosine",
    allow_missing: bool = False,
    bipartite: bool | None = None,
    side: Side = None,
    targets: Targets = "auto",
    seed: int = 0,
) -> Explanation:
    """Say what the distance between two nodes means, or list one node's `top` nearest nodes.

    Args:
        graph, ids, distance, allow_missing, bipartite, side, targets, seed: as in `score`.
        vectors: one embedding, as in `score`, or a dict of several by name, to see them side by side.
        node, other: each an id or a display name.
        names: each node's display name, as a dict or a Series by id.

    Example:
        >>> import networkx as nx, hopscope
        >>> graph = nx.les_miserables_graph()
        >>> found = hopscope.explain(graph, nx.to_numpy_array(graph), "Valjean", "Cosette", ids=list(graph))
        >>> found.table["relation"].tolist()
        ['direct']
    """
    options = {"top": top, "distance": distance, "allow_missing": allow_missing, "seed": seed}
    settings = validated(ExplainSettings, options | {"targets": targets or "auto"})
    classes = graph if isinstance(graph, Proximities) else None
    with warning_of_notes():
        network, named = named_inputs(
            classes.network if classes else graph, _by_name(vectors), ids, bipartite, side
        )
        tell(*(() if classes else network.notes))
        data = graph_dataset(network, lambda: classes or classify(network, settings), as_labels(name=names))
        return explain_nodes(data, named, id_text(node), None if other is None else id_text(other), settings)


def explain_nodes(
    data: Dataset, embeddings: Mapping[str, Vectors], node: str, other: str | None, settings: ExplainSettings
) -> Explanation:
    network, labels = data.network, labels_of(data.network.ids, data.labels)
    matched, is_filtered = {}, isinstance(network, BuiltNetwork)
    for model, vectors in embeddings.items():
        matched[model] = match(network, vectors, allow_missing=settings.allow_missing, filtered=is_filtered)
        tell(*(f"{model}: {note}" if len(embeddings) > 1 else note for note in matched[model].notes))
    side = next(iter(embeddings.values())).side
    first, second = (None if name is None else _find(name, data, labels, side) for name in (node, other))
    if first is None or first == second:
        raise InputError("The two nodes are the same node. Leave the second out to list the nearest nodes.")
    pairs, decoders = {}, []
    for model, one in matched.items():
        try:
            explainer = Explainer(data.classes, one.values, settings.distance, settings.seed)
            pairs[model] = (
                explainer.nearest(first, settings.top)
                if second is None
                else explainer.read(first, np.array([second]))
            )
        except InputError as error:
            raise InputError(f"{model}: {error}" if len(matched) > 1 else error) from None
        decoders.append(explainer.decoder)
    shown = labels["name"].where(labels["name"] == labels["id"], labels["name"] + " [" + labels["id"] + "]")
    called = list(pairs) if len(pairs) > 1 else ["this embedding"]
    by_name = dict(zip(called, pairs.values(), strict=True))
    found = Findings(first, by_name, decoders, network, shown, settings.distance, data.nouns.item)
    rows = [
        labels.loc[pair.other, ["id", "name"]].to_dict()
        | {"distance": pair.distance, "percentile": pair.percentile}
        | {f"p_{relation}": pair.usual[f"p_{relation}"] for relation in RELATIONS}
        | {"relation": pair.relation, "strength": pair.strength, "model": model}
        for model, own in pairs.items()
        for pair in own
    ]
    return Explanation(pd.DataFrame(rows), nearest_text(found) if second is None else pair_text(found))


def _by_name(vectors: Any) -> Mapping[str, Any]:
    """Embeddings by name. A dict whose values are single vectors is one embedding, by id."""
    if isinstance(vectors, Mapping) and vectors:
        first = next(iter(vectors.values()))
        is_flat = isinstance(first, Sequence) or getattr(first, "ndim", None) == 1
        if not (is_flat and np.ndim(next(iter(first), 0)) == 0):
            return vectors
    return {"vectors": vectors}


def _find(wanted: str, data: Dataset, labels: pd.DataFrame, side: str | None) -> int:
    """A node's row. All items are searched, so that no dropped one is taken for a node of like name."""
    network = data.network
    if network.is_bipartite and f"{side}:{wanted}" in network.ids:
        wanted = f"{side}:{wanted}"
    if not isinstance(network, BuiltNetwork):
        return find_node(wanted, labels)
    dropped = network.items[~are_among(network.items, network.ids)]
    if (labels[["id", "name"]] == wanted).any(axis=None) and wanted not in dropped:
        return find_node(wanted, labels)
    node = find_node(wanted, pd.concat([labels, labels_of(dropped, data.labels)], ignore_index=True))
    if node >= len(labels):
        raise InputError(
            f"{wanted!r} is in the data, but the filters left it out of the network, which has "
            f"{len(labels):,} of the {len(network.items):,} items. Its vector was never looked at, and no "
            "score says anything about it.\nTo keep more items, build the network with "
            "`degree_filter: false` and `min_count: 1` (--no-degree-filter --min-count 1)."
        )
    return node
