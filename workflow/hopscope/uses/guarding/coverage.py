"""Which of today's items, or users, a candidate should have a vector for and has not."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from hopscope.measures.settings import Distance

_COVERED = 0.75  # of the rarest items, which a trainer with a least count would have left out


class Coverage(NamedTuple):
    """Masks over the items, or over the baskets."""

    counted: np.ndarray  # it is in today's data
    known: np.ndarray  # every baseline has a vector for it
    lost: np.ndarray  # a baseline has a vector for it, and the candidate has not
    missing: np.ndarray  # no embedding has one, though the model is meant to cover it
    new: np.ndarray  # only the candidate has one
    uncovered: np.ndarray  # no embedding has one, as the model leaves such items out

    def row(self, measure: str, name: str, max_lost: float) -> dict[str, Any]:
        """The row of a check's table. Its `baseline` is the share that should have a vector."""
        size, lacking = self.counted.sum(), np.count_nonzero(self.lost | self.missing)
        due = size - self.uncovered.sum()
        return (
            {"measure": measure, "by": "all", "slice": name, "size": size, "baseline": due / size}
            | {"candidate": (due - lacking) / size, "change": 0.0 - lacking / size, "tolerance": max_lost}
            | {"status": "regressed" if lacking > max_lost * due else "ok"}
        )


def cut_off(adjacency: sparse.csr_array, vectors: np.ndarray) -> np.ndarray:
    """The nodes outside the largest component that have zeros, as a factorisation may give them."""
    components = connected_components(adjacency, directed=False)[1]
    return (components != np.bincount(components).argmax()) & ~vectors[: len(components)].any(axis=1)


def on_fringe(held: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The baskets with none of the items that make up half of the rows, and the items of those alone.

    `held` is baskets × items, of booleans.
    """
    counts = held.sum(axis=0)
    central = held @ (counts >= np.median(counts[held.indices]))
    return ~central, ~(held.T @ central)


def blank_together(held: sparse.csr_array, blank: np.ndarray) -> np.ndarray:
    """Those of the `blank` items that share a basket with another of them.

    A filter can cut such a group off from the network that a model saw. Unseen items also come singly.
    """
    return blank & (held.T @ (held @ blank.astype(int) > 1))


def coverage_of(
    embeddings: Sequence[np.ndarray],
    counts: np.ndarray,
    kinds: np.ndarray,
    apart: np.ndarray,
    distance: Distance,
) -> Coverage:
    """The coverage of the last embedding, after its baselines. An item with a count of 0 needs no vector.

    Many trainers leave out rare items, or those without an edge, and that is no fault. So an item that no
    embedding has is `missing` only where the baselines cover the rarest items of its kind, or where the
    candidate gives it zeros, which the baselines give to none. One that lies `apart` from the rest of the
    data never is, since a sound model may have nothing to place it by.
    """
    counted = counts > 0
    present = np.array([~np.isnan(vectors[:, 0]) for vectors in embeddings])
    # Trainers write zeros for what they did not see, and only Euclidean distance can place those.
    usable = present & np.array([vectors.any(axis=1) | (distance == "euclidean") for vectors in embeddings])
    had, has, zeros = usable[:-1].any(axis=0) & counted, usable[-1] & counted, present & ~usable & counted
    due = np.zeros_like(had) if zeros[:-1].any() else zeros[-1].copy()
    for kind in np.unique(kinds[counted]):
        own = counted & (kinds == kind)
        if had[own & (counts == counts[own].min())].mean() >= _COVERED:
            due |= own
    due &= ~apart
    never = counted & ~had & ~has
    return Coverage(counted, usable[:-1].all(axis=0), had & ~has, never & due, has & ~had, never & ~due)
