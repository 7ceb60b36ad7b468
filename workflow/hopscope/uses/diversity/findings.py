"""Whether the accepted embeddings all say the same of a comparison, and what else could explain it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from hopscope.comparison.margins import critical_value, holds
from hopscope.measures.diversity.settings import BREADTH, FALLS_WITH_BREADTH, MAINSTREAM
from hopscope.uses.diversity.effects import QUESTION, typed

_FINDINGS = dict.fromkeys([*QUESTION, "measure", "basis", "outcome"], "str")
_FINDINGS |= dict.fromkeys(["embeddings", "broader", "narrower"], "int64")
_MOST_SEPARATION = 2  # standard deviations; further apart, a regression extrapolates
_ALIKE = 0.99  # a rank correlation at which a second embedding is no second opinion


class Labels(NamedTuple):
    """The effects by the labels' groups. Groups that no owner keeps to may simply be unrelated to taste."""

    effects: pd.DataFrame
    show_taste: bool

    def of(self, attribute: str, group: str | None, basis: str) -> "Labels":
        """The one effect that answers a comparison, or no row."""
        table = self.effects[self.effects["estimate"].notna()]
        same = table["group"].isna() if group is None else table["group"] == group
        same &= (table["attribute"] == attribute) & (table["measure"] == BREADTH) & (table["basis"] == basis)
        return Labels(table[same], self.show_taste)


@dataclass(frozen=True, eq=False)
class Conclusion:
    """What one comparison shows. A sign is 1 for broader, -1 for narrower and 0 for nothing that holds."""

    attribute: str
    group: str | None  # a trend has none
    against: str | None
    basis: str  # the one that decides: `adjusted` if anything is held equal, and else `raw`
    effects: pd.DataFrame  # on that basis, under each accepted embedding that has one, the best first
    unadjusted: int  # the sign on the basis `raw`
    own_choices: int
    whole_pool: int
    labels: Labels
    inseparable: bool  # what is held equal all but decides the group
    doubts: list[str]

    @property
    def outcome(self) -> str:
        return _outcome(self.effects)

    @property
    def sign(self) -> int:
        return _sign(self.effects)

    @property
    def lies_in(self) -> str | None:
        """Where a difference that holds comes from. Pools are compared with nothing held equal."""
        if not self.sign or self.unadjusted != self.sign:
            return None
        places = {"own_choices": self.own_choices, "whole_pool": self.whole_pool}
        found = [place for place, sign in places.items() if sign == self.sign]
        return "both" if len(found) == 2 else next(iter(found), "unclear")

    @property
    def stands(self) -> bool:
        return bool(self.sign) and not self.doubts


def finding_table(effects: pd.DataFrame, accepted: Sequence[str]) -> pd.DataFrame:
    """The count of `accepted` embeddings on each side. A rejected one neither confirms nor refutes."""
    counted = effects["model"].isin(accepted) & effects["estimate"].notna()
    sides = signs(effects).where(counted, 0)
    counts = pd.DataFrame({"embeddings": counted, "broader": sides > 0, "narrower": sides < 0})
    keys = [effects[name] for name in (*QUESTION, "measure", "basis")]
    table = counts.groupby(keys, sort=False, dropna=False).sum()
    table["outcome"] = [_outcome_of(*row) for row in table.itertuples(index=False)]
    return typed(table.reset_index(), _FINDINGS)


def signs(effects: pd.DataFrame) -> pd.Series:
    """Each effect's side: 1 where it is clearly broader, -1 where clearly narrower, and else 0."""
    side = (effects["low"] > 0).astype(int) - (effects["high"] < 0).astype(int)
    return side.where(~effects["measure"].isin(FALLS_WITH_BREADTH), -side)


