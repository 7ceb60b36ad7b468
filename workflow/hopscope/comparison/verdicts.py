"""A decision with its words, and the two tables that store it."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

import pandas as pd

from hopscope.comparison.decision import Decision, Reason, Standing

_WORDS = ["answer", "certainty", "coverage", "alert", "next_step"]
_STORED = [name for name in Standing._fields if name != "row"]
_TYPES = dict.fromkeys(["model", "distance", "caveat", "label", "meaning", "point", "lead", "measure"], "str")
_TYPES |= dict.fromkeys(["value", "low", "high", "margin"], "float64") | {"baseline": "bool"}


@dataclass(frozen=True)
class Verdict:
    use: str  # its name in the registry of uses
    model: str | None  # None for "none of these" and for "this data cannot tell"
    distance: str | None
    tied: list[str]  # the models that cannot be told from it
    answer: str  # what to use, or else why not
    certainty: str = ""  # how sure that is
    coverage: str = ""  # what it rests on, and what it leaves out
    alert: str = ""  # a caveat that may reverse the advice; it is never folded away
    next_step: str = ""  # what to do or run now
    decision: Decision = field(default_factory=Decision, repr=False)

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
    stored = _with_none(row.to_frame().T)[0]
    verdict = Verdict(
        stored["use"],
        stored["model"],
        stored["distance"],
        list(stored["tied"]),
        **{name: stored[name] for name in _WORDS if name in stored},
    )
    reasons = tuple(Reason(**reason) for reason in json.loads(stored.get("reasons", "[]")))
    return with_standings(verdict, standings, reasons)


def with_standings(verdict: Verdict, standings: pd.DataFrame, reasons: tuple[Reason, ...] = ()) -> Verdict:
    from dataclasses import replace

    if standings.empty:
        return replace(verdict, decision=Decision(reasons=reasons))
    if "lead" not in standings or not standings["lead"].any():
        leads = dict.fromkeys(verdict.tied, "tied") | {verdict.model: "best"}
        competed = (standings["caveat"] == "") & (verdict.model is not None)
        standings = standings.assign(
            lead=standings["model"].map(leads).fillna(competed.map({True: "worse", False: ""}))
        )
    ranked = tuple(
        Standing(**one)._replace(distance=one["distance"] if pd.notna(one["distance"]) else None)
        for one in standings.drop(columns="measure").to_dict("records")
    )
    return replace(verdict, decision=Decision(standings["measure"].iloc[0], ranked, reasons))


def standings_table(measure: str, rows: Iterable[Standing]) -> pd.DataFrame:
    """The figures that decided a verdict, best first. `measure` names them in plain words."""
    table = decision_table(Decision(measure, tuple(rows)))
    return table.sort_values("value", ascending=False, kind="stable", ignore_index=True)


def _as_json(reasons: Iterable[Reason]) -> str:
    return json.dumps([asdict(reason) for reason in reasons], default=lambda value: value.tolist())


def _with_none(table: pd.DataFrame) -> list[Any]:
    return table.astype(object).where(table.notna(), None).to_dict("records")
