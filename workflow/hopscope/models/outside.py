"""Vectors for the items that the filters kept out of a network."""

from dataclasses import replace

import numpy as np

from hopscope.core.ids import places_among
from hopscope.core.vectors import Vectors
from hopscope.data.baskets import Baskets


def with_every_item(vectors: Vectors, baskets: Baskets, method: str) -> Vectors:
    """The vectors, and for each other item the mean of its baskets' means of unit vectors.

    An item whose baskets hold no vector gets one in a later round, once another item of theirs has one.
    """
    if method == "file" or vectors.ids is None or vectors.weights is not None or vectors.text_ids is not None:
        return vectors
    holds, rows = (baskets.contents > 0).astype(np.float32), places_among(baskets.items, vectors.ids)
    known = rows >= 0
    values = np.where(known[:, None], vectors.values[rows], 0).astype(np.float32)
    added = np.zeros_like(known)
    while not known.all():
        near = holds[(holds @ known > 0) & (holds @ ~known > 0)]
        if not near.shape[0]:
            break
        lengths = np.linalg.norm(values, axis=1, keepdims=True)
        means = near @ (values / np.where(lengths > 0, lengths, 1)) / (near @ known)[:, None]
        counts = near.sum(axis=0)
        reached = ~known & (counts > 0)
        values[reached] = near[:, reached].T @ means / counts[reached, None]
        known, added = known | reached, added | reached
    if method == "random":  # they must know nothing, and yet keep no item out of a comparison
        random = np.random.default_rng(vectors.values[0].astype(np.float32).view(np.uint32))
        values = random.standard_normal(values.shape, dtype=np.float32)
    return replace(
        vectors,
        values=np.vstack([vectors.values, values[added]]),
        ids=np.append(vectors.ids, baskets.items[added]),
    )
