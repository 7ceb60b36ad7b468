"""Which row of the retrieval table to use. Each model competes with its best row."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from hopscope.comparison.decision import Decision, Reason, Standing, decide
from hopscope.comparison.margins import holds
from hopscope.core.nouns import Nouns
from hopscope.measures.retrieval.chance import FEWEST_QUERIES
from hopscope.measures.retrieval.queries import Queries
from hopscope.uses.recommending.leaks import FEWEST_TEST_ITEMS
from hopscope.uses.recommending.words import BASELINE_MEANINGS, SET_ASIDE, name, parameters

_WAY = ["model", "query", "distance"]  # a row with no prior and its tuned row share these
_ABOVE_RANDOM = 3  # times the recall of a random ranking, which the luck of random vectors does not reach
_VAGUE = 0.25  # a tie whose margin is over this share of the score shows too little data, not equal merit
MANY_UNANSWERED = 0.1  # of the queries
_EVEN = 0.95  # of the items that the pick can offer. A model that can offer fewer is compared on those too
# Two rows' difference and its margin, on the held-out items that both can offer.
OnShared = Callable[[int, int], tuple[float, float]]


def shown_rows(table: pd.DataFrame) -> pd.DataFrame:
    """Each model's one row: that which competed, or else its best with no prior to flatter it."""
    order = table.assign(plain=~table["tuned"] | table["entered"])
    order = order.sort_values(["entered", "plain", "ndcg"], ascending=False, kind="stable")
    return table.loc[order.drop_duplicates("model").index]


def row_to_export(table: pd.DataFrame) -> pd.Series | None:
    """The pick if an index can serve it, or else the best embedding, unless popularity does better."""
    popularity = table.loc[table["baseline"] & (table["model"] == "popularity"), "ndcg"].max()
    useful = table["best"] | table["tied"] | (table["entered"] & ~(table["ndcg"] <= popularity))
    rows = table[useful & ~table["baseline"] & (table["query"] != "list")]
    if rows.empty or not table["best"].any():
        return None
    return rows.sort_values(["best", "ndcg"], ascending=False, kind="stable").iloc[0]


