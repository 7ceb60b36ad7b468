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
    "Two {noun}s can be tied in three ways: by a direct link (S), by sharing neighbours (P), or by having "
    "neighbourhoods that resemble each other, which is a higher-order tie (H). A distance can be read if "
    "{noun}s with a stronger tie lie closer. Each card ranks the embeddings for one kind of tie. Its bars "
    "run from 0 at chance to 1, and its text gives the scores before that allowance for chance."
)
_TERMS = (
    "The three kinds of tie are called orders. In each order, ties fall in four classes from weak (W1) to "
    "strong (W4), and W0 is no tie. Each {noun} is measured against all others. The score I comes from "
    "the paper by Shakespeare and Roth (arXiv 2401.08236)."
)
_FILTERED = (
    " The degree filter kept the {noun}s that had {gamma:.0f} links or more. A degree here counts only links "
    "to the {noun}s that were kept, so it can be under {gamma:.0f}."
)
_ATTRACTION = (
    "Each {noun}'s ties fall in classes from weak (W1) to strong (W4), and W0 is no tie. A class has an "
    "attraction above 0 if its members lie closer to that {noun} than {noun}s do in general. Each shape "
    "covers the middle 99% of the {noun}s, with its median and quartiles. Shapes that climb from W1 to W4 "
    "without overlap mean that distance tells the strength of a tie. In P and H, W0 can hold closer ties."
)
_PLACEMENT = (
    "Each {noun} has a placement: 1 if its stronger ties always lie closer than its weaker ones, 0 if "
    "distance says nothing about them, and −1 if they are reversed. Its degree is how many links it has."
)


def rows_of(table: pd.DataFrame, **wanted: str) -> pd.DataFrame:
    for column, value in wanted.items():
        table = table[table[column] == value]
    return table


def reading_sections(results: ReadingResults, noun: str = "node") -> list[Section]:
    """One dataset's sections. `noun` is what its nodes are called."""
    summary, gamma = results.summary, results.networks["gamma"].astype(float).max()
    scored = summary[["unscorable" not in codes for codes in summary["cautions"]]]
    verdict = rows_of(results.verdicts, use="reading").iloc[0]
    embeddings = sorted(
        set(zip(scored["model"], scored["distance"], strict=True)),
        key=lambda embedding: (embedding != (verdict["model"], verdict["distance"]), embedding),
    )
    first_seed = " These figures are those of each model's first seed." if summary["seeds"].max() > 1 else ""
    scores: list[Part] = [
        _TERMS.format(noun=noun),
        score_tables.overview(summary, with_remarks=False),
        score_tables.detail(summary),
    ]
    if summary["distance"].nunique() > 1:
        scores.append(embedding_tables.distance_table(summary))
    deciding = [one for row in summary.to_dict("records") for one in remarks.deciding_columns(row)]
    terms = [*deciding, registry.columns()["placement"]] if deciding else []
    standing = {
        "cards": order_cards(summary, results.scores, verdict),
        "terms": {remarks.prose_name(one): one.meaning.replace("node", noun) for one in terms},
        "has_chance": summary["permutations"].any(),
        "warnings": remarks.warnings_of(summary, noun=noun),
    }
    parts: list[Part] = [
        _INTRODUCTION.format(noun=noun),
        Widget("orders.html", standing),
        Section("Every score (Table 2)", scores),
    ]
    if not tables.searched(results.grid).empty:
        parts.append(Section("Every setting that was tried", [tables.grid_table(results.grid)]))
    if not embeddings:
        return [Section(USE.title, parts)]
    placement = _PLACEMENT + _FILTERED if pd.notna(gamma) else _PLACEMENT
    parts += [
        Section(
            "How close each class of ties lies",
            [_ATTRACTION.format(noun=noun) + first_seed, _attraction(results, embeddings)],
        ),
        Section(
            f"The worst-placed {noun}s",
            [
                placement.format(noun=noun, gamma=gamma) + first_seed,
                *(_placement(results, *one, one == embeddings[0], noun) for one in embeddings),
            ],
        ),
    ]
    decoder: list[Part] = [
        f"Type a distance to see how two {noun}s that far apart are usually related. Each pair counts under "
        f"its closest kind of tie only.{first_seed}",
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


def _placement(results: ReadingResults, model: str, distance: str, is_first: bool, noun: str) -> Section:
    nodes, slices = (
        rows_of(one, model=model, distance=distance) for one in (results.nodes, results.node_summary)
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


def _bands(rows: pd.DataFrame, distance: str) -> list[dict[str, Any]]:
    """The decoder's bands for its widget. `shares` has a list per relation, with an entry per class."""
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
