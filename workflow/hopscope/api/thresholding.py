"""`hopscope.threshold`."""

from typing import Any

import pandas as pd

from hopscope.api.answers import Answer
from hopscope.api.door import Door, with_options
from hopscope.api.embeddings import network_and_vectors, only_one
from hopscope.api.networks import fresh_network
from hopscope.core.notes import is_heard, tell
from hopscope.core.nouns import GRAPH_NOUNS, Nouns
from hopscope.io.provenance import Provenance
from hopscope.measures.settings import Distance
from hopscope.proximity.classes import Proximities
from hopscope.report.verdicts import Card
from hopscope.uses.guarding.settings import Relation, ThresholdSettings
from hopscope.uses.guarding.threshold_steps import Fitted, fit_threshold
from hopscope.uses.guarding.threshold_wording import worded

_CUTOFF = ("distance", "precision", "recall", "pairs", "node_share")


class Threshold(Answer):
    """A cut-off on the distance. The first five attributes are None if no distance reaches the precision.

    Attributes:
        distance: pairs at this distance or less are accepted. For "dot" it is minus the dot product.
        precision: the share of the accepted held-out pairs that is related.
        recall: the share of the related held-out pairs that is accepted.
        pairs: the accepted held-out pairs.
        node_share: the share of the items that have another within the distance.
        base_rate: the share of all pairs that is related.
        items: the items that it holds for.
        outside_graph: those of them that have no edge, whose pairs count as unrelated.
        verdict: its `sentence` says all this in words.
    """

    def __init__(self, fitted: Fitted, settings: ThresholdSettings, nouns: Nouns, door: Door) -> None:
        super().__init__(door, settings)
        self.verdict = worded(fitted, settings, nouns)
        found = fitted.cutoff
        self.distance = found.distance if found else None
        self.precision = found.precision if found else None
        self.recall = found.recall if found else None
        self.pairs = found.pairs if found else None
        self.node_share = found.node_share if found else None
        self.base_rate = fitted.base_rate
        self.items = fitted.items
        self.outside_graph = fitted.outside

    @property
    def table(self) -> pd.DataFrame:
        """The attributes, as one row."""
        row = {key: getattr(self, key) for key in (*_CUTOFF, "base_rate", "items", "outside_graph")}
        return pd.DataFrame([row | {"verdict": self.verdict.sentence}])

    def _page(self, made_from: Provenance) -> str:
        from hopscope.report.document import render_page

        return render_page(title := "A threshold on the distance", [Card(title, self.verdict)], [], made_from)


@with_options("threshold")
def threshold(
    graph: Any,
    vectors: Any,
    *,
    precision: float = 0.9,
    relation: Relation = "direct",
    distance: Distance = "cosine",
    fresh: Any = None,
    graph_only: bool = False,
    allow_missing: bool = False,
    **options: Any,
) -> Threshold:
    """Find the largest distance within which a share `precision` of the pairs is related.

    It is fitted on half of the pairs and verified on the other half.

    Args:
        graph, vectors, distance, allow_missing: as in `score`.
        precision: the share to reach, between 0 and 1.
        relation: "direct" for linked pairs, or "shared" for those that are linked or share a neighbour.
        fresh: baskets that the vectors never saw, in the form of `graph`. Pairs are then related as in those.
        graph_only: leave out the vectors of items that the graph lacks. By default the threshold must hold
            for them too, and their pairs count as unrelated.

    Example:
        >>> import networkx as nx, hopscope
        >>> graph = nx.les_miserables_graph()
        >>> found = hopscope.threshold(graph, nx.to_numpy_array(graph), ids=list(graph), precision=0.6)
        >>> found.precision >= 0.6
        True
    """
    asked = {"precision": precision, "relation": relation, "distance": distance, "graph_only": graph_only}
    warns = not is_heard()  # a program may never look at the verdict, where a command prints it
    with Door("threshold", options, **asked, allow_missing=allow_missing) as door:
        settings = door.settings(ThresholdSettings)
        graph = graph.network if isinstance(graph, Proximities) else graph
        network, named = network_and_vectors(door, graph, only_one(vectors), degree_filter=False)
        other = None if fresh is None else fresh_network(door, fresh, network)
        door.refuse_idle()
        fitted = fit_threshold(network, next(iter(named.values())), settings, other)
        found = Threshold(fitted, settings, getattr(network, "nouns", GRAPH_NOUNS), door)
        if warns and found.distance is None:
            tell(found.verdict.sentence)
    return found
