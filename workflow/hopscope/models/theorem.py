"""Evidence, from real walks and real training, that DeepWalk factorises the matrix of deepwalk_mf.

Both functions work on `connected_sample(network)`, so their cost does not grow with the network.
"""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, connected_components

from hopscope.core.compute import kernel
from hopscope.core.network import Network
from hopscope.models.base import Training, WalkSettings
from hopscope.models.matrices.walk_matrix import mean_transitions
from hopscope.models.walks.params import SkipGramParams
from hopscope.models.walks.sampling import make_walks
from hopscope.models.walks.skipgram import train

SAMPLE_NODES = 200
SAMPLE_PAIRS = 5_000
_LONGEST_WALK = 10_000
_TRAINING_PAIRS = 20_000_000
_LEAST_EXPECTED_COUNT = 10


def convergence(network: Network, *, window: int, seed: int) -> pd.DataFrame:
    """How far #(v,c)/#(v) is from Ā as walks grow, on the sample and along arcs.

    `steps` counts the steps of all walks together. `error` is the total-variation distance between a node's
    observed contexts and its row of Ā, averaged over nodes. Contexts lie on both sides of a node in the
    undirected graph, and only after it in the directed one. A graph without cycles of arcs is given some.
    """
    undirected = connected_sample(network, seed).adjacency
    directed = None if network.arcs is None else cycling_sample(network.arcs, seed)
    settings = WalkSettings(walks_per_node=2, walk_length=_LONGEST_WALK)
    lengths = np.unique(np.geomspace(min(4 * window, _LONGEST_WALK), _LONGEST_WALK, 9).round().astype(int))
    records = []
    for graph, adjacency in {
        "undirected": undirected,
        "directed": directed_version(undirected, seed) if directed is None else directed,
    }.items():
        nodes = adjacency.shape[0]
        walks = make_walks(Network(np.arange(nodes), adjacency), settings, seed)
        expected = mean_transitions(adjacency, window)
        for length in lengths:
            counts = forward_counts(walks[:, :length].copy(), nodes, window)
            if graph == "undirected":
                counts = counts + counts.T
            observed = counts / counts.sum(axis=1, keepdims=True)
            records.append(
                (graph, len(walks) * (length - 1), abs(observed - expected).sum(axis=1).mean() / 2)
            )
    return pd.DataFrame(records, columns=["graph", "steps", "error"])


def agreement(network: Network, *, window: int, seed: int) -> pd.DataFrame:
    """Node-context products of a DeepWalk trained by gensim, beside log(Ā[v,c] / noise[c]).

    Training meets the theorem's terms: whole windows, one negative, and a dimension per node. The noise is
    gensim's, in proportion to degree^0.75, where deepwalk_mf takes it in proportion to the degree. Pairs that
    the walks should hold fewer than ten times are left out, since training says little about them.
    """
    sample = connected_sample(network, seed)
    nodes = len(sample.ids)
    walk_length = min(20 * window, _LONGEST_WALK)
    params = SkipGramParams(
        dimensions=nodes,
        epochs=1,
        walks_per_node=max(1, _TRAINING_PAIRS // (SAMPLE_NODES * walk_length * 2 * window)),
        walk_length=walk_length,
        window=window,
        shrink_windows=False,
        negatives=1,
        trainer="gensim",
    )
    trained = train(Training(sample, seed), params)
    assert trained.contexts is not None
    products = trained.nodes @ trained.contexts.T

    degrees = sample.adjacency.sum(axis=1)
    transitions = mean_transitions(sample.adjacency, window)
    noise = degrees**0.75 / (degrees**0.75).sum()
    pairs = 2 * window * params.walk_settings().tokens(nodes)
    expected_counts = pairs * (degrees / degrees.sum())[:, None] * transitions
    frequent = np.argwhere(expected_counts >= _LEAST_EXPECTED_COUNT)
    node, context = np.random.default_rng(seed).permutation(frequent)[:SAMPLE_PAIRS].T
    predicted = np.log(transitions[node, context] / noise[context])
    return pd.DataFrame({"predicted": predicted, "trained": products[node, context].astype(np.float64)})


def connected_sample(network: Network, seed: int) -> Network:
    """The largest component, or the SAMPLE_NODES that breadth-first search from a random node of it meets."""
    labels = connected_components(network.adjacency, directed=False)[1]
    start = np.random.default_rng(seed).choice(np.flatnonzero(labels == np.bincount(labels).argmax()))
    kept = np.sort(breadth_first_order(network.adjacency, start, return_predecessors=False)[:SAMPLE_NODES])
    adjacency = network.adjacency[kept][:, kept]
    adjacency.sort_indices()
    return Network(network.ids[kept], adjacency)


def cycling_sample(arcs: sparse.csr_array, seed: int) -> sparse.csr_array | None:
    """The arcs among about SAMPLE_NODES nodes that all reach each other, if any two do."""
    labels = connected_components(arcs, connection="strong")[1]
    inside = labels == np.bincount(labels).argmax()
    start = np.random.default_rng(seed).choice(np.flatnonzero(inside))
    reached, way_back = breadth_first_order(arcs, start)[0], breadth_first_order(arcs.T, start)[1]
    kept = {start}
    for node in reached[inside[reached]]:
        if len(kept) >= SAMPLE_NODES:
            break
        while node not in kept:
            kept.add(node)
            node = way_back[node]
    return arcs[sorted(kept)][:, sorted(kept)].sorted_indices() if len(kept) > 1 else None


def directed_version(adjacency: sparse.csr_array, seed: int) -> sparse.csr_array:
    """Give each edge one direction at random, except those of a spanning tree, which keep both.

    The tree lets every node of a connected graph reach every other.
    """
    edges = sparse.triu(adjacency, format="coo")
    parents = breadth_first_order(adjacency, 0)[1]
    in_tree = (parents[edges.row] == edges.col) | (parents[edges.col] == edges.row)
    forward = np.random.default_rng(seed).random(edges.nnz) < 0.5

    def keep(chosen: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array((edges.data[chosen], (edges.row[chosen], edges.col[chosen])), edges.shape)

    directed = sparse.csr_array(keep(in_tree | forward) + keep(in_tree | ~forward).T)
    directed.sort_indices()
    return directed


@kernel
def forward_counts(walks: np.ndarray, nodes: int, window: int) -> np.ndarray:
    """counts[v, c]: how often c follows v within `window` steps."""
    counts = np.zeros((nodes, nodes), np.int64)
    for walk in walks:
        for step, node in enumerate(walk):
            for context in walk[step + 1 : step + 1 + window]:
                counts[node, context] += 1
    return counts
