"""The evidence for reading distances, as the report shows it."""

from functools import partial
from typing import Any

import pandas as pd

from hopscope.core.words import decimal
from hopscope.measures import registry
from hopscope.proximity.relations import RELATIONS, STRENGTHS, WORDING
from hopscope.proximity.settings import ORDERS
from hopscope.report import tables
from hopscope.report.figures import style
from hopscope.report.sections import Part, Section, Widget
from hopscope.uses.reading import USE, embedding_tables, remarks, score_tables
from hopscope.uses.reading.attraction_figure import model_attraction_figure
from hopscope.uses.reading.orders import order_cards
from hopscope.uses.reading.results import ReadingResults

_Embedding = tuple[str, str]  # a model and a distance
_INTRODUCTION = (
    "The data is a network of nodes, and two nodes can be tied in three ways, called orders: by a direct "
    "link (S), by shared neighbours (P), or by neighbourhoods that resemble each other (H). In each order, "
    "ties fall in four classes from weak (W1) to strong (W4), and W0 is no tie. A distance can be read if it "
    "tells these classes apart. The score {label} is {meaning}. It is measured from one node at a time, "
    "the target, to all others, and comes from the paper by Shakespeare and Roth (arXiv 2401.08236)."
)
_ATTRACTION = (
    "A class has an attraction above 0 if it lies closer to the target than pairs do in general. Each shape "
    "covers the middle 99% of the targets, with its median and quartiles. Shapes that climb from W1 to W4 "
    "without overlap mean that distance tells the strength of a tie. In P and H, W0 can hold closer ties."
)
_PLACEMENT = (
    "A node's placement is 1 if its stronger ties always lie closer than its weaker ones, 0 if distance says "
    "nothing about them, and −1 if they are reversed. Its degree is its number of direct links."
)


def rows_of(table: pd.DataFrame, **wanted: str) -> pd.DataFrame:
    for column, value in wanted.items():
        table = table[table[column] == value]
    return table


def reading_sections(results: ReadingResults) -> list[Section]:
    """For one dataset."""
    summary, main = results.summary, registry.headline()
    verdict = rows_of(results.verdicts, use="reading").iloc[0]
    embeddings = sorted(
        set(zip(summary["model"], summary["distance"], strict=True)),
        key=lambda embedding: (embedding != (verdict["model"], verdict["distance"]), embedding),
    )
    first_seed = " All of this is of the first seed." if summary["seeds"].max() > 1 else ""
    scores = [score_tables.overview(summary, with_remarks=False), score_tables.detail(summary)]
    if summary["distance"].nunique() > 1:
        scores.append(embedding_tables.distance_table(summary))
    deciding = [one for row in summary.to_dict("records") for one in remarks.deciding_columns(row)]
    standing = {
        "cards": order_cards(summary, results.scores, verdict),
        "stand_ins": {one.label: one.meaning for one in deciding if one != main},
        "has_chance": summary["permutations"].any(),
        "warnings": remarks.warnings_of(summary),
    }
    parts: list[Part] = [
        _INTRODUCTION.format(label=main.label, meaning=main.meaning),
        Widget("orders.html", standing),
        Section("Every score (Table 2)", scores),
        *(
            []
            if tables.searched(results.grid).empty
            else [Section("Every setting that was tried", [tables.grid_table(results.grid)])]
        ),
        Section(
            "How close each class of ties lies", [_ATTRACTION + first_seed, _attraction(results, embeddings)]
        ),
        Section(
            "The worst-placed nodes",
            [
                _PLACEMENT + first_seed,
                *(_placement(results, *one, one == embeddings[0]) for one in embeddings),
            ],
        ),
    ]
    decoder: list[Part] = [
        "How two nodes at a given distance are related. A pair counts in its first order only." + first_seed,
        _decoder(results.decoders, embeddings),
        Section("How far these answers hold", [embedding_tables.calibration_table(results.decoders)]),
    ]
    return [Section(USE.title, parts), Section("Try a distance", decoder)]


def _attraction(results: ReadingResults, embeddings: list[_Embedding]) -> Widget:
    figures = {}
    for model, distance in embeddings:
        own = (
            rows_of(table, model=model, distance=distance) for table in (results.attraction, results.summary)
        )
        figures[f"{model}, {distance}"] = partial(model_attraction_figure, *own)
    return Widget("gallery.html", {"subject": "Attraction per order and class", "figures": figures})


def _placement(results: ReadingResults, model: str, distance: str, is_first: bool) -> Section:
    nodes, slices = (
        rows_of(one, model=model, distance=distance) for one in (results.nodes, results.node_summary)
    )
    parts: list[Part] = [*embedding_tables.placement_tables(nodes, slices)] or [
        "No node has ties in two classes."
    ]
    return Section(f"{model}, {distance}: mean {decimal(nodes['placement'].mean())}", parts, open=is_first)


def _decoder(decoders: pd.DataFrame, embeddings: list[_Embedding]) -> Widget:
    colours = (*style.ORDER_COLOURS.values(), style.CLASS_COLOURS[0])
    content = {
        "relations": {WORDING[relation]: colour for relation, colour in zip(RELATIONS, colours, strict=True)},
        "embeddings": [
            {
                "name": f"{model}, {distance}",
                "distance": distance,
                "bands": _bands(rows_of(decoders, model=model, distance=distance), distance),
            }
            for model, distance in embeddings
        ],
    }
    return Widget("decoder.html", content)


def _bands(rows: pd.DataFrame, distance: str) -> list[dict[str, Any]]:
    """`shares` has a list per relation, with an entry per class."""
    least = -float("inf") if distance == "dot" else 0.0  # rounding puts equal vectors just below 0
    bands = []
    for row in rows.to_dict("records"):
        by_class = [[row[f"p_{order}_W{strength + 1}"] for strength in range(STRENGTHS)] for order in ORDERS]
        bands.append(
            {
                "from": max(row["distance_from"], least),
                "to": max(row["distance_to"], least),
                "closer": round(row["percentile_from"] / 100, 7),
                "pairs": row["pairs"],
                "shares": [[round(share, 5) for share in own] for own in (*by_class, [row["p_unrelated"]])],
            }
        )
    # No distance falls in a band without width, unless it is the last.
    first, *others = [band for band in bands[:-1] if band["to"] > band["from"]] + bands[-1:]
    return [first | {"closer": 0}, *others]
