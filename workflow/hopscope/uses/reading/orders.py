"""Which embedding leads each order, in words and bars."""

from dataclasses import dataclass

import pandas as pd

from hopscope.core.words import ORDER_NAMES, decimal, interval, with_and
from hopscope.measures import registry
from hopscope.measures.base import Row
from hopscope.proximity.settings import ORDERS
from hopscope.uses.reading.objections import why_not
from hopscope.uses.reading.remarks import candidate_name, deciding_columns, prose_name
from hopscope.uses.reading.standing import FITTED, declared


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
    reasons: list[str]
    bars: list[Bar]


def order_cards(
    summary: pd.DataFrame, scores: pd.DataFrame | None = None, verdict: Row | None = None
) -> list[Card]:
    """One dataset's cards, each titled by its top bar. With `scores`, a card names a better grid point."""
    cards, several = [], summary["distance"].nunique() > 1
    for order in ORDERS:
        rows = summary[summary["order"] == order]
        # Those that cannot be chosen come last, so that the top bar is the one in the title.
        ranked = sorted(rows.to_dict("records"), key=lambda row: (not row["lead"], -_shown_merit(row)))
        pick, reasons = "None", [f"Every embedding is {_objections(rows)}."]
        if chosen := next((row for row in ranked if row["lead"] == "best"), None):
            pick, reasons = f"{chosen['model']}, {chosen['distance']}", _reasons(chosen, ranked, several)
            if verdict is not None and pd.isna(verdict["model"]):
                pick, reasons = "Cannot tell", _figures(chosen, several)
            if scores is not None:
                reasons += _better_point(chosen, scores[scores["order"] == order], several)
        bars = [_bar(row, several) for row in ranked if pd.notna(row["merit"])]
        cards.append(Card(f"{ORDER_NAMES[order].capitalize()} ({order})", pick, reasons, bars))
    return cards


def suited_distance(rows: pd.DataFrame) -> str:
    """The best distance among one model's `rows` in one order, in words."""
    best, tied = (list(rows.loc[rows["distance_lead"] == lead, "distance"]) for lead in ("best", "tied"))
    if not best:
        return f"none: {_objections(rows)}"
    return best[0] + (f", tied with {with_and(tied)}" if tied else "")


def _shown_merit(row: Row) -> float:
    return -1 if pd.isna(row["merit"]) else row["merit"]


def _reasons(chosen: Row, ranked: list[Row], with_distance: bool) -> list[str]:
    name, reasons = candidate_name(chosen, with_distance), []
    others = [row for row in ranked if row is not chosen]
    if tied := [candidate_name(row, with_distance) for row in others if row["lead"] == "tied"]:
        reasons.append(f"Here the data cannot tell {name} from {with_and(tied)}.")
    if worse := [candidate_name(row, with_distance) for row in others if row["lead"] == "worse"]:
        reasons.append(f"Here {name} is better than {with_and(worse) if len(worse) <= 2 else 'the rest'}.")
    reasons += [
        f"The model {candidate_name(row, with_distance)} scores higher, but is {why_not(row)}."
        for row in others
        if row["merit"] > chosen["merit"] and not (row["eligible"] or row["fitted_to_classes"])
    ]
    return reasons + _figures(chosen, with_distance)


def _figures(row: Row, with_distance: bool) -> list[str]:
    sentences, columns = [], deciding_columns(row)
    if row["merit"] < row["I_adjusted"] - 0.005 and columns == [registry.headline()]:
        columns.append(registry.columns()["placement"])  # which holds its merit down
    name = candidate_name(row, with_distance) + (f" at {row['point']}" if row["point"] else "")
    for column in columns:
        words = f"The {prose_name(column)} of {name} is {row[column.name]:.3f}"
        if pd.notna(row[f"{column.name}_low"]):
            words += f" (95% interval {interval(row[f'{column.name}_low'], row[f'{column.name}_high'])})"
        if column.chance and pd.notna(row[column.chance]):
            words += f", where shuffled vectors get {row[column.chance]:.2f}"
        sentences.append(f"{words}.")
    return sentences


def _better_point(chosen: Row, runs: pd.DataFrame, with_distance: bool) -> list[str]:
    """A sentence on any grid point that is far better in this order, since selection weighs all orders."""
    columns, better = deciding_columns(chosen), []
    for _, seeds in runs[~runs["selected"]].groupby(["model", "distance", "point"]):
        first, codes = seeds.iloc[0], [code for codes in seeds["cautions"] for code in codes]
        if registry.with_severity(codes, "unsound") or declared(first["method"]).fitted_to_classes:
            continue
        # Every seed's interval must lie above the chosen one's.
        lows = seeds.reindex(columns=[f"{one.name}_low" for one in columns]).min(skipna=False)
        if (
            first.get("node_set") == chosen.get("node_set")
            and (lows > [chosen[f"{one.name}_high"] for one in columns]).all()
        ):
            better.append((seeds[columns[0].name].mean(), first))
    if not better:
        return []
    value, row = max(better, key=lambda pair: pair[0])
    return [
        f"For this kind of tie alone, {candidate_name(row, with_distance)} at {row['point']} is better: "
        f"the {prose_name(columns[0])} is {value:.3f} against {chosen[columns[0].name]:.3f}."
    ]


def _bar(row: Row, with_distance: bool) -> Bar:
    remark = FITTED if row["fitted_to_classes"] else "" if row["eligible"] else why_not(row)
    share, leads = min(max(row["merit"], 0), 1), row["lead"] in ("best", "tied")
    return Bar(candidate_name(row, with_distance), share, decimal(row["merit"]), leads, remark)


def _objections(rows: pd.DataFrame) -> str:
    if not rows["decided_by"].any():
        return "not scored"
    competing = rows[~rows["fitted_to_classes"]].to_dict("records")
    return " or ".join(sorted(set(map(why_not, competing)))) or FITTED
