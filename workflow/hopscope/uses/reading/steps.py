"""The steps of reading distances."""

from collections.abc import Mapping, Sequence
from functools import cache, partial

import numpy as np
import pandas as pd

from hopscope.comparison.verdicts import verdict_of, verdict_table
from hopscope.core.lazy import Lazy
from hopscope.core.notes import tell
from hopscope.io.vectors.matching import align
from hopscope.measures.own import own_column
from hopscope.measures.score import score_vectors
from hopscope.report import tables
from hopscope.report.sections import Section
from hopscope.uses.reading import USE, ReadingSettings
from hopscope.uses.reading.details import detail_table
from hopscope.uses.reading.map_nodes import map_table
from hopscope.uses.reading.maps import map_sections, with_map
from hopscope.uses.reading.results import RUN, ReadingResults, assemble_results, rank_models
from hopscope.uses.reading.sections import reading_sections
from hopscope.uses.reading.standing import reading_standings
from hopscope.uses.reading.verdict import catalogue_words
from hopscope.uses.values import Candidate, Dataset, Key, Outcome, Parts


def measure(data: Dataset, candidate: Candidate, settings: ReadingSettings) -> Parts:
    """One embedding's scores under one distance. The tables of details are made when they are asked for."""
    tell(*candidate.items.notes)
    aligned = align(data.classes.network.ids, candidate.items)
    scores, subject = score_vectors(
        data.classes, aligned.values, candidate.key.distance, settings, cross_checks=settings.cross_checks
    )
    details = {name: partial(detail_table, subject, name, data.labels) for name in USE.measuring.parts}
    details["map"] = partial(map_table, subject, data.classes, data.labels)
    own = {own_column(name).name: one.of(subject) for name, one in settings.measures.items()}
    return Lazy(details | {"scores": partial(scores.assign, extra_vectors=aligned.extra, **own)})


def compare(
    data: Dataset, prepared: Parts, measured: Mapping[Key, Parts], settings: ReadingSettings
) -> Outcome:
    scores = score_table(data, measured)
    nodes, items, row_share = data.catalogue
    coverage = catalogue_words(nodes, items, row_share, scores["extra_vectors"].max(), data.nouns.item)
    own = {name: own_column(name, one.higher_is_better) for name, one in settings.measures.items()}
    ranking = rank_models(
        scores, own.get(data.select_by or "", data.select_by), {data.name: coverage}, data.nouns
    )
    by_run = {(key.model, key.point, key.seed, key.distance): parts for key, parts in measured.items()}

    @cache
    def results() -> ReadingResults:
        networks, funnel = (table.assign(dataset=data.name) for table in (data.properties, data.funnel))
        return assemble_results(
            ranking,
            networks,
            funnel,
            lambda run, name: by_run[*run[["model", "point", "seed", "distance"]]][name],
        )

    def table(name: str) -> pd.DataFrame:
        return getattr(ranking if hasattr(ranking, name) else results(), name).drop(columns="dataset")

    outcome = Outcome(
        Lazy({name: partial(table, name) for name in USE.tables}),
        verdict_of(ranking.verdicts.iloc[0], pd.DataFrame()),
        reading_standings(ranking.summary),
    )
    return with_map(outcome, measured)


def score_table(data: Dataset, measured: Mapping[Key, Parts]) -> pd.DataFrame:
    """Every candidate's scores, after what tells the candidates apart."""
    rows = [parts["scores"].assign(dataset=data.name, **key._asdict()) for key, parts in measured.items()]
    scores = pd.concat(rows, ignore_index=True).drop(columns="seen")
    return scores[[*RUN, *scores.columns.drop(RUN)]]


def sections(outcome: Outcome) -> list[Section]:
    first, *later = reading_sections(results_of(outcome), outcome.nouns.item)
    return [first, *map_sections(outcome), *later]


def appendix(outcomes: Sequence[Outcome]) -> list[Section]:
    """The end of a report, which describes the networks of all its datasets."""
    networks, funnel = (
        pd.concat([one.tables[name].assign(dataset=one.dataset) for one in outcomes], ignore_index=True)
        for name in ("networks", "funnel")
    )
    parts = [
        Section("The networks (Table 1)", [tables.network_table(networks)]),
        Section("What each filter kept", [tables.funnel_table(funnel)]),
    ]
    return [Section("The data", parts)]


def results_of(outcome: Outcome) -> ReadingResults:
    named = {name: outcome.tables[name] for name in outcome.tables if name != "nearest"}
    named["verdicts"] = verdict_table([outcome.verdict])
    if "cautions" not in (summary := named["summary"]):  # format 1, whose other figures stand as they are
        named["summary"] = summary.assign(
            **dict.fromkeys(["decided_by", "lead", "distance_lead"], ""),
            **dict.fromkeys(["eligible", "fitted_to_classes"], False),
            merit=np.nan,
            permutations=summary["I_chance"].notna().astype(int),
            cautions=[[] for _ in range(len(summary))],
            caution_figures="{}",
        )
    return ReadingResults(**{name: table.assign(dataset=outcome.dataset) for name, table in named.items()})
