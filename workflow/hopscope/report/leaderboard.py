"""The summary across datasets, and what each model costs, as sections."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import pandas as pd

from hopscope.comparison.leaderboard import datasets_needed, model_rows
from hopscope.core.words import MISSING, count, decimal, with_and
from hopscope.report.markup import Column, Strong, Table
from hopscope.report.sections import Picture, Section

SUMMARY_TITLE = "Across the datasets"
_KINDS = {"baskets": "datasets of baskets", "graphs": "graphs", "": "datasets"}
_MARKS = {"tied": " =", "aside": " †"}
_MARK_NOTES = {
    "best": "Bold marks the pick.",
    "tied": "= marks a tie with it.",
    "aside": "† marks a model set aside.",
}


def summary_section(board: pd.DataFrame, titles: Mapping[str, str]) -> Section:
    """Each ranking's sentence, figure and table. `titles` names the uses."""
    parts = [
        Section(
            title, [summary_sentences(rows), *_rank_picture(rows, stem), _board_table(rows, title)], open=True
        )
        for title, stem, rows in rankings(board, titles)
    ]
    return Section(SUMMARY_TITLE, parts)


def rankings(board: pd.DataFrame, titles: Mapping[str, str]) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """The title, the figure's stem and the rows of each ranking."""
    for use, own in board.groupby("use", sort=False):
        for kind, rows in own.groupby("kind", sort=False):
            stem = f"ranks-{use}" + (f"-{kind}" if len(rows) < len(own) else "")
            yield f"{titles[str(use)]}, on {len(rows['members'].iloc[0])} {_KINDS[str(kind)]}", stem, rows


def summary_sentences(rows: pd.DataFrame) -> str:
    """What the datasets say together, from the rows of one ranking."""
    ranked, others = rows[rows["complete"]], rows[~rows["complete"]]
    wins = [f"{row.model} won {row.wins} of {row.datasets}" for row in others.itertuples() if row.wins]
    elsewhere = f" Of the models that ran on only some, {with_and(wins)}." if wins else ""
    if len(ranked) < 2:
        return f"Fewer than two models ran on every dataset, so none is tested.{elsewhere}"
    leader: Any = next(ranked.itertuples())
    firsts, needed = (
        ranked.loc[ranked["mean_rank"] == leader.mean_rank, "model"],
        datasets_needed(len(ranked)),
    )
    if leader.datasets < needed:
        tests = f"That may be luck, since telling {len(ranked)} models apart takes {needed} datasets."
    elif len(leader.tied_with):
        tests = f"{leader.model} is tied with {with_and(leader.tied_with)}."
    else:
        tests = "Its lead over every other model is significant."
    return (
        f"Of the {len(ranked)} models that ran on every dataset, {with_and(firsts)} "
        f"{'has' if len(firsts) == 1 else 'have'} the best mean rank, {leader.mean_rank:.1f}. "
        f"{tests}{elsewhere}"
    )


def _board_table(rows: pd.DataFrame, title: str) -> Table:
    best = rows["complete"] & (rows["mean_rank"] == rows.loc[rows["complete"], "mean_rank"].min())
    ranks = [
        Strong(decimal(rank)) if is_best else decimal(rank) if complete else f"({decimal(rank)})"
        for rank, is_best, complete in zip(rows["mean_rank"], best, rows["complete"], strict=True)
    ]
    level = rows["tied"].map({True: "yes", False: "no"}).where(rows["complete"], "not tested")
    columns = [
        Column("Model", _marked(rows), is_text=True),
        Column("Datasets", list(map(count, rows["datasets"]))),
        Column("Mean rank", ranks),
        Column("Wins", list(map(count, rows["wins"]))),
        Column("Tied for first", list(level)),
    ]
    notes = [
        f"The datasets are {with_and(rows['members'].iloc[0])}. A win is a verdict's pick. Ties are by "
        "Friedman's test and Wilcoxon's, with Holm's correction, at the 5% level."
    ]
    if not rows["complete"].all():
        notes.append("Brackets mark a model that ran on only some datasets.")
    return Table(f"{title}: mean ranks", columns, notes)


