"""The cards that a page opens with."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from hopscope.comparison.decision import Decision
from hopscope.comparison.verdicts import Verdict
from hopscope.report.bars import Chart, chart_of
from hopscope.report.sections import Part


@dataclass(frozen=True, eq=False)
class Card:
    """One verdict under its title."""

    title: str
    verdict: Verdict
    passed: bool | None = None  # of a check
    evidence: Sequence[Part] = ()  # stands in the card, unfolded: the culprits of a failed check
    question: str = ""  # what the verdict answers
    charted: Decision | None = None  # the bars, where the headline is on other figures than the decision's

    @cached_property
    def chart(self) -> Chart | None:
        return chart_of(self.charted or self.verdict.decision)

    @property
    def is_brief(self) -> bool:
        """Whether the card has an answer and nothing behind it, as for a use that was not tested."""
        verdict = self.verdict
        behind = verdict.decision.ranked, verdict.decision.reasons, verdict.alert, verdict.certainty
        return not (self.evidence or verdict.coverage or any(behind))


@dataclass(frozen=True)
class DatasetCards:
    """The verdicts on one dataset."""

    dataset: str
    cards: Sequence[Card]
    notes: Sequence[str]  # what was left out of the input, or changed in it
