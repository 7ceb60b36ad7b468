"""A study of diversity in words, tables and figures."""

from typing import Any

import pandas as pd

from hopscope.core.nouns import Nouns
from hopscope.core.words import count, decimal
from hopscope.measures.diversity.settings import BREADTH, MEASURES
from hopscope.report.markup import Column, Strong, Table, filled
from hopscope.report.sections import Part, Picture, Section
from hopscope.uses.diversity.finding_sections import finding_section
from hopscope.uses.diversity.trust import accepted_models
from hopscope.uses.diversity.verdict import percent, rejection_words
from hopscope.uses.values import Outcome, Parts

_MEANINGS = (
    "`spread` is the mean cosine distance between two of one {owner}'s {item}s. `spread_percentile` ranks "
    "those distances among {item}s drawn from all {owner}s, so that 0.5 is as varied as chance. `gs` is the "
    "generalist–specialist score, which is high for narrow taste. `vendi` is the effective number of "
    "unrelated {item}s."
)
_TRUST_COLUMNS = {
    "reliability": ("Repeats", "“Repeats” is how alike two random halves of the {item}s rank the {owner}s."),
    "half_shift": ("Halved", ""),
    "with_items": ("Number", "the number of {item}s (“Number”)"),
    "with_mainstream": ("Popular", "how popular the {item}s are (“Popular”)"),
    "with_groups": ("Labels", "the same measure on the {item}s' labels (“Labels”)"),
    "with_network": ("Network", "the same measure on which {item}s occur together (“Network”)"),
}


def sections(outcome: Outcome) -> list[Section]:
    """Any findings, and then the checks of the embeddings."""
    tables, nouns = outcome.tables, outcome.nouns
    if not tables or not tables["embeddings"]["measured"].any():
        return []
    parts: list[Part] = [_embedding_table(tables, nouns), _trust_table(tables["trust"], nouns)]
    if len(accepted := accepted_models(tables["embeddings"])) > 1:
        parts.append(_agreement_table(tables["agreement"], accepted, nouns))
    checks, findings = (
        Section("Measuring diversity", [*parts, _picture(tables, nouns)]),
        finding_section(outcome),
    )
    return [findings, checks] if findings.parts else [checks]


def _picture(tables: Parts, nouns: Nouns) -> Picture:
    def draw(*, narrow: bool = False) -> Any:
        from hopscope.uses.diversity.figure import distribution_bands
        from hopscope.uses.diversity.layout import figure_of

        return figure_of(distribution_bands(tables, narrow=narrow), narrow=narrow)

    caption = (
        f"Each line spans the middle 90% of the {nouns.owner}s, and its box their middle half. Grey "
        "embeddings were ruled out."
    )
    if len(tables["embeddings"]) > 1:
        caption += (
            f" The cells show how alike two embeddings rank the {nouns.owner}s by {BREADTH}, and how much of "
            "the most and the least varied quarter they share."
        )
    description = f"Each measure's distribution over the {nouns.owner}s, and the embeddings' agreement."
    return Picture("diversity", draw, description, caption, lambda: draw(narrow=True))


def _embedding_table(tables: Parts, nouns: Nouns) -> Table:
    facts, sessions, owner, item = tables["embeddings"], tables["sessions"], nouns.owner, nouns.item
    has_sessions, accepted = "gs" in sessions and sessions["gs"].notna().any(), accepted_models(facts)
    between = tables["owners"].groupby("model")["between_sessions"].mean() if has_sessions else {}
    within = sessions.groupby("model")["gs"].mean() if has_sessions else {}
    columns = filled(
        Column(
            "Embedding",
            [model if model in accepted else f"{model}†" for model in facts["model"]],
            is_text=True,
        ),
        Column(f"{owner}s".capitalize(), list(facts["measured"].map(count))),
        Column("Covered", list(facts["coverage"].map(percent))),
        Column("Variety", list(facts["percentile"].map(decimal))),
        Column("Shuffled", list(facts["chance"].map(decimal))),
        Column("Within", list(facts["model"].map(within).map(decimal))),
        Column("Between", list(facts["model"].map(between).map(decimal))),
    )
    notes = [
        f"“Covered” is the share of the {owner}s' {item}s that have a vector, counting repeats. An embedding "
        f"knows taste if the {owner}s' mean variety is lower than with its vectors shuffled among {item}s "
        "that are about as popular."
    ]
    if has_sessions:
        notes.append(
            f"“Within” is the mean `gs` within a session, and “Between” that between one {owner}'s sessions."
        )
    for row in facts[~facts["model"].isin(accepted)].to_dict("records"):
        reason = rejection_words(row.get("rejected", "at_chance"), nouns)
        notes.append(f"† {row['model']} is ruled out, since it {reason}.")
    return Table("What each embedding covers, and whether it knows taste", columns, notes)


def _trust_table(trust: pd.DataFrame, nouns: Nouns) -> Table:
    present = [name for name in _TRUST_COLUMNS if name in trust and trust[name].notna().any()]
    measures = [Strong(row.measure) if row.chosen else row.measure for row in trust.itertuples()]
    columns = filled(
        Column("Embedding", list(trust["model"].where(~trust["model"].duplicated(), "")), is_text=True),
        Column("Measure", measures, is_text=True),
        *(Column(_TRUST_COLUMNS[name][0], list(trust[name].map(decimal))) for name in present),
    )
    notes = [_MEANINGS, _TRUST_COLUMNS["reliability"][1]]
    if others := [_TRUST_COLUMNS[name][1] for name in present if name.startswith("with_")]:
        notes[-1] += f" The last columns are rank correlations with {'; with '.join(others)}."
    if "half_shift" in present:
        notes.append(
            "“Halved” is how far a measure moves, in standard deviations, when each {owner} keeps a random "
            "half of their distinct {item}s. Taste is then unchanged, yet `gs` and `vendi` move, so they are "
            "never chosen. “Number” cannot show that fault, since {owner}s with more {item}s may truly be "
            "more varied."
        )
    return Table("Whether to trust each measure", columns, [note.format(**nouns._asdict()) for note in notes])


def _agreement_table(agreement: pd.DataFrame, accepted: list[str], nouns: Nouns) -> Table:
    pairs = agreement[agreement["model"].isin(accepted) & agreement["other"].isin(accepted)]
    least = (
        pairs.sort_values("rho", kind="stable")
        .drop_duplicates("measure")
        .set_index("measure")
        .loc[list(MEASURES)]
    )
    columns = [
        Column("Measure", MEASURES, is_text=True),
        Column("Pair", list(least["model"] + ", " + least["other"]), is_text=True),
        Column("Order", list(least["rho"].map(decimal))),
        Column("Most varied", list(least["top_quarter"].map(decimal))),
        Column("Least varied", list(least["bottom_quarter"].map(decimal))),
    ]
    note = (
        f"“Order” is the rank correlation of the {nouns.owner}s under the two. The other columns give the "
        f"share of that quarter of the {nouns.owner}s that the two have in common, where 0.25 is chance."
    )
    return Table("The two accepted embeddings that agree least", columns, [note])