def standings_across(rows: pd.DataFrame, title: str) -> Table:
    """One use's deciding figure for each model and dataset, with the marks of its verdicts."""
    best = model_rows(rows)
    marks = best["lead"].where(best["caveat"] == "", "aside")
    texts = [
        Strong(decimal(value, 3)) if mark == "best" else decimal(value, 3) + _MARKS.get(mark, "")
        for value, mark in zip(best["value"], marks, strict=True)
    ]
    cells = dict(zip(zip(best["dataset"], best["model"], strict=True), texts, strict=True))
    models = best.sort_values(["baseline", "model"]).drop_duplicates("model")
    columns = [Column("Model", _marked(models), is_text=True)] + [
        Column(dataset, [cells.get((dataset, model), MISSING) for model in models["model"]])
        for dataset in rows["dataset"].unique()
    ]
    measures = rows.groupby("measure", sort=False)["dataset"].unique()
    notes = [
        f"{measure}, on {with_and(datasets)}." if len(measures) > 1 else f"{measure}."
        for measure, datasets in measures.items()
    ]
    return Table(
        title, columns, notes + [note for mark, note in _MARK_NOTES.items() if (marks == mark).any()]
    )


def _marked(rows: pd.DataFrame) -> list[str]:
    return list(rows["model"] + rows["baseline"].map({True: " (baseline)", False: ""}))


def _rank_picture(rows: pd.DataFrame, stem: str) -> list[Picture]:
    ranked = rows[rows["complete"]]
    if len(ranked) < 2:
        return []
    draw = partial(_draw_ranks, ranked)
    description = "The models along an axis of mean rank, with bars over those that cannot be told apart."
    caption = "Further left is better. A thick bar joins models that the tests cannot tell apart."
    return [Picture(stem, draw, description, caption)]


def cost_section(
    cost: pd.DataFrame, standings: pd.DataFrame, board: pd.DataFrame, titles: Mapping[str, str]
) -> Section:
    """The cost of training, and each use's quality against it."""
    parts: list[Table | Picture] = [cost_table(cost)]
    if panels := _quality_and_cost(cost, standings, board, titles):
        draw = partial(_draw_cost, panels)
        description = "For each use, each model's quality against the CPU seconds of its training."
        caption = (
            "Higher is better, and further left is cheaper. A filled point is a model that no cheaper model "
            "beats. A dotted line marks the best baseline."
        )
        parts.insert(0, Picture("cost", draw, description, caption))
    return Section("What each model costs", parts)


def cost_table(cost: pd.DataFrame) -> Table:
    totals = cost.groupby("model", as_index=False).agg(
        datasets=("dataset", "nunique"), seconds=("cpu_seconds", "sum"), megabytes=("peak_megabytes", "max")
    )
    totals = totals.sort_values(["datasets", "seconds"], ascending=[False, True])
    columns = [
        Column("Model", list(totals["model"]), is_text=True),
        Column("Datasets", list(map(count, totals["datasets"]))),
        Column("CPU seconds", [f"{seconds:,.1f}" for seconds in totals["seconds"]]),
        Column("Peak memory, MB", list(map(count, totals["megabytes"]))),
    ]
    notes = [
        "CPU seconds are summed over the datasets, for one seed, and include a model's walks and every point "
        "of its grid. Memory is that of the largest job, Python's own included. Time on a GPU is not counted."
    ]
    if cost["estimated"].any():
        notes.append(
            "For models that an older release trained, the time on the clock stands in for CPU time."
        )
    return Table("The cost of training", columns, notes)


def _quality_and_cost(
    cost: pd.DataFrame, standings: pd.DataFrame, board: pd.DataFrame, titles: Mapping[str, str]
) -> dict[str, pd.DataFrame]:
    """By a panel's title, each model's `quality` and `seconds`. Across datasets, quality is the mean rank."""
    found = []
    for title, _, rows in rankings(board, titles):
        points = rows[rows["complete"]].assign(quality=rows["mean_rank"], measure="mean rank", rises=False)
        found.append((title, rows["members"].iloc[0], points))
    for use, rows in standings.dropna(subset="value").groupby("use", sort=False):
        if rows["dataset"].nunique() == 1:
            points = model_rows(rows).assign(quality=rows["value"], rises=True)
            found.append((titles[str(use)], rows["dataset"], points))
    panels = {}
    for title, datasets, points in found:
        seconds = cost[cost["dataset"].isin(datasets)].groupby("model")["cpu_seconds"].sum()
        points = points.assign(seconds=points["model"].map(seconds).mask(points["baseline"]))
        if points["seconds"].count() and len(points) > 1:
            panels[title] = points
    return panels


def _draw_ranks(ranked: pd.DataFrame, *, narrow: bool = False) -> Any:
    from hopscope.report.figures.ranks import critical_difference_figure

    return critical_difference_figure(ranked, narrow=narrow)


def _draw_cost(panels: Mapping[str, pd.DataFrame], *, narrow: bool = False) -> Any:
    from hopscope.report.figures.cost import cost_figure

    return cost_figure(panels, narrow=narrow)
