"""The report's tables about single embeddings: distances, decoders and badly placed nodes."""

import pandas as pd

from hopscope.core.words import MISSING, ORDER_NAMES, count, decimal
from hopscope.proximity.settings import ORDERS
from hopscope.report.markup import Column, Table, filled
from hopscope.uses.reading.map_nodes import are_users
from hopscope.uses.reading.orders import suited_distance

WORST = 10


def distance_table(summary: pd.DataFrame) -> Table:
    """The distance that suits each of one dataset's models, in each order."""
    columns = [Column("Model", sorted(summary["model"].unique()), is_text=True)]
    for order in ORDERS:
        by_model = summary[summary["order"] == order].groupby("model")
        cells = [suited_distance(rows) for _, rows in by_model]
        columns.append(Column(f"{order}: {ORDER_NAMES[order]}", cells, is_text=True))
    note = "Each cell is the best distance, leaving out any under which the model cannot be used."
    return Table("Which distance suits which model", columns, [note], names=1)


def calibration_table(decoders: pd.DataFrame) -> Table:
    """How well one dataset's decoders predict the pairs that they were not fitted on."""
    rows = decoders.drop_duplicates(["model", "distance"])
    measures = {
        "Calibration error": "decoder_ece",
        "Log loss": "decoder_log_loss",
        "Base rates' log loss": "base_log_loss",
    }
    columns = [
        Column("Model", list(rows["model"]), is_text=True),
        Column("Distance", list(rows["distance"]), is_text=True),
        *(Column(name, [decimal(value, 4) for value in rows[key]]) for name, key in measures.items()),
        Column("Held-out pairs", list(rows["held_out_pairs"].map(count))),
    ]
    note = (
        "Calibration error is the expected gap between a stated probability and the observed share, for the "
        "relation where it is largest. A log loss below the base rates' means that distance is informative."
    )
    return Table("The decoders on pairs that they were not fitted on", columns, [note])


def placement_tables(nodes: pd.DataFrame, node_summary: pd.DataFrame, noun: str = "node") -> list[Table]:
    """One embedding's worst-placed nodes under one distance, then its placement by degree and by group."""
    placed = nodes[~are_users(nodes["id"])].dropna(subset="placement")
    if placed.empty:
        return []
    worst = placed.nsmallest(WORST, "placement")
    names = filled(
        Column(noun.capitalize(), list(worst["name"].fillna(worst["id"])), is_text=True),
        Column("Id", list(worst["id"].where(worst["id"] != worst["name"], "")), is_text=True),
        Column("Group", list(worst["group"].fillna(MISSING)), is_text=True),
        Column("Degree", list(worst["degree"].map(count))),
    )
    title = f"The {len(worst)} worst-placed of {count(len(placed))} {noun}s"
    tables = [Table(title, [*names, *_placements(worst)], names=1)]
    for by, rows in node_summary.groupby("by"):
        title = f"By {by}" if len(rows) <= WORST else f"By {by}: the worst {WORST} of {count(len(rows))}"
        shown = rows[:WORST]
        names = [
            Column(by.capitalize(), list(shown["value"]), is_text=True),
            Column(f"{noun.capitalize()}s", list(shown["nodes"].map(count))),
        ]
        tables.append(Table(title, [*names, *_placements(shown)]))
    return tables


def _placements(rows: pd.DataFrame) -> list[Column]:
    keys = {"Placement": "placement"} | {f"in {order}": f"placement_{order}" for order in ORDERS}
    return filled(*(Column(heading, list(rows[key].map(decimal))) for heading, key in keys.items()))
