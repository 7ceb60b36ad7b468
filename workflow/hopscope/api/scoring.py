"""`hopscope.score`, `hopscope.compare` and `hopscope.proximities`."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from hopscope.api.networks import graph_dataset
from hopscope.api.notes import warning_of_notes
from hopscope.api.result import Result
from hopscope.core.errors import InputError
from hopscope.core.network import Network
from hopscope.core.notes import listening, tell
from hopscope.core.settings import Settings
from hopscope.core.validation import validated
from hopscope.core.vectors import Vectors
from hopscope.data.build import BuiltNetwork
from hopscope.io.graphs.objects import as_network
from hopscope.io.naming import named_inputs
from hopscope.io.vectors.matching import match
from hopscope.measures.score import require_some_score
from hopscope.measures.settings import Control, Distance, NullModel, ScoreRequest
from hopscope.proximity.classes import Proximities
from hopscope.proximity.classify import classify
from hopscope.proximity.settings import ProximitySettings
from hopscope.uses.reading import USE, ReadingSettings
from hopscope.uses.reading.remarks import warnings_of
from hopscope.uses.running import candidates_notes, measure_all
from hopscope.uses.values import Candidate, Dataset, Key

if TYPE_CHECKING:
    import networkx
    import torch
    from gensim.models import KeyedVectors

Graph: TypeAlias = "sparse.sparray | sparse.spmatrix | np.ndarray | networkx.Graph | pd.DataFrame | Network"
VectorsLike: TypeAlias = "np.ndarray | pd.DataFrame | KeyedVectors | torch.Tensor | Mapping[Any, Any]"
Ids: TypeAlias = "Sequence[Any] | np.ndarray | pd.Index | pd.Series"
Targets: TypeAlias = int | Literal["auto", "all"] | None
Side: TypeAlias = Literal["user", "item", "both"] | None

__all__ = ["Proximities", "Result", "compare", "proximities", "score"]


class MatchSettings(Settings):
    """What to do about nodes that have no vector."""

    allow_missing: bool = Field(
        default=False, description="Score the nodes that have a vector, if some have none."
    )
    shared_nodes: bool = Field(
        default=False,
        description="Score every embedding on only those nodes that all of them have a vector for.",
    )


def proximities(
    graph: Graph,
    *,
    ids: Ids | None = None,
    targets: Targets = "auto",
    exclusive: bool = False,
    repeated: Literal["max", "sum"] = "max",
    seed: int = 0,
    bipartite: bool | None = None,
) -> Proximities:
    """Classify a graph's pairs of nodes in the orders S, P and H, once for any number of embeddings.

    Args:
        graph: a square matrix, a NetworkX graph, or a DataFrame with one edge per row.
        ids: the ids of a matrix's rows. Without them the nodes are 0 to n − 1.
        targets: how many nodes to measure from, each against all nodes. "auto" takes all of up to
            65,000 nodes, and else a sample of 2,000.
        exclusive: leave directly linked pairs out of H.
        repeated: the weight of an edge that is listed twice or in both directions.
        seed: seeds the sample of targets.
        bipartite: the edges join two kinds of node, such as users and items, whose ids may overlap.
    """
    settings = _proximity_settings(targets, exclusive, seed)
    network = as_network(graph, ids=ids, repeated=repeated, bipartite=bipartite)
    with warning_of_notes():
        tell(*network.notes)
    return classify(network, settings)


def score(
    graph: Graph | Proximities,
    vectors: VectorsLike,
    *,
    ids: Ids | None = None,
    distance: Distance | Sequence[Distance] = "cosine",
    targets: Targets = None,
    min_neighbours: int | None = None,
    seed: int = 0,
    permutations: int = 3,
    bootstrap: int = 200,
    control: Control = "outside-order",
    null_model: NullModel = "all-pairs",
    allow_missing: bool = False,
    bipartite: bool | None = None,
    side: Side = None,
) -> Result:
    """Score how distinctly an embedding's distances show first-, second- and higher-order proximity.

    In each order, I is the mean Jensen–Shannon distance between the proximity classes' distributions
    of attraction. It runs from 0 to √ln 2 = 0.8326.

    Args:
        graph: anything that `proximities` takes, or its result.
        vectors: one vector per node, matched by id. A DataFrame's ids are its index or its id column.
        ids: the ids of the rows of `vectors`, where it has none of its own. Without any, row i is
            node i, which needs a matrix or the nodes 0 to n − 1. Beside a matrix, ids other than
            0 to n − 1 name the matrix's rows, and vectors without ids follow that order.
        distance: "cosine", "euclidean" or "dot", or a list of them.
        targets: as in `proximities`. Given with its result, it has the classes computed again.
        min_neighbours: the neighbours that a node needs in a class to count for it. By default, more
            than 0.5% of all nodes.
        seed: seeds every sample, the permutations and the bootstrap.
        permutations: the least number of random orders of the vectors behind `I_chance`. More are
            taken where the chance level is unsteady.
        bootstrap: the resamples behind `I_low` and `I_high`. With this and `permutations` at 0, the
            cross-checks are skipped too, which leaves the paper's score alone.
        control: "unconnected" keeps only pairs outside all three orders in W0.
        null_model: "per-node" measures attraction against each target's own distances.
        allow_missing: score the rest when some nodes have no vector.
        bipartite: as in `proximities`.
        side: in such a graph, whether the vectors are of the "user" side, the "item" side or "both".

    Example:
        >>> import networkx as nx, hopscope
        >>> graph = nx.les_miserables_graph()
        >>> result = hopscope.score(graph, nx.to_numpy_array(graph), ids=list(graph))
        >>> list(result.table["order"])
        ['S', 'P', 'H']
    """
    options = {"min_neighbours": min_neighbours, "permutations": permutations, "bootstrap": bootstrap}
    options_of_method = {"distance": distance, "control": control, "null_model": null_model, "seed": seed}
    return _compare(
        graph,
        {"vectors": vectors},
        ids,
        targets,
        MatchSettings(allow_missing=bool(allow_missing)),
        bipartite,
        side,
        {**options, **options_of_method},
    )


def compare(
    graph: Graph | Proximities,
    embeddings: Mapping[str, VectorsLike],
    *,
    ids: Ids | None = None,
    targets: Targets = None,
    allow_missing: bool = False,
    bipartite: bool | None = None,
    side: Side = None,
    shared_nodes: bool = False,
    **options: Any,
) -> Result:
    """Score several named embeddings on the same targets. The keywords are those of `score`.

    The result's `comparisons` tell which differences a paired bootstrap supports. Embeddings that lack
    different nodes are not compared, unless `shared_nodes` has all scored on the nodes that they share.
    """
    if not isinstance(embeddings, Mapping) or not embeddings:
        raise InputError('Give the embeddings by name, such as {"svd": first, "node2vec": second}.')
    matching = MatchSettings(allow_missing=bool(allow_missing), shared_nodes=bool(shared_nodes))
    return _compare(graph, embeddings, ids, targets, matching, bipartite, side, options)


def _compare(
    graph: Graph | Proximities,
    embeddings: Mapping[str, VectorsLike],
    ids: Ids | None,
    targets: Targets,
    matching: MatchSettings,
    bipartite: bool | None,
    side: Side,
    options: dict[str, Any],
) -> Result:
    request = validated(ScoreRequest, options)
    settings = _proximity_settings(targets, False, request.seed)
    network, named = named_inputs(
        graph.network if isinstance(graph, Proximities) else graph, embeddings, ids, bipartite, side
    )

    def classes() -> Proximities:
        if not isinstance(graph, Proximities):
            return classify(network, settings)
        if targets is not None and (
            graph.sampled or settings.target_count(len(network.ids)) < len(network.ids)
        ):
            return classify(network, _proximity_settings(targets, graph.exclusive, request.seed))
        return graph

    with warning_of_notes(depth=2):
        tell(*(() if isinstance(graph, Proximities) else network.notes))
        result = score_embeddings(graph_dataset(network, classes), named, request, matching)
    for warning in warnings_of(result.table, ["reversed"]):
        warnings.warn(warning, stacklevel=3)
    return result


def score_embeddings(
    data: Dataset,
    embeddings: Mapping[str, Vectors],
    request: ScoreRequest,
    matching: MatchSettings,
    files: Mapping[str, str] | None = None,
) -> Result:
    """Check every embedding against the network before any is scored, as the workflow's `embed` jobs do."""
    network, allowed = data.network, matching.allow_missing or matching.shared_nodes
    matched = {
        name: match(network, vectors, allow_missing=allowed, filtered=isinstance(network, BuiltNetwork))
        for name, vectors in embeddings.items()
    }
    if matching.shared_nodes:
        lacking = np.any([np.isnan(one.values[:, :1]) for one in matched.values()], axis=0)
        matched = {
            name: replace(one, values=np.where(lacking, np.nan, one.values)) for name, one in matched.items()
        }
    candidates = [
        Candidate(
            Key(name, seed=request.seed, embedding=(files or {}).get(name, name)), one.as_vectors(network.ids)
        )
        for name, one in matched.items()
    ]
    settings = ReadingSettings(**dict(request), cross_checks=bool(request.permutations or request.bootstrap))
    with listening() as notes:
        measured = measure_all(USE, data, candidates, settings)
        tell(*candidates_notes(measured))
    result = Result(data, measured, settings, [*network.notes, *notes])
    require_some_score(result.table)
    return result


def _proximity_settings(targets: Targets, exclusive: bool, seed: int) -> ProximitySettings:
    values = {"targets": "auto" if targets is None else targets, "exclusive": exclusive, "seed": seed}
    return validated(ProximitySettings, values)
