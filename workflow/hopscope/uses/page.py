"""Outcomes as a reader meets them: the verdicts first, and then each use's evidence."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from hopscope.core.words import one_line
from hopscope.io.provenance import Provenance
from hopscope.report.advice import verdict_lines
from hopscope.report.markup import as_terminal, wrapped
from hopscope.report.overview import alerts, overview
from hopscope.report.sections import Picture, Section
from hopscope.report.verdicts import Card, DatasetCards
from hopscope.uses import registry
from hopscope.uses.base import Use
from hopscope.uses.store import Outcomes
from hopscope.uses.values import Outcome


def render_report(
    outcomes: Outcomes,
    made_from: Provenance,
    title: str = "",
    *,
    summary: Sequence[Section] = (),
    appendix: Sequence[Section] = (),
) -> str:
    """One HTML page, for a run or for a single outcome. `summary` opens it, and `appendix` ends it."""
    from hopscope.report.document import render_answers

    evidence = defaultdict[str, list[Section]](list)
    for dataset, by_use in outcomes.items():
        for place, outcome in enumerate(by_use.values()):
            for section in _sections(outcome, in_brief=place > 0):
                evidence[section.title].append(
                    Section(dataset, section.parts, open=not evidence[section.title])
                )
    sections = [
        Section(title, parts if len(outcomes) > 1 else parts[0].parts) for title, parts in evidence.items()
    ]
    for use in registry.uses().values():
        own = [
            by_use[use.name] for by_use in outcomes.values() if use.name in by_use and by_use[use.name].tables
        ]
        if own and hasattr(use.steps, "appendix"):
            sections += use.steps.appendix(own)
    subject = f"the dataset “{next(iter(outcomes))}”" if len(outcomes) == 1 else f"{len(outcomes)} datasets"
    title = title or f"Which model to use on {subject}"
    return render_answers(
        title, _cards(outcomes, made_from.notes), [*sections, *appendix], made_from, summary
    )


def render_outcome(outcome: Outcome, made_from: Provenance) -> str:
    card = _card(outcome)
    outcomes = {outcome.dataset: {outcome.verdict.use: outcome}}
    return render_report(outcomes, made_from, card.question or card.title)


def overview_text(outcomes: Outcomes) -> str:
    """How a run ends: one table, and beneath it only what voids an answer."""
    cards = _cards(outcomes)
    return (
        "\n\n".join(filter(None, [as_terminal(overview(cards)), "\n".join(map(wrapped, alerts(cards)))]))
        + "\n"
    )


def verdicts_text(outcomes: Outcomes) -> str:
    """Every verdict of a run in full."""
    blocks = [
        f"{one_line(own.dataset)}: {card.title.lower()}\n{verdict_lines(card.verdict, verbose=True)}"
        + (card.verdict.next_step and f"\n{card.verdict.next_step}")
        for own in _cards(outcomes)
        for card in own.cards
    ]
    return "\n\n".join(blocks) + "\n"


def _cards(outcomes: Outcomes, notes: Sequence[str] = ()) -> list[DatasetCards]:
    return [
        DatasetCards(
            dataset,
            [_card(one) for one in by_use.values()],
            list(dict.fromkeys([*notes, *(note for one in by_use.values() for note in one.notes)])),
        )
        for dataset, by_use in outcomes.items()
    ]


def _card(outcome: Outcome) -> Card:
    use = _use_of(outcome)
    question = use.question.format(**outcome.nouns._asdict())
    charted = use.steps.charted(outcome) if outcome.tables and hasattr(use.steps, "charted") else None
    return Card(use.title, outcome.verdict, question=question, charted=charted)


def _use_of(outcome: Outcome) -> Use:
    return registry.uses()[outcome.verdict.use]


def _sections(outcome: Outcome, *, in_brief: bool) -> Sequence[Section]:
    """A use's evidence. In brief, all that follows its first table or figure is folded away."""
    use = _use_of(outcome)
    sections = use.steps.sections(outcome) if outcome.tables else []
    if not (in_brief and sections):
        return sections
    first, *later = sections
    shown = 1 + len(list(takewhile(lambda part: isinstance(part, str), first.parts)))
    rest = first.parts[shown:]
    title = "As a figure" if all(isinstance(part, Picture) for part in rest) else "In more detail"
    folded = [one for one in (Section(title, rest), *later) if one.parts]
    return [Section(use.title, [*first.parts[:shown], *folded])]
