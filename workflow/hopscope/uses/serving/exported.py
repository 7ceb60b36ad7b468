"""An embedding as points whose plain inner product ranks as it was measured, for any index to serve."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.measures.retrieval.embeddings import Points, mean_queries, rank_points
from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.retrieval.settings import RetrievalSettings
from hopscope.uses.serving.aligning import Alignment
from hopscope.uses.serving.recipes import Recipe, Shrinker
from hopscope.uses.serving.settings import ServingSettings


@dataclass(frozen=True, eq=False)
class Exported:
    """An embedding as an inner-product index holds it, with the queries of some baskets."""

    queries: Queries
    points: Points  # under a prior, items end in its weight times ln(count), and queries in 1
    covariance: np.ndarray | None  # of the items without that ending; None without a prior
    settings: ServingSettings
    alignment: Alignment | None = None
    recipe: Recipe | None = None
    index: Any = None  # faiss's, made by that recipe, with a row for each item that has a vector

    @property
    def dimensions(self) -> int:
        """The width of the embedding itself, without what a distance or a prior adds."""
        return int(self.points.members.shape[1])

    @cached_property
    def _shrinker(self) -> Shrinker:
        items, kept = self.points.items, self.points.offerable
        return Shrinker(items[kept], self.queries.counts[kept], items.shape[1] - self.dimensions)

    def shrunk(self, recipe: Recipe) -> "Exported":
        """The embedding on a server that keeps the recipe's index alone, and makes its queries from that."""
        points, index = self.points, self._shrinker.index(recipe)
        items = np.zeros_like(points.items)
        items[points.offerable] = index.reconstruct_n(0, index.ntotal)
        members = np.concatenate([items[:, : self.dimensions], points.members[len(items) :]])
        centres = points.queries
        if self.settings.query != "user":
            makers = self.queries.members(self.settings.query)
            centres = mean_queries(makers, members, np.any(points.members, axis=1), points.weights)[0]
            if self.settings.distance == "euclidean":
                centres = _ending_in_one(centres)
            if self.covariance is not None:
                centres = _standardised(centres, self.covariance)
        points = points._replace(items=items, queries=centres, members=members)
        return replace(self, points=points, recipe=recipe, index=index)

    def top(self, ranking: RetrievalSettings) -> pd.DataFrame:
        """Each basket's best items, without those that it was given."""
        unwanting = replace(
            self.queries, wanted=sparse.csr_array(self.queries.wanted.shape, dtype=np.float32)
        )
        lists = rank_points(unwanting, self.points, ranking, keep_lists=True)["lists"].iloc[0]
        baskets, places = np.nonzero(lists >= 0)
        keys, items = (pd.array(ids, dtype="str") for ids in (self.queries.keys, self.queries.catalogue))
        return pd.DataFrame(
            {"basket": keys[baskets], "item": items[lists[baskets, places]], "rank": places + 1}
        )


def exported(queries: Queries, points: Points, settings: ServingSettings) -> Exported:
    """Fold the settings' prior into the points.

    A prior is added to nearness that is standardised for each query. The deviation of a query's nearness over
    the catalogue is √(qᵀCq), so the query can be divided by it before any item is looked at.
    """
    if not settings.prior:
        return Exported(queries, points, None, settings)
    covariance = np.atleast_2d(np.cov(points.items[points.offerable], rowvar=False, bias=True))
    weights = np.where(points.offerable, settings.prior * queries.log_counts(settings.days), 0).astype(
        np.float32
    )
    items, centres = np.column_stack([points.items, weights]), _standardised(points.queries, covariance)
    return Exported(queries, points._replace(items=items, queries=centres), covariance, settings)


def _standardised(centres: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    variances = np.einsum("ij,ij->i", centres @ covariance, centres)
    deviations = np.sqrt(np.where(variances > 0, variances, 1))  # with all items tied, the prior decides
    return _ending_in_one(centres / deviations[:, None])


def _ending_in_one(centres: np.ndarray) -> np.ndarray:
    return np.column_stack([centres, np.ones(len(centres))]).astype(np.float32)
