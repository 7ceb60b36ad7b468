"""What differs between embeddings of one network, node by node."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hopscope.measures.attraction import attraction
from hopscope.measures.distances import Distances, distances_of
from hopscope.measures.settings import Distance, ScoreSettings
from hopscope.proximity.classes import Proximities

_SAMPLED_COLUMNS = 128


class _Evened(Distances):
    """Each row's dot products, spread from −1 to 1 in their own order.

    Placement counts distances in windows of one width. A few long vectors would stretch those until all the
    short ones share a window, and where its edge fell would then move the placement from seed to seed.
    """

    def from_rows(self, rows: np.ndarray, first_column: int = 0) -> np.ndarray:
        products = super().from_rows(rows, first_column)
        sample = products[:, :: max(products.shape[1] // _SAMPLED_COLUMNS, 1)]
        low, middle, high = np.quantile(sample, [0.25, 0.5, 0.75], axis=1, keepdims=True).astype(np.float32)
        products -= middle
        products /= np.abs(products) + np.maximum(high - low, np.finfo(np.float32).tiny)
        return products


def placements(classes: Proximities, vectors: np.ndarray, distance: Distance) -> np.ndarray:
    """Each target's mean placement over the orders; NaN if no order gives it two classes."""
    distances = distances_of(vectors, distance)
    span = distances.span(classes.targets)  # refuses vectors whose distances are all the same
    if distance == "dot":
        distances, span = _Evened(**vars(distances)), (-1.0, 1.0)
    without_fits = ScoreSettings(min_neighbours=len(classes.network.ids))
    return pd.DataFrame(attraction(classes, distances, span, without_fits).placement).mean(axis=1).to_numpy()


def overlaps(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The share of each row of `first` that is in that row of `second`."""
    return (first[:, :, None] == second[:, None, :]).any(axis=2).mean(axis=1)


def with_targets(classes: Proximities, chosen: np.ndarray) -> Proximities:
    """The classes of only those targets that are among the `chosen` nodes."""
    kept = chosen[classes.targets]
    none = classes.rare_targets[:0]
    return replace(classes, targets=classes.targets[kept], codes=classes.codes[kept], rare_targets=none)
