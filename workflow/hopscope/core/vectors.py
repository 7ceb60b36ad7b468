"""Vectors with their ids."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Vectors:
    """One finite row per vector. `ids` are distinct strings, if known; `source` names the input."""

    values: np.ndarray
    ids: np.ndarray | None
    source: str
    notes: tuple[str, ...] = ()
    side: str | None = None  # of a two-sided graph: user, item or both
    # From a model that is served by dot product: how much each row counts in the mean that is a query.
    weights: np.ndarray | None = None
