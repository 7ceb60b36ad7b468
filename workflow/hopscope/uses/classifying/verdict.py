"""The verdict for classifying."""

from typing import Any

import pandas as pd

from hopscope.comparison.verdicts import Standing, Verdict, standings_table
from hopscope.core.nouns import Nouns
from hopscope.core.words import though_tied, with_and
from hopscope.measures.classification.labelled import SPLITS

USE = "classifying"
FEWEST_NODES = 50  # with fewer, a failure to beat guessing says nothing of the vectors
_MANY_WITHOUT_VECTOR = 0.05


def baseline_meanings(nouns: Nouns) -> dict[str, str]:
    return {
        "majority": "always guesses the commonest labels",
        "degree": f"predicts from each {nouns.item}'s number of neighbours",
        "propagation": "passes the known labels along the edges",
    }


def judge(table: pd.DataFrame, differences: pd.DataFrame, nouns: Nouns) -> Verdict:
    """The verdict on the two tables of `compare_classifiers`."""
    wording = _Wording(table, differences, nouns)
    useful = table[table["above_chance"]]
    if useful.empty:
        return Verdict(USE, None, None, [], *wording.nothing_works(), wording.coverage(), wording.alert())
    level = useful[[not wording.beats(useful["model"].iloc[0], model) for model in useful["model"]]]
    # Vectors that do no better than the degree may know nothing else.
    by_degree = level[level["baseline"] & (level["model"] == "degree")]
    is_enough = len(by_degree) and not any(wording.beats(model, "degree") for model in level["model"])
    best: Any = next((by_degree if is_enough else level).itertuples())
    tied = [model for model in level["model"] if model != best.model]
    answer, certainty = wording.answer(best, tied), wording.certainty(best, tied)
    return Verdict(USE, best.model, None, tied, answer, certainty, wording.coverage(), wording.alert())


def standings(table: pd.DataFrame, nouns: Nouns) -> pd.DataFrame:
    models: list[Any] = list(table.itertuples())
    rows = [
        Standing(
            row.model,
            row.micro_f1,
            row.micro_f1_low,
            row.micro_f1_high,
            baseline=row.baseline,
            caveat="" if row.above_chance else _at_chance(row),
            meaning=baseline_meanings(nouns)[row.model] if row.baseline else "",
        )
        for row in models
    ]
    return standings_table("Share of labels predicted correctly (micro-F1)", rows)


def _at_chance(row: Any) -> str:
    is_guessing = row.baseline and row.model == "majority"
    return "this is the level of guessing" if is_guessing else "not clearly better than guessing"


class _Wording:
    """The verdict's sentences. A model is a row of the table."""

    def __init__(self, table: pd.DataFrame, differences: pd.DataFrame, nouns: Nouns) -> None:
        self.rows: list[Any] = list(table.itertuples())
        self.embeddings = [row for row in self.rows if not row.baseline]
        self.baselines = {row.model: row for row in self.rows if row.baseline}
        self.pairs = {(pair.model, pair.other): pair for pair in differences.itertuples()}
        self.meanings, self.items = baseline_meanings(nouns), f"{nouns.item}s"

    def beats(self, model: str, other: str) -> bool:
        return model != other and self.pairs[model, other].result == "better"

    def answer(self, best: Any, tied: list[str]) -> str:
        if best.baseline:
            rival = self.embeddings[0]
            return (
                f"Use no embedding to predict these labels: a simple baseline does "
                f"{'better' if self.beats(best.model, rival.model) else 'about as well'}. That baseline, "
                f"{best.model}, {self.meanings[best.model]} and gets {best.micro_f1:.1%} of the labels "
                f"right. The best embedding, {_named(rival)}, gets {rival.micro_f1:.1%}."
            )
        rival = next(iter(self.baselines.values()))
        return (
            f"Use {_named(best)} to predict the labels of the {self.items}{though_tied(tied)}. "
            f"With {best.model}, {best.micro_f1:.1%} of the labels are predicted correctly. "
            f"The best way without an embedding, {rival.model}, {self.meanings[rival.model]} and gets "
            f"{rival.micro_f1:.1%}."
        )

    def certainty(self, best: Any, tied: list[str]) -> str:
        if tied:
            text = (
                f"This data cannot tell {best.model} from {with_and(tied)}: {self._gap(best.model, tied[0])}"
            )
        else:
            second = next(row.model for row in self.rows if row.model != best.model)
            opening = f"The lead of {best.model} is beyond chance"
            if not self.beats(best.model, second):
                opening = f"Only {best.model} is clearly better than guessing, and narrowly"
            text = f"{opening}: {self._gap(best.model, second)}"
        if useless := [row.model for row in self.embeddings if not row.above_chance]:
            text += f" The vectors of {with_and(useless)} do not clearly beat guessing."
        return text

    def nothing_works(self) -> tuple[str, str]:
        """The answer, and how sure it is."""
        best, majority = self.embeddings[0], self.baselines["majority"]
        figures = (
            f"The best embedding, {_named(best)}, gets {best.micro_f1:.1%} of the labels right, and "
            f"always guessing the commonest labels gets {majority.micro_f1:.1%}."
        )
        if best.nodes < FEWEST_NODES:
            answer = f"Label more {self.items}: {best.nodes} are too few to tell whether any embedding helps."
            return f"{answer} {figures}", ""
        if held_down := [
            row for row in self._lacking if row.micro_f1_low > majority.micro_f1 * row.with_vector
        ]:
            return (
                f"Get vectors for more of the {self.items}, or label only those that have one: without that, "
                f"no embedding clearly beats guessing. {figures}",
                f"This does not show that the vectors of {with_and(row.model for row in held_down)} are "
                "poor, since the missing ones hold the score down.",
            )
        return (
            f"Use none of these embeddings to predict the labels: none clearly beats guessing. {figures}",
            f"Against guessing, {self._gap(best.model, majority.model)} If you expected a clear gain, check "
            "that the vectors and the labels use the same ids.",
        )

    def coverage(self) -> str:
        one, untried = self.rows[0], ["whether any vectors were trained on these very labels"]
        if max(row.seeds for row in self.embeddings) == 1:
            untried.insert(0, "other training seeds")
        if "propagation" not in self.baselines:
            untried.insert(0, "the baselines that need the graph (--graph)")
        return (
            f"The test did not look at {', or at '.join(untried)}. A logistic regression learned from "
            f"{one.share * 100:g}% of the {one.nodes:,} labelled {self.items} and was tested on the rest, "
            f"in {SPLITS} random splits."
        )

    def alert(self) -> str:
        if not self._lacking:
            return ""
        shares = with_and(f"{row.model} lacks {1 - row.with_vector:.0%}" for row in self._lacking)
        return (
            f"Many labelled {self.items} have no vector, and count as wrong: {shares}. To judge the vectors "
            f"alone, keep only the labels of {self.items} that have one."
        )

    @property
    def _lacking(self) -> list[Any]:
        return [row for row in self.embeddings if row.with_vector < 1 - _MANY_WITHOUT_VECTOR]

    def _gap(self, model: str, other: str) -> str:
        pair: Any = self.pairs[model, other]
        return (
            f"{model} is {abs(pair.difference) * 100:.1f} percentage points "
            f"{'ahead of' if pair.difference >= 0 else 'behind'} {other}, with a 95% margin of "
            f"{pair.margin * 100:.1f}."
        )


def _named(row: Any) -> str:
    return f"{row.model} (at {row.point})" if row.point else row.model
