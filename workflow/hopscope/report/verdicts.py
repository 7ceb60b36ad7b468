"""What a page opens with."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from hopscope.comparison.verdicts import Verdict
from hopscope.report.sections import Part

QUALIFIERS = {"alert": "Beware", "certainty": "How sure", "coverage": "What it covers"}


@dataclass(frozen=True, eq=False)
class Card:
    """One verdict under its title, with the `standings_table` that it rests on, if it has one."""

    title: str
    verdict: Verdict
    standings: pd.DataFrame | None = None
    passed: bool | None = None  # of a check
    evidence: Sequence[Part] = ()  # stands in the card, unfolded: the culprits of a failed check


@dataclass(frozen=True)
class Answer:
    """The verdicts on one dataset."""

    dataset: str
    cards: Sequence[Card]
    notes: Sequence[str]  # what was left out of the input, or changed in it
