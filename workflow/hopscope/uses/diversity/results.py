"""Every embedding's measurements, gathered into tables and a verdict."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hopscope.comparison.verdicts import Verdict
from hopscope.core.network import Network
from hopscope.measures.diversity.embedding import EQUAL, Measured
from hopscope.measures.diversity.profiles import Profiles
from hopscope.measures.diversity.references import group_rows, network_rows, reference_values
from hopscope.measures.diversity.settings import DiversitySettings
from hopscope.uses.diversity.findings import Attribute, effect_table, finding_table
from hopscope.uses.diversity.trust import agreement_table, embedding_table, trust_table
from hopscope.uses.diversity.verdict import diversity_verdict, sound_models


@dataclass(frozen=True, eq=False)
class DiversityResults:
    """docs/diversity.md describes the tables."""

    owners: pd.DataFrame
    sessions: pd.DataFrame
    contexts: pd.DataFrame
    embeddings: pd.DataFrame
    trust: pd.DataFrame
    agreement: pd.DataFrame
    effects: pd.DataFrame
    findings: pd.DataFrame
    omitted: pd.DataFrame  # each `attribute` and `group` that was not compared
    verdict: Verdict

    @property
    def measure(self) -> str | None:
        """The one that the verdict chose."""
        return next(iter(self.trust["measure"][self.trust["chosen"]]), None)


def compare_diversity(
    profiles: Profiles,
    measured: Mapping[str, Measured],
    settings: DiversitySettings,
    *,
    labels: pd.DataFrame | None = None,
    network: Network | None = None,
    attributes: pd.DataFrame | None = None,
    context: str = "context",
) -> DiversityResults:
    """`attributes` has a row per owner of `profiles`, and columns of floats or categories.

    `context` is the user's name for that column.
    """
    sample = profiles.sample(settings.seed)
    sampled = {model: own.owners.iloc[sample].reset_index(drop=True) for model, own in measured.items()}
    rows = {} if labels is None else {"groups": group_rows(profiles.items, labels)}
    rows |= {} if network is None else {"network": network_rows(profiles.items, network)}
    found = {name: reference_values(profiles, sample, own, settings.seed) for name, own in rows.items()}
    references = {name: values for name, values in found.items() if values is not None}

    embeddings = embedding_table(measured)
    trust = trust_table(measured, sampled, profiles.mainstream(sample), references)
    verdict, measure = diversity_verdict(embeddings, trust, sampled, references)
    trust["chosen"] = (trust["model"] == verdict.model) & (trust["measure"] == measure)

    compared = _attributes(profiles, measured, attributes, context)
    effects = effect_table(compared)
    omitted = [(attribute.name, group) for attribute in compared for group in attribute.groups()[1]]
    return DiversityResults(
        owners=_stacked({model: own.owners for model, own in measured.items()}),
        sessions=_stacked({model: own.sessions for model, own in measured.items()}),
        contexts=_stacked({model: own.contexts for model, own in measured.items()}),
        embeddings=embeddings,
        trust=trust,
        agreement=agreement_table(sampled),
        effects=effects,
        findings=finding_table(effects, sound_models(embeddings)),
        omitted=pd.DataFrame(omitted, columns=["attribute", "group"], dtype="str"),
        verdict=verdict,
    )


def _attributes(
    profiles: Profiles, measured: Mapping[str, Measured], table: pd.DataFrame | None, context: str
) -> list[Attribute]:
    found = []
    if table is not None:
        tables, everyone = {model: own.owners for model, own in measured.items()}, np.arange(len(table))
        found += [Attribute(name, values, everyone, tables) for name, values in table.items()]
    if profiles.contexts is not None:
        values = profiles.contexts.keys["context"].astype("category")
        numbers = pd.to_numeric(values.cat.categories, errors="coerce").to_numpy(np.float64)
        if len(numbers) > 2 and np.isfinite(numbers).all():
            values = pd.Series(numbers[values.cat.codes])
        name = f"{context} (of plays)" if table is not None and context in table else context
        tables = {model: own.contexts for model, own in measured.items()}
        found.append(Attribute(name, values, profiles.contexts.owners, tables))
    return found


def _stacked(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The values at equal numbers of items are noisy for one owner, and serve comparisons only."""
    stacked = pd.concat([table.assign(model=model) for model, table in tables.items()], ignore_index=True)
    return stacked[["model", *(name for name in stacked if name != "model" and not name.startswith(EQUAL))]]
