"""The decision on which embedding to measure with, and the verdict, which leads with any finding."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from hopscope.comparison.decision import Decision, Reason, Standing, decide
from hopscope.comparison.margins import with_seeds
from hopscope.comparison.verdicts import Verdict
from hopscope.core.nouns import Nouns
from hopscope.core.words import with_and
from hopscope.measures.diversity.settings import BREADTH, FEWEST_OWNERS
from hopscope.report.advice import verdict_on
from hopscope.uses.diversity import USE
from hopscope.uses.diversity.choice import (
    FEWEST_TO_JUDGE,
    LEAST_AGREEMENT,
    LEAST_RELIABILITY,
    REJECTIONS,
    Choice,
)
from hopscope.uses.diversity.findings import deciding_effects, leading
from hopscope.uses.diversity.wording import DOUBTS, evidence, statement
from hopscope.uses.values import Parts

_REFERENCES = {"groups": "label diversity", "network": "co-occurrence diversity", None: "a reference"}
_NEGLIGIBLE = 0.01  # a lead in agreement
_FOLLOWS = 0.3  # a correlation with items or mainstream taste that a study must allow for
_CAVEATS = {
    "few_owners": "too few {owner}s",
    "at_chance": "at chance",
    "low_coverage": "low coverage",
    "unreliable": "low reliability",
    "unchecked": "no reference",
    "disagrees": "low correlation",
}
_CANNOT_TELL = "This data cannot tell whether any embedding measures diversity. "
_SENTENCES = DOUBTS | {
    "few_owners": f"{_CANNOT_TELL}It takes {FEWEST_TO_JUDGE} {{owner}}s with vectors for two {{item}}s.",
    "at_chance": "Measure diversity with none of these embeddings: they do no better than shuffled vectors.",
    "few_items": f"{_CANNOT_TELL}Split-half reliability takes {{owner}}s with four {{item}}s or more.",
    "unreliable": f"{_CANNOT_TELL}The best split-half reliability is {{reliability:.3f}}, under the "
    f"{LEAST_RELIABILITY} needed: the {{owner}}s have too few {{item}}s, or are all about equally diverse.",
    "unchecked": f"{_CANNOT_TELL}It has no labels or co-occurrences that are above chance.",
    "disagrees": "No embedding is shown to measure diversity. The best rank correlation with {reference} is "
    f"{{agreement:.2f}} ± {{margin:.2f}}, and it must be clearly above 0 and at least {LEAST_AGREEMENT}.",
    "means_only": "Split-half reliability is low, so use the means of groups, and no single {owner}'s value.",
    "labels_disagree": "No embedding measures diversity of labels such as genres: the rank correlation "
    "is {with_groups:.2f} for {model}.",
    "no_labels": "Without labels such as genres, the check favours embeddings trained on these {owner}s.",
    "labels_at_chance": "The labels are unrelated to taste, so they could not check the embeddings.",
    "unconfirmed": "The finding is not checked against labels such as genres, which can reverse it.",
    "with_items": "Diversity correlates with the number of {item}s ({with_items:+.2f}).",
    "with_mainstream": "Diversity correlates with mainstream taste ({with_mainstream:+.2f}).",
    "coverage": "{model} measures {measured:,} of {owners:,} {owner}s, with a coverage of {coverage:.1%}.",
    "paired": "The finding compares the same {compared:,} {owner}s with themselves.",
    "unpaired": "The finding compares different {owner}s, so it does not show that any {owner} changed.",
    "not_compared": f"Nothing was compared by {{names}}: it takes two groups of {FEWEST_OWNERS} {{owner}}s.",
}
_NEXT_STEPS = {  # after the first of these codes that the decision has
    "at_chance": "Check that the vectors and the rows use the same ids.",
    "mainstream": "To hold mainstream taste equal, run `hopscope diversity … --adjust mainstream`.",
    "one_embedding": "Add an embedding of another kind, such as one from `hopscope embed`.",
    "no_labels": "To check against genres, run `hopscope diversity … --labels FILE`.",
    **dict.fromkeys(("few_owners", "few_items", "unreliable", "unchecked"), "Measure again on more rows."),
    "disagrees": "Try an embedding of another kind, such as one from `hopscope embed`.",
}


def decision_on(choice: Choice, nouns: Nouns, *, has_labels: bool) -> Decision:
    standings = [
        Standing(
            row["model"],
            row["agreement"],
            max(row["agreement"] - row["margin"], -1),
            min(row["agreement"] + row["margin"], 1),
            distance="cosine",
            caveat=_CAVEATS.get(row["rejected"], "").format(owner=nouns.owner),
            point=row["point"],
            row=place,
        )
        for place, row in choice.models.iterrows()
    ]

    def margin(one: Standing, other: Standing) -> float:
        sampling = float(np.linalg.norm(choice.errors[one.model] - choice.errors[other.model]))
        return _NEGLIGIBLE + with_seeds(sampling, *choice.models["spread"][[one.row, other.row]])

    measure = f"Rank correlation with {_REFERENCES[choice.reference]}"
    return decide(measure, standings, margin, _on_the_choice(choice, nouns, has_labels))


def verdict_of(decision: Decision, tables: Parts, adjust: Sequence[str], nouns: Nouns) -> Verdict:
    """Where owners are compared, the answer is the leading finding, and `model` is still the embedding."""
    conclusions = tables["conclusions"]
    decision = replace(decision, reasons=(*_on_the_findings(decision, tables, nouns), *decision.reasons))
    step = "To save each {owner}'s value, run `hopscope diversity … --per-owner FILE`."
    if len(conclusions):
        step = "To draw the findings, run `hopscope diversity … --figure FILE`."
    step = next((text for code, text in _NEXT_STEPS.items() if code in decision.codes), step)
    sentences = {code: text.format for code, text in _SENTENCES.items()}
    purpose = f"to measure diversity by `{BREADTH}`"
    verdict = verdict_on(USE.name, decision, purpose, sentences, step.format(owner=nouns.owner))
    if conclusions.empty or decision.pick is None:
        return verdict
    first = leading(conclusions).iloc[0]
    answer = statement(first, adjust, nouns)
    if len(conclusions) > 1:
        standing = conclusions["stands"].sum() or "none"
        answer += f" Of the {len(conclusions):,} comparisons, {standing} can be reported."
    return replace(verdict, answer=answer, certainty=evidence(first, tables["effects"], decision.pick.model))


def _on_the_choice(choice: Choice, nouns: Nouns, has_labels: bool) -> Iterator[Reason]:
    models = choice.models.sort_values("agreement", ascending=False, kind="stable")
    if (accepted := models[models["rejected"].isna()]).empty:
        code = max(models["rejected"], key=REJECTIONS.index)
        best = models[models["rejected"] == code]
        figures = best.iloc[0][["agreement", "margin"]].to_dict() | {"reliability": best["reliability"].max()}
        code = "few_items" if code == "unreliable" and pd.isna(figures["reliability"]) else code
        yield Reason(code, "blocks", nouns._asdict() | figures | {"reference": _REFERENCES[choice.reference]})
        return
    best = accepted.iloc[0]
    words = nouns._asdict() | {"model": best["model"]}
    if not best["reliability"] >= LEAST_RELIABILITY:
        yield Reason("means_only", "voids", words)
    if choice.reference == "network" and pd.notna(best["with_groups"]):
        yield Reason("labels_disagree", "voids", words | {"with_groups": best["with_groups"]})
    elif choice.reference == "network":
        yield Reason("labels_at_chance" if has_labels else "no_labels", "limits", words)
    yield Reason("coverage", "limits", words | best[["measured", "owners", "coverage"]].to_dict())
    for name in ("with_items", "with_mainstream"):
        if abs(best[name]) > _FOLLOWS:
            yield Reason(name, "limits", words | {name: best[name]})


def _on_the_findings(decision: Decision, tables: Parts, nouns: Nouns) -> Iterator[Reason]:
    conclusions, words = tables["conclusions"], nouns._asdict()
    if len(names := tables["omitted"]["attribute"].drop_duplicates()) and conclusions.empty:
        yield Reason("not_compared", "voids", words | {"names": with_and(f"`{name}`" for name in names)})
    if conclusions.empty or decision.pick is None:
        return
    first = leading(conclusions).iloc[0]
    yield from (Reason(doubt, "voids", words) for doubt in first["doubts"].split())
    if first["stands"] and "no_labels" in decision.codes:
        yield Reason("unconfirmed", "voids", words)
    found = deciding_effects(first, tables["effects"]).loc[decision.pick.model]
    yield Reason("paired" if found["paired"] else "unpaired", "limits", words | {"compared": found["owners"]})
