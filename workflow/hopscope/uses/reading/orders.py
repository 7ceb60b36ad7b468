"""Which embedding leads each order, as a card with bars."""

from dataclasses import dataclass

import pandas as pd

from hopscope.core.words import ORDER_NAMES, decimal, with_and
from hopscope.measures.base import Row
from hopscope.proximity.settings import ORDERS
from hopscope.uses.reading.objections import FITTED, why_not
from hopscope.uses.reading.remarks import candidate_name


@dataclass(frozen=True)
class Bar:
    name: str
    share: float  # from 0 at chance to 1
    figure: str
    leads: bool  # is the best, or tied with it
    remark: str


@dataclass(frozen=True)
class Card:
    title: str
    pick: str
    bars: list[Bar]


def order_cards(summary: pd.DataFrame) -> list[Card]:
    cards, several = [], summary["distance"].nunique() > 1
    for order in ORDERS:
        rows = summary[summary["order"] == order].dropna(subset="merit").to_dict("records")
        bars = [_bar(row, several) for row in sorted(rows, key=lambda row: (not row["lead"], -row["merit"]))]
        leading = [bar.name for bar in bars if bar.leads]
        pick = f"{with_and(leading)}, tied" if len(leading) > 1 else next(iter(leading), "No pick")
        cards.append(Card(f"{ORDER_NAMES[order].capitalize()} ({order})", pick, bars))
    return cards


def suited_distance(rows: pd.DataFrame) -> str:
    """The best distance among one model's `rows` in one order, in words."""
    best, tied = (list(rows.loc[rows["distance_lead"] == lead, "distance"]) for lead in ("best", "tied"))
    return "".join(best or ["none"]) + (f", tied with {with_and(tied)}" if tied else "")


def _bar(row: Row, with_distance: bool) -> Bar:
    remark = FITTED if row["fitted_to_classes"] else "" if row["eligible"] else why_not(row)
    share, leads = min(max(row["merit"], 0), 1), row["lead"] in ("best", "tied")
    return Bar(candidate_name(row, with_distance), share, decimal(row["merit"]), leads, remark)
