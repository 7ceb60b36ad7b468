"""What the summary across datasets reads and writes. It loads no numpy."""

from typing import Any

from hopscope.config.parsing import origin_of
from hopscope.pipeline.plan import EMBEDDING, Plan


def summary_tables(plan: Plan) -> dict[str, str]:
    """The summary's parquet files, by their stem. A leaderboard takes two datasets."""
    stems = ("cost", "leaderboard") if len(_own_datasets(plan)) > 1 else ("cost",)
    return {stem: f"{plan.results}/{stem}.parquet" for stem in stems}


def paper_tables(plan: Plan) -> list[str]:
    """The stems of the tables for a paper: those of the summary, and one for each use that is on."""
    uses = (use.name for dataset in plan.config.datasets for use in plan.config.uses_of(dataset))
    return [*summary_tables(plan), *dict.fromkeys(uses)]


def trainings(plan: Plan) -> list[dict[str, Any]]:
    """Each embedding that is trained on a whole dataset, with the stems of the `jobs` that make it."""
    found = []
    for dataset in _own_datasets(plan):
        for names in plan.candidates(dataset):
            if plan.config.models[names["model"]].method != "file":  # what those cost is not known
                walks = [path.removeprefix(f"{plan.results}/") for path in plan.walks_file(**names)]
                jobs = [EMBEDDING.format(**names), *(path.removesuffix(".npy") for path in walks)]
                found.append(names | {"jobs": jobs})
    return found


def graphs(plan: Plan) -> list[str]:
    return [name for name, entry in plan.config.datasets.items() if entry.kind == "edges"]


def _own_datasets(plan: Plan) -> list[str]:
    return [name for name in plan.config.datasets if name == origin_of(name)]
