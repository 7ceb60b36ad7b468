"""The steps of measuring diversity."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from hopscope.core.ids import listed
from hopscope.core.notes import listening, tell
from hopscope.io.attributes import as_attributes, read_attributes
from hopscope.io.sources import Files
from hopscope.io.vectors.items import match_items
from hopscope.measures.diversity.embedding import EQUAL, measure_diversity
from hopscope.measures.diversity.profiles import Profiles, profiles_of
from hopscope.measures.diversity.references import (
    dense_rows,
    group_rows,
    network_of,
    network_rows,
    reference_values,
)
from hopscope.measures.diversity.settings import MAINSTREAM, MEASURES, DiversitySettings
from hopscope.measures.diversity.space import Space
from hopscope.uses.diversity.choice import choose
from hopscope.uses.diversity.effects import EFFECTS, effects_and_levels, typed
from hopscope.uses.diversity.findings import Labels, conclusions, finding_table
from hopscope.uses.diversity.notes import tell_left_out
from hopscope.uses.diversity.questions import Attribute, attributes_of
from hopscope.uses.diversity.sections import sections
from hopscope.uses.diversity.trust import REFERENCES, agreement_table, embedding_table, trust_table
from hopscope.uses.diversity.verdict import choice_verdict, standings, why_no_embedding
from hopscope.uses.diversity.wording import Wording, conclusion_table, finding_verdict, nothing_compared
from hopscope.uses.values import Candidate, Dataset, Key, Outcome, Parts

__all__ = ["compare", "measure", "prepare", "sections"]


def prepare(data: Dataset, settings: DiversitySettings) -> Parts:
    """Diversity with no embedding: by the labels' groups, and by the network before any filter."""
    profiles, attributes = data.once(_profiles), _attributes(data, settings)
    tell(*data.once(_by)[1])
    sample, rows = profiles.sample(settings.seed), {}
    if (members := group_rows(profiles.items, data.labels)).nnz:
        rows["groups"] = members
    elif len(data.labels):
        tell(f"The labels give no {data.nouns.item} a group. Ids here look like {listed(profiles.items, 3)}.")
    if (network := network_of(data.plays, settings.seed)) is not None:
        rows["network"] = network_rows(profiles.items, network)
    references = pd.DataFrame({"row": sample, MAINSTREAM: profiles.mainstream(profiles.plays[sample])})
    for name, own in rows.items():
        if (values := reference_values(profiles, sample, own, settings.seed)) is not None:
            references = references.join(values.add_prefix(f"{name}_"))
    effects = typed(pd.DataFrame(), EFFECTS)
    if attributes and "groups" in rows:
        vectors = dense_rows(rows["groups"], np.random.default_rng(settings.seed))
        effects = _measured(replace(profiles, sessions=None), vectors, attributes, settings)["effects"]
    omitted = [(attribute.name, group) for attribute in attributes for group in attribute.groups[1]]
    return {
        "references": references,
        "group_effects": effects.drop(columns="model"),
        "omitted": pd.DataFrame(omitted, columns=["attribute", "group"], dtype="str"),
    }


def measure(data: Dataset, candidate: Candidate, settings: DiversitySettings) -> Parts:
    """Every owner's diversity under one embedding, and how it goes with each attribute."""
    profiles, attributes = data.once(_profiles), _attributes(data, settings)
    vectors = match_items(profiles.items, candidate.items, len(profiles.owners))
    return _measured(profiles, vectors, attributes, settings)