def conclusions(
    effects: pd.DataFrame,
    accepted: Sequence[str],
    labels: Labels,
    agreement: pd.DataFrame,
    adjust: Sequence[str],
) -> list[Conclusion]:
    """A conclusion for each comparison that was asked for. Periods are judged by their trend alone."""
    trends = effects["attribute"][effects["group"].isna()]
    asked = effects[
        ~effects["attribute"].isin(adjust) & (effects["group"].isna() | ~effects["attribute"].isin(trends))
    ]
    pairs = agreement[agreement["model"].isin(accepted) & agreement["other"].isin(accepted)]
    second_opinion = (pairs["rho"][pairs["measure"] == BREADTH].fillna(0) < _ALIKE).any()
    tests, found = asked.groupby("attribute")["group"].nunique(dropna=False), []
    for (attribute, group, against), own in asked.groupby(QUESTION, sort=False, dropna=False):
        if pd.isna(group):
            group = against = None
        under = _Under(own, accepted)
        basis = "adjusted" if adjust else "raw"
        by_groups = labels.of(attribute, group, basis)
        inseparable = bool((under(basis, lacking=True)["separation"] > _MOST_SEPARATION).any())
        doubts = []
        if _sign(under(basis)):
            doubts = list(_doubts(under, basis, by_groups, inseparable))
            if not _survives_more_tests(under(basis), tests[attribute], len(tests)):
                doubts.append("many_attributes")
            if len(under(basis)) < 2 or not second_opinion:
                doubts.append("one_embedding")
        raw, own_pool, whole_pool = (_sign(under(name)) for name in ("raw", "own_pool", "whole_pool"))
        found.append(
            Conclusion(
                attribute,
                group,
                against,
                basis,
                under(basis),
                raw,
                own_pool,
                whole_pool,
                by_groups,
                inseparable,
                doubts,
            )
        )
    return found


@dataclass(frozen=True, eq=False)
class _Under:
    """One comparison's effects under the accepted embeddings."""

    effects: pd.DataFrame
    accepted: Sequence[str]

    def __call__(self, basis: str, measure: str = BREADTH, *, lacking: bool = False) -> pd.DataFrame:
        """The effects on one basis, by model. Those without an estimate are left out, unless `lacking`."""
        rows = self.effects[(self.effects["basis"] == basis) & (self.effects["measure"] == measure)]
        rows = rows.set_index("model").loc[list(self.accepted)]
        return rows if lacking else rows[rows["estimate"].notna()]


def _doubts(under: _Under, basis: str, labels: Labels, inseparable: bool) -> Iterator[str]:
    """What speaks against a finding that holds under every accepted embedding."""
    found = under(basis)
    if inseparable:
        yield "inseparable"
    else:
        with_taste = under(MAINSTREAM, lacking=True).loc[found.index]
        kept = (with_taste["estimate"] / found["estimate"]).min()
        fades = kept < 0.5 or (kept < 0.8 and _sign(with_taste) != _sign(found))
        if fades or (with_taste["separation"] > _MOST_SEPARATION).any():
            yield MAINSTREAM
    if _fails(labels.effects, found) and (labels.show_taste or _sign(labels.effects)):
        yield "groups"
    if _sign(under("raw")) == _sign(found) and _fails(under("equal_items"), under("raw")):
        yield "equal_items"
    if _fails(under(basis, "spread"), found):
        yield "measure"


def _fails(check: pd.DataFrame, found: pd.DataFrame) -> bool:
    """Whether a check lacks the finding. One that is unclear but over half its size is merely noisier."""
    if check.empty or _sign(check) == _sign(found):
        return False
    return not (check["standardised"] / found["standardised"].mean()).min() >= 0.5


def _survives_more_tests(found: pd.DataFrame, tests: int, attributes: int) -> bool:
    """Whether the intervals exclude zero still, once they must hold for all attributes at once."""
    wider = critical_value(np.inf, tests * attributes) / critical_value(np.inf, tests)
    size, nearest = found["estimate"].abs(), found[["low", "high"]].abs().min(axis=1)
    return bool(holds(size, wider * (size - nearest)).all())


def _sign(effects: pd.DataFrame) -> int:
    return int(signs(effects).iloc[0]) if _outcome(effects) == "holds" else 0


def _outcome(effects: pd.DataFrame) -> str:
    sides = signs(effects)
    return _outcome_of(len(sides), (sides > 0).sum(), (sides < 0).sum())


def _outcome_of(embeddings: int, broader: int, narrower: int) -> str:
    if not embeddings:
        return "untested"
    if broader and narrower:
        return "changes_sign"
    if not broader + narrower:
        return "not_found"
    return "holds" if broader + narrower == embeddings else "holds_in_part"
