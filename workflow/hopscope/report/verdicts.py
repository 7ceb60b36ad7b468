"""The cards that a page opens with."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from hopscope.comparison.verdicts import Verdict
from hopscope.report.bars import Chart, chart_of
from hopscope.report.sections import Part

QUALIFIERS = {"alert": "Beware", "certainty": "How sure", "coverage": "What it covers"}
_UNBROKEN = (r"“[^”]*”", r"\([^)]*\)", r"`[^`]*`")  # a full stop inside these ends no sentence


@dataclass(frozen=True, eq=False)
class Card:
    """One verdict under its title."""

    title: str
    verdict: Verdict
    passed: bool | None = None  # of a check
    evidence: Sequence[Part] = ()  # stands in the card, unfolded: the culprits of a failed check
    question: str = ""  # what the verdict answers

    @cached_property
    def chart(self) -> Chart | None:
        return chart_of(self.verdict.decision)

    @property
    def is_brief(self) -> bool:
        """Whether the card has an answer and nothing behind it, as for a use that was not tested."""
        return not (self.chart or self.evidence or any(getattr(self.verdict, key) for key in QUALIFIERS))

    def opening(self, text: str) -> tuple[str, str]:
        """A text's first sentence, and the rest. A model may have a full stop in its name."""
        names = [self.verdict.model, *(one.model for one in self.verdict.decision.ranked)]
        pieces = "|".join([*(re.escape(name) for name in names if name and ". " in name), *_UNBROKEN, "."])
        first = re.match(rf"(?>{pieces})*?(?:[.!?](?=\s)|\Z)", text, re.DOTALL)
        end = first.end() if first else len(text)
        return text[:end], text[end:].strip()


@dataclass(frozen=True)
class Answer:
    """The verdicts on one dataset."""

    dataset: str
    cards: Sequence[Card]
    notes: Sequence[str]  # what was left out of the input, or changed in it
