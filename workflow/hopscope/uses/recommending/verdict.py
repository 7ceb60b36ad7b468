"""The verdict for recommending."""

import json

import numpy as np
import pandas as pd

from hopscope.comparison.margins import holds
from hopscope.comparison.verdicts import Verdict
from hopscope.core.words import with_and
from hopscope.measures.retrieval.queries import Queries

USE = "recommending"
FEWEST_QUERIES = 50
MEASURE_NAMES = {"ndcg": "NDCG", "recall": "Recall"}
BASELINE_NAMES = {"item_knn": "item kNN", "ease": "EASE", "resource_allocation": "resource allocation"}
_VAGUE = 0.25  # a tie whose margin is over this share of the score shows too little data, not equal merit
_MORE = "Hold out more (`share`), or use more data."


def judge(
    table: pd.DataFrame, margins: np.ndarray, measure: str, queries: Queries
) -> tuple[Verdict, dict[str, np.ndarray]]:
    """The verdict, and the table's `entered`, `best` and `tied`. `margins` is for each pair of its rows."""
    entered = table[~table["seen"] & _preferred(table, margins, measure)]
    standing = _Standing(
        entered.sort_values(measure, ascending=False, kind="stable"), table, margins, measure
    )
    best, answer, certainty = standing.conclusion()
    tied = pd.Series(False, table.index)
    if best is None:
        model, distance, others = None, None, []
    else:
        model, distance = best["model"], None if best["baseline"] else best["distance"]
        tied |= standing.level() & ~table["seen"] & (table.index != best.name)
        others = [name for name in standing.tied()["model"].unique() if name != model]
    doubts = " ".join(filter(None, [certainty, *_leaks(table, queries)]))
    verdict = Verdict(USE, model, distance, others, answer, doubts, standing.coverage(best, queries))
    is_best = table.index == getattr(best, "name", None)
    return verdict, {"entered": table.index.isin(entered.index), "best": is_best, "tied": tied.to_numpy()}


def _preferred(table: pd.DataFrame, margins: np.ndarray, measure: str) -> np.ndarray:
    """One row of each model and distance: that with a tuned prior only if its gain over none holds."""
    preferred = np.ones(len(table), bool)
    for tuned in np.flatnonzero(table.duplicated(["model", "distance"])):
        plain = tuned - 1
        gains = holds(table[measure][tuned] - table[measure][plain], margins[tuned, plain])
        preferred[plain if gains else tuned] = False
    return preferred


