"""A threshold, or the lack of one, in words."""

from dataclasses import replace

from hopscope.comparison.verdicts import Verdict
from hopscope.core.nouns import Nouns
from hopscope.report.advice import Sentences, verdict_on
from hopscope.uses.guarding.settings import ThresholdSettings
from hopscope.uses.guarding.threshold_steps import Fitted

_RELATED = {"direct": "linked", "shared": "linked or sharing a neighbour"}


def worded(fitted: Fitted, settings: ThresholdSettings, nouns: Nouns) -> Verdict:
    said = verdict_on("thresholding", fitted.decision, "", _sentences(settings, nouns))
    said, found = replace(said, model=None, distance=settings.distance), fitted.cutoff
    asked, related = f"{100 * settings.precision:g}%", _RELATED[settings.relation]
    if found is None:
        wider = ", or with `--relation shared`" if settings.relation == "direct" else ""
        return replace(
            said,
            answer=f"Use no threshold: no {settings.distance} distance is shown to reach {asked} precision.",
            certainty=said.answer,
            next_step=f"Try again with a lower `--precision`{wider}.",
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
        next_step="Run `hopscope threshold` again after each retraining.",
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
        "base_rate": lambda share: (
            f"{share:.0%} of all pairs are {_RELATED[settings.relation]}, so you need no threshold."
        ),
        "covers": lambda items, sampled: (
            f"This holds for the {items:,} {nouns.item}s with a vector"
            + (f", and was measured on {sampled:,} of them." if sampled else ".")
        ),
        "outside_graph": lambda count: f"{count:,} of them have no edge, so their pairs count as unrelated.",
    }
