"""A study of diversity in words, tables and a figure."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from hopscope.core import ids
from hopscope.core.words import MISSING, count, decimal, with_and
from hopscope.measures.diversity.settings import LOW_COVERAGE, MEASURES
from hopscope.report.markup import Column, Strong, Table, as_terminal, filled, wrapped
from hopscope.report.sections import Picture, Section
from hopscope.uses.diversity.findings import MOST_GROUPS
from hopscope.uses.diversity.results import DiversityResults
from hopscope.uses.diversity.statistics import FEWEST_OWNERS
from hopscope.uses.diversity.verdict import percent, sound_models

_MEANINGS = (
    "gs: the generalist–specialist score; high is narrow. spread: the mean cosine distance between two of an "
    "owner's items. spread_percentile: the same as a rank among everyone's plays; 0.5 is as diverse as "
    "chance. vendi: the effective number of unrelated items."
)


def sections(results: DiversityResults) -> list[Section]:
    """All but the verdict and the `notes`, with any findings first."""
    if not results.embeddings["measured"].any():
        return []
    parts: list[Any] = [_embedding_table(results), _trust_table(results)]
    if len(sound := sound_models(results.embeddings)) > 1:
        parts.append(_agreement_table(results.agreement, sound))
    found = [Section("Measuring diversity", [*parts, picture(results)])]
    questions = results.findings.groupby("attribute", sort=False)
    if tables := [part for _, findings in questions for part in _finding_parts(results, findings)]:
        found.insert(0, Section("Whether a finding about diversity survives", tables))
    return found


def as_text(results: DiversityResults) -> str:
    """For a terminal, with the verdict last."""
    blocks = []
    for part in (part for section in reversed(sections(results)) for part in section.parts):
        if isinstance(part, Table):
            blocks.append("\n".join([as_terminal(part), *map(wrapped, part.notes)]))
        elif isinstance(part, str):
            blocks.append(wrapped(part))
    return "\n\n".join([*blocks, wrapped(results.verdict.sentence)])


def picture(results: DiversityResults) -> Picture:
    def draw(*, narrow: bool = False) -> Any:
        from hopscope.uses.diversity.figure import diversity_figure

        return diversity_figure(results, shown_measure(results), narrow=narrow)

    return Picture(
        "diversity",
        draw,
        "Each measure's distribution over owners under each embedding, and the embeddings' agreement.",
        "Above, the line spans the middle 90% of the owners and the box their middle half; grey is at "
        f"chance. Below, how alike two embeddings rank the owners by {shown_measure(results)}, and how much "
        "of the broadest and the narrowest quarter they share.",
        lambda: draw(narrow=True),
    )


def shown_measure(results: DiversityResults) -> str:
    return results.measure or "spread"


def notes(results: DiversityResults) -> list[str]:
    """Who and what was left out. Embeddings that leave out the same owners share a note."""
    models: dict[str, list[str]] = {}
    for facts in results.embeddings.itertuples():
        owners = results.owners[results.owners["model"] == facts.model]
        for note in _owner_notes(owners, facts.zero_vectors):
            models.setdefault(note, []).append(facts.model)
    found = [
        (f"{with_and(own)}: " if len(own) < len(results.embeddings) else "") + note
        for note, own in models.items()
    ]
    for attribute, groups in results.omitted.groupby("attribute", sort=False)["group"]:
        found.append(
            f"{attribute}: {ids.counted(len(groups), 'group was', 'groups were')} not compared: "
            f"{ids.listed(list(groups))}. It takes two groups of {FEWEST_OWNERS} owners, and the largest "
            f"{MOST_GROUPS} are used."
        )
    return found


def finding_words(finding: Any) -> str:
    """A row of the findings, as in "narrower: holds under all 5 embeddings"."""
    direction, total = "broader" if finding.broader else "narrower", finding.embeddings
    match finding.outcome:
        case "holds" if total == 1:
            return f"{direction} under the only embedding that can tell; give another to check it"
        case "holds":
            return f"{direction}, which holds under {'both' if total == 2 else f'all {total}'} embeddings"
        case "holds_in_part":
            found = finding.broader + finding.narrower
            return f"{direction} under only {found} of {total} embeddings, and unclear under the rest"
        case "changes_sign":
            return (
                f"the finding changes sign, to broader under {finding.broader} and narrower under "
                f"{finding.narrower} of {total} embeddings"
            )
        case "not_found":
            return "no clear difference" + (f" under any of the {total} embeddings" if total > 1 else "")
    return "untested, for want of owners or of an embedding above chance"


def _owner_notes(owners: pd.DataFrame, zero_vectors: int) -> Iterator[str]:
    if zero_vectors:
        yield f"{ids.counted(zero_vectors, 'vector is', 'vectors are')} zero, which counts as having none."
    has_value = owners["gs"].notna()
    for chosen, fact in (
        (~has_value, "fewer than two items with a vector, and so no value"),
        (
            has_value & (owners["coverage"] < LOW_COVERAGE),
            f"a value from under {LOW_COVERAGE:.0%} of the plays",
        ),
    ):
        if total := chosen.sum():
            yield (
                f"{total:,} of {len(owners):,} owners {'has' if total == 1 else 'have'} {fact}: "
                f"{ids.listed(list(owners['owner'][chosen].iloc[:6]))}."
            )


def _embedding_table(results: DiversityResults) -> Table:
    facts = results.embeddings
    flags = [("at chance" if row.at_chance and row.measured else "") for row in facts.itertuples()]
    between = results.owners.groupby("model")["between_sessions"].mean() if len(results.sessions) else {}
    within = results.sessions.groupby("model")["gs"].mean() if len(results.sessions) else {}
    columns = filled(
        Column("Embedding", list(facts["model"]), is_text=True),
        Column("Owners", list(facts["measured"].map(count))),
        Column("Plays", list(facts["coverage"].map(percent))),
        Column("Percentile", list(facts["percentile"].map(decimal))),
        Column("Chance", list(facts["chance"].map(decimal))),
        Column("Within", list(facts["model"].map(within).map(decimal))),
        Column("Between", list(facts["model"].map(between).map(decimal))),
        Column("", flags, is_text=True),
    )
    notes = [
        "Owners: those with a value. Plays: the share with a vector. Percentile: the mean spread_percentile. "
        "Chance: the same with vectors shuffled among items that are about as popular."
    ]
    if len(results.sessions):
        notes.append("Within, Between: the mean gs within a session, and between a user's sessions.")
    return Table("What each embedding covers, and whether it knows taste", columns, notes)


def _trust_table(results: DiversityResults) -> Table:
    trust = results.trust
    headings = {"mean": "Mean", "reliability": "Halves", "with_items": "Items", "with_mainstream": "Popular"}
    headings |= {"with_groups": "Groups", "with_network": "Network"}
    measures = [Strong(row.measure) if row.chosen else row.measure for row in trust.itertuples()]
    columns = filled(
        Column("Embedding", list(trust["model"].where(~trust["model"].duplicated(), "")), is_text=True),
        Column("Measure", measures, is_text=True),
        *(Column(heading, list(trust[name].map(decimal))) for name, heading in headings.items()),
    )
    legend = (
        "Halves: the split-half reliability. The rest are rank correlations over owners: with their number "
        "of items, with how popular those are, and with the same measure on the labels' groups and on the "
        "network's rows. Groups and Network appear only where they are above chance."
    )
    return Table("Whether to trust each measure", columns, [legend, _MEANINGS])


def _agreement_table(agreement: pd.DataFrame, sound: list[str]) -> Table:
    pairs = agreement[agreement["model"].isin(sound) & agreement["other"].isin(sound)]
    least = (
        pairs.sort_values("rho", kind="stable")
        .drop_duplicates("measure")
        .set_index("measure")
        .loc[list(MEASURES)]
    )
    columns = [
        Column("Measure", MEASURES, is_text=True),
        Column("Pair", list(least["model"] + ", " + least["other"]), is_text=True),
        Column("ρ", list(least["rho"].map(decimal))),
        Column("Broadest", list(least["top_quarter"].map(decimal))),
        Column("Narrowest", list(least["bottom_quarter"].map(decimal))),
    ]
    note = (
        "Among those above chance. ρ: how alike they rank the owners. Broadest, Narrowest: the share of that "
        "quarter of the owners that they have in common; 0.25 is chance."
    )
    return Table("The two embeddings that agree least", columns, [note])


def _finding_parts(results: DiversityResults, findings: pd.DataFrame) -> Iterator[str | Table]:
    attribute, measure = findings["attribute"].iloc[0], shown_measure(results)
    effects = results.effects[
        (results.effects["attribute"] == attribute) & (results.effects["measure"] == measure)
    ]
    for (group, against), own in findings.groupby(["group", "against"], sort=False, dropna=False):
        subject = f"Higher {attribute}" if pd.isna(group) else f"{attribute} {group} against {against}"
        words = {(row.measure, row.basis): finding_words(row) for row in own.itertuples()}
        raw, equal = words[measure, "raw"], words[measure, "equal_items"]
        text = f"{subject}, by {measure}: {raw}. At equal numbers of items: "
        text += "the same." if raw == equal else f"{equal}."
        others = {
            name: words[name, "equal_items"] for name in MEASURES if words[name, "equal_items"] != equal
        }
        text += "".join(f" By {name} at equal numbers: {other}." for name, other in others.items())
        fragile = [
            name for name in MEASURES if name != measure and words[name, "raw"] != words[name, "equal_items"]
        ]
        if fragile:
            text += f" By {with_and(fragile)}, the raw answer differs from that at equal numbers."
        yield text
    yield _effect_table(effects, sound_models(results.embeddings))


def _effect_table(effects: pd.DataFrame, sound: list[str]) -> Table:
    raw, equal = (
        effects[effects["basis"] == basis].sort_values("group", kind="stable")
        for basis in ("raw", "equal_items")
    )
    first = raw.iloc[0]
    is_number = pd.isna(first["group"])
    places = 2 if is_number else 3

    def estimates(rows: pd.DataFrame) -> list[str]:
        return [
            MISSING
            if pd.isna(row.estimate)
            else f"{row.estimate:+z.{places}f} ({decimal(row.low, places)}, {decimal(row.high, places)})"
            for row in rows.itertuples()
        ]

    several = raw["group"].nunique() > 1
    columns = filled(
        Column("Group", list(raw["group"].where(several & ~raw["group"].duplicated(), "")), is_text=True),
        Column(
            "Embedding", [model + ("†" if model not in sound else "") for model in raw["model"]], is_text=True
        ),
        Column("Raw", estimates(raw)),
        Column("Owners", list(raw["owners"].map(count))),
        Column("At equal items", estimates(equal)),
        Column("Owners", list(equal["owners"].map(count))),
    )
    sizes = with_and(str(size) for size in sorted(set(equal["equal_items"])))
    note = f"With 95% intervals over owners{', for all groups at once' if several else ''}."
    note += f" Equal items: {sizes} each."
    note += " Owners that have several values are compared with themselves." if raw["paired"].any() else ""
    note += " † At chance, and not counted." if set(raw["model"]) - set(sound) else ""
    title = (
        f"The correlation of {first['measure']} with the ranks of {first['attribute']}"
        if is_number
        else f"{first['measure']} by {first['attribute']}: "
        f"{'each group' if several else first['group']} minus {first['against']}"
    )
    return Table(title, columns, [note])
