"""The steps of reading distances."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from hopscope.comparison.decision import Reason
from hopscope.core.lazy import Lazy
from hopscope.core.notes import tell
from hopscope.core.vectors import Vectors
from hopscope.data.halves import Replicability
from hopscope.io.vectors.matching import align
from hopscope.measures import registry
from hopscope.measures.merit import MERIT
from hopscope.measures.own import own_column
from hopscope.measures.score import score_vectors
from hopscope.measures.subject import Subject
from hopscope.proximity.classes import Proximities
from hopscope.report import tables
from hopscope.report.sections import Section
from hopscope.uses.reading import ReadingSettings
from hopscope.uses.reading.details import decoder_with_fresh, detail_table, summarise_nodes
from hopscope.uses.reading.fresh import replicability_reasons
from hopscope.uses.reading.map_nodes import map_table
from hopscope.uses.reading.maps import Layout, map_sections
from hopscope.uses.reading.results import Ranking, rank_models
from hopscope.uses.reading.sections import reading_sections
from hopscope.uses.reading.selection import RUN
from hopscope.uses.reading.verdict import reading_verdict
from hopscope.uses.values import Candidate, Dataset, Key, Outcome, Parts


def measure(data: Dataset, candidate: Candidate, settings: ReadingSettings) -> Parts:
    """One embedding's scores under one distance. The tables of details are made when they are asked for."""
    tell(*candidate.items.notes)
    scores, subject = _scored(data.classes, candidate.items, candidate, settings)
    details = {
        name: partial(detail_table, subject, name, data.labels) for name in ("attraction", "nodes", "decoder")
    }
    details["map"] = partial(map_table, subject, data.classes, data.labels)
    fresh = scores[:0]
    if candidate.half and _is_untouched(candidate, candidate.half) and data.fresh:
        fresh, on_fresh = _scored(data.fresh, candidate.half, candidate, settings)
        details["decoder"] = partial(decoder_with_fresh, subject, on_fresh)
    own = {own_column(name).name: one.of(subject) for name, one in settings.measures.items()}
    return Lazy(details | {"scores": partial(scores.assign, **own), "fresh": fresh.copy})


def _is_untouched(candidate: Candidate, half: Vectors) -> bool:
    """Whether the half's vectors never saw the fresh baskets. A function may just load finished ones."""
    if candidate.key.method != "python" or not len(half.values):
        return len(half.values) > 0
    return not np.array_equal(align(np.asarray(half.ids), candidate.items).values, half.values)


def _scored(
    classes: Proximities, vectors: Vectors, candidate: Candidate, settings: ReadingSettings
) -> tuple[pd.DataFrame, Subject]:
    ids, count = classes.network.ids, len(classes.network.ids)
    # A run's vectors are in the network's order already, and a million of them are not worth copying.
    in_order = np.array_equal(np.asarray(vectors.ids)[:count], ids)
    values = vectors.values[:count] if in_order else align(ids, vectors).values
    return score_vectors(
        classes, values, candidate.key.distance, settings, cross_checks=settings.cross_checks
    )


def compare(
    data: Dataset, prepared: Parts, measured: Mapping[Key, Parts], settings: ReadingSettings
) -> Outcome:
    own = {name: own_column(name, one.higher_is_better) for name, one in settings.measures.items()}
    select_by = (registry.columns() | own)[data.select_by or MERIT.name]
    fresh = _score_table(data, measured, "fresh")
    known = list(_known_reasons(data, fresh))
    ranking = rank_models(
        _score_table(data, measured, "scores"), select_by, known, None if fresh.empty else fresh
    )
    shown = _first_seeds(ranking, measured)

    def of_shown(part: str, derive: Callable[[pd.DataFrame], pd.DataFrame] = pd.DataFrame) -> pd.DataFrame:
        parts = {(key.model, key.distance): derive(measured[key][part]) for key in shown}
        return pd.concat(parts, names=["model", "distance"]).droplevel(-1).reset_index()

    ranked = ("scores", "grid", "summary", "comparisons")
    halved = data.replicability or Replicability()
    layout = Layout({key: measured[key] for key in shown})
    made: dict[str, Callable[[], pd.DataFrame]] = {
        **{name: partial(getattr(ranking, name).drop, columns="dataset") for name in ranked},
        "networks": lambda: data.properties.assign(
            replicability=halved.value, replicability_chance=halved.chance
        ),
        "funnel": lambda: data.funnel,
        "attraction": partial(of_shown, "attraction"),
        "nodes": lambda: of_shown("nodes").join(layout.places(), on="id"),
        "node_summary": partial(of_shown, "nodes", summarise_nodes),
        "decoders": partial(of_shown, "decoder"),
        "nearest": layout.nearest,
    }
    return Outcome(Lazy(made), reading_verdict(ranking.decision, data.nouns.item))


def _known_reasons(data: Dataset, fresh: pd.DataFrame) -> Iterator[Reason]:
    """What bears on the answer, whatever the embeddings."""
    if data.replicability:
        yield from replicability_reasons(data.replicability, set(fresh["method"]))
    nodes, items, _ = data.catalogue
    if items > nodes:
        yield Reason("catalogue", "limits", {"nodes": nodes, "items": int(items)})


def _first_seeds(ranking: Ranking, keys: Iterable[Key]) -> list[Key]:
    """The first seed of each selected grid point, in the decision's sequence."""
    by_seed = sorted(keys, key=lambda key: -key.seed)
    first = {(key.model, key.distance, key.point): key for key in by_seed}
    return [first[one.model, one.distance, one.point] for one in ranking.decision.ranked]


def _score_table(data: Dataset, measured: Mapping[Key, Parts], part: str) -> pd.DataFrame:
    """Every candidate's scores, after what tells the candidates apart."""
    rows = [parts[part].assign(dataset=data.name, **key._asdict()) for key, parts in measured.items()]
    scores = pd.concat(rows, ignore_index=True).drop(columns="seen")
    return scores[[*RUN, *scores.columns.drop(RUN)]]


def sections(outcome: Outcome) -> list[Section]:
    first, *later = reading_sections(outcome)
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
