"""The Python interface."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.api.result import Result
from hopscope.api.session import Evaluation, matching_notes
from hopscope.core.errors import InputError
from hopscope.core.validation import validated
from hopscope.io.graphs.objects import as_network
from hopscope.io.naming import named_inputs
from hopscope.io.vectors.matching import match
from hopscope.measures.settings import Control, Distance, NullModel, ScoreRequest
from hopscope.proximity.classes import Proximities
from hopscope.proximity.classify import classify
from hopscope.proximity.settings import ProximitySettings
from hopscope.uses.reading.remarks import warnings_of

if TYPE_CHECKING:
    import networkx
    import torch
    from gensim.models import KeyedVectors

Graph: TypeAlias = "sparse.sparray | sparse.spmatrix | np.ndarray | networkx.Graph | pd.DataFrame"
Vectors: TypeAlias = "np.ndarray | pd.DataFrame | KeyedVectors | torch.Tensor | Mapping[Any, Any]"
Ids: TypeAlias = "Sequence[Any] | np.ndarray | pd.Index | pd.Series"
Targets: TypeAlias = int | Literal["auto", "all"] | None
Side: TypeAlias = Literal["user", "item", "both"] | None

__all__ = ["Proximities", "Result", "compare", "proximities", "score"]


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
    _warn(network.notes)
    return classify(network, settings)


def score(
    graph: Graph | Proximities,
    vectors: Vectors,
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
        allow_missing,
        bipartite,
        side,
        {**options, **options_of_method},
    )


def compare(
    graph: Graph | Proximities,
    embeddings: Mapping[str, Vectors],
    *,
    ids: Ids | None = None,
    targets: Targets = None,
    allow_missing: bool = False,
    bipartite: bool | None = None,
    side: Side = None,
    **options: Any,
) -> Result:
    """Score several named embeddings on the same targets. The keywords are those of `score`.

    The result's `comparisons` tell which differences a paired bootstrap supports.
    """
    if not isinstance(embeddings, Mapping) or not embeddings:
        raise InputError('Give the embeddings by name, such as {"svd": first, "node2vec": second}.')
    return _compare(graph, embeddings, ids, targets, allow_missing, bipartite, side, options)


def _compare(
    graph: Graph | Proximities,
    embeddings: Mapping[str, Vectors],
    ids: Ids | None,
    targets: Targets,
    allow_missing: bool,
    bipartite: bool | None,
    side: Side,
    options: dict[str, Any],
) -> Result:
    request = validated(ScoreRequest, options)
    settings = _proximity_settings(targets, False, request.seed)
    network, named = named_inputs(
        graph.network if isinstance(graph, Proximities) else graph, embeddings, ids, bipartite, side
    )
    matched = {name: match(network, vectors, allow_missing=allow_missing) for name, vectors in named.items()}
    if not isinstance(graph, Proximities):
        _warn(network.notes, stacklevel=4)
        graph = classify(network, settings)
    elif targets is not None and (
        graph.sampled or settings.target_count(len(network.ids)) < len(network.ids)
    ):
        graph = classify(network, _proximity_settings(targets, graph.exclusive, request.seed))
    evaluation, notes = Evaluation(graph, matched, request), matching_notes(matched)
    _warn([*notes, *warnings_of(evaluation.table, ["reversed"])], stacklevel=4)
    return Result(evaluation, [*network.notes, *notes])


def _proximity_settings(targets: Targets, exclusive: bool, seed: int) -> ProximitySettings:
    values = {"targets": "auto" if targets is None else targets, "exclusive": exclusive, "seed": seed}
    return validated(ProximitySettings, values)


def _warn(notes: Sequence[str], stacklevel: int = 3) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=stacklevel)
