"""The choice of an embedding and a measure, in words and as bars."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from hopscope.comparison.margins import critical_value
from hopscope.comparison.verdicts import Standing, Verdict, standings_table
from hopscope.core.ids import counted
from hopscope.core.nouns import Nouns
from hopscope.core.words import decimal, with_and
from hopscope.measures.diversity.settings import BREADTH, LOW_COVERAGE, PAIRWISE
from hopscope.uses.diversity.choice import (
    FEWEST_TO_JUDGE,
    LEAST_AGREEMENT,
    LEAST_RELIABILITY,
    REJECTIONS,
    Choice,
    agreement_with,
    on_shared_owners,
)

REJECTION_WORDS = {
    "few_owners": "measures too few {owner}s",
    "at_chance": "does no better than shuffled vectors",
    "low_coverage": "measures under half as many {owner}s as another embedding",
    "unreliable": "ranks the {owner}s differently from one half of their {item}s to the other",
    "unchecked": "could not be checked against anything",
    "disagrees": "agrees too little with diversity measured without an embedding",
}
_REFERENCE_WORDS = {"groups": "the {item}s' labels", "network": "which {item}s occur together"}
_MEASURE_WORDS = {
    "spread": "the mean distance between each {owner}'s {item}s",
    "spread_percentile": "how far apart each {owner}'s {item}s lie, compared with {item}s drawn at random",
}
_FOLLOWS = 0.3  # a correlation with items or mainstream taste that a study must allow for


def choice_verdict(choice: Choice, embeddings: pd.DataFrame, trust: pd.DataFrame, nouns: Nouns) -> Verdict:
    """The verdict on which embedding to measure with, which is the whole answer where nothing is compared."""
    words, best = nouns._asdict(), choice.best
    if best is None:
        answer = f"{_refusal(choice)} {why_no_embedding(choice, embeddings, trust, nouns)}"
        others = _ruled_out(choice, nouns, besides=_furthest(choice))
        return Verdict("diversity", None, None, [], answer, " ".join(others))
    model, measure = best["model"], best["measure"]
    meaning = _MEASURE_WORDS[measure].format(**words)
    answer = f"Measure diversity with {model}. Use `{measure}`, which is {meaning}."
    others = choice.ranking.iloc[1 : len(choice.accepted)]
    tied = list(others["model"][others["tied"]])
    certainty = [
        f"The ranking of {best['owners']:,} {nouns.owner}s under {model} has a correlation of "
        f"{decimal(best['agreement'])} with one made from {_reference_words(choice, nouns)}, where 1 is the "
        "same order."
    ]
    if tied:
        certainty.append(f"The data cannot tell {with_and(tied)} from {model}.")
    elif len(others):
        second = others.iloc[0]
        certainty.append(
            f"The next best, {second['model']}, is clearly behind at {decimal(second['agreement'])}."
        )
    certainty += _ruled_out(choice, nouns)
    own = trust.set_index(["model", "measure"]).loc[model, measure]
    certainty += _follows(model, own, nouns)
    coverage = [*_unchecked(choice, own, nouns), *_covered(embeddings.set_index("model").loc[model], nouns)]
    if not best["reliability"] >= LEAST_RELIABILITY:
        coverage.insert(
            0, f"Use the means of groups only: the values of single {nouns.owner}s are mostly noise."
        )
    return Verdict("diversity", model, "cosine", tied, answer, " ".join(certainty), " ".join(coverage))


def standings(
    choice: Choice, sampled: Mapping[str, pd.DataFrame], references: Mapping[str, pd.DataFrame], nouns: Nouns
) -> pd.DataFrame:
    """Each model's agreement with the reference. One that was rejected early is shown on its own owners."""
    name = choice.reference or next(iter(references), None)
    if name is None:
        return standings_table("", [])
    bars = {row.model: (row.agreement, row.margin) for row in choice.ranking.itertuples()}
    for model in (model for model in sampled if model not in bars):
        pairs = on_shared_owners(
            pd.DataFrame({"model": [model], "measure": BREADTH}), sampled, references[name]
        )
        bars[model] = (np.nan, np.nan)
        if pairs.shape[2] >= FEWEST_TO_JUDGE:
            agreement, errors = agreement_with(pairs)
            bars[model] = (agreement[0], critical_value(pairs.shape[2] - 1) * np.linalg.norm(errors))
    rows = [
        Standing(
            model,
            value,
            np.maximum(value - margin, -1),
            np.minimum(value + margin, 1),
            distance="cosine",
            caveat=rejection_words(choice.rejected.get(model), nouns),
        )
        for model, (value, margin) in bars.items()
    ]
    source = _REFERENCE_WORDS[name].format(**nouns._asdict())
    title = f"Which to measure with: agreement with diversity by {source} (1 is best)"
    return standings_table(title, rows)


def rejection_words(reason: str | None, nouns: Nouns) -> str:
    return REJECTION_WORDS.get(reason or "", "").format(**nouns._asdict())


def _reference_words(choice: Choice, nouns: Nouns) -> str:
    return _REFERENCE_WORDS[str(choice.reference)].format(**nouns._asdict())