@dataclass(frozen=True, eq=False)
class Rows:
    """The table's rows, and what choosing among them goes by."""

    table: pd.DataFrame
    margins: np.ndarray  # of each pair of rows
    measure: str
    queries: Queries
    query: str
    leaks: Mapping[str, str]  # a key of SET_ASIDE for each model that has seen the test
    is_random: pd.Series  # the rows that are meant to know nothing

    def decision(self, nouns: Nouns, on_shared: OnShared) -> Decision:
        table, entered = self.table, self._entered
        standings = [
            Standing(
                row["model"],
                row[self.measure],
                row[f"{self.measure}_low"],
                row[f"{self.measure}_high"],
                distance=None if pd.isna(row["distance"]) else row["distance"],
                baseline=row["baseline"],
                caveat="" if row["entered"] else SET_ASIDE[self._set_aside[place]],
                label=name(row),
                meaning=BASELINE_MEANINGS[row["model"]].format(**nouns._asdict()) if row["baseline"] else "",
                point=parameters(row),
                row=place,
            )
            for place, row in shown_rows(table.assign(entered=table.index.isin(entered.index))).iterrows()
        ]
        found = decide(
            f"{'Recall' if self.measure == 'recall' else 'NDCG'}@{table['k'].iloc[0]}",
            standings,
            lambda one, other: self.margins[one.row, other.row],
            [*self._blocks(), *self._doubts()],
            self._preferred,
        )
        beaten = () if found.pick is None else self._wins_on_fewer_items(found.pick.row, on_shared)
        return replace(
            found, reasons=(*found.reasons, *self._unanswered(found.pick), *beaten, *self._limits())
        )

    @cached_property
    def _clueless(self) -> pd.Series:
        """The rows that are no better than chance among items of like popularity.

        That is judged over the whole catalogue, so it misses what only a ranking's top knows.
        """
        table, at_chance = self.table, self.table["at_chance"].copy()
        for popularity in table.index[table["baseline"] & (table["model"] == "popularity")]:
            ahead = np.array([self._beats(row, popularity) for row in table.index])
            at_chance &= ~(ahead & (table["prior"] == 0))
        whole = at_chance[~table.duplicated(_WAY)].groupby(table["model"]).all()
        return table["model"].map(whole) | (table["served"] & at_chance)

    @cached_property
    def _set_aside(self) -> pd.Series:
        """Why each row cannot be chosen, as a key of SET_ASIDE, or else ""."""
        table = self.table
        # Vectors that know only what is popular can still serve well, and that is no accident of a prior.
        random_recall = table["k"] / (len(self.queries.counts) * table["offerable"])
        know_popularity = (table["prior"] == 0) & (table["recall_low"] > _ABOVE_RANDOM * random_recall)
        useful = know_popularity.groupby([table["model"], table["served"]]).transform("any")
        by_user = table["query"] == "user"
        causes = {
            "at_chance": (self._clueless & ~useful) | self.is_random,
            "no_rail": by_user & (self.query == "last"),
            "not_served": ~table["served"] & ~table["baseline"] & (self.query == "user") & by_user.any(),
        }
        others = zip(table["model"], np.select(list(causes.values()), list(causes), ""), strict=True)
        return pd.Series([self.leaks.get(model, str(other)) for model, other in others])

    @cached_property
    def _open(self) -> pd.DataFrame:
        """The rows that can be chosen, highest first. A tuned prior must be shown to gain over none, or to be
        what keeps its model from being beaten."""
        table, values = self.table, self.table[self.measure]
        allowed, tuned_rows = self._set_aside == "", table.index[table.duplicated(_WAY)]
        kept = allowed.to_numpy(copy=True)
        for tuned in tuned_rows:
            kept[tuned - 1 if self._beats(tuned, tuned - 1) else tuned] = False
        leader = values.where(kept, -1).idxmax()
        for tuned in tuned_rows[allowed[tuned_rows] & (table["model"][tuned_rows] != table["model"][leader])]:
            kept[tuned] |= self._beats(leader, tuned - 1) and not self._beats(leader, tuned)
        return table[kept].sort_values(self.measure, ascending=False, kind="stable")

    @cached_property
    def _level(self) -> pd.DataFrame:
        """The open rows that the highest is not shown to beat."""
        rows = self._open
        return rows.loc[[row for row in rows.index if not self._beats(rows.index[0], row)]]

    @cached_property
    def _entered(self) -> pd.DataFrame:
        """Each model's best row. For a rail of similar items, that is the level row which offers most."""
        widest = self._level.sort_values("catalogue_share", ascending=False, kind="stable")
        return pd.concat([*([widest] if self.query == "last" else []), self._open]).drop_duplicates("model")

    def _beats(self, one: int, other: int) -> bool:
        values = self.table[self.measure]
        return bool(holds(values[one] - values[other], self.margins[one, other]))

    def _preferred(self, level: Sequence[Standing]) -> Standing:
        """Of tied rows, a rail takes that which offers most. Anything else must first beat popularity."""
        if self.query == "last":
            return min(level, key=lambda one: self._entered.index.get_loc(one.row))
        return next((one for one in level if one.baseline and one.model == "popularity"), level[0])

    def _blocks(self) -> Iterator[Reason]:
        level, count = self._level, len(self.queries.keys)
        if level.empty:
            return
        highest = level[self.measure].iloc[0]
        popularity = level.index[level["baseline"] & (level["model"] == "popularity")]
        if count < FEWEST_QUERIES:
            yield Reason("too_few_queries", "blocks", {"count": count, "fewest": FEWEST_QUERIES})
        elif not highest:
            yield Reason("nothing_found", "blocks")
        elif len(popularity) and len(level) > 1:
            margin = self.margins[popularity[0], level.index.drop(popularity)[0]]
            if margin > _VAGUE * highest:
                yield Reason("too_vague", "blocks", {"highest": highest, "margin": margin})

    def _doubts(self) -> Iterator[Reason]:
        table, entered = self.table, self._entered
        for cause in dict.fromkeys(self.leaks.values()):
            yield Reason(cause, "voids", {"models": [key for key, one in self.leaks.items() if one == cause]})
        clueless = self._clueless & ~table["seen"] & ~self.is_random
        by_items = (clueless | (table["query"] == "user")).groupby(table["model"]).transform("all")
        by_items &= (table["query"] != "user").groupby(table["model"]).transform("any")
        causes = np.where(self._set_aside == "at_chance", "at_chance", "only_popularity")
        for (cause, both), rows in table[clueless].groupby([causes[clueless], by_items[clueless]]):
            yield Reason(
                str(cause), "voids", {"models": list(rows["model"].unique()), "only_users": not both}
            )
        known = entered["test_only_vectors"]
        untested = (known > 0) & ((known < FEWEST_TEST_ITEMS) | (entered["query"] == "list"))
        if untested.any():
            yield Reason("knows_test_items", "voids", {"models": list(entered.loc[untested, "model"])})

    def _unanswered(self, pick: Standing | None) -> Iterator[Reason]:
        """Where the pick, or a model as it is served, has nothing to offer many queries."""
        rows = self._entered
        shares = rows["queries_without_vector"] / rows["queries"]
        told = (shares >= MANY_UNANSWERED) & (rows["served"] | (rows.index == (pick.row if pick else -1)))
        if told.any():
            for (share, lists), models in rows["model"][told].groupby([shares, rows["query"] == "list"]):
                figures = {"models": list(models), "share": float(share), "lists": bool(lists)}
                yield Reason("unanswered", "voids", figures)

    def _wins_on_fewer_items(self, pick: int, on_shared: OnShared) -> Iterator[Reason]:
        """The best model that can offer fewer items than the pick, and beats it on those."""
        rows = self._entered
        for place, row in rows[rows["offerable"] < _EVEN * rows["offerable"][pick]].iterrows():
            if holds(*on_shared(place, pick)):
                yield Reason("wins_on_fewer_items", "voids", {"model": name(row), "share": row["offerable"]})
                return

    def _limits(self) -> Iterator[Reason]:
        queries, size = self.queries, len(self.queries.counts)
        yield Reason("offline", "limits", {"queries": len(queries.keys), "items": size})
        if unknown := np.mean(queries.wanted.indices >= size):
            yield Reason("outside_catalogue", "limits", {"share": unknown})
