"""An export, and the trial of smaller forms of it, in words."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hopscope.comparison.verdicts import Verdict
from hopscope.core.nouns import Nouns
from hopscope.core.words import count, decimal
from hopscope.io.provenance import Provenance
from hopscope.report.markup import Column, Strong, Table, as_terminal, wrapped
from hopscope.report.sections import Picture, Section
from hopscope.report.verdicts import Card
from hopscope.uses.serving.exported import Exported
from hopscope.uses.serving.recipes import ORIGINAL
from hopscope.uses.serving.settings import ServingSettings, ShrinkSettings
from hopscope.uses.serving.shrinking import Trial

_BITS = {"float16": "16 bits each", "SQ8": "8 bits each", "SQ4": "4 bits each"}


def way_of_ranking(settings: ServingSettings, nouns: Nouns, *, graph: bool = False) -> str:
    """How items are ranked, to follow a word such as "ranked"."""
    start = {
        "mean": f"the mean of each {nouns.basket}'s {nouns.item}s",
        "last": f"each {nouns.basket}'s last {nouns.item}",
        "user": f"each {nouns.basket}'s own vector",
    }[settings.query]
    start = f"each {nouns.item}'s own vector" if graph else start
    distance = "dot product" if settings.distance == "dot" else f"{settings.distance} distance"
    prior = f", with a popularity prior of {settings.prior:g}" if settings.prior else ""
    return f"by {distance} from {start}{prior}"


def export_text(found: Exported, nouns: Nouns, folder: Path | None = None, top: int | None = None) -> str:
    """What to do with an export, in memory or in a `folder`, and what it ranks by."""
    items, queries, points = "`items`", "`queries`", _export_points(found, nouns)
    if folder:
        items = str(folder / ("index.faiss" if found.recipe else "items.parquet"))
        queries = str(folder / "queries.parquet")
        files = f"{folder / 'query.json'} says how to make a new {nouns.basket}'s query."
        if found.recipe:
            files += f" The index's rows are those of {folder / 'items.parquet'}."
        if top:
            files += f" {folder / 'top.parquet'} has each {nouns.basket}'s top {top}."
        points.insert(-1, files)
    advice = f"Serve {items} by inner product, and search it with {queries}."
    return "\n".join([wrapped(advice), *(wrapped(f"- {point}") for point in points)])


def _export_points(found: Exported, nouns: Nouns) -> list[str]:
    points, way = found.points, way_of_ranking(found.settings, nouns, graph=found.queries.graph)
    items, baskets = int(points.offerable.sum()), int(points.answerable.sum())
    how = "exactly as `evaluate` does"
    if found.recipe and found.recipe != ORIGINAL:
        how = f"as nearly as the recipe {found.recipe.name} allows"
    lines = [
        f"The way of ranking is built into the vectors, so the index needs no other setting. It ranks "
        f"{count(items)} {nouns.item}s for {count(baskets)} {nouns.basket}s {way}, {how}."
    ]
    if not found.queries.repeats:
        lines.append(f"Drop each {nouns.basket}'s own {nouns.item}s from its results, as `evaluate` does.")
    if left_out := len(points.offerable) - items:
        lines.append(f"{count(left_out)} {nouns.item}(s) have no vector, and can never be offered.")
    if left_out := len(points.answerable) - baskets:
        lines.append(f"{count(left_out)} {nouns.basket}(s) have no vector to search with, and got no query.")
    return [*lines, "An export measures nothing: `evaluate` says how good this ranking is."]


def shrink_verdict(trial: Trial, settings: ShrinkSettings, nouns: Nouns, *, graph: bool = False) -> Verdict:
    table, chosen, allowed = trial.table, trial.chosen, f"{100 * settings.max_loss:g}%"
    original, quality = table.iloc[0], f"NDCG@{settings.k}"
    if chosen["recipe"] == ORIGINAL.name:
        answer = (
            f"Keep the vectors as they are, at {count(original['bytes'])} bytes each: this data cannot "
            f"confirm that any smaller form loses less than {allowed} of their quality."
        )
        certainty = f"The original scores {original['ndcg']:.3f} in {quality}."
    else:
        answer = (
            f"Store each {nouns.item} in {count(chosen['bytes'])} bytes instead of "
            f"{count(original['bytes'])}, by the recipe {chosen['recipe']}. That recipe keeps "
            f"{_in_words(chosen, original)}."
        )
        certainty = (
            f"With 95% confidence the recipe keeps at least {_rounded_down(chosen['ratio_low']):.1%} of the "
            f"quality of the top {settings.k}, where you allow a loss of {allowed}. That quality, "
            f"{quality}, goes from {original['ndcg']:.3f} to {chosen['ndcg']:.3f}, and "
            f"{chosen['overlap']:.0%} of the original's top {settings.k} are still offered."
        )
    promising = table[(table["bytes"] < chosen["bytes"]) & (table["ratio"] >= 1 - settings.max_loss)]
    if len(promising):
        smallest = promising.iloc[-1]
        certainty += (
            f" The recipe {smallest['recipe']}, at {count(smallest['bytes'])} bytes, may be good enough, but "
            "showing that takes more held-out rows."
        )
    coverage = (
        "Search speed, and other uses of the vectors, were not looked at. The figures are for "
        f"{count(trial.queries)} held-out {nouns.basket}s, ranked "
        f"{way_of_ranking(settings, nouns, graph=graph)}."
    )
    return Verdict("shrinking", chosen["recipe"], settings.distance, [], answer, certainty, coverage)


def recipe_table(table: pd.DataFrame, k: int, nouns: Nouns) -> Table:
    names = [Strong(f"{row.recipe} *") if row.chosen else row.recipe for row in table.itertuples()]
    table = table.assign(ratio_low=_rounded_down(table["ratio_low"]))
    headings = {"ndcg": f"NDCG@{k}", "ratio": "kept", "ratio_low": "at least"}
    columns = [
        Column("recipe", names, is_text=True),
        Column("bytes", [count(size) for size in table["bytes"]]),
    ]
    columns += [
        Column(heading, [decimal(value, 3) for value in table[key]]) for key, heading in headings.items()
    ]
    columns.append(Column("overlap", [decimal(value) for value in table["overlap"]]))
    notes = [
        f"* marks the choice. Bytes are for one {nouns.item}. Kept is a recipe's NDCG over the original's, "
        "and at least is a 95% bound on that, which holds for all recipes at once. Overlap is the share of "
        f"the original's top {k} that the recipe offers too.",
        "SVD32 keeps the 32 strongest directions. SQ4 stores each in 4 bits. PQ16x4 cuts a vector into 16 "
        "parts, and stores each part in 4 bits.",
    ]
    return Table("The recipes that were tried", columns, notes)


def shrink_text(verdict: Verdict, table: Table) -> str:
    sentences = [verdict.answer, f"- {verdict.certainty}", f"- {verdict.coverage}"]
    return "\n".join([*map(wrapped, sentences), "", as_terminal(table), *map(wrapped, table.notes)])


def shrink_page(
    verdict: Verdict, trial: Trial, settings: ShrinkSettings, nouns: Nouns, made_from: Provenance
) -> str:
    from hopscope.report.document import render_page
    from hopscope.uses.serving.figure import size_figure

    picture = Picture(
        "shrinking",
        lambda: size_figure(trial.table, settings, nouns),
        f"Bytes for each {nouns.item} against NDCG@{settings.k}, for every recipe.",
        "Each point is a recipe, and its whisker reaches down to the least NDCG that the held-out rows "
        "allow. The chosen recipe, with a ring, is the leftmost whose whisker stays above the dashed line.",
        lambda: size_figure(trial.table, settings, nouns, narrow=True),
    )
    section = Section("Size against quality", [picture, recipe_table(trial.table, settings.k, nouns)])
    return render_page("Shrinking an embedding", [Card("Shrinking", verdict)], [section], made_from)


def _rounded_down(bound: Any) -> Any:
    return np.floor(1000 * bound) / 1000


def _in_words(chosen: pd.Series, original: pd.Series) -> str:
    kept, width = chosen["dimensions"], original["dimensions"]
    dimensions = (
        f"all {width} numbers of a vector" if kept == width else f"the {kept} strongest of {width} directions"
    )
    codec = chosen["recipe"].rpartition(",")[2]
    return f"{dimensions}, at {_BITS.get(codec) or f'4 bits for every {kept // int(codec[2:-2])} of them'}"
