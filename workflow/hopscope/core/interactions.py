"""A dataset's rows, from which its baskets, splits and networks are all derived."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.ids import places_among


@dataclass(frozen=True, eq=False)
class Interactions:
    """One row per occurrence of an item in a basket, in the order of the input.

    `rows` has `basket` and `item` and, where the input has them, `user`, `time` (Unix seconds), `plays`
    (how many occurrences the row stands for) and `context` (a column that the user named). All but `time`
    and `plays` are categoricals of text, in an order that does not depend on that of the rows.
    """

    rows: pd.DataFrame
    notes: tuple[str, ...] = ()  # what was left out of the input, or changed in it

    def codes(self, column: str) -> np.ndarray:
        """Each row's position in `ids(column)`."""
        return self.rows[column].array.codes.astype(np.int32, copy=False)

    def names(self, column: str) -> pd.Index:
        """The `ids` as they are kept, which is the quicker form to look up."""
        return self.rows[column].array.categories

    def ids(self, column: str) -> np.ndarray:
        return self.names(column).to_numpy(object)

    def places(self, column: str, ids: Collection[str]) -> np.ndarray:
        """Each row's position in `ids`, or -1."""
        return places_among(self.names(column), ids)[self.codes(column)]

    def pair_numbers(self) -> np.ndarray:
        """For each row, a number that only the rows of its basket and item have, rising with both."""
        return self.codes("basket").astype(np.int64) * len(self.names("item")) + self.codes("item")

    def counts(self) -> sparse.csr_array:
        """How many rows each basket has of each item."""
        shape = len(self.names("basket")), len(self.names("item"))
        ones = np.ones(len(self.rows), np.int32)
        return sparse.csr_array((ones, (self.codes("basket"), self.codes("item"))), shape=shape)

    def subset(self, kept: np.ndarray) -> "Interactions":
        """The `kept` rows, with no trace of the ids that only the others had."""
        rows = (self.rows if kept.all() else self.rows[kept]).reset_index(drop=True)
        used = {name: _used_only(rows[name].array) for name in rows.select_dtypes("category")}
        return replace(self, rows=rows.assign(**used))


def _used_only(values: pd.Categorical) -> pd.Categorical:
    """The values without their unused categories. pandas' own method would sort all the codes."""
    used = np.zeros(len(values.categories) + 1, bool)  # the last place takes the -1 of a missing value
    used[values.codes] = True
    if used[:-1].all():
        return values
    number = np.append(np.cumsum(used[:-1], dtype=np.int32) - 1, np.int32(-1))
    return pd.Categorical.from_codes(number[values.codes], values.categories[used[:-1]], validate=False)
