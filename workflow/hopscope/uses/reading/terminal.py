"""The scores in brief, for a terminal."""

import pandas as pd

from hopscope.core.words import MISSING, ORDER_NAMES, decimal
from hopscope.measures import base, registry
from hopscope.proximity.settings import ORDERS
from hopscope.report.markup import Column, Table, as_terminal, wrapped
from hopscope.report.names import distinct_labels
from hopscope.uses.reading import remarks
from hopscope.uses.reading.objections import objection

_NAME_LETTERS = 32
_MARKS = {
    "tied": "cannot be told from the best",
    "fitted": "trained on what is measured here",
    "!": "not to be used there, as the warnings say",
}


def terminal_table(summary: pd.DataFrame, *, with_remarks: bool = True) -> str:
    """A line per embedding with the headline score, then any measures that decide in its place."""
    main, tables, meanings, marks = registry.headline(), [], {}, set()
    for dataset, own in summary.groupby("dataset"):
        rows = [row | {"mark": _mark(row, len(own) > len(ORDERS))} for row in own.to_dict("records")]
        by_order = {order: [row for row in rows if row["order"] == order] for order in ORDERS}
        scores, stand_ins = [], []
        for order, found in by_order.items():
            scores.append(_column(f"{ORDER_NAMES[order]} ({order})", found, main))
            for measure in dict.fromkeys([main, *remarks.deciding_columns(found[0])]):
                meanings[measure.label] = measure.meaning
                stand_ins += (
                    [_column(f"{measure.label} in {order}", found, measure)] if measure != main else []
                )
        names, distances = _names(by_order[ORDERS[0]]), own["distance"].unique()
        title = f"The score {main.label}" + (f" in {dataset}" if summary["dataset"].nunique() > 1 else "")
        title += f", by {distances[0]} distance" if len(distances) == 1 else ""
        tables.append(Table(title, [names, *scores]))
        tables += [Table("What decides where that score cannot", [names, *stand_ins])] if stand_ins else []
        marks |= {row["mark"] for row in rows}
    legend = [f"{label}: {meaning}." for label, meaning in meanings.items()]
    legend += ["In brackets is chance."] if summary["permutations"].any() else []
    legend += [f"{mark}: {meaning}." for mark, meaning in _MARKS.items() if mark in marks]
    notes = [" ".join(legend), *remarks.by_dataset(summary) * with_remarks]
    return "\n\n".join([*map(as_terminal, tables), "\n".join(map(wrapped, notes))]) + "\n"


def _names(rows: list[base.Row]) -> Column:
    several = len({row["distance"] for row in rows}) > 1
    labels = distinct_labels([row["model"] for row in rows], _NAME_LETTERS - len(" (euclidean)") * several)
    names = [remarks.candidate_name({**row, "model": labels[row["model"]]}, several) for row in rows]
    return Column("", names, is_text=True)


def _column(heading: str, rows: list[base.Row], measure: base.Metric) -> Column:
    return Column(heading, [_cell(row, measure) for row in rows], is_text=True)


def _cell(row: base.Row, measure: base.Metric) -> str:
    if pd.isna(row[measure.name]):
        return MISSING
    chance = f"({row[measure.chance]:.2f})" if measure.chance and pd.notna(row[measure.chance]) else ""
    mark = row["mark"] if row["mark"] == "!" or measure in remarks.deciding_columns(row) else ""
    return " ".join(filter(None, [decimal(row[measure.name], 3), chance, mark]))


def _mark(row: base.Row, compared: bool) -> str:
    if objection(row):
        return "!"
    if row["fitted_to_classes"]:
        return "fitted"
    tested = compared and pd.notna(row[f"{registry.headline().name}_low"]) and row["permutations"] > 0
    return row["lead"] if tested and row["lead"] in ("best", "tied") else ""
