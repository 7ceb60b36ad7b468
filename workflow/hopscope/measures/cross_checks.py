"""Two familiar measures to hold beside I."""

import numpy as np
import pandas as pd

from hopscope.core.compute import map_in_threads
from hopscope.measures.distances import Distances
from hopscope.proximity.classes import Proximities
from hopscope.proximity.settings import ORDERS

PRECISION_TARGETS = 5000


def average_precisions(
    classes: Proximities, distances: Distances, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Edge reconstruction: nodes, and how well the nearest nodes of each are its neighbours in S."""
    adjacency = classes.network.adjacency
    linked = classes.targets[classes.network.degrees[classes.targets] > 0]
    nodes = np.random.default_rng(seed).permutation(linked)[:PRECISION_TARGETS]

    def precisions(block: slice) -> list[float]:
        rows, edges = distances.from_rows(nodes[block]), adjacency[nodes[block]]
        rows[np.arange(len(rows)), nodes[block]] = np.inf
        to_neighbours = np.split(rows[edges.nonzero()], edges.indptr[1:-1])
        rows.sort(axis=1)
        return list(map(_average_precision, rows, to_neighbours))

    return nodes, np.concatenate([np.empty(0), *map_in_threads(precisions, distances.blocks(len(nodes)))])


def chance_precision(degrees: np.ndarray, others: int) -> float:
    """The expected mean average precision when each node's `others` are ranked at random."""
    harmonic = (1 / np.arange(1, others + 1)).sum()
    expected = (harmonic + (degrees - 1) / max(others - 1, 1) * (others - harmonic)) / others
    return float(expected.mean()) if len(degrees) else np.nan


def rank_correlations(classes: Proximities, distances: Distances) -> list[float]:
    """Spearman's ρ of weight with closeness in each order; NaN where all weights are equal."""

    def correlation(order: int) -> float:
        pairs = classes.pairs[classes.pairs["order"] == order]
        if np.isnan(classes.class_means[order, 1]) or len(pairs) < 2:
            return np.nan
        closeness = -distances.between(pairs["first"], pairs["second"])
        with np.errstate(invalid="ignore", divide="ignore"):
            return float(np.corrcoef(pd.Series(pairs["weight"]).rank(), pd.Series(closeness).rank())[0, 1])

    return list(map_in_threads(correlation, range(len(ORDERS))))


def _average_precision(sorted_row: np.ndarray, to_neighbours: np.ndarray) -> float:
    """Nodes at the same distance are retrieved together."""
    near = np.sort(to_neighbours)
    return float((near.searchsorted(near, "right") / sorted_row.searchsorted(near, "right")).mean())
