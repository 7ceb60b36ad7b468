"""Noticing that the vectors would fit the graph far better if their rows belonged to other nodes."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.ids import places_among, whole_numbers
from hopscope.core.network import Network
from hopscope.core.vectors import Vectors
from hopscope.io.changed_ids import TRUST_IDS

_SAMPLED_EDGES = 2000
_FIRST_PAIRS = 250
_CENTRED_ON = 63
_FEWEST_EDGES = 20
_LEAST_GAIN = 0.1
_MOVES = (0.13, 0.38, 0.71)  # as shares of the rows


def require_own_order(network: Network, vectors: Vectors, rows: np.ndarray) -> None:
    for note in better_order_notes(network, vectors, rows):
        raise InputError(f"{note}\nGive each row's id with `ids` (--ids). {TRUST_IDS}")


def better_order_notes(network: Network, vectors: Vectors, rows: np.ndarray) -> list[str]:
    """A note if another order of the rows fits far better. `rows` is each node's row, or -1.

    Only the few orders that programs really write are tried.
    """
    if vectors.trusted or (vectors.ids is not None and network.arcs is not None):
        return []  # a model of a directed graph need not put linked nodes close, so its own ids are believed
    others = cache(lambda: [one for one in _other_orders(network, vectors) if (one[1] != rows).any()])
    for relation, pairs in _related_pairs(network.adjacency).items():
        present = _fit(vectors.values, rows[pairs])
        # Pairs that share a node are not independent, so a small graph needs a larger gain.
        independent = min((rows[pairs] >= 0).all(axis=0).sum() / 2, 2 * (rows >= 0).sum())
        gain = max(_LEAST_GAIN, 5 / np.sqrt(6 * independent + 1))
        needed = max(present, 0.5) + max(gain, (1 - max(present, 0.5)) / 3)
        fits = [
            (_fit(vectors.values, other[pairs]), name, other[pairs])
            for name, other in (others() if needed < 1 else ())
            # A few pairs rule out most orders: that margin is five of their standard errors.
            if not _fit(vectors.values, other[pairs[:, :_FIRST_PAIRS]]) < needed - 0.1
        ]
        better = [
            (fit, name)
            for fit, name, ends in fits
            if fit > needed and fit > _fit_elsewhere(vectors.values, ends) + gain
        ]
        if better:
            best, name = max(better, key=lambda fit: fit[0])
            return [
                f"{vectors.source}: the rows seem to belong to other nodes. "
                f"Nodes that {relation} are closer than other pairs {present:.0%} of the time, but "
                f"{best:.0%} in another order: {name}."
            ]
    return []


def _related_pairs(adjacency: sparse.csr_array) -> dict[str, np.ndarray]:
    """Samples of linked pairs and of pairs that share a neighbour, since many embeddings show only one."""
    random = np.random.default_rng(0)
    entries = random.choice(adjacency.nnz, min(adjacency.nnz, _SAMPLED_EDGES), replace=False)
    start, middle = np.searchsorted(adjacency.indptr, entries, "right") - 1, adjacency.indices[entries]
    end = adjacency.indices[random.integers(adjacency.indptr[middle], adjacency.indptr[middle + 1])]
    return {
        "are linked": np.array([start, middle]),
        "share a neighbour": np.array([start, end])[:, start != end],
    }


def _fit(values: np.ndarray, ends: np.ndarray) -> float:
    """The chance that a pair has a higher cosine than two ends of different pairs. NaN for too few."""
    ends = ends[:, (ends >= 0).all(axis=0)]
    if ends.shape[1] < _FEWEST_EDGES:
        return np.nan
    points = values[ends]
    points = (points / (max(points.max(), -points.min()) or 1)).astype(np.float32, copy=False)
    points -= np.median(points[0, :_CENTRED_ON], axis=0)
    points /= np.sqrt(np.maximum(np.vecdot(points, points), 1e-37))[..., None]
    first, second = points
    linked, *shifted = (np.vecdot(first[shift:], second[: len(second) - shift]) for shift in range(4))
    others = np.sort(np.concatenate(shifted))
    below = np.searchsorted(others, linked, "left") + np.searchsorted(others, linked, "right")
    return float(below.mean() / (2 * len(others)))


def _fit_elsewhere(values: np.ndarray, ends: np.ndarray) -> float:
    """The fit of the pairs when all are moved along the rows by as much.

    It stays high if an order only fits because it puts related nodes on nearby rows, and nearby rows are
    alike. The right order loses its fit.
    """
    count = len(values)
    moved = (np.where(ends < 0, -1, (ends + int(share * count)) % count) for share in _MOVES)
    return float(np.mean([_fit(values, one) for one in moved]))


def _other_orders(network: Network, vectors: Vectors) -> Iterator[tuple[str, np.ndarray]]:
    count, nodes = len(vectors.values), whole_numbers(network.ids)
    numbers = None if vectors.ids is None else whole_numbers(vectors.ids)
    if nodes is not None:
        by_number = pd.Index(np.arange(count) if numbers is None else numbers)
        yield "the vectors count from 1 and the graph from 0 (--one-based)", by_number.get_indexer(nodes + 1)
        yield "the vectors count from 0 and the graph from 1", by_number.get_indexer(nodes - 1)

    places = {}
    if network.listed_ids is not None:
        first_seen = places_among(network.ids, network.listed_ids)
        places["the nodes as they first appear in the graph, as in NetworkX"] = first_seen
    if nodes is not None and network.matrix_rows == count:
        # Nodes that were left out had a row too.
        places["the nodes sorted as text (1, 10, 11, 2)"] = _ranks(np.arange(count).astype(str))[
            nodes % count
        ]
    elif len(network.ids) == count:
        places["the nodes sorted as text"] = _ranks(network.ids)
    if nodes is not None and len(nodes) == count:
        places["the nodes sorted by number"] = _ranks(nodes)
    for name, place in places.items():
        if place.max() < count:
            yield name, place
            if numbers is not None:  # a program may have numbered the nodes anew
                yield f"the ids number {name}", np.argsort(numbers)[place]


def _ranks(values: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(values))
