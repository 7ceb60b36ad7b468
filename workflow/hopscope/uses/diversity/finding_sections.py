"""The section on what was compared: the conclusions, their figures, and the estimates behind them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from hopscope.comparison.decision import Decision, Standing
from hopscope.core.words import MISSING, count, decimal
from hopscope.measures.diversity.settings import BREADTH
from hopscope.report.markup import Column, Table, filled
from hopscope.report.sections import Part, Picture, Section
from hopscope.uses.diversity.findings import deciding_effects, leading
from hopscope.uses.diversity.shown import BASIS_HEADINGS, LABELS, Shown, marked, shown_attributes
from hopscope.uses.diversity.wording import effect_name
from hopscope.uses.values import Outcome, Parts

_BASES = (
    "Overall is against everyone's {item}s, and own pool against those of the {owner}'s group or period. "
    "The other columns hold mainstream taste, the number of {item}s or `adjust` equal."
)


def charted(outcome: Outcome) -> Decision | None:
    """Where the headline is a finding, the bars beside it are that finding's estimates."""
    decision, tables = outcome.verdict.decision, outcome.tables
    if not len(tables.get("conclusions", ())) or decision.pick is None:
        return None
    first, caveats = (
        leading(tables["conclusions"]).iloc[0],
        {one.model: one.caveat for one in decision.ranked},
    )
    effects = deciding_effects(
        first, pd.concat([tables["effects"], tables["group_effects"].assign(model=LABELS)])
    )
    bars = [
        Standing(str(model), row["estimate"], row["low"], row["high"], caveat=caveats.get(str(model), ""))
        for model, row in effects.iterrows()
    ]
    return Decision(effect_name(first), tuple(sorted(bars, key=lambda one: bool(one.caveat))))


def finding_section(outcome: Outcome) -> Section:
    parts: list[Part] = []
    if len(outcome.tables.get("conclusions", ())) > 1:  # a single one is the verdict
        parts.append(conclusions_table(outcome.tables["conclusions"]))
    for number, shown in enumerate(shown_attributes(outcome.tables), start=1):
        draw = partial(drawn, outcome.tables, shown)
        caption = "Lines are 95% intervals, and right of zero is more diverse. Grey embeddings are rejected."
        picture = Picture(f"diversity_finding_{number}", draw, shown.title, caption)
        parts += [picture, effect_table(shown, outcome), *_level_tables(shown, outcome)]
    return Section("Findings about diversity", parts)


def drawn(tables: Parts, shown: Shown | None, *, narrow: bool = False) -> Any:
    """The figure of a finding, or else that of the distributions. Only this loads matplotlib."""
    from hopscope.uses.diversity.figure import distribution_bands, figure_of, finding_bands

    bands = finding_bands(shown, narrow=narrow) if shown else distribution_bands(tables, narrow=narrow)
    return figure_of(bands, narrow=narrow)


def conclusions_table(conclusions: pd.DataFrame) -> Table:
    rows = leading(conclusions)
    results = rows["direction"].map({"broader": "more diverse", "narrower": "less diverse"})
    columns = filled(
        Column("Column", list(rows["attribute"]), is_text=True),
        Column("Groups", list((rows["group"] + " against " + rows["against"]).fillna("trend")), is_text=True),
        Column("Result", list(results.fillna(rows["outcome"].str.replace("_", " "))), is_text=True),
        Column("Doubts", list(rows["doubts"].str.replace(" ", ", ")), is_text=True),
    )
    return Table("Every comparison", columns)


def effect_table(shown: Shown, outcome: Outcome) -> Table:
    rows, places = shown.rows, 2 if shown.is_trend else 3
    columns = filled(
        Column(
            "Group", list(rows["group"].where(shown.several & ~rows["group"].duplicated(), "")), is_text=True
        ),
        Column("Measured by", marked(rows["model"], outcome.tables), is_text=True),
        *(
            Column(BASIS_HEADINGS[basis], list(_with_margins(shown.effects(basis), "estimate", places, "+")))
            for basis in shown.bases
        ),
    )
    what = (
        f"the correlation of {BREADTH} with {shown.attribute}"
        if shown.is_trend
        else f"a difference in {BREADTH}"
    )
    notes = [f"Each cell is {what} ± its 95% margin. {_BASES.format(**outcome.nouns._asdict())}"]
    return Table(shown.title, columns, notes)


def _level_tables(shown: Shown, outcome: Outcome) -> Iterator[Table]:
    """The level of every group or period, under the chosen embedding or else the first."""
    if shown.levels.empty:
        return
    model = outcome.verdict.model or shown.levels["model"].iloc[0]
    own = dict(list(shown.levels[shown.levels["model"] == model].groupby("basis", sort=False)))
    columns = filled(
        Column(shown.attribute, list(own["raw"]["level"]), is_text=True),
        Column(f"{outcome.nouns.owner}s".capitalize(), list(own["raw"]["owners"].map(count))),
        *(Column(BASIS_HEADINGS[basis], list(_with_margins(rows, "mean", 3))) for basis, rows in own.items()),
    )
    note = f"Each cell is a mean ± its 95% margin. Random {outcome.nouns.item}s from the pool score 0.5."
    yield Table(f"Mean {BREADTH} by {shown.attribute}, under {model}", columns, [note])


def _with_margins(rows: pd.DataFrame, column: str, places: int, sign: str = "") -> Iterator[str]:
    for value, margin in zip(rows[column], (rows["high"] - rows["low"]) / 2, strict=True):
        text = MISSING if pd.isna(value) else f"{value:{sign}z.{places}f}"
        yield text if pd.isna(margin) else f"{text}±{decimal(margin, places)}"
