"""Two passes over blocks of targets: one finds the class boundaries, and one classifies."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from hopscope.core.compute import map_in_threads, slices, thread_count
from hopscope.core.memory import require_memory
from hopscope.core.network import Network
from hopscope.data.modularity import edge_modularity, modularity
from hopscope.proximity import weights
from hopscope.proximity.blocks import (
    BINS,
    FIXED_POINT,
    add_group_weights,
    pair_codes,
    row_correlations,
    sample_entries,
    weight_histograms,
)
from hopscope.proximity.classes import PAIR, Proximities
from hopscope.proximity.kmeans import boundaries, optimal_means
from hopscope.proximity.rare import inclusion_chances
from hopscope.proximity.settings import CLASSES, SAMPLED_TARGETS, ProximitySettings

_SAMPLED_PAIRS = 30_000


def pair_classes(
    network: Network, settings: ProximitySettings, groups: np.ndarray | None = None, *, rare: bool = True
) -> Proximities:
    """The class of every pair of a target and a node.

    `groups` (-1 for none) are for the modularity. With `rare`, a sample gets further targets for the score I.
    """
    adjacency, size = network.adjacency, len(network.ids)
    groups = np.full(size, -1, np.int32) if groups is None else groups
    random = np.random.default_rng(settings.seed)
    queue = random.permutation(size)
    targets = np.sort(queue[: settings.target_count(size)])
    _check_memory(settings, size, adjacency.nnz)
    similarity = weights.similarity_of(adjacency, may_estimate=len(targets) < size, seed=settings.seed)
    blocks = slices(len(targets), weights.BLOCK_ROWS)
    correlations = np.empty(len(targets))

    def survey_block(block: slice) -> np.ndarray:
        rows = targets[block]
        second = similarity.second_order(rows)
        correlations[block] = row_correlations(adjacency[rows], second)
        return weight_histograms(second, similarity.higher_order(rows, second, settings.exclusive))

    histograms = np.zeros((2, BINS + 1, 2), np.int64)
    for part in map_in_threads(survey_block, blocks):
        histograms += part
    of_second = similarity.second_histogram if similarity.second_histogram.any() else histograms[0]
    means = [_first_order_means(adjacency), *map(_histogram_means, (of_second, histograms[1]))]
    cuts = np.array([boundaries(order_means) for order_means in means])
    counts = histograms[:, :, 0].sum(axis=1)
    rates = _SAMPLED_PAIRS / np.maximum(counts, 1)

    codes = np.empty((len(targets), size), np.uint8)
    strengths, inside = np.zeros((2, 2, len(targets)))
    keys = random.integers(0, 2**32, size, dtype=np.uint32)

    def classify_block(block: slice) -> np.ndarray:
        rows = targets[block]
        second = similarity.second_order(rows)
        higher = similarity.higher_order(rows, second, settings.exclusive)
        codes[block] = pair_codes(adjacency[rows], rows, second, higher, cuts)
        samples = []
        for order, matrix in enumerate((second, higher)):
            add_group_weights(matrix, groups[rows], groups, strengths[order, block], inside[order, block])
            node, column = np.divmod(sample_entries(matrix, keys[rows], keys, rates[order]), len(rows))
            samples.append(_pairs(order + 1, rows[column], node, matrix[node, column]))
        return np.concatenate(samples)

    pairs = np.concatenate([_first_order_sample(adjacency, random), *map_in_threads(classify_block, blocks)])
    defined = correlations[np.isfinite(correlations)]
    classes = Proximities(
        network=network,
        targets=targets,
        codes=codes,
        class_means=np.array([np.append(found, [np.nan] * (CLASSES - 1 - len(found))) for found in means]),
        edges=np.rint(np.array([adjacency.nnz, *counts * (size / len(targets))]) / 2).astype(np.int64),
        pairs=np.sort(pairs, order=["order", "first", "second"]),
        modularity=np.array(
            [
                edge_modularity(adjacency, groups),
                *(modularity(inside[order].sum(), strengths[order], groups[targets]) for order in range(2)),
            ]
        ),
        correlation=float(defined.mean()) if len(defined) else np.nan,
        exclusive=settings.exclusive,
    )
    return _with_rare_targets(classes, similarity, queue) if rare and classes.sampled else classes


def codes_of(classes: Proximities, node: int, seed: int) -> np.ndarray:
    """A node's codes against all nodes, whether or not it is a target."""
    if node in classes.targets:
        return classes.codes[np.searchsorted(classes.targets, node)]
    return classifier(classes, seed)(np.array([node]))[0]


