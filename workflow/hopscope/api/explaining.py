"""`hopscope.explain`."""

from __future__ import annotations

from typing import TYPE_CHECKING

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
from hopscope.measures.explain import Explainer, find_node
from hopscope.measures.explain_settings import ExplainSettings
from hopscope.measures.settings import Distance
from hopscope.proximity.classes import Proximities
from hopscope.proximity.classify import classify
from hopscope.proximity.relations import RELATIONS
from hopscope.report.explanations import nearest_text, pair_text
from hopscope.uses.values import Dataset

if TYPE_CHECKING:
    from hopscope.api.scoring import Graph, Ids, Side, Targets, VectorsLike


class Explanation:
    """What `hopscope.explain` returns. Printed, it says the same in words.

    Attributes:
        table: a row per other node: its `id`, `name` and `distance`, the `percentile` of that distance
            among all pairs, how often pairs at that distance are related in each way (`p_direct` and so
            on), and the true `relation` with its `strength` from 1 to 4.
    """

    def __init__(self, table: pd.DataFrame, text: str) -> None:
        self.table, self._text = table, text

    def __repr__(self) -> str:
        return self._text


def explain(
    graph: Graph | Proximities,
    vectors: VectorsLike,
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
        graph, vectors, ids, distance, allow_missing, bipartite, side, targets, seed: as in `score`.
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
            classes.network if classes else graph, {"vectors": vectors}, ids, bipartite, side
        )
        tell(*(() if classes else network.notes))
        data = graph_dataset(network, lambda: classes or classify(network, settings), as_labels(name=names))
        return explain_nodes(
            data, named["vectors"], id_text(node), None if other is None else id_text(other), settings
        )


def explain_nodes(
    data: Dataset, vectors: Vectors, node: str, other: str | None, settings: ExplainSettings
) -> Explanation:
    network = data.network
    matched = match(
        network, vectors, allow_missing=settings.allow_missing, filtered=isinstance(network, BuiltNetwork)
    )
    tell(*matched.notes)
    labels = labels_of(network.ids, data.labels)
    first, second = (
        None if name is None else _find(name, data, labels, vectors.side) for name in (node, other)
    )
    if first is None or first == second:
        raise InputError("The two nodes are the same node. Leave the second out to list the nearest nodes.")
    explainer = Explainer(data.classes, matched.values, settings.distance, settings.seed)
    shown = labels["name"].where(labels["name"] == labels["id"], labels["name"] + " [" + labels["id"] + "]")
    if second is None:
        pairs = explainer.nearest(first, settings.top)
        text = nearest_text(first, pairs, shown, settings.distance, explainer.decoder)
    else:
        pairs = explainer.read(first, np.array([second]))
        text = pair_text(first, pairs[0], shown, settings.distance, explainer.decoder, network)
    rows = [
        labels.loc[pair.other, ["id", "name"]].to_dict()
        | {"distance": pair.distance, "percentile": pair.percentile}
        | {f"p_{relation}": pair.usual[f"p_{relation}"] for relation in RELATIONS}
        | {"relation": pair.relation, "strength": pair.strength}
        for pair in pairs
    ]
    return Explanation(pd.DataFrame(rows), text)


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
