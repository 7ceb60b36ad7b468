"""Recommending and diversity in a run: each job's results gathered into tables, verdicts and sections."""

import logging
from pathlib import Path
from typing import Any

import pandas as pd

from hopscope.comparison.verdicts import Verdict
from hopscope.config.diversity import DiversityConfig
from hopscope.io.attributes import read_attributes
from hopscope.io.store.files import files_in, load_table
from hopscope.io.store.interactions import load_interactions
from hopscope.io.store.networks import load_network
from hopscope.io.store.splits import load_queries
from hopscope.measures.diversity.embedding import Measured
from hopscope.measures.diversity.profiles import profiles_of
from hopscope.measures.retrieval.settings import RANKED, RetrievalSettings
from hopscope.pipeline.plan import DIVERSITY_TABLES, RETRIEVAL_TABLES
from hopscope.report.sections import Section
from hopscope.uses.diversity import sections as diversity
from hopscope.uses.diversity.results import DiversityResults, compare_diversity
from hopscope.uses.recommending import sections as recommending
from hopscope.uses.recommending.comparison import compare_recommenders

Tables = dict[str, pd.DataFrame]  # by their file's stem


def gather_recommending(
    results: Path, runs: pd.DataFrame, inputs: Any, settings: dict[str, Any]
) -> tuple[Tables, Verdict]:
    """`runs` are one dataset's scores. Under a held-out measure, the grid point is chosen afresh per half."""
    dataset, select_by = runs["dataset"].iloc[0], settings["select_by"]
    runs = (runs if select_by in RANKED else runs[runs["selected"]]).drop_duplicates("retrieval")
    retrieved = [
        load_table(results / run["retrieval"] / "ranks.parquet").assign(
            **run[["model", "point", "params", "seed"]].to_dict()
        )
        for _, run in runs.iterrows()
    ]
    found = compare_recommenders(
        load_queries(inputs[f"queries {dataset}"]),
        [*retrieved, *map(load_table, inputs[f"baselines {dataset}"])],
        RetrievalSettings(**settings["retrieval"]),
        select_by=select_by if select_by in RANKED else "ndcg",
        seen=settings["seen"],
        groups=load_table(inputs[f"labels {dataset}"][0]).set_index("id")["group"].dropna(),
    )
    return {stem: getattr(found, name) for stem, name in RETRIEVAL_TABLES.items()}, found.verdict


def gather_diversity(
    results: Path, runs: pd.DataFrame, inputs: Any, settings: dict[str, Any]
) -> tuple[Tables, Verdict]:
    """Of each model's selected point under cosine, or else under the first distance."""
    dataset, options = runs["dataset"].iloc[0], DiversityConfig(**settings["options"])
    chosen = (
        runs[runs["selected"]].dropna(subset="diversity").sort_values("distance").drop_duplicates("model")
    )
    measured = {
        run.model: Measured(
            *(load_table(results / run.diversity / f"{name}.parquet") for name in Measured._fields)
        )
        for run in chosen.sort_values("model").itertuples()
    }
    interactions, network = inputs[f"owners {dataset}"]
    profiles, attributes = profiles_of(load_interactions(interactions)), None
    if options.by:
        attributes, notes = read_attributes(
            files_in(inputs[f"attributes {dataset}"]), options.by, profiles.owners
        )
        for note in notes:
            logging.getLogger(__name__).warning("%s: %s", dataset, note)
    known = {"labels": load_table(inputs[f"labels {dataset}"][0]), "network": load_network(network)}
    study = compare_diversity(
        profiles, measured, options, **known, attributes=attributes, context=settings["context"]
    )
    return {stem: getattr(study, name) for stem, name in DIVERSITY_TABLES.items()}, study.verdict


GATHERERS = {"recommending": gather_recommending, "diversity": gather_diversity}


def use_sections(
    results: Path, summary: pd.DataFrame, verdicts: pd.DataFrame, made: dict[str, list[str]]
) -> Any:
    """The report's sections by dataset and use. `made` names the datasets that each use was tested on."""
    sections: dict[str, dict[str, list[Section]]] = {}

    def stored(dataset: str, names: dict[str, str]) -> Tables:
        tables = {name: load_table(results / f"{stem}.parquet") for stem, name in names.items()}
        return {
            name: rows[rows.pop("dataset") == dataset].reset_index(drop=True) for name, rows in tables.items()
        }

    for dataset in made["recommending"]:
        tables, scores = stored(dataset, RETRIEVAL_TABLES), summary[summary["dataset"] == dataset]
        sections.setdefault(dataset, {})["recommending"] = recommending.sections(
            tables["table"], tables["slices"], scores
        )
    for dataset in made["diversity"]:
        study = DiversityResults(
            **stored(dataset, DIVERSITY_TABLES), verdict=verdict_of(verdicts, dataset, "diversity")
        )
        left_out = [Section("Owners left out", notes)] if (notes := diversity.notes(study)) else []
        sections.setdefault(dataset, {})["diversity"] = [*diversity.sections(study), *left_out]
    return sections


def verdict_of(verdicts: pd.DataFrame, dataset: str, use: str) -> Verdict:
    row = verdicts.set_index(["dataset", "use"], drop=False).loc[dataset, use].drop(["dataset", "sentence"])
    return Verdict(**row.where(row.notna(), None).to_dict() | {"tied": list(row["tied"])})
