"""The answer for one use of an embedding."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from typing import Any, NamedTuple

import pandas as pd


@dataclass(frozen=True)
class Verdict:
    use: str  # its name in the registry of uses
    model: str | None  # None for "none of these" and for "this data cannot tell"
    distance: str | None
    tied: list[str]  # the models that cannot be told from it
    answer: str  # what to use, or else why not, and the setting that would help
    certainty: str = ""  # how sure that is
    coverage: str = ""  # what it rests on, and what it leaves out
    alert: str = ""  # a caveat that may void the answer, such as a likely leak; it is never folded away

    @property
    def sentence(self) -> str:
        return " ".join(filter(None, (self.answer, self.alert, self.certainty, self.coverage)))


class Standing(NamedTuple):
    """One model's bar in a verdict's chart, and its place in the summary across datasets."""

    model: str
    value: float  # higher is better
    low: float
    high: float
    distance: str | None = None
    baseline: bool = False  # it needs no embedding
    caveat: str = ""  # why it could not be chosen, if it could not
    label: str = ""  # what the verdict's sentences call it, if not `model`
    meaning: str = ""  # what a baseline does, as a phrase such as "offers the most popular artists"


def verdict_of(row: pd.Series) -> Verdict:
    """A row of a `verdict_table`, which may be of an earlier format with fewer columns."""
    values = row.astype(object).where(row.notna(), None)
    known: dict[str, Any] = {
        field.name: values[field.name] for field in fields(Verdict) if field.name in values
    }
    known["tied"] = list(known["tied"])
    return Verdict(**known)


def verdict_table(verdicts: Iterable[Verdict]) -> pd.DataFrame:
    rows = [asdict(verdict) | {"sentence": verdict.sentence} for verdict in verdicts]
    table = pd.DataFrame(rows, columns=[*(field.name for field in fields(Verdict)), "sentence"])
    return table.astype({"model": "str", "distance": "str"})


def standings_table(measure: str, rows: Iterable[Standing]) -> pd.DataFrame:
    """The figures that decided a verdict, best first. `measure` names them in plain words."""
    table = pd.DataFrame(rows, columns=Standing._fields).assign(measure=measure)
    types = dict.fromkeys(["model", "distance", "caveat", "label", "meaning", "measure"], "str")
    types |= dict.fromkeys(["value", "low", "high"], "float64") | {"baseline": "bool"}
    return table.astype(types).sort_values("value", ascending=False, kind="stable", ignore_index=True)
