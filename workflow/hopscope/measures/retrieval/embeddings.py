"""Recommending the items that are nearest to a query."""

import threading

import numpy as np
import pandas as pd

from hopscope.core.compute import slices
from hopscope.core.errors import InputError
from hopscope.core.ids import listed, places_among
from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.retrieval.ranking import Scorer, rank_catalogue
from hopscope.measures.retrieval.settings import RetrievalSettings
from hopscope.measures.settings import Distance

_TILE_ITEMS = 512


def retrieve(
    queries: Queries, ids: np.ndarray, vectors: np.ndarray, distance: Distance, settings: RetrievalSettings
) -> pd.DataFrame:
    """The results of `rank_catalogue` for every prior of the settings, with `distance` and `strangers`.

    Ids must be spelled as the items are. A row of NaN is no vector, and under cosine nor is a row of zeros.
    `strangers` counts the vectors of wanted items that train lacks: a sign that the model saw the test.
    """
    size = len(queries.counts)
    rows = places_among(queries.items, ids)
    points = vectors[rows].astype(np.result_type(vectors, np.float32), copy=False)
    present = (rows >= 0) & ~np.isnan(points[:, 0])
    points[~present] = 0
    peaks = np.maximum(points.max(axis=1), -points.min(axis=1))
    if not peaks[:size].any():
        raise InputError(
            "No item of the training part has a vector, other than of zeros.\n"
            f"Items: {listed(queries.catalogue)}\nIds of vectors: {listed(ids)}\n"
            "Check that the two belong together, with ids spelled alike."
        )
    if distance == "cosine":
        present = peaks > 0
    points = _prepared(points, present, peaks, distance)

    if queries.nodes is None:
        members = queries.given @ present.astype(np.float32)
        centres = (queries.given @ points) / np.maximum(members, 1)[:, None]
    else:
        members, centres = present[queries.nodes], points[queries.nodes]
    points = points[:size]
    if distance == "euclidean":  # minus half the squared distance, but for a term that all items share
        points = np.column_stack([points, -0.5 * np.einsum("ij,ij->i", points, points)])
        centres = np.column_stack([centres, np.ones(len(centres), np.float32)])
    results = rank_catalogue(
        queries,
        _products(centres, points),
        settings,
        settings.priors,
        lacking=np.flatnonzero(~present[:size]),
        mute=members == 0,
    )
    strangers = np.setdiff1d(queries.wanted.indices[queries.wanted.indices >= size], queries.given.indices)
    if queries.graph:  # a node is given itself
        strangers = np.arange(size, len(queries.items))
    return results.assign(distance=distance, strangers=np.count_nonzero(peaks[strangers]))


def _products(centres: np.ndarray, points: np.ndarray) -> Scorer:
    own = threading.local()  # each thread keeps its block, since fresh pages are slow
    # BLAS passes over its output twice, so a tile of it should fit in the cache.
    tiles = [(items, points[items].T.copy()) for items in slices(len(points), _TILE_ITEMS)]

    def scores(block: slice) -> np.ndarray:
        if not hasattr(own, "scores"):  # no later block is larger
            own.scores = np.empty((block.stop - block.start, len(points)), np.float32)
        out = own.scores[: block.stop - block.start]
        for items, columns in tiles:
            np.matmul(centres[block], columns, out=out[:, items])
        return out

    return scores


def _prepared(points: np.ndarray, present: np.ndarray, peaks: np.ndarray, distance: Distance) -> np.ndarray:
    """In float32, at a scale and origin that change no ranking and avoid overflow and rounding."""
    if distance == "cosine":
        points /= np.where(present, peaks, 1)[:, None]
        points /= np.sqrt(np.where(present, np.einsum("ij,ij->i", points, points), 1))[:, None]
    else:
        points /= peaks.max()
    if distance == "euclidean":
        points[present] -= points[present].mean(axis=0, dtype=np.float64)
    return points.astype(np.float32, copy=False)
