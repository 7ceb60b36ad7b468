"""Which embedding and measure to measure diversity with."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from hopscope.comparison.margins import critical_value, holds
from hopscope.comparison.verdicts import Verdict
from hopscope.core.ids import counted
from hopscope.core.words import decimal, with_and
from hopscope.measures.diversity.settings import LOW_COVERAGE, PAIRWISE
from hopscope.uses.diversity.statistics import correlation, ranked
from hopscope.uses.diversity.trust import REFERENCES

FEWEST_TO_JUDGE = 30
LEAST_RELIABILITY = 0.5
LEAST_AGREEMENT = 0.3
_FOLLOWS = 0.3  # a correlation with items or mainstream taste that a study must allow for
_NEGLIGIBLE = 0.01  # a lead in agreement
_REFERENCE_WORDS = {"groups": "diversity by the labels' groups", "network": "diversity on the network's rows"}
_CANNOT_TELL = "This data cannot tell which embedding measures diversity: "
_NONE = "Measure diversity with none of these: "


class _Undecided(Exception):
    """Its text is the answer."""


def diversity_verdict(
    embeddings: pd.DataFrame,
    trust: pd.DataFrame,
    sampled: Mapping[str, pd.DataFrame],
    references: Mapping[str, pd.DataFrame],
) -> tuple[Verdict, str | None]:
    """With the measure that it chose, if any.

    Of the candidates above chance and reliable, the best agrees most with diversity measured with no
    embedding. Reliability only admits: a measure can repeat perfectly and mean nothing.
    """
    try:
        candidates, left_out = _candidates(embeddings, trust)
        reference, standing = _best_standing(candidates, sampled, references)
    except _Undecided as undecided:
        return Verdict("diversity", None, None, [], str(undecided)), None
    best = standing.iloc[0]
    model, measure = best["model"], best["measure"]
    others = standing[standing["model"] != model].drop_duplicates("model")
    tied = list(others["model"][others["tied"]])
    answer = (
        f"To measure diversity, use {measure} under {model}. "
        f"It agrees {'best ' if len(others) > 0 else ''}with "
        f"{_REFERENCE_WORDS[reference]} (ρ = {decimal(best['agreement'])} over {best['owners']:,} owners), "
        f"and its split-half reliability is {decimal(best['reliability'])}."
    )
    certainty = []
    if tied:
        certainty.append(f"{with_and(tied)} cannot be told from it.")
    elif len(others):
        certainty.append(
            f"It is ahead of {others['model'].iloc[0]} (ρ = {decimal(others['agreement'].iloc[0])})."
        )
    certainty += left_out
    if reference == "network" and len(others):
        certainty.append("The check favours embeddings that were fitted to the network.")
    if reference == "network" and "groups" in references:
        certainty.append(
            f"It is not shown to measure {_REFERENCE_WORDS['groups']} (ρ = {decimal(best['with_groups'])})."
        )
    certainty.append("gs and vendi are left aside, because more items change them whatever the taste.")
    subjects = {"with_items": "their number of items", "with_mainstream": "mainstream taste"}
    if ties := [
        f"{text} (ρ = {decimal(best[key])})" for key, text in subjects.items() if abs(best[key]) > _FOLLOWS
    ]:
        certainty.append(f"Here, owners' {measure} goes with {with_and(ties)}.")
    coverage = _coverage(embeddings.set_index("model").loc[model])
    return Verdict("diversity", model, "cosine", tied, answer, " ".join(certainty), coverage), measure


def sound_models(embeddings: pd.DataFrame) -> list[str]:
    return list(embeddings["model"][~embeddings["at_chance"]])


def percent(share: float) -> str:
    """Rounded down, so that 100% means all."""
    return f"{int(share * 100 + 1e-6)}%"


def _candidates(embeddings: pd.DataFrame, trust: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The rows of `trust` that may be chosen, and a sentence for each reason that a model may not."""
    left_out: list[str] = []

    def keep(models: list[str], kept: pd.Series, reason: str, otherwise: str) -> list[str]:
        dropped = [model for model in models if not kept[model]]
        if dropped == models:
            raise _Undecided(" ".join([otherwise, *left_out]))
        left_out.extend([f"Ruled out {reason}: {with_and(dropped)}."] if dropped else [])
        return [model for model in models if kept[model]]

    facts = embeddings.set_index("model")
    models = keep(
        list(facts.index),
        facts["measured"] >= FEWEST_TO_JUDGE,
        "for measuring too few owners",
        f"{_CANNOT_TELL}{counted(facts['measured'].max(), 'owner has', 'owners have')} two items with a "
        f"vector, and it takes {FEWEST_TO_JUDGE}.",
    )
    models = keep(
        models,
        ~facts["at_chance"],
        "as no better than chance",
        f"{_NONE}an owner's items are no closer than with the vectors shuffled. Either the vectors do not "
        "belong to these ids, or these plays show no taste.",
    )
    widest = facts["measured"][models].max()
    models = keep(models, facts["measured"] >= widest / 2, "for measuring under half as many owners", "")
    candidates = trust[trust["model"].isin(models) & trust["measure"].isin(PAIRWISE)]
    reliability = candidates.groupby("model")["reliability"].max()
    why = (
        "too few owners have the four items that it takes to compare two halves."
        if reliability.isna().all()
        else "two halves of the owners' items rank them differently (reliability at most "
        f"{decimal(reliability.max())}, where {LEAST_RELIABILITY} is needed). Owners have too few items, or "
        "are equally broad. Means of groups can still be compared."
    )
    keep(models, reliability >= LEAST_RELIABILITY, "as unreliable", _CANNOT_TELL + why)
    return candidates[candidates["reliability"] >= LEAST_RELIABILITY], left_out


