"""Notes on who and what a study of diversity left out."""

from collections.abc import Iterator

import pandas as pd

from hopscope.core.ids import counted, listed
from hopscope.core.notes import tell
from hopscope.core.nouns import Nouns
from hopscope.core.words import with_and
from hopscope.measures.diversity.settings import FEWEST_OWNERS, LOW_COVERAGE
from hopscope.uses.diversity.questions import MOST_CONTEXTS, MOST_GROUPS
from hopscope.uses.values import Parts


def tell_left_out(tables: Parts, nouns: Nouns) -> None:
    """Tell the notes on an outcome's tables. Embeddings that leave out the same owners share a note."""
    models: dict[str, list[str]] = {}
    for facts in tables["embeddings"].itertuples():
        owners = tables["owners"][tables["owners"]["model"] == facts.model]
        for note in _owner_notes(owners, facts.zero_vectors, nouns):
            models.setdefault(note, []).append(facts.model)
    for note, own in models.items():
        tell(note if len(own) == len(tables["embeddings"]) else f"{with_and(own)}: {note}")
    effects = tables["effects"]
    trends = effects["attribute"][effects["group"].isna()]
    omitted = tables["omitted"][~tables["omitted"]["attribute"].isin(trends)]  # a trend takes every period
    for attribute, groups in omitted.groupby("attribute", sort=False)["group"]:
        compared = effects["group"][effects["attribute"] == attribute].nunique() + 1
        why = f"It takes two groups of {FEWEST_OWNERS} {nouns.owner}s each."
        if compared in (MOST_GROUPS, MOST_CONTEXTS):
            why = f"Only the {compared:,} largest groups are compared, but `levels` has the mean of each."
        left_out = counted(len(groups), "group was", "groups were")
        tell(f"`{attribute}`: {left_out} not compared: {listed(list(groups))}. {why}")


def _owner_notes(owners: pd.DataFrame, zero_vectors: int, nouns: Nouns) -> Iterator[str]:
    if zero_vectors:
        yield f"{counted(zero_vectors, 'vector is', 'vectors are')} zero, which counts as having none."
    has_value = owners["gs"].notna()
    for chosen, fact in (
        (~has_value, f"fewer than two {nouns.item}s with a vector, and so no value"),
        (
            has_value & (owners["coverage"] < LOW_COVERAGE),
            f"a vector for under {LOW_COVERAGE:.0%} of their {nouns.item}s, counting repeats",
        ),
    ):
        if total := chosen.sum():
            yield f"{total:,} of {len(owners):,} {nouns.owner}s {'has' if total == 1 else 'have'} {fact}."
