"""A study of diversity in tables and figures."""

from functools import partial

import pandas as pd

from hopscope.core.nouns import Nouns
from hopscope.core.words import decimal
from hopscope.measures.diversity.settings import BREADTH
from hopscope.report.markup import Column, Strong, Table, filled
from hopscope.report.sections import Part, Picture, Section
from hopscope.uses.diversity import USE
from hopscope.uses.diversity.finding_sections import drawn, finding_section
from hopscope.uses.values import Outcome, Parts

_RESULTS = {"best": "pick", "tied": "tied"}
_TRUST_HEADINGS = {
    "reliability": "Reliability",
    "half_shift": "Size bias",
    "with_items": "Items",
    "with_mainstream": "Mainstream",
    "with_groups": "Labels",
    "with_network": "Network",
}


def sections(outcome: Outcome) -> list[Section]:
    """Any findings, and then the checks of the embeddings."""
    tables, nouns = outcome.tables, outcome.nouns
    if not tables["embeddings"]["measured"].any():
        return []
    parts: list[Part] = [
        embedding_table(outcome),
        _trust_table(tables["trust"], nouns),
        _picture(tables, nouns),
    ]
    return [one for one in (finding_section(outcome), Section(USE.title, parts)) if one.parts]


def embedding_table(outcome: Outcome) -> Table:
    tables, decision = outcome.tables, outcome.verdict.decision
    facts = tables["embeddings"].set_index("model")
    facts = facts.loc[[one.model for one in decision.ranked] or facts.index]
    reliability = tables["trust"][tables["trust"]["measure"] == BREADTH].set_index("model")["reliability"]
    columns = filled(
        Column("Embedding", list(facts.index), is_text=True),
        Column("Correlation", [decimal(one.value, 3) for one in decision.ranked]),
        Column("Reliability", list(reliability[facts.index].map(decimal))),
        Column("Coverage", [f"{int(100 * share + 1e-6)}%" for share in facts["coverage"]]),  # 100% means all
        Column(
            "Result",
            [
                f"rejected: {one.caveat}" if one.caveat else _RESULTS.get(one.lead, "")
                for one in decision.ranked
            ],
            is_text=True,
        ),
    )
    notes = [
        "Correlation is the rank correlation with the reference, and Reliability is split-half reliability."
    ]
    if "gs" in tables["sessions"] and tables["sessions"]["gs"].notna().any():
        within = tables["sessions"].groupby("model")["gs"].mean()
        between = tables["owners"].groupby("model")["between_sessions"].mean()
        notes += [
            f"Under {model}, the mean `gs` is {decimal(within[model])} within sessions, "
            f"and {decimal(between[model])} between them."
            for model in facts.index
        ]
    return Table(f"Checks of each embedding, on {BREADTH}", columns, notes)


def _trust_table(trust: pd.DataFrame, nouns: Nouns) -> Table:
    columns = filled(
        Column("Embedding", list(trust["model"].where(~trust["model"].duplicated(), "")), is_text=True),
        Column(
            "Measure",
            [Strong(row.measure) if row.chosen else str(row.measure) for row in trust.itertuples()],
            is_text=True,
        ),
        *(
            Column(text, list(trust[name].map(decimal)))
            for name, text in _TRUST_HEADINGS.items()
            if name in trust
        ),
    )
    note = (
        f"Size bias is a measure's shift, in standard deviations, on a random half of each {nouns.owner}'s "
        f"{nouns.item}s. After it come rank correlations with the number of {nouns.item}s, mainstream taste, "
        "and any label diversity and co-occurrence diversity."
    )
    return Table("Checks of each measure", columns, [note])


def _picture(tables: Parts, nouns: Nouns) -> Picture:
    caption = f"Lines span the middle 90% of the {nouns.owner}s, and boxes their middle half."
    if len(tables["embeddings"]) > 1:
        caption += f" The cells show how far two embeddings agree on {BREADTH}."
    description = f"Each measure's distribution over the {nouns.owner}s, and the embeddings' agreement."
    draw = partial(drawn, tables, None)
    return Picture("diversity", draw, description, caption)