def percent(share: float) -> str:
    """The share, rounded down, so that 100% means all."""
    return f"{int(share * 100 + 1e-6)}%"


def why_no_embedding(choice: Choice, embeddings: pd.DataFrame, trust: pd.DataFrame, nouns: Nouns) -> str:
    """Why the embedding that got furthest was rejected. It is empty if any was accepted."""
    owner, item = nouns.owner, nouns.item
    match _furthest(choice):
        case "few_owners":
            most = counted(embeddings["measured"].max(), f"{owner} has", f"{owner}s have")
            return f"Only {most} two {item}s with a vector, and it takes {FEWEST_TO_JUDGE}."
        case "at_chance":
            return (
                f"Each {owner}'s {item}s lie no closer together than with the vectors shuffled. Either the "
                f"vectors belong to other ids, or the {owner}s show no taste."
            )
        case "unreliable":
            models = [model for model, reason in choice.rejected.items() if reason == "unreliable"]
            best = trust["reliability"][trust["model"].isin(models) & trust["measure"].isin(PAIRWISE)].max()
            if np.isnan(best):
                return f"Too few {owner}s have the four {item}s that a check takes."
            return (
                f"Two random halves of the {owner}s' {item}s rank the {owner}s differently: the reliability "
                f"is {decimal(np.floor(100 * best) / 100)} at best, and {LEAST_RELIABILITY} is needed. "
                f"Either each {owner} has too few {item}s, or all are about equally varied."
            )
        case "unchecked":
            return (
                f"There is nothing to check the embeddings against, on {FEWEST_TO_JUDGE} {owner}s that they "
                f"all measure. Give labels and embeddings that cover the same {item}s, or more rows."
            )
        case "disagrees":
            best = choice.ranking.iloc[0]
            advice = " Labels, such as genres, can check better." if choice.reference == "network" else ""
            return (
                f"No embedding ranks the {owner}s much like a ranking made from "
                f"{_reference_words(choice, nouns)}. The best correlation is {decimal(best['agreement'])} ± "
                f"{decimal(best['margin'])}, under {best['model']}, and it must be clearly above 0 and at "
                f"least {LEAST_AGREEMENT}.{advice}"
            )
    return ""


def _furthest(choice: Choice) -> str:
    """The last check that any embedding reached, if all failed one."""
    return "" if choice.accepted else max(choice.rejected.values(), key=REJECTIONS.index)


def _refusal(choice: Choice) -> str:
    """What to do where no embedding is accepted. They are blamed only if the data surely can tell."""
    surely_low = (choice.ranking["agreement"] + choice.ranking["margin"] < LEAST_AGREEMENT).all()
    if _furthest(choice) == "at_chance" or (choice.reference == "network" and surely_low):
        return "Measure diversity with none of these embeddings."
    return "Do not choose an embedding from this data, which cannot tell whether any measures diversity."


def _ruled_out(choice: Choice, nouns: Nouns, besides: str = "") -> list[str]:
    sentences = []
    for reason in (reason for reason in REJECTIONS if reason != besides):
        if models := [model for model, own in choice.rejected.items() if own == reason]:
            subject = "which" if len(models) == 1 else "each of which"
            sentences.append(
                f"The checks rule out {with_and(models)}, {subject} {rejection_words(reason, nouns)}."
            )
    return sentences


def _unchecked(choice: Choice, own: pd.Series, nouns: Nouns) -> list[str]:
    """What a check by the network leaves open. `own` is the chosen measure's row of the trust table."""
    if choice.reference != "network":
        return []
    if pd.notna(own["with_groups"]):
        reached = f"{choice.accepted[0]} reaches {decimal(own['with_groups'])}"
        return [f"No embedding is shown to measure diversity by the {nouns.item}s' labels ({reached})."]
    return [
        f"No labels that tell of taste, such as genres, were there to check by, which favours embeddings "
        f"trained on these same {nouns.owner}s."
    ]


def _follows(model: str, own: pd.Series, nouns: Nouns) -> list[str]:
    """What else the chosen measure goes with. `own` is its row of the trust table."""
    kinds = {"with_items": ("more", "fewer"), "with_mainstream": ("more popular", "less popular")}
    traits = [
        f"{more if own[key] > 0 else less} {nouns.item}s (correlation {decimal(abs(own[key]))})"
        for key, (more, less) in kinds.items()
        if abs(own[key]) > _FOLLOWS
    ]
    return [f"Under {model}, the more varied {nouns.owner}s also have {with_and(traits)}."] if traits else []


def _covered(facts: pd.Series, nouns: Nouns) -> list[str]:
    owner, item = nouns.owner, nouns.item
    sentences = [
        f"The vectors of {facts.name} measure {facts['measured']:,} of {facts['owners']:,} {owner}s, and "
        f"cover {percent(facts['coverage'])} of their {item}s, counting repeats."
    ]
    if facts["low_coverage"]:
        few = counted(facts["low_coverage"], f"{owner} is", f"{owner}s are")
        sentences.append(f"{few} measured from under {LOW_COVERAGE:.0%} of their {item}s.")
    return sentences
