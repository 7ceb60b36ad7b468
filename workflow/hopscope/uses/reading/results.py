"""All the results of a comparison, as the tables, figures and report take them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields

import pandas as pd

from hopscope.comparison.verdicts import verdict_table
from hopscope.core.nouns import GRAPH_NOUNS, Nouns
from hopscope.measures import registry
from hopscope.measures.base import Metric
from hopscope.measures.score import without_replicates
from hopscope.uses.reading.differences import compare_models, over_seeds
from hopscope.uses.reading.merit import with_merit
from hopscope.uses.reading.nodes import summarise_nodes
from hopscope.uses.reading.selection import CANDIDATE, mark_selected, rank_grid
from hopscope.uses.reading.standing import with_standing
from hopscope.uses.reading.verdict import reading_verdict

RUN = ["dataset", "model", "params", "point", "seed", "distance"]


@dataclass(frozen=True, eq=False)
class Ranking:
    scores: pd.DataFrame  # per dataset, model, grid point, seed, distance and order
    grid: pd.DataFrame  # per dataset, model, distance and grid point
    summary: pd.DataFrame  # per dataset, model, distance and order: the selected point over its seeds
    comparisons: pd.DataFrame  # per dataset, order and ordered pair of (model, distance)
    verdicts: pd.DataFrame  # per dataset and use


@dataclass(frozen=True, eq=False)
class ReadingResults(Ranking):
    """All the tables of reading distances, each with `dataset`.

    Those from `attraction` on are of each selected point's first seed.
    """

    networks: pd.DataFrame  # per order
    funnel: pd.DataFrame  # per filter step; empty for a graph that was scored as given
    attraction: pd.DataFrame  # per model, distance, target, order and class
    nodes: pd.DataFrame  # per model, distance and target
    node_summary: pd.DataFrame  # per model, distance and band of degrees or group
    decoders: pd.DataFrame  # per model, distance and band of distances, with its calibration


READING_TABLES = [field.name for field in fields(ReadingResults)]


def rank_models(
    scores: pd.DataFrame,
    select_by: str | Metric | None = None,
    catalogues: Mapping[str, str] | None = None,
    nouns: Nouns = GRAPH_NOUNS,
) -> Ranking:
    """Select each model's grid point, compare the models and give each dataset's verdict.

    `scores` has the columns of RUN, `method`, and those of `score_vectors`. `catalogues` says, by dataset,
    how much of the data its network holds.
    """
    scores = with_merit(scores[[*RUN, *scores.columns.drop(RUN)]])
    if not isinstance(select_by, Metric):
        select_by = registry.columns()[select_by] if select_by else registry.headline()
    grid = rank_grid(scores, select_by)
    scores = mark_selected(scores, grid)
    points = over_seeds(scores)
    selected = points.pop("selected")
    summary, unselected = with_standing(points[selected]), points[~selected]
    readings = {
        name: reading_verdict(
            rows, unselected[unselected["dataset"] == name], (catalogues or {}).get(name, ""), nouns.item
        )
        for name, rows in summary.groupby("dataset")
    }
    verdicts = verdict_table(readings.values())
    verdicts.insert(0, "dataset", list(readings))
    return Ranking(
        without_replicates(scores), grid, without_replicates(summary), compare_models(summary), verdicts
    )


def assemble_results(
    ranking: Ranking,
    networks: pd.DataFrame,
    funnel: pd.DataFrame,
    details: Callable[[pd.Series, str], pd.DataFrame],
) -> ReadingResults:
    """The ranking with its details, which `details(run, name)` gives as `detail_table` does."""
    shown = ranking.scores.query("selected").sort_values([*CANDIDATE, "seed"]).drop_duplicates(CANDIDATE)
    parts: dict[str, list[pd.DataFrame]] = {"attraction": [], "nodes": [], "node_summary": [], "decoders": []}
    for _, run in shown.iterrows():
        nodes = details(run, "nodes")
        tables = (details(run, "attraction"), nodes, summarise_nodes(nodes), details(run, "decoder"))
        for collected, table in zip(parts.values(), tables, strict=True):
            collected.append(table.assign(**run[CANDIDATE].to_dict())[[*CANDIDATE, *table.columns]])
    joined = {name: pd.concat(tables, ignore_index=True) for name, tables in parts.items()}
    return ReadingResults(**vars(ranking), networks=networks, funnel=funnel, **joined)
