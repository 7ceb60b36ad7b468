"""The summary across datasets, and what each model costs, as sections."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd

from hopscope.comparison.leaderboard import datasets_needed
from hopscope.core.words import MISSING, count, decimal, with_and
from hopscope.report.markup import Column, Strong, Table
from hopscope.report.sections import Picture, Section

SUMMARY_TITLE = "Across the datasets"
_RANKS = (
    "On each dataset the models are ranked by the figure that decides its verdict, and rank 1 is the best. "
    "A model that the verdict could not choose ranks behind those that it could. "
    "A baseline needs no embedding."
)
_TESTS = (
    "Models are told apart by Friedman's test and then Wilcoxon's signed-rank test, with Holm's correction, "
    "at the 5% level."
)


def summary_section(board: pd.DataFrame, titles: Mapping[str, str]) -> Section:
    """Each use's sentence, figure and table. `titles` names the uses."""
    parts: list[Section] = []
    for use, rows in board.groupby("use", sort=False):
        title = titles[str(use)]
        pictures, table = _rank_picture(rows, str(use)), leaderboard_table(rows, title)
        parts.append(Section(title, [summary_sentences(rows), *pictures, table], open=True))
    return Section(SUMMARY_TITLE, parts)


def summary_sentences(rows: pd.DataFrame) -> str:
    """What the datasets say together about one use, from its rows of the leaderboard."""
    ranked, partial_rows = rows[rows["complete"]], rows[~rows["complete"]]
    if len(ranked) < 2:
        return "No model can be ranked against another, since fewer than two models ran on every dataset."
    leader: Any = next(ranked.itertuples())
    firsts = ranked.loc[ranked["mean_rank"] == leader.mean_rank, "model"]
    text = (
        f"Over {leader.datasets} datasets, {with_and(firsts)} {'ranks' if len(firsts) == 1 else 'rank'} best "
        f"of {len(ranked)} models, with a mean rank of {leader.mean_rank:.1f}."
    )
    needed = datasets_needed(len(ranked))
    if leader.datasets < needed:
        text += (
            f" That order may be luck: {leader.datasets} datasets are too few for any difference to show, "
            f"since telling {len(ranked)} models apart takes at least {needed}."
        )
    elif len(leader.tied_with) == len(ranked) - 1:
        text += f" That order may be luck: the tests cannot tell {leader.model} from any other model."
    elif len(leader.tied_with):
        others = [model for model in ranked["model"] if model not in (leader.model, *leader.tied_with)]
        text += (
            f" The tests tell {leader.model} from {with_and(others)}, but not from "
            f"{with_and(leader.tied_with)}."
        )
    else:
        text += f" The tests tell {leader.model} from every other model."
    winners = partial_rows[partial_rows["wins"] > 0]
    if len(winners):
        wins = with_and(f"{row.model} won {row.wins} of {row.datasets}" for row in winners.itertuples())
        text += f" Of the models that ran on only some datasets, {wins}."
    return text


def leaderboard_table(rows: pd.DataFrame, title: str) -> Table:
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
    notes = [_RANKS, _TESTS]
    if not rows["complete"].all():
        notes.append(
            "A rank in brackets is that of a model that ran on only some datasets: the mean place that the "
            "model would take there, among the models that ran on all."
        )
    return Table(f"{title}: mean ranks across the datasets", columns, notes)


def standings_across(rows: pd.DataFrame, title: str) -> Table:
    """One use's deciding figure for each model and dataset, baselines included."""
    best = rows.sort_values("value", ascending=False).drop_duplicates(["dataset", "model"])
    best = best.assign(eligible=best["caveat"].fillna("") == "")
    top = best["value"].where(best["eligible"]).groupby(best["dataset"]).transform("max")
    texts = [
        Strong(decimal(value, 3)) if leads else decimal(value, 3) + ("" if eligible else " †")
        for value, leads, eligible in zip(best["value"], best["value"] == top, best["eligible"], strict=True)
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
    notes.append("Bold marks the highest figure on each dataset, whether or not its lead is beyond chance.")
    if not best["eligible"].all():
        notes.append("† marks a model that the dataset's verdict could not choose.")
    return Table(title, columns, notes)


def _marked(rows: pd.DataFrame) -> list[str]:
    return list(rows["model"] + rows["baseline"].map({True: " (baseline)", False: ""}))


def _rank_picture(rows: pd.DataFrame, use: str) -> list[Picture]:
    ranked = rows[rows["complete"]]
    if len(ranked) < 2:
        return []
    draw = partial(_draw_ranks, ranked)
    description = "The models along an axis of mean rank, with bars over those that cannot be told apart."
    caption = "Further left is better. A thick bar joins models that the tests cannot tell apart."
    return [Picture(f"ranks-{use}", draw, description, caption, partial(draw, narrow=True))]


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
            "beats. A dotted line marks the best baseline, which needs no embedding."
        )
        parts.insert(0, Picture("cost", draw, description, caption, partial(draw, narrow=True)))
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
    """By the use's title, each model's `quality` and `seconds`. Across datasets, quality is the mean rank."""
    panels = {}
    for use, rows in standings.dropna(subset="value").groupby("use", sort=False):
        if rows["dataset"].nunique() > 1:
            ranked = board[(board["use"] == use) & board["complete"]]
            points = ranked.assign(quality=ranked["mean_rank"], measure="mean rank", rises=False)
        else:
            best = rows.sort_values("value", ascending=False).drop_duplicates("model")
            points = best.assign(quality=best["value"], rises=True)
        seconds = cost[cost["dataset"].isin(rows["dataset"])].groupby("model")["cpu_seconds"].sum()
        points = points.assign(seconds=points["model"].map(seconds).mask(points["baseline"]))
        if points["seconds"].count() and len(points) > 1:
            panels[titles[str(use)]] = points
    return panels


def _draw_ranks(ranked: pd.DataFrame, *, narrow: bool = False) -> Any:
    from hopscope.report.figures.ranks import critical_difference_figure

    return critical_difference_figure(ranked, narrow=narrow)


def _draw_cost(panels: Mapping[str, pd.DataFrame], *, narrow: bool = False) -> Any:
    from hopscope.report.figures.cost import cost_figure

    return cost_figure(panels, narrow=narrow)
