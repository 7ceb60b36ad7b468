"""From a network and its vectors to a threshold, or to the reason for none."""

from dataclasses import asdict
from typing import NamedTuple

import numpy as np

from hopscope.comparison.decision import Decision, Reason, Standing
from hopscope.core.errors import InputError
from hopscope.core.network import Network
from hopscope.core.notes import tell
from hopscope.core.vectors import Vectors
from hopscope.io.vectors.matching import match, on_own_side, vector_rows
from hopscope.io.vectors.row_order import better_order_notes
from hopscope.uses.guarding.settings import ThresholdSettings
from hopscope.uses.guarding.threshold import Cutoff, Search, find_threshold


class Fitted(NamedTuple):
    decision: Decision
    cutoff: Cutoff | None  # of its pick
    base_rate: float
    items: int  # those that it is for
    outside: int  # those of them that have no edge


def fit_threshold(network: Network, vectors: Vectors, settings: ThresholdSettings) -> Fitted:
    values = match(network, vectors, allow_missing=settings.allow_missing).values
    rows = vector_rows(network, vectors)
    outside = np.delete(vectors.values, rows[rows >= 0], axis=0)
    tell(*vectors.notes, *better_order_notes(network, vectors, rows))
    if settings.graph_only and len(outside):
        tell(f"The threshold does not hold for the {len(outside):,} item(s) outside the graph.")
        outside = outside[:0]
    counted = np.append(on_own_side(network, vectors), np.ones(len(outside), bool))
    if missing := int(np.isnan(values[counted[: len(values)], 0]).sum()):
        tell(f"{missing:,} node(s) have no vector. Their pairs count against the recall.")
    items = int(counted.sum()) - missing
    if items < 3:
        raise InputError(f"Only {items} item(s) have a vector, which is too few for a threshold.")
    search = find_threshold(network.adjacency, np.concatenate([values, outside]), counted, settings)
    reasons = [
        Reason("covers", "limits", {"items": items, "sampled": search.targets < items and search.targets})
    ]
    reasons += [Reason("outside_graph", "limits", {"count": len(outside)})] * bool(len(outside))
    decision = _decided(search, settings, reasons)
    return Fitted(decision, search.found if decision.pick else None, search.base_rate, items, len(outside))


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