def compare(
    data: Dataset, prepared: Parts, measured: Mapping[Key, Parts], settings: DiversitySettings
) -> Outcome:
    """Which embeddings to trust, and what those agree on."""
    parts, known = {key.model: own for key, own in measured.items()}, prepared["references"]
    sampled = {model: own["owners"].iloc[known["row"]].reset_index(drop=True) for model, own in parts.items()}
    references, embeddings = _references(known), embedding_table(parts)
    trust = trust_table(parts, sampled, known[MAINSTREAM], references)
    effects, agreement = _in_order(_stacked(parts, "effects")), agreement_table(sampled)
    choice = choose(embeddings, trust, sampled, references, for_means=len(effects) > 0)
    verdict, best = choice_verdict(choice, embeddings, trust, data.nouns), choice.best
    trust["chosen"] = best is not None and (trust[["model", "measure"]] == best[["model", "measure"]]).all(
        axis=1
    )
    embeddings["rejected"] = embeddings["model"].map(choice.rejected).astype("str")

    tables = {name: _stacked(parts, name) for name in ("owners", "sessions", "contexts", "levels")}
    labels = Labels(prepared["group_effects"], "groups" in references)
    found = conclusions(effects, choice.accepted, labels, agreement, settings.adjust)
    why_none = why_no_embedding(choice, embeddings, trust, data.nouns)
    wordings = [Wording(one, why_none, tables["levels"], settings.adjust, data.nouns) for one in found]
    if wordings:
        verdict = finding_verdict(wordings, verdict, list(choice.rejected))
    elif len(prepared["omitted"]):
        verdict = nothing_compared(prepared["omitted"]["attribute"].unique(), verdict, data.nouns)
    tables |= {
        "embeddings": embeddings,
        "trust": trust,
        "agreement": agreement,
        "effects": effects,
        "group_effects": prepared["group_effects"],
        "findings": finding_table(effects, choice.accepted),
        "conclusions": conclusion_table(wordings),
        "omitted": prepared["omitted"],
    }
    tell_left_out(tables, data.nouns)
    return Outcome(tables, verdict, standings(choice, sampled, references, data.nouns))


def _measured(
    profiles: Profiles, vectors: np.ndarray, attributes: list[Attribute], settings: DiversitySettings
) -> Parts:
    space, by_owner = Space.of(vectors), any(not attribute.is_context for attribute in attributes)
    found = measure_diversity(profiles, space, settings, by_owner=by_owner)
    found.checks.insert(0, "zero_vectors", np.count_nonzero((space.lengths == 0) & ~np.isnan(vectors[:, 0])))
    effects, levels = effects_and_levels(attributes, found.owners, found.contexts, space, settings.seed)
    # The values at equal numbers of items are noisy for one owner, and serve the effects only.
    tables = {
        name: table[[key for key in table if not key.startswith(EQUAL)]]
        for name, table in found._asdict().items()
    }
    return tables | {"effects": effects, "levels": levels}


def _references(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The sampled owners' measures by each reference that is above chance."""
    return {
        name: pd.DataFrame({measure: table[f"{name}_{measure}"] for measure in MEASURES})
        for name in REFERENCES
        if f"{name}_{MEASURES[0]}" in table
    }


def _stacked(parts: Mapping[str, Parts], name: str) -> pd.DataFrame:
    table = pd.concat([own[name].assign(model=model) for model, own in parts.items()], ignore_index=True)
    return table[["model", *table.columns.drop("model")]]


def _in_order(effects: pd.DataFrame) -> pd.DataFrame:
    """The effects with the embeddings side by side, within each attribute, measure and basis."""
    block = effects.groupby(["attribute", "measure", "basis"], sort=False).ngroup()
    return typed(effects.iloc[np.argsort(block, kind="stable")].reset_index(drop=True), EFFECTS)


def _profiles(data: Dataset) -> Profiles:
    return profiles_of(data.plays)


def _attributes(data: Dataset, settings: DiversitySettings) -> list[Attribute]:
    return attributes_of(data.once(_profiles), data.once(_by)[0], data.context, settings.adjust)


def _by(data: Dataset) -> tuple[pd.DataFrame | None, list[str]]:
    """The table `by`, with a row per owner, and the notes on it, which `prepare` alone tells."""
    by, owners = data.supplied.get("by"), data.once(_profiles).owners
    if by is None:
        return None, []
    with listening(lambda note: None) as notes:
        if isinstance(by, Files):
            return read_attributes(by.paths, by.options, owners), notes
        return as_attributes(by, owners, "`by`"), notes
