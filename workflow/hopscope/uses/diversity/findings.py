"""Whether the accepted embeddings all say the same of a comparison, and what else could explain it."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from hopscope.comparison.margins import critical_value, holds
from hopscope.measures.diversity.settings import BREADTH, MAINSTREAM
from hopscope.uses.diversity.effects import QUESTION, typed
from hopscope.uses.values import Parts

_CONCLUSIONS = dict.fromkeys([*QUESTION, "basis", "outcome", "direction", "unadjusted", "own_choices"], "str")
_CONCLUSIONS |= {"lies_in": "str", "doubts": "str", "stands": "bool"}
_CONCLUSIONS |= dict.fromkeys(["embeddings", "broader", "narrower"], "int64")
_MOST_SEPARATION = 2  # standard deviations; further apart, a regression extrapolates
_ALIKE = 0.99  # a rank correlation at which a second embedding is no second opinion


def conclusion_table(
    tables: Parts, accepted: Sequence[str], adjust: Sequence[str], *, labels_show_taste: bool
) -> pd.DataFrame:
    """A row for each comparison that was asked for. Periods are judged by their trend alone.

    Labels that no owner keeps to may simply be unrelated to taste, so their silence casts no doubt.
    """
    effects, pairs = tables["effects"], tables["agreement"]
    trends = effects["attribute"][effects["group"].isna()]
    is_asked = effects["group"].isna() | ~effects["attribute"].isin(trends)
    asked = effects[is_asked & ~effects["attribute"].isin(adjust)]
    pairs = pairs[
        pairs["model"].isin(accepted) & pairs["other"].isin(accepted) & (pairs["measure"] == BREADTH)
    ]
    tests, rows = asked.groupby("attribute")["group"].nunique(dropna=False), []
    for question, own in asked.groupby(QUESTION, sort=False, dropna=False):
        row = dict(zip(QUESTION, question, strict=True), basis="adjusted" if adjust else "raw")
        under = partial(_on_basis, own[own["model"].isin(accepted)])
        found = under(row["basis"])
        direction, unadjusted = _direction(found), _direction(under("raw"))
        inseparable = (
            own["separation"][own["model"].isin(accepted) & (own["basis"] == "adjusted")] > _MOST_SEPARATION
        ).any()
        doubts = ["inseparable"] if inseparable else []
        if direction:
            labels = _answering(row, tables["group_effects"]).dropna(subset="estimate")
            failed = {
                MAINSTREAM: not inseparable and _follows_mainstream(own, found),
                "groups": _fails(labels, found) and (labels_show_taste or _direction(labels)),
                "equal_items": unadjusted == direction and _fails(under("equal_items"), under("raw")),
                "measure": _fails(under(row["basis"], "spread"), found),
                "many_attributes": not _survives_more_tests(found, tests[row["attribute"]], len(tests)),
                "one_embedding": len(found) < 2 or not (pairs["rho"].fillna(0) < _ALIKE).any(),
            }
            doubts += [doubt for doubt, fails in failed.items() if fails]
        pools = {"own_choices": _direction(under("own_pool")), "whole_pool": _direction(under("whole_pool"))}
        places = [place for place, own_direction in pools.items() if own_direction == direction]
        if direction and direction == unadjusted:  # pools are compared with nothing held equal
            row["lies_in"] = "both" if len(places) == 2 else next(iter(places), "unclear")
        rows.append(
            row
            | _counts(found)
            | {"outcome": _outcome(**_counts(found)), "direction": direction, "unadjusted": unadjusted}
            | {"own_choices": pools["own_choices"], "doubts": " ".join(doubts)}
            | {"stands": bool(direction) and not doubts}
        )
    return typed(pd.DataFrame(rows), _CONCLUSIONS)


def leading(conclusions: pd.DataFrame) -> pd.DataFrame:
    """The conclusions that stand, then those that hold, and then the rest."""
    return conclusions.iloc[np.lexsort([conclusions["direction"].isna(), ~conclusions["stands"]])]


def deciding_effects(conclusion: pd.Series, effects: pd.DataFrame) -> pd.DataFrame:
    """The effects that a conclusion rests on, by model."""
    return _answering(conclusion.to_dict(), effects).set_index("model")


def _answering(question: dict, effects: pd.DataFrame) -> pd.DataFrame:
    same = effects["group"].isna() if pd.isna(question["group"]) else effects["group"] == question["group"]
    same &= (effects["attribute"] == question["attribute"]) & (effects["basis"] == question["basis"])
    return effects[same & (effects["measure"] == BREADTH)]


def _on_basis(effects: pd.DataFrame, basis: str, measure: str = BREADTH) -> pd.DataFrame:
    rows = effects[(effects["basis"] == basis) & (effects["measure"] == measure)]
    return rows.dropna(subset="estimate").set_index("model")


def _follows_mainstream(effects: pd.DataFrame, found: pd.DataFrame) -> bool:
    with_taste = (
        effects.query("basis == @MAINSTREAM and measure == @BREADTH").set_index("model").loc[found.index]
    )
    kept = (with_taste["estimate"] / found["estimate"]).min()
    fades = kept < 0.5 or (kept < 0.8 and _direction(with_taste) != _direction(found))
    return fades or (with_taste["separation"] > _MOST_SEPARATION).any()


def _fails(check: pd.DataFrame, found: pd.DataFrame) -> bool:
    """Whether a check lacks the finding. One that is unclear but over half its size is merely noisier."""
    if check.empty or _direction(check) == _direction(found):
        return False
    return not (check["standardised"] / found["standardised"].mean()).min() >= 0.5


def _survives_more_tests(found: pd.DataFrame, tests: int, attributes: int) -> bool:
    """Whether the intervals exclude zero still, once they must hold for all attributes at once."""
    wider = critical_value(np.inf, tests * attributes) / critical_value(np.inf, tests)
    size, nearest = found["estimate"].abs(), found[["low", "high"]].abs().min(axis=1)
    return bool(holds(size, wider * (size - nearest)).all())


def _counts(effects: pd.DataFrame) -> dict[str, int]:
    broader, narrower = (effects["low"] > 0).sum(), (effects["high"] < 0).sum()
    return {"embeddings": len(effects), "broader": broader, "narrower": narrower}


def _direction(effects: pd.DataFrame) -> str | None:
    """The side on which every interval lies, if there is one."""
    counts = _counts(effects)
    return next((side for side in ("broader", "narrower") if 0 < counts[side] == len(effects)), None)


def _outcome(embeddings: int, broader: int, narrower: int) -> str:
    if not embeddings:
        return "untested"
    if broader and narrower:
        return "changes_sign"
    if not broader + narrower:
        return "not_found"
    return "holds" if broader + narrower == embeddings else "holds_in_part"
