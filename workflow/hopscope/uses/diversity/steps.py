"""The steps of measuring diversity."""

from collections.abc import Mapping

import pandas as pd

from hopscope.core.ids import listed
from hopscope.core.notes import tell
from hopscope.io.attributes import as_attributes, read_attributes
from hopscope.io.sources import Files
from hopscope.io.vectors.items import match_items
from hopscope.measures.diversity.embedding import Measured, measure_diversity
from hopscope.measures.diversity.profiles import Profiles, profiles_of
from hopscope.measures.diversity.references import network_of
from hopscope.measures.diversity.settings import DiversitySettings
from hopscope.report.sections import Section
from hopscope.uses.diversity import USE
from hopscope.uses.diversity import sections as report
from hopscope.uses.diversity.results import DiversityResults, compare_diversity
from hopscope.uses.values import Candidate, Dataset, Key, Outcome, Parts


def measure(data: Dataset, candidate: Candidate, settings: DiversitySettings) -> Parts:
    """Every owner's diversity under one embedding."""
    profiles, by_owner = data.once(_profiles), data.once(_attributes)[0] is not None
    return measure_diversity(
        profiles, match_items(profiles.items, candidate.items), settings, by_owner=by_owner
    )._asdict()


def compare(
    data: Dataset, prepared: Parts, measured: Mapping[Key, Parts], settings: DiversitySettings
) -> Outcome:
    profiles, (attributes, notes), labels = data.once(_profiles), data.once(_attributes), data.labels
    if len(labels) and not labels["id"][labels["group"].notna()].isin(profiles.items).any():
        tell(f"The labels give no item a group. Items have ids like {listed(profiles.items, 3)}.")
    results = compare_diversity(
        profiles,
        {key.model: Measured(**parts) for key, parts in measured.items()},
        settings,
        labels=labels if len(labels) else None,
        network=network_of(data.plays, settings.seed),
        attributes=attributes,
        context=data.context,
    )
    tell(*notes, *report.notes(results))
    return Outcome({name: getattr(results, name) for name in USE.tables}, results.verdict)


def sections(outcome: Outcome) -> list[Section]:
    return report.sections(results_of(outcome))


def results_of(outcome: Outcome) -> DiversityResults:
    return DiversityResults(**outcome.tables, verdict=outcome.verdict)


def _profiles(data: Dataset) -> Profiles:
    return profiles_of(data.plays)


def _attributes(data: Dataset) -> tuple[pd.DataFrame | None, list[str]]:
    """The table `by`, with a row per owner."""
    by, owners = data.supplied.get("by"), data.once(_profiles).owners
    if by is None:
        return None, []
    return (
        read_attributes(by.paths, by.options, owners)
        if isinstance(by, Files)
        else as_attributes(by, owners, "`by`")
    )
