"""From a network and its vectors to a threshold, or to the reason for none."""

from dataclasses import asdict
from typing import NamedTuple

import numpy as np
from scipy import sparse

from hopscope.comparison.decision import Decision, Reason, Standing
from hopscope.core.errors import InputError
from hopscope.core.ids import are_among, places_among
from hopscope.core.network import Network
from hopscope.core.notes import listening, tell
from hopscope.core.vectors import Vectors
from hopscope.data.build import BuiltNetwork
from hopscope.io.vectors.matching import match, on_own_side, row_ids
from hopscope.uses.guarding.settings import ThresholdSettings
from hopscope.uses.guarding.threshold import Cutoff, Search, find_threshold


class Fitted(NamedTuple):
    decision: Decision
    cutoff: Cutoff | None  # of its pick
    base_rate: float
    items: int  # those that it is for
    outside: int  # those of them that have no edge


def fit_threshold(
    network: Network, vectors: Vectors, settings: ThresholdSettings, fresh: Network | None = None
) -> Fitted:
    """The vectors were trained on `network`. Pairs are related as in `fresh`, where that is given."""
    matched = match(network, vectors, allow_missing=settings.allow_missing)
    tell(*vectors.notes)
    judge, reasons = (fresh, []) if fresh else _stand_in(network)
    ids, values = (
        np.append(network.ids, row_ids(matched.outside)),
        np.vstack([matched.values, matched.outside.values]),
    )
    is_node, is_judged = np.arange(len(ids)) < len(network.ids), are_among(ids, judge.ids)
    counted = np.append(on_own_side(network, vectors), np.ones(len(ids) - len(network.ids), bool))
    if missing := int(np.isnan(values[counted, 0]).sum()):
        tell(f"{missing:,} node(s) have no vector. Their pairs count against the recall.")
    if settings.graph_only and (counted & ~is_node).any():
        tell(f"The threshold does not hold for the {(counted & ~is_node).sum():,} item(s) outside the graph.")
        counted &= is_node
    items = int(counted.sum()) - missing
    if isinstance(judge, BuiltNetwork) and judge.gamma:  # what its degree filter dropped may well be related
        counted &= is_judged | ~is_node
    outside = int(np.sum(counted & ~is_judged))
    if any(reason.effect == "blocks" for reason in reasons):
        return Fitted(Decision("Precision", (), tuple(reasons)), None, np.nan, items, outside)
    values[~counted] = np.nan
    adjacency = _among(judge, ids)
    if np.count_nonzero(~np.isnan(values[:, 0])) < 3 or not adjacency.nnz:
        raise InputError("Too few linked items have a vector for a threshold.")
    search = find_threshold(adjacency, values, counted, settings)
    reasons.append(Reason("covers", "limits", {"items": items, "measured": min(search.targets, items)}))
    reasons += [Reason("outside_graph", "limits", {"count": outside})] if outside else []
    decision = _decided(search, settings, reasons)
    return Fitted(decision, search.found if decision.pick else None, search.base_rate, items, outside)


def _stand_in(network: Network) -> tuple[Network, list[Reason]]:
    """The network that stands for other baskets where none are given. A graph is the truth itself.

    Vectors reproduce the chance links of their own rows. The network of half of those has fewer links, and
    that loss outweighs what the vectors remember of it.
    """
    if not (isinstance(network, BuiltNetwork) and network.funnel["baskets"].notna().any()):
        return network, []
    if np.isnan(network.replicability) or not network.half:
        return network, [Reason("not_halved", "voids")]
    if network.replication.is_low:
        return network, [Reason("low_replicability", "blocks", {"value": network.replicability})]
    with listening(lambda note: None):  # the whole's notes say the same
        return network.half(), [Reason("own_baskets", "limits", {"value": network.replicability})]


def _among(network: Network, ids: np.ndarray) -> sparse.csr_array:
    """The network's edges between these ids, in their order."""
    first, second = (places_among(network.ids, ids)[ends] for ends in network.adjacency.nonzero())
    kept = (first >= 0) & (second >= 0)
    return sparse.csr_array((np.ones(kept.sum(), np.float32), (first[kept], second[kept])), (len(ids),) * 2)


def _decided(search: Search, settings: ThresholdSettings, reasons: list[Reason]) -> Decision:
    tried = search.found or search.best
    if search.base_rate >= settings.precision:
        reasons = [Reason("base_rate", "voids", {"share": search.base_rate}), *reasons]
    if not search.verified:
        code = "too_few_pairs" if tried.pairs == 0 else "unverified" if search.found else "unreached"
        return Decision("Precision", (), (Reason(code, "blocks", asdict(tried)), *reasons))
    within = Standing("threshold", tried.precision, np.nan, np.nan, settings.distance, lead="best")
    anywhere = Standing("any pair", search.base_rate, np.nan, np.nan)
    return Decision(
        "Precision", (within._replace(label=f"within {tried.distance:g}"), anywhere), tuple(reasons)
    )
