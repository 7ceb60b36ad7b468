"""The answer of `shrink`: its words, its table and its page."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hopscope.comparison.verdicts import Verdict
from hopscope.core.ids import counted
from hopscope.core.nouns import Nouns
from hopscope.core.words import count, decimal
from hopscope.io.provenance import Provenance
from hopscope.report.markup import Column, Strong, Table
from hopscope.report.sections import Section
from hopscope.report.verdicts import Card
from hopscope.uses.recommending.words import way
from hopscope.uses.serving.recipes import ORIGINAL
from hopscope.uses.serving.settings import ShrinkSettings
from hopscope.uses.serving.shrinking import Trial

_BITS = {"float16": "16 bits each", "SQ8": "8 bits each", "SQ4": "4 bits each"}


@dataclass(frozen=True, eq=False)
class ShrinkReport:
    trial: Trial
    settings: ShrinkSettings
    nouns: Nouns
    command: str  # exports the chosen recipe

    def verdict(self) -> Verdict:
        trial, settings, nouns = self.trial, self.settings, self.nouns
        chosen, original, measure = trial.chosen, trial.table.iloc[0], trial.decision.measure
        allowed = f"{100 * settings.max_loss:g}%"
        if chosen["recipe"] == ORIGINAL.name:
            answer = (
                f"Keep the vectors as they are, in a flat index of {count(original['bytes'])} bytes for each "
                f"{nouns.item}. No smaller one is shown to lose less than {allowed} of their {measure}."
            )
            certainty = f"{measure} is {original['ndcg']:.3f}."
        else:
            answer = (
                f"Use the faiss index {chosen['recipe']}, with {counted(chosen['bytes'], 'byte', 'bytes')} "
                f"for each {nouns.item} instead of {count(original['bytes'])}."
            )
            worst = _rounded_down(chosen["ratio_low"])
            loss = "loses nothing" if worst >= 1 else f"loses {1 - worst:.1%} at most"
            certainty = (
                f"It keeps {_kept(chosen, original)}. "
                f"{measure} goes from {original['ndcg']:.3f} to {chosen['ndcg']:.3f}, and "
                f"{1 - chosen['overlap']:.0%} of each top {settings.k} changes. "
                f"With 95% confidence it {loss}."
            )
        if not settings.prior:
            certainty += " No prior was used. If `evaluate` picked one, give its flags here too."
        figures, alert = {reason.code: reason.figures for reason in trial.decision.reasons}, ""
        if "promising" in figures:
            certainty += (
                f" With only {count(trial.queries)} test {nouns.basket}s the worst case is wide. More may "
                f"show that {figures['promising']['recipe']} is enough."
            )
        if "unanswered" in figures:
            share = figures["unanswered"]["share"]
            alert = f"{share:.0%} of the test's {nouns.basket}s have no query, and score 0."
            alert += " To serve them too, give `--query mean`." if settings.query == "user" else ""
        coverage = (
            f"This is a test of {count(trial.queries)} {nouns.basket}s, ranked "
            f"{way(settings, nouns)}. Search speed was not measured."
        )
        return Verdict(
            "shrinking",
            trial.decision,
            answer,
            certainty,
            coverage,
            alert,
            next_step=f"To write that index, run `{self.command}`.",
        )

    def table(self, *, every: bool) -> Table:
        """Every recipe, or those of the decision."""
        table, decision = self.trial.table, self.trial.decision
        table = table if every else table.loc[[one.row for one in decision.ranked]]
        names = [Strong(f"{row.recipe} *") if row.chosen else row.recipe for row in table.itertuples()]
        columns = [
            Column("index", names, is_text=True),
            Column("bytes", [count(size) for size in table["bytes"]]),
            Column(decision.measure, [decimal(value, 3) for value in table["ndcg"]]),
            Column("change", [f"{ratio - 1:+z.1%}" for ratio in table["ratio"]]),
            Column("at worst", [f"{_rounded_down(low) - 1:+z.1%}" for low in table["ratio_low"]]),
            Column("list changed", [f"{1 - overlap:.0%}" for overlap in table["overlap"]]),
        ]
        notes = [
            "At worst is a 95% bound on the change, which holds for all indexes at once.",
            "SVD32 keeps the 32 strongest directions. SQ4 stores each in 4 bits. PQ16x4 cuts a vector into "
            "16 parts, and stores each part in 4 bits.",
        ]
        return Table(
            f"{'Every index' if every else 'The best index of each size'} (* chosen)", columns, notes
        )

    def page(self, verdict: Verdict, made_from: Provenance) -> str:
        from hopscope.report.document import render_page

        title, section = "The smallest index", Section("Size against quality", [self.table(every=True)])
        return render_page(title, [Card(title, verdict)], [section], made_from)


def _rounded_down(bound: float) -> float:
    return np.floor(1000 * bound) / 1000


def _kept(chosen: pd.Series, original: pd.Series) -> str:
    kept, width = chosen["dimensions"], original["dimensions"]
    dimensions = f"all {width} dimensions" if kept == width else f"the {kept} strongest of {width} directions"
    codec = chosen["recipe"].rpartition(",")[2]
    return f"{dimensions}, at {_BITS.get(codec) or f'4 bits for every {kept // int(codec[2:-2])} of them'}"
