"""`hopscope.threshold`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from hopscope.api.notes import warning_of_notes
from hopscope.comparison.verdicts import Verdict
from hopscope.core.errors import InputError
from hopscope.core.network import Network
from hopscope.core.notes import tell
from hopscope.core.nouns import GRAPH_NOUNS
from hopscope.core.validation import validated
from hopscope.core.vectors import Vectors
from hopscope.io.naming import named_inputs
from hopscope.io.vectors.matching import match, on_own_side, vector_rows
from hopscope.io.vectors.row_order import better_order_notes
from hopscope.measures.settings import Distance
from hopscope.proximity.classes import Proximities
from hopscope.uses.guarding.settings import Relation, ThresholdSettings
from hopscope.uses.guarding.threshold import find_threshold
from hopscope.uses.guarding.threshold_wording import verdict

if TYPE_CHECKING:
    from hopscope.api.scoring import Graph, Ids, Targets, VectorsLike


@dataclass(frozen=True, repr=False)
class Threshold:
    """A cut-off on the distance. The first five attributes are None if no distance reaches the precision.

    Attributes:
        distance: pairs at this distance or less are accepted. For "dot" it is minus the dot product.
        precision: the share of the accepted held-out pairs that is related.
        recall: the share of the related held-out pairs that is accepted.
        node_share: the share of the items that have another within the distance.
        pairs: the accepted held-out pairs.
        base_rate: the share of all pairs that is related.
        items: the items that it holds for.
        outside_graph: those of them that have no edge, whose pairs count as unrelated.
        verdict: its `sentence` says all this in words.
    """

    distance: float | None
    precision: float | None
    recall: float | None
    node_share: float | None
    pairs: int | None
    base_rate: float
    items: int
    outside_graph: int
    verdict: Verdict

    @property
    def table(self) -> pd.DataFrame:
        """The attributes, as one row."""
        return pd.DataFrame([vars(self) | {"verdict": self.verdict.sentence}])

    def __repr__(self) -> str:
        return self.verdict.sentence


def threshold(
    graph: Graph | Proximities,
    vectors: VectorsLike,
    *,
    precision: float = 0.9,
    relation: Relation = "direct",
    ids: Ids | None = None,
    distance: Distance = "cosine",
    graph_only: bool = False,
    allow_missing: bool = False,
    bipartite: bool | None = None,
    side: Literal["user", "item", "both"] | None = None,
    targets: Targets = "auto",
    seed: int = 0,
) -> Threshold:
    """Find the largest distance within which a share `precision` of the pairs is related.

    It is fitted on half of the pairs and verified on the other half.

    Args:
        graph, vectors, ids, distance, allow_missing, bipartite, side, targets, seed: as in `score`.
        precision: the share to reach, between 0 and 1.
        relation: "direct" for linked pairs, or "shared" for those that are linked or share a neighbour.
        graph_only: leave out the vectors of items that the graph lacks. By default the threshold must hold
            for them too, and their pairs count as unrelated.

    Example:
        >>> import networkx as nx, hopscope
        >>> graph = nx.les_miserables_graph()
        >>> found = hopscope.threshold(graph, nx.to_numpy_array(graph), ids=list(graph), precision=0.6)
        >>> found.precision >= 0.6
        True
    """
    options = {"precision": precision, "relation": relation, "distance": distance, "graph_only": graph_only}
    settings = validated(ThresholdSettings, options | {"targets": targets or "auto", "seed": seed})
    graph = graph.network if isinstance(graph, Proximities) else graph
    network, named = named_inputs(graph, {"vectors": vectors}, ids, bipartite, side)
    with warning_of_notes():
        tell(*network.notes)
        found = fit_threshold(network, named["vectors"], settings, allow_missing=allow_missing)
        if found.distance is None:
            tell(found.verdict.sentence)
    return found


def fit_threshold(
    network: Network, vectors: Vectors, settings: ThresholdSettings, *, allow_missing: bool
) -> Threshold:
    values, rows = match(network, vectors, allow_missing=allow_missing).values, vector_rows(network, vectors)
    outside = np.delete(vectors.values, rows[rows >= 0], axis=0)
    tell(*vectors.notes, *better_order_notes(network, vectors, rows))
    if settings.graph_only and len(outside):
        tell(f"The threshold does not hold for the {len(outside):,} item(s) outside the graph.")
        outside = outside[:0]
    counted = np.append(on_own_side(network, vectors), np.ones(len(outside), bool))
    if missing := int(np.isnan(values[counted[: len(values)], 0]).sum()):
        tell(f"{missing:,} node(s) have no vector. Their pairs count against the recall.")
    items = int(counted.sum()) - missing
    if items < 3:
        raise InputError(f"Only {items} item(s) have a vector, which is too few for a threshold.")
    search = find_threshold(network.adjacency, np.concatenate([values, outside]), counted, settings)
    cutoff = {
        key: value if search.verified else None for key, value in vars(search.found or search.best).items()
    }
    words = verdict(
        search, settings, getattr(network, "nouns", GRAPH_NOUNS), items=items, outside=len(outside)
    )
    return Threshold(
        **cutoff, base_rate=search.base_rate, items=items, outside_graph=len(outside), verdict=words
    )
