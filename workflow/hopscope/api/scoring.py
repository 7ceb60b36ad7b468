"""`hopscope.score`, `hopscope.compare` and `hopscope.proximities`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hopscope.api.answers import UseAnswer
from hopscope.api.door import Door, is_path, with_options
from hopscope.api.embeddings import by_seed, network_and_vectors
from hopscope.api.networks import fresh_network, graph_dataset
from hopscope.comparison.verdicts import verdict_table
from hopscope.core.errors import InputError
from hopscope.core.network import Network
from hopscope.core.notes import tell
from hopscope.core.vectors import Vectors
from hopscope.data.build import BuiltNetwork
from hopscope.data.labels import group_numbers
from hopscope.io.vectors.matching import Matched, match
from hopscope.measures.score import require_some_score
from hopscope.measures.settings import ScoreRequest
from hopscope.proximity.classes import Proximities
from hopscope.proximity.passes import pair_classes
from hopscope.proximity.settings import ProximitySettings
from hopscope.report.markup import Table
from hopscope.uses.reading import USE, ReadingSettings, score_tables
from hopscope.uses.reading.remarks import cautions_explained
from hopscope.uses.reading.settings import MatchSettings
from hopscope.uses.running import run
from hopscope.uses.values import Candidate

__all__ = ["Proximities", "Result", "compare", "proximities", "score"]


class Result(UseAnswer):
    """What `hopscope.score` and `hopscope.compare` return.

    Attributes:
        verdict: the `model` to use, if any, its `distance`, those `tied` with it, and the `sentence`.
        notes: what was left out of the input, or changed in it.
    """

    @property
    def table(self) -> pd.DataFrame:
        """Every measure, with a row per embedding, distance and order."""
        table = self._outcome.tables["scores"].drop(columns=["method", "details"])
        return table.assign(dataset=self._outcome.dataset)[["dataset", *table]]

    @property
    def verdicts(self) -> pd.DataFrame:
        """The verdict as a table of one row."""
        return verdict_table([self.verdict])

    @property
    def comparisons(self) -> pd.DataFrame:
        """Each pair of embeddings in each order, as better, worse or tied: by I, and by merit."""
        return self._outcome.tables["comparisons"].copy()

    @property
    def attraction(self) -> pd.DataFrame:
        """The attraction δ̇ per target, order and class."""
        return self._outcome.tables["attraction"].copy()

    @property
    def nodes(self) -> pd.DataFrame:
        """How well each target's neighbourhoods are placed, from −1 to 1."""
        return self._outcome.tables["nodes"].copy()

    @property
    def decoder(self) -> pd.DataFrame:
        """The probability of each relation per band of distances, with the decoder's calibration."""
        return self._outcome.tables["decoders"].copy()

    def _tables(self, verbose: bool) -> list[Table]:
        summary = self._outcome.tables["summary"].assign(dataset=self._outcome.dataset)
        brief = score_tables.brief(summary, every_row=verbose)
        return [brief, score_tables.detail(summary, self._outcome.nouns.item)] if verbose else [brief]


@with_options("proximities")
def proximities(graph: Any, *, ids: Any = None, **options: Any) -> Proximities:
    """Classify a graph's pairs of nodes in the orders S, P and H, once for any number of embeddings.

    Args:
        graph: a square matrix, a NetworkX graph, a DataFrame with one edge per row, or a path.
        ids: the ids of a matrix's rows. Without them the nodes are 0 to n − 1.
    """
    with Door("proximities", options) as door:
        settings, network = door.settings(ProximitySettings), door.network(graph, ids)
        door.refuse_idle()
    return pair_classes(network, settings)


