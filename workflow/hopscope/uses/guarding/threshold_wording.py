"""A threshold, or the lack of one, in words."""

from dataclasses import replace

from hopscope.comparison.verdicts import Verdict
from hopscope.core.nouns import Nouns
from hopscope.data.halves import LOW_REPLICABILITY
from hopscope.report.advice import Sentences, verdict_on
from hopscope.uses.guarding.settings import ThresholdSettings
from hopscope.uses.guarding.threshold_steps import Fitted

_RELATED = {"direct": "linked", "shared": "linked or sharing a neighbour"}


def worded(fitted: Fitted, settings: ThresholdSettings, nouns: Nouns) -> Verdict:
    said = verdict_on("thresholding", fitted.decision, "", _sentences(settings, nouns))
    found = fitted.cutoff
    asked, related = f"{100 * settings.precision:g}%", _RELATED[settings.relation]
    ask_fresh = "give baskets that the vectors never saw, with `--fresh FILE`"
    if "low_replicability" in fitted.decision.codes:
        answer = "Use no threshold from these rows, since it would not hold on others."
        return replace(said, answer=answer, certainty=said.answer, next_step=f"To find one, {ask_fresh}.")
    on_own = {"own_baskets", "not_halved"} & set(fitted.decision.codes)
    if found is None:
        wider = ", or with `--relation shared`" if settings.relation == "direct" else ""
        return replace(
            said,
            answer=f"Use no threshold: no {settings.distance} distance is shown to reach {asked} precision.",
            certainty=said.answer,
            next_step=f"Try again with a lower `--precision`{wider}." + f" Or {ask_fresh}." * bool(on_own),
        )
    same_as = {
        "cosine": f" (a cosine similarity of {1 - found.distance:.10g} or more)",
        "dot": f" (a dot product of {-found.distance:g} or more)",
    }
    return replace(
        said,
        answer=f"Treat two {nouns.item}s as related within a {settings.distance} distance of "
        f"{found.distance:g}{same_as.get(settings.distance, '')}.",
        certainty=f"Of {found.pairs:,} held-out pairs that near, {found.precision:.1%} are {related}, where "
        f"you asked for {asked} and any pair has {100 * fitted.base_rate:.3g}%. Recall is "
        f"{found.recall:.1%}, and {found.node_share:.1%} of the {nouns.item}s get a match.",
        next_step=f"To confirm it, {ask_fresh}." if on_own else "Find it again after each retraining.",
    )


def _sentences(settings: ThresholdSettings, nouns: Nouns) -> Sentences:
    def held_out(precision: float, pairs: int, **_: float) -> str:
        doubt = ", too few to be sure" if precision >= settings.precision else ""
        return f"{precision:.1%} on {pairs:,} held-out pairs{doubt}"

    return {
        "too_few_pairs": lambda **_: "There are too few pairs to tell.",
        "unverified": lambda distance, **tried: (
            f"A distance of {distance:g} did on the fitted pairs, but gave {held_out(**tried)}."
        ),
        "unreached": lambda distance, **tried: f"The best distance, {distance:g}, gave {held_out(**tried)}.",
        "low_replicability": lambda value: (
            f"Over all items, replicability is {value:.2f}, and a threshold needs {LOW_REPLICABILITY}. "
            "More rows or a higher `--min-count` would raise it."
        ),
        "not_halved": lambda: "The baskets could not be halved, so this may not hold on others.",
        "own_baskets": lambda value: (
            f"Half of the training baskets, whose replicability is {value:.2f}, stood in for others. "
            "That errs toward a smaller distance."
        ),
        "base_rate": lambda share: (
            f"{share:.0%} of all pairs are {_RELATED[settings.relation]}, so you need no threshold."
        ),
        "covers": lambda items, measured: (
            f"This holds for the {items:,} {nouns.item}s with a vector"
            + (f", and was measured on {measured:,} of them." if measured < items else ".")
        ),
        "outside_graph": lambda count: f"{count:,} of them have no edge, so their pairs count as unrelated.",
    }
