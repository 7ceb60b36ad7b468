"""A question's answer as data. Headlines, charts, tables' marks, rankings and exports all read this."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Literal, NamedTuple

from hopscope.comparison.margins import holds

Lead = Literal["best", "tied", "worse", ""]  # a row that did not compete has none


class Standing(NamedTuple):
    """One thing that could be chosen: a model, a way of querying it, or a baseline."""

    model: str
    value: float  # higher is better
    low: float
    high: float
    distance: str | None = None
    baseline: bool = False  # it needs no embedding
    caveat: str = ""  # why it is set aside, if it is
    label: str = ""  # its name, if not `model`. Two rows of one model need two
    meaning: str = ""  # what a baseline does, as a phrase such as "offers the most popular artists"
    point: str = ""  # the parameters that its grid varies
    row: Any = None  # its place in the question's own table, which is not stored
    lead: Lead = ""  # set by `decide`
    margin: float = math.nan  # set by `decide`: that of its difference from the highest row

    @property
    def name(self) -> str:
        return self.label or self.model


@dataclass(frozen=True)
class Reason:
    """Something that bears on the answer.

    One that `blocks` leaves no pick, one that `voids` may reverse the advice, and one that `limits` says what
    the answer covers.
    """

    code: str
    effect: Literal["blocks", "voids", "limits"]
    figures: dict[str, Any] = field(default_factory=dict)  # stored as JSON


@dataclass(frozen=True)
class Decision:
    measure: str = ""  # the field's own term, as it opens a sentence: "NDCG@20", "Micro-F1"
    ranked: tuple[Standing, ...] = ()  # those that competed, highest first, and then the others
    reasons: tuple[Reason, ...] = ()

    @property
    def pick(self) -> Standing | None:
        return next((one for one in self.ranked if one.lead == "best"), None)

    @property
    def tied(self) -> list[Standing]:
        """The rows that the data cannot tell from the pick."""
        return [one for one in self.ranked if one.lead == "tied"]

    @property
    def runner_up(self) -> Standing | None:
        """The highest tied row, or else the highest beaten one. A noisier row may tie from further down."""
        return next(chain(self.tied, (one for one in self.ranked if one.lead == "worse")), None)

    @property
    def margin(self) -> float:
        """The margin of the difference between the pick and the runner-up."""
        if not (self.pick and self.runner_up):
            return math.nan
        return (self.runner_up if self.pick is self.ranked[0] else self.pick).margin

    @property
    def result(self) -> Literal["clear", "tied", "unopposed", "none"]:
        if self.pick is None:
            return "none"
        return "tied" if self.tied else "clear" if self.runner_up else "unopposed"

    @property
    def codes(self) -> list[str]:
        return [reason.code for reason in self.reasons]

    def leads(self) -> dict[Any, Lead]:
        """Each standing's lead by its `row`, for the marks of the question's own table."""
        return {one.row: one.lead for one in self.ranked}


def decide(
    measure: str,
    standings: Iterable[Standing],
    margin: Callable[[Standing, Standing], float],
    reasons: Iterable[Reason] = (),
    prefer: Callable[[Sequence[Standing]], Standing] | None = None,
) -> Decision:
    """Find the highest row that is not set aside, and those that it is not shown to beat.

    `margin` is that of the difference between two rows. The pick is the highest row, unless `prefer` chooses
    another of those that are level with it, which it gets highest first. Equal rows keep their order.
    """
    reasons = tuple(reasons)
    ranked = sorted(standings, key=lambda one: (not _competes(one), _descending(one.value)))
    competing = [one for one in ranked if _competes(one)]
    if not competing or any(reason.effect == "blocks" for reason in reasons):
        return Decision(measure, tuple(ranked), reasons)
    highest = competing[0]
    for place, one in enumerate(competing):
        own = float(margin(highest, one)) if place else math.nan
        ranked[place] = one._replace(
            lead="worse" if holds(highest.value - one.value, own) else "tied", margin=own
        )
    level = [one for one in ranked if one.lead == "tied"]
    pick = prefer(level) if prefer else level[0]
    return Decision(
        measure, tuple(one._replace(lead="best") if one is pick else one for one in ranked), reasons
    )


def _competes(one: Standing) -> bool:
    return not one.caveat and not math.isnan(one.value)


def _descending(value: float) -> float:
    return math.inf if math.isnan(value) else -value
