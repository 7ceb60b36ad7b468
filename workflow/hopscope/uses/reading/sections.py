"""The evidence for reading distances, as the report shows it."""

from functools import partial
from typing import Any

import pandas as pd

from hopscope.core.words import decimal
from hopscope.measures.merit import FRESH_MERIT, MERIT
from hopscope.proximity.relations import RELATIONS, STRENGTHS, WORDING
from hopscope.proximity.settings import ORDERS
from hopscope.report import tables
from hopscope.report.figures import style
from hopscope.report.sections import Part, Section, Widget
from hopscope.uses.reading import USE, embedding_tables, score_tables
from hopscope.uses.reading.attraction_figure import model_attraction_figure
from hopscope.uses.reading.orders import order_cards
from hopscope.uses.values import Outcome, Parts

_Embedding = tuple[str, str]  # a model and a distance
_INTRODUCTION = (
    "Two {noun}s can be related by a direct link (S), by shared neighbours (P), or by similar neighbourhoods "
    "(H). Each card gives the {measure} for one of these orders: {meaning}."
)
_ATTRACTION = (
    "Ties fall in classes from weak (W1) to strong (W4), and W0 holds all other pairs. Attraction is above 0 "
    "where a class lies closer to a {noun} than the average pair does. Violins that climb from W1 to W4 "
    "without overlap mean that distance shows the strength of a tie."
)
_PLACEMENT = (
    "A {noun}'s placement is 1 if its stronger ties always lie closer than its weaker ones, 0 by chance, "
    "and −1 if they lie farther. Its degree is its number of links within the network."
)


def rows_of(table: pd.DataFrame, **wanted: str) -> pd.DataFrame:
    for column, value in wanted.items():
        table = table[table[column] == value]
    return table


def reading_sections(outcome: Outcome) -> list[Section]:
    found, noun = outcome.tables, outcome.nouns.item
    summary = found["summary"].assign(dataset=outcome.dataset)
    scored = summary[["unscorable" not in codes for codes in summary["cautions"]]]
    places = {(one.model, one.distance): place for place, one in enumerate(outcome.verdict.decision.ranked)}
    embeddings = sorted(
        set(zip(scored["model"], scored["distance"], strict=True)),
        key=lambda one: (places.get(one, len(places)), one),
    )
    first_seed = " These figures are those of each model's first seed." if summary["seeds"].max() > 1 else ""
    scores: list[Part] = [score_tables.overview(summary), score_tables.detail(summary, noun)]
    if summary["distance"].nunique() > 1:
        scores.append(embedding_tables.distance_table(summary))
    parts: list[Part] = [Section("Every score (Table 2)", scores, open=not outcome.verdict.model)]
    if outcome.verdict.model:
        measure, deciding = outcome.verdict.decision.measure.lower(), summary
        if measure == FRESH_MERIT.label.lower():
            deciding = summary.assign(merit=summary["merit_fresh"], cautions=summary["cautions_fresh"])
        introduction = _INTRODUCTION.format(noun=noun, measure=measure, meaning=MERIT.meaning)
        parts = [introduction, Widget("orders.html", order_cards(deciding)), *parts]
    if not tables.searched(grid := found["grid"].assign(dataset=outcome.dataset)).empty:
        parts.append(Section("Every setting that was tried", [tables.grid_table(grid)]))
    if not embeddings:
        return [Section(USE.title, parts)]
    parts += [
        Section(
            "How close each class of ties lies",
            [_ATTRACTION.format(noun=noun) + first_seed, _attraction(found, summary, embeddings)],
        ),
        Section(
            f"The worst-placed {noun}s",
            [
                _PLACEMENT.format(noun=noun) + first_seed,
                *(_placement(found, *one, one == embeddings[0], noun) for one in embeddings),
            ],
        ),
    ]
    decoder: list[Part] = [
        f"Type a distance to see how two {noun}s that far apart are usually related. Each pair counts under "
        f"its closest kind of tie only.{first_seed}",
        _decoder(found["decoders"], embeddings),
    ]
    if not (own := found["decoders"][~_has_fresh(found["decoders"])]).empty:
        decoder.append(Section("Calibration", [embedding_tables.calibration_table(own)]))
    return [Section(USE.title, parts), Section("Try a distance", decoder)]


def _attraction(found: Parts, summary: pd.DataFrame, embeddings: list[_Embedding]) -> Widget:
    figures = {}
    for model, distance in embeddings:
        own = (rows_of(table, model=model, distance=distance) for table in (found["attraction"], summary))
        figures[f"{model}, {distance}"] = partial(model_attraction_figure, *own)
    return Widget("gallery.html", {"subject": "Attraction per order and class", "figures": figures})


def _placement(found: Parts, model: str, distance: str, is_first: bool, noun: str) -> Section:
    nodes, slices = (
        rows_of(found[name], model=model, distance=distance) for name in ("nodes", "node_summary")
    )
    parts: list[Part] = [*embedding_tables.placement_tables(nodes, slices, noun)] or [
        f"No {noun} has ties of two strengths."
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


def _has_fresh(decoders: pd.DataFrame) -> pd.Series:
    return decoders.reindex(columns=["p_direct_fresh"])["p_direct_fresh"].notna()


def _bands(rows: pd.DataFrame, distance: str) -> list[dict[str, Any]]:
    """The decoder's bands for its widget. `shares` has a list per relation, with an entry per class."""
    least = -float("inf") if distance == "dot" else 0.0  # rounding puts equal vectors just below 0
    bands, suffix = [], "_fresh" if _has_fresh(rows).all() else ""
    for row in rows.to_dict("records"):
        by_class = [[row[f"p_{order}_W{n + 1}{suffix}"] for n in range(STRENGTHS)] for order in ORDERS]
        by_class.append([row[f"p_unrelated{suffix}"]])
        bands.append(
            {
                "from": max(row["distance_from"], least),
                "to": max(row["distance_to"], least),
                "closer": round(row["percentile_from"] / 100, 7),
                "shares": [[round(share, 5) for share in own] for own in by_class],
                "trained": [round(row[f"p_{relation}"], 3) for relation in RELATIONS] if suffix else None,
            }
        )
    # No distance falls in a band without width, unless it is the last.
    first, *others = [band for band in bands[:-1] if band["to"] > band["from"]] + bands[-1:]
    return [first | {"closer": 0}, *others]
