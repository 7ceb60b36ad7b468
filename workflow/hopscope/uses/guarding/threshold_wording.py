"""A threshold, or the lack of one, in words."""

from hopscope.comparison.verdicts import Verdict
from hopscope.core.nouns import Nouns
from hopscope.core.words import count
from hopscope.uses.guarding.settings import ThresholdSettings
from hopscope.uses.guarding.threshold import Cutoff, Search

_RELATED = {"direct": "directly linked", "shared": "linked or sharing a neighbour"}


def verdict(
    search: Search, settings: ThresholdSettings, nouns: Nouns, *, items: int, outside: int
) -> Verdict:
    """The verdict on a threshold for the `items` that have a vector, `outside` of them not in the graph."""
    asked, related, found = f"{100 * settings.precision:g}%", _RELATED[settings.relation], search.found
    things, alert = f"{nouns.item}s", ""
    if found and search.verified:
        answer = (
            f"Treat two {things} as related when they lie within {_limit(found, settings)}. At least "
            f"{asked} of such pairs are {related} in the graph."
        )
        certainty = (
            f"The limit was then tried on other pairs. Of the {count(found.pairs)} within it, "
            f"{found.precision:.1%} were {related} (precision). The limit finds {found.recall:.1%} of all "
            f"such pairs (recall), and gives {found.node_share:.1%} of the {things} a match."
        )
    else:
        answer = (
            f"Do not use a threshold for this precision. No {settings.distance} distance can be shown to "
            f"reach {asked} of pairs {related}."
        )
        certainty = _shortfall(search, settings)
    base_rate = f"Of all pairs, near or far, {100 * search.base_rate:.3g}% are {related}"
    if search.base_rate >= settings.precision:
        alert = f"{base_rate}, so this precision needs no threshold."
    else:
        certainty += f" {base_rate}."

    sample = f", measured from {count(search.targets)} of them" if search.targets < items else ""
    coverage = f"This covers the {count(items)} {things} with a vector{sample}, and no others."
    if outside:
        coverage += (
            f" {count(outside)} of those {things} have no edge in the graph, so their pairs count as "
            "unrelated. If the graph was filtered, give that of the whole catalogue (--baskets builds it). "
            "To apply the threshold to the graph's nodes alone, set `graph_only` (--graph-only)."
        )
    return Verdict("thresholding", None, settings.distance, [], answer, certainty, coverage, alert)


def _shortfall(search: Search, settings: ThresholdSettings) -> str:
    tried = search.found or search.best
    if tried.pairs == 0:
        return "There are too few pairs to tell."
    outcome = f"gave {tried.precision:.1%} on {count(tried.pairs)} held-out pairs"
    wider = ", or count shared neighbours too (--relation shared)" if settings.relation == "direct" else ""
    advice = f"Ask for a lower `precision`{wider}."
    if search.found:
        return f"A distance of {tried.distance:g} did on the fitted pairs, but {outcome}. {advice}"
    doubt = ", too few to be sure" if tried.precision >= settings.precision else ""
    return f"The most promising distance, {tried.distance:g}, {outcome}{doubt}. {advice}"


def _limit(cutoff: Cutoff, settings: ThresholdSettings) -> str:
    same_as = {
        "cosine": f" (a cosine similarity of {1 - cutoff.distance:.10g} or more)",
        "dot": f" (a dot product of {-cutoff.distance:g} or more)",
    }
    return f"a {settings.distance} distance of {cutoff.distance:g}{same_as.get(settings.distance, '')}"
