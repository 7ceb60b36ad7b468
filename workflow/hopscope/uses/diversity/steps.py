"""The steps of measuring diversity."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from hopscope.core.ids import counted, listed
from hopscope.core.notes import listening, tell
from hopscope.data.labels import group_members
from hopscope.io.attributes import as_attributes, read_attributes
from hopscope.io.sources import Files
from hopscope.io.vectors.items import match_items
from hopscope.measures.diversity.embedding import EQUAL, measure_diversity
from hopscope.measures.diversity.profiles import Profiles, profiles_of
from hopscope.measures.diversity.references import dense_rows, network_of, network_rows, reference_values
from hopscope.measures.diversity.settings import (
    BREADTH,
    FEWEST_OWNERS,
    LOW_COVERAGE,
    MAINSTREAM,
    MEASURES,
    DiversitySettings,
)
from hopscope.measures.diversity.space import Space
from hopscope.uses.diversity.choice import choose
from hopscope.uses.diversity.effects import EFFECTS, effects_and_levels, typed
from hopscope.uses.diversity.finding_sections import charted
from hopscope.uses.diversity.findings import conclusion_table
from hopscope.uses.diversity.questions import Attribute, attributes_of
from hopscope.uses.diversity.sections import sections
from hopscope.uses.diversity.trust import REFERENCES, agreement_table, embedding_row, trust_row
from hopscope.uses.diversity.verdict import decision_on, verdict_of
from hopscope.uses.diversity.wording import with_sentences
from hopscope.uses.values import Candidate, Dataset, Key, Outcome, Parts

__all__ = ["charted", "compare", "measure", "prepare", "sections"]


def prepare(data: Dataset, settings: DiversitySettings) -> Parts:
    """Diversity with no embedding: by the labels' groups, and by the network before any filter."""
    profiles, attributes = data.once(_profiles), _attributes(data, settings)
    tell(*data.once(_by)[1])
    sample, rows = profiles.sample(settings.seed), {}
    if (members := group_members(profiles.items.to_numpy(object), data.labels)[0]).nnz:
        rows["groups"] = members  # an axis per group, so items that share none are 1 apart
    elif len(data.labels):
        tell(f"The labels give no {data.nouns.item} a group. Ids here look like {listed(profiles.items, 3)}.")
    if (network := network_of(data.plays, settings.seed)) is not None:
        rows["network"] = network_rows(profiles.items, network)
    references = pd.DataFrame({"row": sample, MAINSTREAM: profiles.mainstream(profiles.plays[sample])})
    for name, own in rows.items():
        if (values := reference_values(profiles, sample, own, settings.seed)) is not None:
            references = references.join(values.add_prefix(f"{name}_"))
    references["has_labels"], effects = "groups" in rows, typed(pd.DataFrame(), EFFECTS)
    if attributes and "groups" in rows:
        vectors = dense_rows(rows["groups"], np.random.default_rng(settings.seed))
        effects = _measured(replace(profiles, sessions=None), vectors, attributes, settings)["effects"]
    for attribute in attributes:
        if attribute.numbers is None and (groups := attribute.groups[1]):  # a trend takes every period
            tell(
                f"`{attribute.name}`: {counted(len(groups), 'group was', 'groups were')} not compared. "
                f"Only the largest are, with {FEWEST_OWNERS} {data.nouns.owner}s or more."
            )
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
    parts, owner, item = _measured(profiles, vectors, attributes, settings), data.nouns.owner, data.nouns.item
    facts = embedding_row(parts)
    if facts["zero_vectors"]:
        tell(
            f"{counted(facts['zero_vectors'], 'vector is', 'vectors are')} zero, which counts as having none."
        )
    for total, fact in (
        (facts["owners"] - facts["measured"], f"fewer than two {item}s with a vector, and so no value"),
        (facts["low_coverage"], f"a coverage under {LOW_COVERAGE:.0%}"),
    ):
        if total:
            tell(f"{total:,} of {facts['owners']:,} {owner}s {'has' if total == 1 else 'have'} {fact}.")
    return parts


def compare(
    data: Dataset, prepared: Parts, measured: Mapping[Key, Parts], settings: DiversitySettings
) -> Outcome:
    """Which embeddings to trust, each at its best grid point, and what those agree on."""
    known, keys = prepared["references"], list(measured)
    choice = choose(
        pd.DataFrame(
            {"model": key.model, "point": key.point, "seed": key.seed}
            | embedding_row(own)
            | trust_row(own, known, BREADTH)
            for key, own in measured.items()
        ),
        np.array([own["owners"][BREADTH].iloc[known["row"]] for own in measured.values()], np.float64),
        {name: known[f"{name}_{BREADTH}"] for name in REFERENCES if f"{name}_{BREADTH}" in known},
        for_means=len(measured[keys[0]]["effects"]) > 0,
    )
    decision, models = decision_on(choice, data.nouns, has_labels=known["has_labels"].any()), choice.models
    parts = {keys[place].model: measured[keys[place]] for place in models.index}
    sampled = {model: own["owners"].iloc[known["row"]] for model, own in parts.items()}
    trust = pd.DataFrame(
        {"model": model} | trust_row(own, known, name) for model, own in parts.items() for name in MEASURES
    )
    is_picked = trust["model"] == (decision.pick.model if decision.pick else None)
    facts = ["model", "point", *embedding_row(measured[keys[0]]), "rejected"]
    tables = {name: _stacked(parts, name) for name in ("owners", "sessions", "contexts", "effects", "levels")}
    tables |= {
        "embeddings": models[facts].reset_index(drop=True),
        "trust": trust.assign(chosen=is_picked & (trust["measure"] == BREADTH)),
        "agreement": agreement_table(sampled),
        "group_effects": prepared["group_effects"],
        "omitted": prepared["omitted"],
    }
    accepted = list(models["model"][models["rejected"].isna()])
    found = conclusion_table(
        tables, accepted, settings.adjust, labels_show_taste=f"groups_{BREADTH}" in known
    )
    tables["conclusions"] = with_sentences(found, settings.adjust, data.nouns)
    return Outcome(tables, verdict_of(decision, tables, settings.adjust, data.nouns))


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


def _stacked(parts: Mapping[str, Parts], name: str) -> pd.DataFrame:
    table = pd.concat([own[name].assign(model=model) for model, own in parts.items()], ignore_index=True)
    return table[["model", *table.columns.drop("model")]]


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
            return read_attributes(by.paths, by.options, owners, data.nouns.owner), notes
        return as_attributes(by, owners, "`by`", noun=data.nouns.owner), notes
