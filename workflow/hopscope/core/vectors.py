"""Vectors with their ids."""

from dataclasses import dataclass

import numpy as np

from hopscope.core.ids import are_among


@dataclass(frozen=True, eq=False)
class Vectors:
    """One finite row per vector. `ids` are distinct strings, if known; `source` names the input."""

    values: np.ndarray
    ids: np.ndarray | None
    source: str
    notes: tuple[str, ...] = ()
    side: str | None = None  # of a two-sided graph: user, item or both
    trusted: bool = False  # the user says that each row is its id's, however it looks
    # From a model that is served by dot product: how much each row counts in the mean that is a query.
    weights: np.ndarray | None = None
    text_ids: np.ndarray | None = None  # those whose vector was made from their text alone, and from no rows

    def learned(self, ids: np.ndarray) -> np.ndarray:
        """Whether a vector for each of these ids would have been learned from rows."""
        return np.ones(len(ids), bool) if self.text_ids is None else ~are_among(ids, self.text_ids)
