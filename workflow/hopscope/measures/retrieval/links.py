"""ROC-AUC of a graph's held-out edges against all its non-edges, as papers on link prediction report it."""

import numpy as np

from hopscope.core.compute import map_in_threads
from hopscope.core.ids import places_among
from hopscope.measures.retrieval.kernels import NEVER
from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.retrieval.ranking import Scorer, query_blocks

_NON_EDGES = 4_000_000  # beyond which a uniform sample stands for them all, with an error under 0.0003


def roc_auc(
    nodes: Queries, scorer: Scorer, lacking: np.ndarray, seed: int, mute: np.ndarray | None = None
) -> float:
    """The chance that a held-out edge outscores a non-edge, with ties counted half, among train's nodes.

    `nodes` is `Queries.every_node`. A pair with a `lacking` item or a `mute` node scores lowest.
    """
    assert nodes.network is not None
    size, count = len(nodes.counts), len(nodes.keys)
    wanted, edges = nodes.wanted[:, :size], (nodes.given + nodes.wanted)[:, :size]
    untrained, drawn = places_among(nodes.keys, nodes.network.ids) < 0, -(-_NON_EDGES // count)

    def scored(block: slice) -> tuple[np.ndarray, np.ndarray]:
        scores = scorer(block)[:, :size]
        scores[:, lacking] = NEVER
        if mute is not None:
            scores[mute[block]] = NEVER
        scores[untrained[block]] = np.nan
        held_out = scores[wanted[block].nonzero()]
        scores[edges[block].nonzero()] = np.nan
        if drawn < size:
            columns = np.random.default_rng([seed, block.start]).integers(size, size=(len(scores), drawn))
            scores = np.take_along_axis(scores, columns, axis=1)
        return held_out[~np.isnan(held_out)], scores[~np.isnan(scores)]

    held_out, absent = map(np.concatenate, zip(*map_in_threads(scored, query_blocks(nodes)), strict=True))
    if not (len(held_out) and len(absent)):
        return np.nan
    absent.sort()
    return float(
        np.mean([np.searchsorted(absent, held_out, side) for side in ("left", "right")]) / len(absent)
    )