@with_options("score")
def score(graph: Any, vectors: Any, *, fresh: Any = None, **options: Any) -> Result:
    """Score how distinctly an embedding's distances show first-, second- and higher-order proximity.

    In each order, I is the mean Jensen–Shannon distance between the proximity classes' distributions
    of attraction. It runs from 0 to √ln 2 = 0.8326.

    Args:
        graph: anything that `proximities` takes, or its result.
        vectors: one vector per node, matched by id; or a path, or a list of paths to compare. A DataFrame's
            ids are its index or its id column. Without `ids`, row i of an array is node i, which needs a
            matrix or the nodes 0 to n − 1. Beside a matrix, `ids` name the matrix's rows too.
        fresh: baskets that the vectors never saw, in the form of `graph`. The merit on them decides.

    Example:
        >>> import networkx as nx, hopscope
        >>> graph = nx.les_miserables_graph()
        >>> result = hopscope.score(graph, nx.to_numpy_array(graph), ids=list(graph))
        >>> list(result.table["order"])
        ['S', 'P', 'H']
    """
    with Door("score", options) as door:
        are_files = all(map(is_path, vectors if isinstance(vectors, list | tuple) and vectors else [vectors]))
        return _scored(door, graph, vectors if are_files else {"vectors": vectors}, fresh)


@with_options("score")
def compare(graph: Any, embeddings: Any, *, fresh: Any = None, **options: Any) -> Result:
    """Score several embeddings, by name or as paths, on the same nodes. All else is as in `score`."""
    with Door("score", options) as door:
        if embeddings is None or (isinstance(embeddings, Mapping | list) and not embeddings):
            raise InputError('Give the embeddings by name, such as {"svd": first, "node2vec": second}.')
        return _scored(door, graph, embeddings, fresh)


def _scored(door: Door, graph: Any, entries: Any, fresh: Any) -> Result:
    named, keys = by_seed(entries, "embeddings")
    given = graph if isinstance(graph, Proximities) else None
    request = door.settings(ScoreRequest)
    settings = door.settings(ProximitySettings, exclusive=bool(given and given.exclusive))
    network, embeddings = network_and_vectors(
        door, replace(given.network, notes=()) if given else graph, named
    )
    labels, other = door.labels(network), None if fresh is None else fresh_network(door, fresh, network)
    door.refuse_idle()
    matched = _matched(door, network, embeddings)
    if given and _serves(given, settings, door):
        classes = given
    else:
        classes = pair_classes(network, settings, group_numbers(network.ids, labels))
    name = Path(graph).stem if is_path(graph) else "graph"
    data = graph_dataset(network, classes, labels, name, pair_classes(other, settings) if other else None)
    candidates = [
        Candidate(
            keys[label]._replace(embedding=str(named[label]) if is_path(named[label]) else label),
            one.as_vectors(network.ids),
            half=Vectors(one.values, network.ids, label),
        )
        for label, one in matched.items()
    ]
    reading = ReadingSettings(**dict(request), cross_checks=bool(request.permutations or request.bootstrap))
    outcome = run(USE, data, candidates, reading)
    require_some_score(outcome.tables["scores"])
    tell(*cautions_explained(outcome.tables["scores"], data.nouns.item, ["reversed"]))
    used = {"targets": len(classes.targets), "min_neighbours": request.fewest_neighbours(len(network.ids))}
    return Result(outcome, door, request, used | {"exclusive": classes.exclusive})


def _serves(classes: Proximities, wanted: ProximitySettings, door: Door) -> bool:
    """Whether classes that were computed earlier are those that the options ask for."""
    nodes = len(classes.network.ids)
    other_targets = "targets" in door.options and (classes.sampled or wanted.target_count(nodes) < nodes)
    return wanted.exclusive == classes.exclusive and not other_targets


def _matched(door: Door, network: Network, embeddings: Mapping[str, Vectors]) -> dict[str, Matched]:
    """Every embedding is checked against the network before any is scored."""
    if len(embeddings) == 1:
        door.refuse(["shared_nodes"], "is for several embeddings. For one, use `allow_missing`")
    settings = door.settings(MatchSettings)
    allowed, filtered = (
        bool(settings.allow_missing or settings.shared_nodes),
        isinstance(network, BuiltNetwork),
    )
    matched = {
        name: match(network, vectors, allow_missing=allowed, filtered=filtered)
        for name, vectors in embeddings.items()
    }
    if allowed and settings.shared_nodes is not False:
        lacking = np.any([np.isnan(one.values[:, :1]) for one in matched.values()], axis=0)
        matched = {
            name: replace(one, values=np.where(lacking, np.nan, one.values)) for name, one in matched.items()
        }
    return matched
