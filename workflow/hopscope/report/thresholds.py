"""A threshold, or the lack of one, in words."""

from hopscope.comparison.verdicts import Verdict
from hopscope.core.words import count
from hopscope.measures.guard_settings import ThresholdSettings
from hopscope.measures.threshold import Cutoff, Search

_RELATED = {"direct": "directly linked", "shared": "linked or sharing neighbours"}


def verdict(search: Search, settings: ThresholdSettings, *, items: int, outside: int) -> Verdict:
    """`items` have a vector, and `outside` of those are not in the graph."""
    asked, related, found = f"{100 * settings.precision:g}%", _RELATED[settings.relation], search.found
    if found and search.verified:
        answer = f"Pairs within {_limit(found, settings)} are {related} at least {asked} of the time."
        certainty = (
            f"Of {count(found.pairs)} held-out pairs that near, {found.precision:.1%} were (precision), and "
            f"they are {found.recall:.1%} of all such pairs (recall). {found.node_share:.1%} of the items "
            "have another that near."
        )
    else:
        answer = f"No {settings.distance} distance can be shown to reach {asked} of pairs {related}."
        certainty = _shortfall(search, settings)
    certainty += f" Of all pairs, {100 * search.base_rate:.3g}% are {related}"
    certainty += ", so this precision needs no threshold." if search.base_rate >= settings.precision else "."

    sample = f", measured from {count(search.targets)} of them" if search.targets < items else ""
    coverage = f"This covers the {count(items)} items with a vector{sample}, and no others."
    if outside:
        coverage += (
            f" {count(outside)} of them have no edge in the graph, so their pairs count as unrelated. If the "
            "graph was filtered, give that of the whole catalogue (--baskets builds it). To apply the "
            "threshold to the graph's nodes alone, set `graph_only` (--graph-only)."
        )
    return Verdict("thresholding", None, settings.distance, [], answer, certainty, coverage)


def _shortfall(search: Search, settings: ThresholdSettings) -> str:
    tried = search.found or search.best
    if tried.pairs == 0:
        return "There are too few pairs to tell."
    outcome = f"gave {tried.precision:.1%} on {count(tried.pairs)} held-out pairs"
    advice = "Ask for a lower `precision`" + (
        ", or for `relation` shared" if settings.relation == "direct" else ""
    )
    if search.found:
        return f"A distance of {tried.distance:g} did on the fitted pairs, but {outcome}. {advice}."
    doubt = ", too few to be sure" if tried.precision >= settings.precision else ""
    return f"The most promising, {tried.distance:g}, {outcome}{doubt}. {advice}."


def _limit(cutoff: Cutoff, settings: ThresholdSettings) -> str:
    same_as = {
        "cosine": f" (a cosine similarity of {1 - cutoff.distance:.10g} or more)",
        "dot": f" (a dot product of {-cutoff.distance:g} or more)",
    }
    return f"a {settings.distance} distance of {cutoff.distance:g}{same_as.get(settings.distance, '')}"
