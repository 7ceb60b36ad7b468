"""One embedding under one distance, with what several measures share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hopscope.core.errors import InputError
from hopscope.core.network import Network
from hopscope.measures import bootstrap
from hopscope.measures.attraction import Attraction, attraction
from hopscope.measures.distances import Distances, distances_of
from hopscope.measures.settings import Distance, ScoreSettings
from hopscope.proximity.classes import Proximities


@dataclass(frozen=True, eq=False)
class Subject:
    network: Network  # the whole one
    scored: np.ndarray  # which of its nodes are scored
    classes: Proximities  # among those
    vectors: np.ndarray  # theirs
    distance: Distance
    settings: ScoreSettings
    cross_checks: bool  # False leaves out what the paper's score does not need

    @cached_property
    def obstacle(self) -> str:
        """Why the vectors cannot be scored under this distance, or nothing if they can."""
        if len(self.vectors) < 2 or len(self.classes.targets) == 0:
            return f"Only {len(self.vectors)} node(s) have a vector, which is too few to score."
        try:
            _ = self.span
        except InputError as error:
            return str(error)
        return ""

    @cached_property
    def distances(self) -> Distances:
        return distances_of(self.vectors, self.distance)

    @cached_property
    def span(self) -> tuple[float, float]:
        return self.distances.span(self.classes.targets)

    @cached_property
    def attraction(self) -> Attraction:
        return attraction(self.classes, self.distances, self.span, self.settings)

    def mean_over(self, nodes: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean of the nodes' values that are not NaN, and its bootstrap replicates; for each column."""
        terms = np.stack([np.nan_to_num(values.T), ~np.isnan(values.T)])
        sums, counts = np.stack(
            [terms @ draws for draws in (np.ones(len(nodes)), *self.resamples(nodes))], -1
        )
        with np.errstate(invalid="ignore"):
            means = sums / counts
        return means[..., 0], means[..., 1:]

    def resamples(self, nodes: np.ndarray) -> np.ndarray:
        return bootstrap.resamples(
            self.classes.network.ids[nodes], self.settings.bootstrap, self.settings.seed
        )
