"""Ways to store vectors in fewer bytes, each of which is a faiss index."""

from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from hopscope.core.errors import InputError

_CENTROIDS = 16  # of each part of a product quantiser with 4 bits
_TRAINING_ROWS = 256 * _CENTROIDS  # faiss would sample no more than this


class Recipe(NamedTuple):
    """One way to store a vector."""

    directions: int | None  # how many leading singular directions are kept; None for the vector as it is
    codec: str  # as faiss's `index_factory` spells it

    @property
    def name(self) -> str:
        codec = {"Flat": "float32", "SQfp16": "float16"}.get(self.codec, self.codec)
        return codec if self.directions is None else f"SVD{self.directions},{codec}"


ORIGINAL = Recipe(None, "Flat")


def load_faiss() -> ModuleType:
    try:
        import faiss
    except ModuleNotFoundError:
        raise InputError("Shrinking needs faiss. Install it with: pip install faiss-cpu") from None
    return faiss


def recipes_for(dimensions: int) -> list[Recipe]:
    """The original, then 8, 4, 2 and 1 bits a dimension, at the full width and each power of two below it.

    The list is short, since each further recipe widens the margin of all.
    """
    found = [ORIGINAL, Recipe(None, "SQfp16")]
    halvings = [2**power for power in range(dimensions.bit_length(), 1, -1) if 2**power <= 0.75 * dimensions]
    for directions in (None, *halvings):
        found += [Recipe(directions, "SQ8"), Recipe(directions, "SQ4")]
        width = directions or dimensions - dimensions % 4  # a product quantiser needs equal parts
        kept = None if width == dimensions else width
        found += [Recipe(kept, f"PQ{width // part}x4") for part in (2, 4) if width >= 2 * part]
    return list(dict.fromkeys(found))


def recipe_named(name: str, dimensions: int) -> Recipe:
    known = {recipe.name: recipe for recipe in recipes_for(dimensions)}
    if name not in known:
        raise InputError(
            f"There is no recipe {name!r} for vectors of {dimensions} columns. `shrink` must have had the "
            f"same dimensions, distance and prior. There are: {'; '.join(known)}."
        )
    return known[name]


class Shrinker:
    """Fits recipes to one catalogue's vectors. It sees the items and their training counts, and no query."""

    def __init__(self, items: np.ndarray, counts: np.ndarray, endings: int) -> None:
        """`endings` counts the last columns that are no coordinates, such as a prior's. They are all kept."""
        self._items, self._endings = np.ascontiguousarray(items), endings
        coordinates = items[:, : items.shape[1] - endings]
        # Not centred, so that items and queries can share one projection and keep their product.
        self._directions = np.linalg.eigh((coordinates.T @ coordinates).astype(float))[1][:, ::-1].T
        # Popular items fill the lists, so they get the most centroids.
        drawn = np.random.default_rng(0).choice(len(items), _TRAINING_ROWS, p=counts / counts.sum())
        self._popular = self._items[drawn]

    def index(self, recipe: Recipe) -> Any:
        """A faiss index of the items, which is searched with queries of the original width."""
        faiss, width = load_faiss(), self._items.shape[1]
        index = faiss.index_factory(recipe.directions or width, recipe.codec, faiss.METRIC_INNER_PRODUCT)
        quantises_parts = recipe.codec.startswith("PQ")
        if quantises_parts:
            index.do_polysemous_training = False  # it only serves searches by Hamming distance
        if recipe.directions:
            index = faiss.IndexPreTransform(self._projection(recipe.directions, quantises_parts), index)
        index.train(self._popular if quantises_parts else self._items)
        index.add(self._items)
        return index

    def _projection(self, directions: int, interleaved: bool) -> Any:
        faiss, width, leading = load_faiss(), self._items.shape[1], directions - self._endings
        matrix = np.zeros((directions, width), np.float32)
        matrix[self._endings :, : width - self._endings] = self._directions[:leading]
        matrix[: self._endings, width - self._endings :] = np.eye(self._endings)
        if interleaved:  # or the first part would hold all the strongest directions, with no more bits
            matrix = matrix[np.arange(directions).reshape(4, -1).T.ravel()]
        projection = faiss.LinearTransform(width, directions, False)
        faiss.copy_array_to_vector(matrix.ravel(), projection.A)
        projection.is_trained = True
        projection.set_is_orthonormal()
        return projection
