"""The section on what was compared: each conclusion, its figure, and the estimates behind it."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from hopscope.core.nouns import Nouns
from hopscope.core.words import MISSING, count, decimal, with_and
from hopscope.report.markup import Column, Table, filled
from hopscope.report.sections import Part, Picture, Section
from hopscope.uses.diversity.shown import BASIS_HEADINGS, MOST_SHOWN, Shown, shown_attributes
from hopscope.uses.values import Outcome

_BASIS_MEANINGS = {
    "raw": "“Overall” compares each {owner}'s {item}s with {item}s drawn from all {owner}s.",
    "own_pool": "“Own pool” compares them with those of other {owner}s in the same group or period, which "
    "leaves the {owner}'s own choices.",
    "adjusted": "“Adjusted” holds equal what `adjust` names.",
    "mainstream": "“Equal popularity” holds mainstream taste equal as well: how popular the {item}s are.",
    "equal_items": "“Equal number” measures every {owner} on {sizes} {item}s.",
}


def finding_section(outcome: Outcome) -> Section:
    parts: list[Part] = []
    conclusions = outcome.tables.get("conclusions", pd.DataFrame())
    for number, shown in enumerate(shown_attributes(outcome.tables)):
        if len(conclusions) > 1:  # a single one is the verdict
            sentences = conclusions["sentence"][conclusions["attribute"] == shown.attribute]
            parts += list(sentences[:MOST_SHOWN])
            if len(sentences) > MOST_SHOWN:
                parts.append(f"The table `conclusions` has {len(sentences) - MOST_SHOWN:,} more comparisons.")
        parts += [
            _picture(shown, number, outcome.nouns),
            _effect_table(shown, outcome.nouns, explained=number > 0),
        ]
        parts += _level_tables(shown, outcome)
    return Section("Findings about diversity", parts)


def _picture(shown: Shown, number: int, nouns: Nouns) -> Picture:
    def draw(*, narrow: bool = False) -> Any:
        from hopscope.uses.diversity.finding_figure import finding_bands
        from hopscope.uses.diversity.layout import figure_of

        return figure_of(finding_bands(shown, narrow=narrow), narrow=narrow)

    caption = (
        "Each dot is an estimate and its line the 95% interval; right of zero is more varied. Grey "
        "embeddings were ruled out, and are not counted."
    )
    if shown.is_trend and len(shown.levels):
        caption += f" The curves give the mean at each level, where {nouns.item}s drawn at random score 0.5."
    description = f"{shown.title}, with its interval under each embedding."
    return Picture(f"diversity_finding_{number + 1}", draw, description, caption, lambda: draw(narrow=True))


def _effect_table(shown: Shown, nouns: Nouns, *, explained: bool) -> Table:
    rows, places = shown.rows, 2 if shown.is_trend else 3
    ruled_out = ~rows["counted"] & ~rows["is_labels"]
    columns = filled(
        Column(
            "Group", list(rows["group"].where(shown.several & ~rows["group"].duplicated(), "")), is_text=True
        ),
        Column("Embedding", list(rows["model"].where(~ruled_out, rows["model"] + "†")), is_text=True),
        *(
            Column(BASIS_HEADINGS[basis], list(_with_margins(shown.effects(basis), "estimate", places, "+")))
            for basis in shown.bases
        ),
    )
    what = (
        f"the correlation of variety with the order of `{shown.attribute}`"
        if shown.is_trend
        else "a difference in variety"
    )
    all_groups = ", which holds for all groups at once" if shown.several else ""
    notes = [f"Each cell is {what}, ± its 95% margin{all_groups}. Variety is `spread_percentile`."]
    sizes = with_and(map(str, sorted(set(shown.effects("equal_items")["equal_items"]))))
    notes.append(
        " ".join(_BASIS_MEANINGS[basis].format(sizes=sizes, **nouns._asdict()) for basis in shown.bases)
    )
    if rows["is_labels"].any():
        notes.append(f"The row “(labels)” uses the {nouns.item}s' labels in the place of an embedding.")
    if explained:  # under the first attribute
        del notes[1:]
    if ruled_out.any():
        notes.append("† This embedding was ruled out, and is not counted.")
    return Table(shown.title, columns, notes)


def _level_tables(shown: Shown, outcome: Outcome) -> Iterator[Table]:
    """The level of every group or period, under the chosen embedding or else the first."""
    if shown.levels.empty:
        return
    model, nouns = outcome.verdict.model or shown.levels["model"].iloc[0], outcome.nouns
    own = dict(list(shown.levels[shown.levels["model"] == model].groupby("basis", sort=False)))
    columns = filled(
        Column(shown.attribute, list(own["raw"]["level"]), is_text=True),
        Column(f"{nouns.owner}s".capitalize(), list(own["raw"]["owners"].map(count))),
        *(Column(BASIS_HEADINGS[basis], list(_with_margins(rows, "mean", 3))) for basis, rows in own.items()),
    )
    note = (
        f"Each cell is a mean ± its 95% margin. {nouns.item.capitalize()}s drawn at random from the pool "
        "score 0.5, and lower is less varied."
    )
    if shown.is_trend and shown.rows["paired"].any():
        note += (
            f" These means take all {nouns.owner}s, while the trend follows only those seen more than once."
        )
    yield Table(f"Variety at each {shown.attribute}, under {model}", columns, [note])


def _with_margins(rows: pd.DataFrame, column: str, places: int, sign: str = "") -> Iterator[str]:
    for value, margin in zip(rows[column], (rows["high"] - rows["low"]) / 2, strict=True):
        text = MISSING if pd.isna(value) else f"{value:{sign}z.{places}f}"
        yield text if pd.isna(margin) else f"{text}±{decimal(margin, places)}"
