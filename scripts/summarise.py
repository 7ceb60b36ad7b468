"""Gather every result, select grid points, compare the models and give the verdicts."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import pandas as pd

from hopscope.comparison.verdicts import Verdict, verdict_table
from hopscope.config.parsing import origin_of
from hopscope.io.store.files import load_table, save_table
from hopscope.pipeline.job import Job, run_job
from hopscope.pipeline.plan import DIVERSITY_TABLES, RETRIEVAL_TABLES
from hopscope.uses.reading.results import assemble_results, rank_models
from hopscope.uses.reading.store import save_study
from hopscope.uses.reading.verdict import catalogue_words

_UNTESTED = {
    "recommending": "Recommending was not tested. Add `holdout: true` to the dataset to test it.",
    "diversity": "Diversity was not measured. It needs baskets or plays, and `diversity: true`.",
}


def main(job: Job) -> None:
    results, datasets = Path(job.output.scores).parent, job.params.datasets
    networks = _by_dataset(dict(zip(datasets, map(load_table, job.input.properties), strict=True)))
    networks["network"] = "datasets/" + networks["dataset"] + "/network.npz"
    catalogues = {
        row.dataset: catalogue_words(row.nodes, row.catalogue_items, row.row_share)
        for row in networks.itertuples()
    }
    ranking = rank_models(_scores(job, results), job.params.select_by, catalogues)
    funnel = _by_dataset(dict(zip(datasets, map(load_table, job.input.funnels), strict=True)))
    study = assemble_results(
        ranking, networks, funnel, lambda run, name: load_table(results / run["details"] / f"{name}.parquet")
    )
    verdicts = pd.concat([study.verdicts, _other_uses(job, results, study.scores)])
    verdicts = verdicts.sort_values("dataset", kind="stable", ignore_index=True)
    scores = study.scores.drop(columns=["retrieval", "diversity"], errors="ignore")
    save_study(results, replace(study, scores=scores, verdicts=verdicts))


def _scores(job: Job, results: Path) -> pd.DataFrame:
    """A whole catalogue has no held-out rows of its own, and selects by those of its dataset."""

    def name(run: dict[str, str]) -> tuple[str, ...]:
        return origin_of(run["dataset"]), run["model"], run["params"], run["seed"], run["distance"]

    runs = job.params.runs
    held_out = {
        name(run): load_table(results / run["retrieval"] / "scores.parquet").iloc[0]
        for run in runs
        if "retrieval" in run
    }
    tables = (
        load_table(path).assign(**run, **held_out.get(name(run), {}))
        for path, run in zip(job.input.scores, runs, strict=True)
    )
    return pd.concat(tables, ignore_index=True)


def _other_uses(job: Job, results: Path, scores: pd.DataFrame) -> pd.DataFrame:
    """Saves their tables, and gives their verdicts."""
    tables: dict[str, dict[str, pd.DataFrame]] = {stem: {} for stem in RETRIEVAL_TABLES | DIVERSITY_TABLES}
    verdicts = []
    for dataset, use in product(dict.fromkeys(map(origin_of, job.params.datasets)), _UNTESTED):
        verdict = Verdict(use, None, None, [], _UNTESTED[use])
        if settings := job.params.uses[use].get(dataset):
            from hopscope.pipeline.uses import GATHERERS

            runs, inputs = scores[scores["dataset"] == dataset], dict(job.input.items())
            found, verdict = GATHERERS[use](
                results, runs, inputs, settings | {"select_by": job.params.select_by}
            )
            for stem, table in found.items():
                tables[stem][dataset] = table
        verdicts.append(verdict_table([verdict]).assign(dataset=dataset))
    for stem, parts in tables.items():
        (results / f"{stem}.parquet").unlink(missing_ok=True)  # of a use that the config no longer names
        if parts:
            save_table(results / f"{stem}.parquet", _by_dataset(parts))
    return pd.concat(verdicts)


def _by_dataset(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, names=["dataset", None]).reset_index("dataset").reset_index(drop=True)


if __name__ == "__main__":
    run_job(main, globals())
