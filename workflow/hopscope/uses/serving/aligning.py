"""Turning a retrained model's vectors onto yesterday's, so that what stored those keeps working."""

from typing import NamedTuple

import numpy as np

from hopscope.core.errors import InputError
from hopscope.measures.retrieval.embeddings import Points, euclidean_endings
from hopscope.measures.settings import Distance


class Agreement(NamedTuple):
    """The mean cosine between two vectors of one item."""

    as_given: float
    turned: float  # after the best rotation

    @property
    def has_moved(self) -> bool:
        """Retraining moves each item a little, and no rotation undoes that. Only the rest is a move."""
        return not self.as_given >= 0.9 * self.turned


class Alignment(NamedTuple):
    rotation: np.ndarray
    shared: int  # the items that it was fitted on
    agreement: Agreement


def agreement_of(new: np.ndarray, old: np.ndarray) -> Agreement:
    """Each is centred, since a direction that all vectors share would hide that they were turned."""
    new, old = new - new.mean(axis=0), old - old.mean(axis=0)
    as_given = _mean_cosine(new, old) if new.shape == old.shape else np.nan
    return Agreement(as_given, _mean_cosine(new @ _rotation(new, old), old))


def aligned(points: Points, old: np.ndarray, distance: Distance) -> tuple[Points, Alignment]:
    """The points moved as near to `old` as they can be with the same ranking.

    `old` has a row for each item of the catalogue, of zeros where there is none. The move is an orthogonal
    Procrustes fit. But under cosine it also takes on the old scale, and under euclidean the old centre.
    """
    size, width = len(points.items), points.members.shape[1]
    if old.shape[1] < width:
        raise InputError(
            f"The vectors have {width} dimensions, and those of `align_to` {old.shape[1]}. No rotation can "
            "join them: train with the old number, or leave out `align_to` and rebuild what stored them."
        )
    shared = points.offerable & old.any(axis=1)
    new, old = points.members[:size][shared].astype(float), old[shared].astype(float)
    if len(new) < 2:
        raise InputError("`align_to` shares no items with the vectors. Check that ids are spelled alike.")
    new_centre, old_centre = (one.mean(axis=0) * (distance == "euclidean") for one in (new, old))
    rotation = _rotation(new - new_centre, old - old_centre)
    scale = (
        1.0 if distance == "cosine" else np.linalg.norm(old - old_centre) / np.linalg.norm(new - new_centre)
    )
    shift = scale * new_centre - old_centre @ rotation.T

    def moved(vectors: np.ndarray, present: np.ndarray) -> np.ndarray:
        return ((scale * vectors[:, :width] - shift) @ rotation * present[:, None]).astype(np.float32)

    members = moved(points.members, np.append(points.offerable, points.members[size:].any(axis=1)))
    items, queries = members[:size], moved(points.queries, points.answerable)
    if distance == "euclidean":
        items, queries = euclidean_endings(items, queries)
    points = points._replace(items=items, queries=queries, members=members)
    points = points._replace(scale=float(points.scale / scale), origin=scale * points.origin + shift)
    return points, Alignment(rotation, len(new), agreement_of(new, old))


def _rotation(new: np.ndarray, old: np.ndarray) -> np.ndarray:
    left, _, right = np.linalg.svd(new.T @ old, full_matrices=False)
    return left @ right


def _mean_cosine(first: np.ndarray, second: np.ndarray) -> float:
    lengths = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
    return float(np.mean(np.einsum("ij,ij->i", first, second) / np.where(lengths > 0, lengths, 1)))
