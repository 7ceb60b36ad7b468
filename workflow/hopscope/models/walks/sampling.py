"""Weighted random walks, written straight into an array."""

import logging

import numpy as np

from hopscope.core.compute import kernel, slices
from hopscope.core.network import Network
from hopscope.models.base import WalkSettings

logger = logging.getLogger(__name__)

_STEPS_PER_REPORT = 2_000_000


def make_walks(network: Network, settings: WalkSettings, seed: int) -> np.ndarray:
    """The walks of `write_walks`, held in memory."""
    walks = np.empty((len(network.ids) * settings.walks_per_node, settings.walk_length), np.uint32)
    write_walks(network, settings, seed, walks)
    return walks


def write_walks(network: Network, settings: WalkSettings, seed: int, out: np.ndarray) -> None:
    """Fill `out`, uint32 of shape (nodes × walks_per_node, walk_length), with walks in shuffled order."""
    adjacency, nodes = network.adjacency, len(network.ids)
    if not np.diff(adjacency.indptr).all():
        raise ValueError("every node needs an edge to leave by")

    if settings.walker == "pecanpy":
        import hopscope.models.walks.pecanpy_steps as walker
    else:
        import hopscope.models.walks.steps as walker  # type: ignore[no-redef]

    weights = adjacency.data.astype(np.float64, copy=False)
    indices, indptr = adjacency.indices.astype(np.uint32), adjacency.indptr.astype(np.int64)
    tables = None if settings.biased else walker.alias_tables(weights, indices, indptr)
    starts = np.tile(np.arange(nodes, dtype=np.uint32), settings.walks_per_node)
    np.random.RandomState(seed).shuffle(starts)
    _seed_compiled_generator(seed)

    for rows in slices(len(out), _STEPS_PER_REPORT // settings.walk_length):
        walks = np.asarray(out[rows])
        walks[:, 0] = starts[rows]
        if tables is None:
            walker.extend_biased(walks, weights, indices, indptr, settings.p, settings.q)
        else:
            walker.extend_unbiased(walks, indices, indptr, *tables)
        logger.info("%d of %d walks", rows.stop, len(out))


@kernel
def _seed_compiled_generator(seed: int) -> None:
    np.random.seed(seed)  # noqa: NPY002 - in compiled code this is numba's per-thread generator
