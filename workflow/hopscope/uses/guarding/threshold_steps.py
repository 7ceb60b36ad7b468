"""From a network and its vectors to a threshold, or to the reason for none."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import NamedTuple

import numpy as np
from scipy import sparse

from hopscope.comparison.decision import Decision, Reason, Standing
from hopscope.core.errors import InputError
from hopscope.core.ids import are_among, places_among
from hopscope.core.network import Network
from hopscope.core.notes import tell
from hopscope.core.vectors import Vectors
from hopscope.data.build import BuiltNetwork
from hopscope.data.halves import Replicability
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
    """Pairs are related as in `fresh`, or else as in the `network` that the vectors were trained on."""
    matched = match(network, vectors, allow_missing=settings.allow_missing)
    values, extra = matched.values, matched.outside
    tell(*vectors.notes)
    ids, values = np.append(network.ids, row_ids(extra)), np.concatenate([values, extra.values])
    counted = np.append(on_own_side(network, vectors), np.ones(len(extra.values), bool))
    if missing := int(np.isnan(values[counted, 0]).sum()):
        tell(f"{missing:,} node(s) have no vector. Their pairs count against the recall.")
    adjacency = _among(fresh or network, ids)
    linked = (np.arange(len(ids)) < len(network.ids)) & are_among(ids, (fresh or network).ids)
    outside = counted & (np.diff(adjacency.indptr) == 0) & ~np.isnan(values[:, 0])
    if settings.graph_only and (left_out := counted & ~linked).any():
        tell(f"The threshold does not hold for the {left_out.sum():,} item(s) outside the graph.")
        counted, outside = counted & linked, outside & linked
        values[left_out] = np.nan
    items = int((counted & ~np.isnan(values[:, 0])).sum())
    if items < 3 or not adjacency.nnz:
        raise InputError(f"Only {items} item(s) have a vector, which is too few for a threshold.")
    search = find_threshold(adjacency, values, counted, settings)
    reasons = (
        list(_on_own_baskets(network.replication))
        if not fresh and isinstance(network, BuiltNetwork) and network.rows
        else []
    )
    reasons.append(
        Reason("covers", "limits", {"items": items, "sampled": search.targets < items and search.targets})
    )
    reasons += [Reason("outside_graph", "limits", {"count": int(outside.sum())})] * bool(outside.any())
    decision = _decided(search, settings, reasons)
    return Fitted(
        decision, search.found if decision.pick else None, search.base_rate, items, int(outside.sum())
    )


def _among(network: Network, ids: np.ndarray) -> sparse.csr_array:
    """The network's edges between these ids, in their order."""
    first, second = (places_among(network.ids, ids)[ends] for ends in network.adjacency.nonzero())
    kept = (first >= 0) & (second >= 0)
    return sparse.csr_array((np.ones(kept.sum(), np.float32), (first[kept], second[kept])), (len(ids),) * 2)


def _on_own_baskets(found: Replicability) -> Iterator[Reason]:
    if np.isnan(found.value):
        yield Reason("too_few_to_halve", "voids")
    else:
        figures = {"value": found.value}
        yield Reason(
            *(("low_replicability", "blocks") if found.is_low else ("own_baskets", "limits")), figures
        )


def _decided(search: Search, settings: ThresholdSettings, reasons: list[Reason]) -> Decision:
    tried = search.found or search.best
    if search.base_rate >= settings.precision:
        reasons = [Reason("base_rate", "voids", {"share": search.base_rate}), *reasons]
    if any(reason.effect == "blocks" for reason in reasons):
        return Decision("Precision", (), tuple(reasons))
    if not search.verified:
        code = "too_few_pairs" if tried.pairs == 0 else "unverified" if search.found else "unreached"
        return Decision("Precision", (), (Reason(code, "blocks", asdict(tried)), *reasons))
    within = Standing("threshold", tried.precision, np.nan, np.nan, settings.distance, lead="best")
    anywhere = Standing("any pair", search.base_rate, np.nan, np.nan)
    return Decision(
        "Precision", (within._replace(label=f"within {tried.distance:g}"), anywhere), tuple(reasons)
    )