def _best_standing(
    candidates: pd.DataFrame, sampled: Mapping[str, pd.DataFrame], references: Mapping[str, pd.DataFrame]
) -> tuple[str, pd.DataFrame]:
    """By the groups, which no embedding has seen. If none agrees with them, they may be the ones at fault."""
    failure = _Undecided(f"{_CANNOT_TELL}nothing is there to check them by. Give groups, or more plays.")
    for name in REFERENCES:
        if name in references:
            try:
                return name, _standing(candidates, sampled, references[name], name)
            except _Undecided as undecided:
                failure = undecided
    raise failure


def _standing(
    candidates: pd.DataFrame, sampled: Mapping[str, pd.DataFrame], reference: pd.DataFrame, name: str
) -> pd.DataFrame:
    """The candidates by their agreement with the reference, best first, all on the same owners."""
    pairs = np.array(
        [(sampled[row.model][row.measure], reference[row.measure]) for row in candidates.itertuples()]
    )
    pairs = pairs[:, :, ~np.isnan(pairs).any(axis=(0, 1))]
    owners, words = pairs.shape[2], _REFERENCE_WORDS[name]
    if owners < FEWEST_TO_JUDGE:
        raise _Undecided(
            f"{_CANNOT_TELL}only {owners} of the owners have a value under every embedding and for "
            f"{words}. Give embeddings and labels that cover the same items."
        )
    found = [correlation(ranked(own), ranked(target)) for own, target in pairs]
    agreement, errors = np.nan_to_num([rho for rho, _ in found]), np.nan_to_num([error for _, error in found])
    best, critical = np.argmax(agreement), critical_value(owners - 1, len(found))
    margin = critical * np.linalg.norm(errors[best])
    if agreement[best] < max(LEAST_AGREEMENT, margin):
        opening = _NONE if name == "network" and agreement[best] + margin < LEAST_AGREEMENT else _CANNOT_TELL
        raise _Undecided(
            f"{opening}the best agreement with {words} is ρ = {decimal(agreement[best])} ± {decimal(margin)} "
            f"over {owners:,} owners. It must be clearly above 0, and at least {LEAST_AGREEMENT}."
        )
    margins = _NEGLIGIBLE + critical * np.linalg.norm(errors - errors[best], axis=1)
    standing = candidates.assign(
        agreement=agreement, tied=~holds(agreement[best] - agreement, margins), owners=owners
    )
    standing["tied"] = standing.groupby("model")["tied"].transform("any")
    return standing.sort_values("agreement", ascending=False, kind="stable")


def _coverage(facts: pd.Series) -> str:
    text = (
        f"It measures {facts['measured']:,} of {facts['owners']:,} owners, and has a vector for "
        f"{percent(facts['coverage'])} of the plays."
    )
    if facts["low_coverage"]:
        text += f" For {facts['low_coverage']:,} of those owners it has under {LOW_COVERAGE:.0%}."
    return text
