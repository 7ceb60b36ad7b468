"""A decision with its words, and the two tables that store it."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field

import pandas as pd

from hopscope.comparison.decision import Decision, Reason, Standing

_WORDS = ["answer", "certainty", "coverage", "alert", "next_step"]
_STORED = [name for name in Standing._fields if name != "row"]
_TYPES = dict.fromkeys(["model", "distance", "caveat", "label", "meaning", "point", "lead", "measure"], "str")
_TYPES |= dict.fromkeys(["value", "low", "high", "margin"], "float64") | {"baseline": "bool"}


@dataclass(frozen=True)
class Verdict:
    use: str  # its name in the registry of uses
    decision: Decision = field(repr=False)
    answer: str  # what to use, or else why not
    certainty: str = ""  # how sure that is
    coverage: str = ""  # what it rests on, and what it leaves out
    alert: str = ""  # a caveat that may reverse the advice; it is never folded away
    next_step: str = ""  # what to do or run now

    @property
    def model(self) -> str | None:
        """None for "none of these" and for "this data cannot tell"."""
        return pick.model if (pick := self.decision.pick) else None

    @property
    def distance(self) -> str | None:
        return pick.distance if (pick := self.decision.pick) else None

    @property
    def tied(self) -> list[str]:
        """The other models that the data cannot tell from it."""
        return list(dict.fromkeys(one.model for one in self.decision.tied if one.model != self.model))

    @property
    def sentence(self) -> str:
        return " ".join(filter(None, (self.answer, self.alert, self.certainty, self.coverage)))


def verdict_table(verdicts: Iterable[Verdict]) -> pd.DataFrame:
    named = ["use", "model", "distance", "tied", *_WORDS, "sentence"]
    rows = [
        [*(getattr(one, name) for name in named), one.decision.result, _as_json(one.decision.reasons)]
        for one in verdicts
    ]
    return pd.DataFrame(rows, columns=[*named, "result", "reasons"]).astype(
        {"model": "str", "distance": "str"}
    )


def decision_table(decision: Decision) -> pd.DataFrame:
    """The standings, as they are stored."""
    table = pd.DataFrame(decision.ranked, columns=Standing._fields)[_STORED]
    return table.assign(measure=decision.measure).astype(_TYPES)


def verdict_of(row: pd.Series, standings: pd.DataFrame) -> Verdict:
    """A row of a `verdict_table`, with its `decision_table`."""
    ranked = tuple(
        Standing(**one)._replace(distance=one["distance"] if pd.notna(one["distance"]) else None)
        for one in standings.drop(columns="measure").to_dict("records")
    )
    reasons = tuple(Reason(**reason) for reason in json.loads(row["reasons"]))
    decision = Decision(next(iter(standings["measure"]), ""), ranked, reasons)
    return Verdict(row["use"], decision, **row[_WORDS])


def _as_json(reasons: Iterable[Reason]) -> str:
    return json.dumps([asdict(reason) for reason in reasons], default=lambda value: value.tolist())
