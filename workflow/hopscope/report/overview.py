"""The one table that a run ends with and that its page opens on: a row for each dataset and use."""

from collections.abc import Iterator, Sequence

from hopscope.comparison.decision import Decision
from hopscope.core.words import MISSING
from hopscope.report.advice import shown
from hopscope.report.markup import Column, Link, Table
from hopscope.report.verdicts import Card, DatasetCards

_HEADINGS = ("Dataset", "Use", "Pick", "Its figure", "Runner-up", "Result")
_RESULTS = {"none": "no pick"}


def overview(datasets: Sequence[DatasetCards]) -> Table:
    """Each cell leads to its verdict's card."""
    rows = [
        [Link(cell, anchor) for cell in (dataset, card.title, *_cells(card.verdict.decision))]
        for dataset, card, anchor in _tested(datasets)
    ]
    columns = [
        Column(name, [row[place] for row in rows], is_text=True) for place, name in enumerate(_HEADINGS)
    ]
    return Table("What to use", columns, names=2)


def alerts(datasets: Sequence[DatasetCards]) -> list[str]:
    """What voids an answer of the table, and why any row has no pick."""
    lines = []
    for dataset, card, _ in _tested(datasets):
        verdict = card.verdict
        if said := " ".join(filter(None, ["" if verdict.model else verdict.answer, verdict.alert])):
            lines.append(f"{dataset}, {card.title.lower()}: {said}")
    return lines


def card_anchor(place: int, card: Card) -> str:
    """By the dataset's place, since two names may differ only in what an anchor cannot hold."""
    return f"dataset-{place}-{card.verdict.use}"


def _tested(datasets: Sequence[DatasetCards]) -> Iterator[tuple[str, Card, str]]:
    for place, own in enumerate(datasets, 1):
        yield from ((own.dataset, card, card_anchor(place, card)) for card in own.cards if not card.is_brief)


def _cells(decision: Decision) -> tuple[str, str, str, str]:
    pick, second = decision.pick, decision.runner_up
    measure = decision.measure.partition(" with ")[0]  # what a correlation is with would double the width
    return (
        pick.name if pick else MISSING,
        f"{measure} {shown(decision, pick.value)}" if pick else MISSING,
        f"{second.name} {shown(decision, second.value)}" if second else MISSING,
        _RESULTS.get(decision.result, decision.result),
    )
