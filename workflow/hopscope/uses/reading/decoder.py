"""Reading a relation off a distance: the share of each relation among the pairs in a band of distances."""

import numpy as np
import pandas as pd

from hopscope.core.compute import kernel, map_in_threads
from hopscope.measures.distances import Distances
from hopscope.proximity.classes import Proximities
from hopscope.proximity.relations import OUTCOMES, RELATION_OF_OUTCOME, RELATIONS, STRENGTHS, outcome_of_code
from hopscope.proximity.settings import ORDERS

DECODER_TARGETS = 5000
_PROBED_DISTANCES = 1_000_000
_FEWEST_PAIRS_PER_BAND = 60
_CALIBRATION_BINS = 15
_THINNEST = 1e-6  # percent of the pairs, for a band that holds none
_FITTED, _HELD_OUT = 0, 1
_CLASS_COLUMNS = [f"p_{order}_W{strength + 1}" for order in ORDERS for strength in range(STRENGTHS)]
SHARES = [*(f"p_{name}" for name in RELATIONS), *_CLASS_COLUMNS]
REAL_COLUMNS = [
    *("distance_from", "distance_to", "percentile_from", "percentile_to"),
    *SHARES,
    *("decoder_ece", "decoder_log_loss", "base_log_loss"),
]


def fit_decoder(classes: Proximities, distances: Distances, seed: int) -> pd.DataFrame:
    """A row per band of distances, fitted on half of the pairs, with the calibration on the other half."""
    random = np.random.default_rng([seed, 2])
    rows = random.permutation(len(classes.targets))[:DECODER_TARGETS]
    nodes = classes.targets[rows]
    edges = _band_edges(distances, nodes)
    sides = random.integers(0, 2, len(classes.network.ids), dtype=np.uint8)
    visited = np.isin(np.arange(len(sides)), nodes)
    outcomes = outcome_of_code()

    def count(block: slice) -> np.ndarray:
        found, codes = distances.from_rows(nodes[block]), classes.codes[rows[block]]
        return _count_outcomes(found, codes, nodes[block], outcomes, edges, sides, visited)

    counts = np.sum(list(map_in_threads(count, distances.blocks(len(rows)))), axis=0)
    fitted = counts[_FITTED]
    base_rates = fitted.sum(axis=0) + 0.5 * (counts.sum(axis=(0, 1)) > 0)
    base_rates /= base_rates.sum()
    # One imaginary pair at the base rates keeps a thin band from claiming certainty.
    probabilities = (fitted + base_rates) / (fitted.sum(axis=1, keepdims=True) + 1)
    low, high = distances.span(np.sort(nodes))
    limits = np.concatenate([[low], edges, [high]]).clip(low, high) * distances.unit
    errors = _calibration(*map(_by_relation, (probabilities, base_rates, counts[_HELD_OUT])))
    return _band_table(limits, counts.sum(axis=(0, 2)), probabilities).assign(**errors)


def fresh_shares(bands: pd.DataFrame, shared: Distances, fresh: pd.DataFrame) -> pd.DataFrame:
    """For each of `bands`, the shares that the `fresh` bands have at the same percentiles of distance.

    The percentiles are taken among the nodes of both networks, whose distances are `shared`. A half has only
    the better-known items, which lie closer together than items in general.
    """
    probed = np.sort(_probe(shared, np.random.default_rng(0).permutation(len(shared.right)))) * shared.unit
    low, high = (
        100 * np.searchsorted(probed, bands[f"distance_{end}"]) / len(probed) for end in ("from", "to")
    )
    low, high = np.minimum(low, 100 - _THINNEST)[:, None], np.maximum(high, low + _THINNEST)[:, None]
    overlaps = np.minimum(high, fresh["percentile_to"].to_numpy()) - np.maximum(
        low, fresh["percentile_from"].to_numpy()
    )
    weights = overlaps.clip(0) / overlaps.clip(0).sum(axis=1, keepdims=True)
    return pd.DataFrame(weights @ fresh[SHARES].to_numpy(), columns=SHARES)