class _Standing:
    """The rows that compete, best first."""

    def __init__(self, rows: pd.DataFrame, table: pd.DataFrame, margins: np.ndarray, measure: str) -> None:
        self.rows, self.table, self.margins, self.measure = rows, table, margins, measure
        self.title = f"{MEASURE_NAMES[measure]}@{table['k'].iloc[0]}"

    def level(self) -> pd.Series:
        """Which rows of the table are not shown to be worse than the leader."""
        leader = self.rows.iloc[0]
        return ~holds(leader[self.measure] - self.table[self.measure], self.margins[leader.name])

    def tied(self) -> pd.DataFrame:
        return self.rows[self.level()[self.rows.index]]

    def conclusion(self) -> tuple[pd.Series | None, str, str]:
        """The row to use, if there is one, the answer, and how sure it is."""
        if self.rows.empty:
            return None, "This data cannot tell, since no model is known to be trained without the test.", ""
        leader, tied = self.rows.iloc[0], self.tied()
        if leader["queries"] < FEWEST_QUERIES:
            reason = f"there are too few queries, {leader['queries']} where a verdict takes {FEWEST_QUERIES}"
            return None, f"This data cannot tell: {reason}. {_MORE}", ""
        if not leader[self.measure]:
            return None, f"None of these: nothing found a held-out item in its top {leader['k']}.", ""
        popularity = tied[tied["baseline"] & (tied["model"] == "popularity")]
        if len(popularity) and len(tied) > 1:
            return self._level_with_popularity(popularity.iloc[0], tied)
        other_kind = self.rows[self.rows["baseline"] != leader["baseline"]]
        counterpart = None if other_kind.empty else other_kind.iloc[0]
        return leader, self._answer(leader, counterpart), self._certainty(leader, tied.iloc[1:])

    def _level_with_popularity(
        self, popularity: pd.Series, tied: pd.DataFrame
    ) -> tuple[pd.Series | None, str, str]:
        other = tied.drop(popularity.name).iloc[0]
        figures = (
            f"{_capital(_name(other))} has {self._score(other)} against popularity's "
            f"{popularity[self.measure]:.3f}, {self._gap(other, popularity)}."
        )
        if self.margins[popularity.name, other.name] > _VAGUE * tied[self.measure].max():
            return None, f"This data cannot tell whether anything beats popularity. {_MORE}", figures
        return popularity, "Popularity wins: nothing is shown to beat offering the commonest items.", figures

    def _answer(self, leader: pd.Series, counterpart: pd.Series | None) -> str:
        if leader["baseline"]:
            clear = len(self.tied()) == 1
            opening = f"{_capital(_name(leader))}{_setting(leader)} {'wins' if clear else 'leads'}, "
            opening += f"with {self._score(leader)}, and needs no embedding."
        else:
            opening = f"Use {_name(leader)}{_setting(leader)}: {self._score(leader)}{self._plain(leader)}."
        if counterpart is None:
            return opening if leader["baseline"] else f"{opening} It was compared with no baseline."
        kind = "baseline" if counterpart["baseline"] else "embedding"
        share = counterpart[self.measure] / leader[self.measure]
        standing = "is tied with it" if self.level()[counterpart.name] else f"reaches {share:.0%} of that"
        return (
            f"{opening} The best {kind}, {_name(counterpart)}{_setting(counterpart)}, {standing}: "
            f"{counterpart[self.measure]:.3f}{self._plain(counterpart)}."
        )

    def _certainty(self, leader: pd.Series, tied: pd.DataFrame) -> str:
        if len(self.rows) == 1:
            return ""
        second = self.rows.iloc[1]
        if tied.empty:
            return f"Its lead holds: over the next, {_name(second)}, it has {self._gap(leader, second)}."
        names = with_and(_name(row) for _, row in tied.iterrows())
        return f"It cannot be told from {names}: over the next it has {self._gap(leader, second)}."

    def coverage(self, best: pd.Series | None, queries: Queries) -> str:
        size = len(queries.counts)
        parts = [f"Measured on {len(queries.keys):,} held-out queries, over a catalogue of {size:,} items."]
        embeddings = self.rows[~self.rows["baseline"]]
        shown = [] if best is None else [best]
        if best is not None and best["baseline"] and len(embeddings):
            shown.append(embeddings.iloc[0])
        for row in shown:
            reach = "all" if row["offerable"] == 1 else _percent(row["offerable"])
            text = f"{_capital(_name(row)) if row['baseline'] else row['model']} can offer {reach} of them"
            text += " (its `max_items` most popular)" if row["baseline"] and row["offerable"] < 1 else ""
            text += f" and did offer {_percent(row['catalogue_share'])}"
            parts.append(
                text
                + (
                    f"; {row['queries_without_vector']:,} of its queries had no vector"
                    if row["queries_without_vector"]
                    else ""
                )
                + "."
            )
        if unknown := np.mean(queries.wanted.indices >= size):
            parts.append(f"{_percent(unknown)} of the wanted items are not in train, and count as misses.")
        return " ".join(parts)

    def _score(self, row: pd.Series) -> str:
        return f"{self.title} {row[self.measure]:.3f}"

    def _gap(self, one: pd.Series, other: pd.Series) -> str:
        margin = self.margins[one.name, other.name]
        places = 3 if margin >= 0.002 else 4
        return f"{one[self.measure] - other[self.measure]:+z.{places}f} ± {margin:.{places}f} (95%, paired)"

    def _plain(self, row: pd.Series) -> str:
        """What the prior is worth, where it is shown to matter."""
        table = self.table
        plain = table[(table["model"] == row["model"]) & (table["distance"] == row["distance"])].head(1)
        if plain.empty or not holds(
            row[self.measure] - plain[self.measure].item(), self.margins[row.name, plain.index[0]]
        ):
            return ""
        return f" ({plain[self.measure].item():.3f} without the prior)"


def _leaks(table: pd.DataFrame, queries: Queries) -> list[str]:
    notes = []
    if len(seen := table.loc[table["seen"], "model"].unique()):
        notes.append(f"Left out, for having probably seen the held-out rows: {with_and(seen)}.")
    if len(doubtful := table.loc[~table["seen"] & (table["test_only_vectors"] > 0), "model"].unique()):
        notes.append(
            f"Vectors in {with_and(doubtful)} cover {'nodes' if queries.graph else 'items'} that only the "
            "test has: if training saw the test, their figures are too high."
        )
    return notes


def _name(row: pd.Series) -> str:
    if row["baseline"]:
        return BASELINE_NAMES.get(row["model"], row["model"])
    return f"{row['model']} by {row['distance']}"


def _capital(name: str) -> str:
    """Of a baseline. A user's own name keeps its spelling."""
    return name[0].upper() + name[1:] if name in (*BASELINE_NAMES.values(), "popularity") else name


def _setting(row: pd.Series) -> str:
    if not row["baseline"]:
        point = f" at {row['point']}" if row["point"] else ""
        return point + (f" with a popularity prior of {row['prior']:g}" if row["prior"] else " with no prior")
    params = [f"{key} {value:g}" for key, value in json.loads(row["params"]).items() if key != "max_items"]
    return f" ({', '.join(params)})" if params else ""


def _percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.01 else "over 99%" if 0.99 < share < 1 else f"{share:.0%}"
