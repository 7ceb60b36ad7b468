"""Which rows of the retrieval table compete for the verdict, and how they stand."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from hopscope.comparison.margins import holds
from hopscope.measures.retrieval.queries import Queries

_WAY = ["model", "query", "distance"]  # a row with no prior and its tuned row share these
_ABOVE_RANDOM = 3  # times the recall of a random ranking, which the luck of random vectors does not reach


class Shared(NamedTuple):
    """The contest on the wanted items that every model can offer."""

    share: float  # of the catalogue
    queries: int
    values: np.ndarray  # for each row of the table
    margins: np.ndarray  # for each pair of them


class Contest:
    """The standing of the table's rows. `margins` is for each pair of them.

    `eligible` has one row for each way of querying a model that can be trusted, best first. `rows` are those
    that compete: all of them, or where any is served, the served ones and the baselines.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        margins: np.ndarray,
        measure: str,
        queries: Queries,
        random: Collection[str],
    ) -> None:
        self.table, self.margins, self.measure, self.queries = table, margins, measure, queries
        self.trusted = ~table["seen"] & ~table["model"].isin(random)  # of the others, chance is no news
        plain = table.drop_duplicates(_WAY)
        whole = table["model"].map(plain.groupby("model")["at_chance"].all())
        self.clueless = whole | (table["served"] & table["at_chance"])
        # Vectors that know only what is popular can still serve well, and that is no accident of a prior.
        random_recall = table["k"] / (len(queries.counts) * table["offerable"])
        know_popularity = (table["prior"] == 0) & (table["recall_low"] > _ABOVE_RANDOM * random_recall)
        useful = know_popularity.groupby([table["model"], table["served"]]).transform("any")
        self.void = self.clueless & ~useful
        eligible = table[~table["seen"] & ~self.void & self._preferred()]
        self.eligible = eligible.sort_values(measure, ascending=False, kind="stable")
        self.any_served = bool((table["served"] & ~table["seen"]).any())
        self.rows = self.eligible[self.eligible["served"] | self.eligible["baseline"] | (not self.any_served)]

    @property
    def leader(self) -> pd.Series:
        return self.rows.iloc[0]

    def beats(self, one: pd.Series, other: pd.Series) -> bool:
        """Whether one row is shown to be better than the other."""
        return bool(holds(one[self.measure] - other[self.measure], self.margins[one.name, other.name]))

    def level(self) -> pd.Series:
        """Which rows of the table are not shown to be worse than the leader."""
        return ~holds(self.leader[self.measure] - self.table[self.measure], self.margins[self.leader.name])

    def tied(self) -> pd.DataFrame:
        """The leader, and the competing rows that it is not shown to beat."""
        return self.rows[self.level()[self.rows.index]]

    def counterpart(self, best: pd.Series) -> pd.Series | None:
        """The best baseline beside a model, or the best model beside a baseline."""
        others = self.rows[self.rows["baseline"] != best["baseline"]]
        return None if others.empty else others.iloc[0]

    def without_prior(self, row: pd.Series) -> pd.Series:
        """The row that is queried in the same way with no prior, or else the row itself."""
        return self.table.loc[row.name - self.table.duplicated(_WAY)[row.name]]

    def marks(self, best: pd.Series | None) -> dict[str, np.ndarray]:
        """The table's `entered`, `best` and `tied`."""
        index = self.table.index
        is_best, tied = index == getattr(best, "name", None), np.zeros(len(index), bool)
        if best is not None:
            rivals = self.table["served"] | self.table["baseline"] | (not self.any_served)
            tied = (self.level() & rivals & ~self.table["seen"] & ~self.void & ~is_best).to_numpy()
        return {"entered": index.isin(self.rows.index), "best": is_best, "tied": tied}

    def _preferred(self) -> np.ndarray:
        """One row for each way of querying: that with a tuned prior only if its gain over none holds."""
        preferred = np.ones(len(self.table), bool)
        for tuned in np.flatnonzero(self.table.duplicated(_WAY)):
            gains = self.beats(self.table.loc[tuned], self.table.loc[tuned - 1])
            preferred[tuned - 1 if gains else tuned] = False
        return preferred