def _probe(distances: Distances, nodes: np.ndarray) -> np.ndarray:
    """The distances from the first few `nodes` to all others."""
    size = len(distances.right)
    probed = nodes[: max(32, _PROBED_DISTANCES // size)]
    return np.delete(distances.from_rows(probed), np.arange(len(probed)) * size + probed)


def _band_edges(distances: Distances, nodes: np.ndarray) -> np.ndarray:
    """Quantiles of the distances, closer together in the near tail, where the relations change fastest."""
    size, probed = len(distances.right), _probe(distances, nodes)
    least_share = max(_FEWEST_PAIRS_PER_BAND / (len(nodes) * (size - 1) / 2), 10 / len(probed))
    levels = [0.0]
    for level in 1 / (1 + np.exp(-np.arange(-14, 6, 0.25))):
        if min(level - levels[-1], 1 - level) >= least_share:
            levels.append(level)
    return np.unique(np.quantile(probed, levels[1:])).astype(np.float32)


def _by_relation(by_outcome: np.ndarray) -> np.ndarray:
    return by_outcome @ np.eye(len(RELATIONS))[RELATION_OF_OUTCOME]


def _band_table(limits: np.ndarray, pairs: np.ndarray, probabilities: np.ndarray) -> pd.DataFrame:
    percentiles = np.concatenate([[0], 100 * np.cumsum(pairs) / pairs.sum()])
    return pd.DataFrame(
        {
            "distance_from": limits[:-1],
            "distance_to": limits[1:],
            "percentile_from": percentiles[:-1],
            "percentile_to": percentiles[1:],
            "pairs": pairs,
            **{f"p_{name}": p for name, p in zip(RELATIONS, _by_relation(probabilities).T, strict=True)},
            **dict(zip(_CLASS_COLUMNS, probabilities.T[:-1], strict=True)),
        }
    )


def _calibration(predicted: np.ndarray, base_rates: np.ndarray, observed: np.ndarray) -> dict[str, float]:
    """The decoder's errors. Its expected calibration error is that of the relation for which it is worst."""
    total, seen = observed.sum() or np.nan, observed > 0
    excess = predicted * observed.sum(axis=1, keepdims=True) - observed
    bins = np.minimum((predicted * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    errors = [np.abs(np.bincount(bins[:, r], excess[:, r])).sum() for r in range(len(RELATIONS))]
    base = np.broadcast_to(base_rates, predicted.shape)
    return {
        "decoder_ece": float(max(errors) / total),
        "decoder_log_loss": float(-observed[seen] @ np.log(predicted[seen]) / total),
        "base_log_loss": float(-observed[seen] @ np.log(base[seen]) / total),
        "held_out_pairs": int(observed.sum()),
    }


@kernel
def _count_outcomes(
    distances: np.ndarray,
    codes: np.ndarray,
    nodes: np.ndarray,
    outcomes: np.ndarray,
    edges: np.ndarray,
    sides: np.ndarray,
    visited: np.ndarray,
) -> np.ndarray:
    """Pairs by half, band and outcome. Each counts once, and is held out if its nodes' sides differ."""
    counts = np.zeros((2, len(edges) + 1, OUTCOMES), np.int64)
    bands = np.empty(distances.shape[1], np.int32)
    for row, node in enumerate(nodes):
        bands[:] = 0
        for start in range(0, len(bands), 2048):  # comparing with every edge vectorises; a search does not
            part, found = bands[start : start + 2048], distances[row, start : start + 2048]
            for edge in edges:
                for i in range(len(part)):
                    part[i] += found[i] >= edge
        for other in range(len(bands)):
            once = (other > node) | (not visited[other])
            counts[sides[node] ^ sides[other], bands[other], outcomes[codes[row, other]]] += once
    return counts
