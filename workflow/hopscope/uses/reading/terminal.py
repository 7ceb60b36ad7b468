"""The scores in brief, for a terminal."""

import pandas as pd

from hopscope.core.words import MISSING, ORDER_NAMES, decimal, figure
from hopscope.measures import registry
from hopscope.measures.base import Metric, Row
from hopscope.measures.merit import MERIT
from hopscope.measures.own import own_columns
from hopscope.proximity.settings import ORDERS
from hopscope.report.markup import Column, Table, as_terminal, wrapped
from hopscope.report.names import distinct_labels
from hopscope.uses.reading import remarks
from hopscope.uses.reading.objections import objection

_NAME_LETTERS = 32
_HEADINGS = {order: f"{name} ({order})" for order, name in ORDER_NAMES.items()}
_MARKS = {
    "tied": "The data cannot tell a tied embedding from the best.",
    "fitted": "A fitted embedding was trained on this test, and does not compete.",
    "!": "A figure with ! does not count, for a reason that the answer or a warning gives.",
}


def terminal_table(summary: pd.DataFrame, *, with_remarks: bool = True, noun: str = "node") -> str:
    """A line per embedding with its merit in each order, then the measures that merit comes from."""
    tables, measures, marks = [], list[Metric](), set()
    for dataset, own in summary.groupby("dataset"):
        ordered = own.sort_values("overall", ascending=False, kind="stable") if "overall" in own else own
        rows = [row | {"mark": _mark(row, len(own) > len(ORDERS))} for row in ordered.to_dict("records")]
        place = f" in {dataset}" if summary["dataset"].nunique() > 1 else ""
        if own["distance"].nunique() == 1:
            place += f", by {own['distance'].iloc[0]} distance"
        firsts = [row for row in rows if row["order"] == ORDERS[0]]
        names = _names(firsts)
        for title, shown in _contents(own, place).items():
            columns = [_column(heading, rows, *where) for heading, where in shown.items()]
            tables.append(Table(title, [names, *columns]))
            measures += [measure for _, measure in shown.values()]
        if theirs := own_columns(own.columns):
            columns = [Column(one.label, [figure(row[one.name]) for row in firsts]) for one in theirs]
            tables.append(Table(f"Your own measures{place}", [names, *columns]))
        marks |= {row["mark"] for row in rows}
    legend = [
        f"The {remarks.prose_name(measure)} is {measure.meaning.replace('node', noun)}."
        for measure in dict.fromkeys(measures)
    ]
    if summary["permutations"].any():
        legend.append("In brackets is what the same vectors get when they are shuffled.")
    legend += [meaning for mark, meaning in _MARKS.items() if mark in marks]
    notes = [" ".join(legend), *(remarks.by_dataset(summary, noun) if with_remarks else [])]
    return "\n\n".join([*map(as_terminal, tables), "\n".join(map(wrapped, notes))]) + "\n"


def _contents(summary: pd.DataFrame, place: str) -> dict[str, dict[str, tuple[str, Metric]]]:
    """One dataset's tables by title, each with the order and the measure under each of its headings."""
    main, contents = registry.headline(), {}
    if summary["permutations"].any():
        contents[f"Merit for each kind of tie{place}"] = {
            _HEADINGS[order]: (order, MERIT) for order in ORDERS
        }
    contents[f"The score {main.label}{place}"] = {_HEADINGS[order]: (order, main) for order in ORDERS}
    stand_ins = {
        f"{measure.label} in {row['order']}": (row["order"], measure)
        for row in summary.to_dict("records")
        for measure in remarks.deciding_columns(row)
        if measure != main
    }
    if stand_ins:
        contents["What merit comes from where that score cannot rank embeddings"] = stand_ins
    return contents


def _names(rows: list[Row]) -> Column:
    several = len({row["distance"] for row in rows}) > 1
    room = _NAME_LETTERS - len(" (euclidean)") if several else _NAME_LETTERS
    labels = distinct_labels([row["model"] for row in rows], room)
    names = [remarks.candidate_name({**row, "model": labels[row["model"]]}, several) for row in rows]
    return Column("", names, is_text=True)


def _column(heading: str, rows: list[Row], order: str, measure: Metric) -> Column:
    return Column(heading, [_cell(row, measure) for row in rows if row["order"] == order], is_text=True)


def _cell(row: Row, measure: Metric) -> str:
    if pd.isna(row[measure.name]):
        return MISSING
    chance = f"({row[measure.chance]:.2f})" if measure.chance and pd.notna(row[measure.chance]) else ""
    mark = row["mark"] if row["mark"] == "!" or measure == MERIT else ""
    return " ".join(filter(None, [decimal(row[measure.name], 3), chance, mark]))


def _mark(row: Row, compared: bool) -> str:
    if objection(row):
        return "!"
    if row["fitted_to_classes"]:
        return "fitted"
    tested = compared and pd.notna(row.get("merit_low")) and row["permutations"] > 0
    return row["lead"] if tested and row["lead"] in ("best", "tied") else ""