def classifier(classes: Proximities, seed: int) -> Callable[[np.ndarray], np.ndarray]:
    """A function from any nodes, targets or not, to their codes against all nodes."""
    similarity = weights.similarity_of(classes.network.adjacency, may_estimate=classes.sampled, seed=seed)
    return partial(_codes, classes, similarity)


def _with_rare_targets(
    classes: Proximities, similarity: weights.Similarity, queue: np.ndarray
) -> Proximities:
    """The classes with further targets, for the classes that are rare.

    The uniform targets head the shuffled `queue`. Any other node joins if it stands within its chance.
    """
    chances, places = inclusion_chances(classes.codes), np.arange(len(queue))
    rare = np.sort(queue[(places >= len(classes.targets)) & (places + 0.5 < chances[queue] * len(queue))])
    return replace(
        classes,
        rare_targets=rare,
        rare_codes=_codes(classes, similarity, rare),
        weights=1 / chances[np.concatenate([classes.targets, rare])],
    )


def _codes(classes: Proximities, similarity: weights.Similarity, nodes: np.ndarray) -> np.ndarray:
    adjacency = classes.network.adjacency
    cuts = np.array([boundaries(means[np.isfinite(means)]) for means in classes.class_means])
    codes = np.empty((len(nodes), adjacency.shape[0]), np.uint8)

    def fill(block: slice) -> None:
        rows = nodes[block]
        second = similarity.second_order(rows)
        higher = similarity.higher_order(rows, second, classes.exclusive)
        codes[block] = pair_codes(adjacency[rows], rows, second, higher, cuts)

    list(map_in_threads(fill, slices(len(nodes), weights.BLOCK_ROWS)))
    return codes


def _check_memory(settings: ProximitySettings, nodes: int, stored_edges: int) -> None:
    targets = settings.target_count(nodes)
    working = thread_count() * 4 * weights.BLOCK_ROWS * 4 * nodes
    fewer = min(SAMPLED_TARGETS, targets // 4)
    require_memory(
        settings.row_count(nodes) * nodes + working + 40 * stored_edges,
        f"Classifying {targets:,} targets against {nodes:,} nodes",
        f"Sample fewer: `targets: {fewer}` (--targets {fewer}).",
    )


def _first_order_means(adjacency: sparse.csr_array) -> np.ndarray:
    return optimal_means(*np.unique(adjacency.data, return_counts=True), CLASSES - 1, rounding=1e-12)


def _histogram_means(histogram: np.ndarray) -> np.ndarray:
    counts, sums = histogram[histogram[:, 0] > 0].T
    return optimal_means(sums / counts / FIXED_POINT, counts, CLASSES - 1, rounding=1e-5)


def _first_order_sample(adjacency: sparse.csr_array, random: np.random.Generator) -> np.ndarray:
    stored = random.choice(adjacency.nnz, min(adjacency.nnz, _SAMPLED_PAIRS), replace=False)
    rows = np.searchsorted(adjacency.indptr, stored, side="right") - 1
    return _pairs(0, rows, adjacency.indices[stored], adjacency.data[stored])


def _pairs(order: int, first: np.ndarray, second: np.ndarray, weight: np.ndarray) -> np.ndarray:
    pairs = np.empty(len(first), PAIR)
    pairs["order"], pairs["first"], pairs["second"], pairs["weight"] = order, first, second, weight
    return pairs
