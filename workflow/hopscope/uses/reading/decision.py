"""The decision of reading distances: each embedding's merit over all orders, and what bears on it."""

import json
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from hopscope.comparison.decision import Decision, Reason, Standing, decide
from hopscope.measures.base import Row
from hopscope.uses.reading.differences import margin_between, margin_of, over_orders
from hopscope.uses.reading.fresh import NOT_FRESH
from hopscope.uses.reading.objections import FITTED, why_not

_WEAK = 0.25  # of merit
_LITTLE_POWER_NODES = 50


def reading_decision(summary: pd.DataFrame, measure: str, known: Sequence[Reason]) -> Decision:
    """Rank the embeddings of one dataset's `with_standing`. `known` are the reasons that the data gives."""
    embeddings, label = over_orders(summary), ""
    if summary["distance"].nunique() > 1:
        label = "{model} ({distance})" if summary["model"].nunique() > 1 else "{distance} distance"
    standings = [_standing(embedding, place, label) for place, embedding in enumerate(embeddings)]
    competing = [embeddings[one.row] for one in standings if not one.caveat]
    decision = decide(
        measure,
        standings,
        lambda one, other: margin_between(embeddings[one.row], embeddings[other.row], "merit"),
        [*known, *([] if any(one.effect == "blocks" for one in known) else _obstacles(summary, competing))],
    )
    reasons = [*decision.reasons, *_limits(summary)]
    if decision.pick:
        reasons = [*_on_the_pick(embeddings[decision.pick.row], embeddings, standings), *reasons]
    return Decision(measure, decision.ranked, tuple(reasons))


def _standing(embedding: Row, place: int, label: str) -> Standing:
    merit, margin = embedding["merit"], margin_of(embedding, "merit")
    merit = np.nan if NOT_FRESH in embedding["cautions"] else merit
    caveat = FITTED if embedding["fitted_to_classes"] else ""
    if not any(row["eligible"] for row in embedding["rows"]):
        caveat = _faults(embedding["rows"]) or "not scored"
    return Standing(
        embedding["model"],
        merit,
        merit - margin,
        np.minimum(merit + margin, 1),
        embedding["distance"],
        caveat=caveat,
        label=label.format_map(embedding),
        point=embedding["point"],
        row=place,
    )


def _faults(rows: Iterable[Row]) -> str:
    return " or ".join(sorted({why_not(row) for row in rows if row["decided_by"]}))


def _obstacles(summary: pd.DataFrame, competing: list[Row]) -> list[Reason]:
    """Why no embedding can be picked, if that is so."""
    judged = summary[summary["decided_by"] != ""]
    rivals = judged[~judged["fitted_to_classes"] & ~judged["caution_figures"].str.contains(NOT_FRESH)]
    if judged.empty:
        return [Reason("nothing_scored", "blocks", {"cause": next(filter(None, summary["reason"]), "")})]
    if (judged["permutations"] == 0).all():
        return [Reason("untested", "blocks", {"setting": "permutations"})]
    if not summary["comparable"].any():
        return [Reason("different_nodes", "blocks")]
    if any(np.isnan(margin_between(competing[0], other, "merit")) for other in competing[1:]):
        return [Reason("untested", "blocks", {"setting": "bootstrap"})]
    if competing:
        return []
    if rivals.empty:
        return [Reason("only_fitted", "blocks")]
    if (nodes := int(rivals["nodes"].max())) < _LITTLE_POWER_NODES:
        return [Reason("too_small", "blocks", {"nodes": nodes})]
    return [Reason("all_faulty", "blocks", {"faults": _faults(rivals.to_dict("records"))})]


def _on_the_pick(pick: Row, embeddings: list[Row], standings: list[Standing]) -> Iterator[Reason]:
    if pick["merit"] < _WEAK:
        yield Reason("weak", "voids")
    if faulty := [row for row in pick["rows"] if row["decided_by"] and not row["eligible"]]:
        orders = [row["order"] for row in faulty]
        yield Reason("faulty_orders", "voids", {"orders": orders, "faults": _faults(faulty)})
    rivals = [one for one in embeddings if one["usable"] and not one["fitted_to_classes"]]
    if apart := sorted({one["model"] for one in rivals if not one["comparable"]}):
        yield Reason("fewer_nodes", "voids", {"models": apart})
    behind = {row["order"] for row in pick["rows"] if row["lead"] not in ("best", "tied")}
    for one in standings:
        leading = [row["order"] for row in embeddings[one.row]["rows"] if row["lead"] == "best"]
        if orders := [order for order in leading if order in behind]:
            yield Reason("better_in_orders", "limits", {"name": one.name, "orders": orders})
    if len({one["model"] for one in rivals}) > 1 and all(one["seeds"] == 1 for one in rivals):
        yield Reason("one_seed", "limits")


def _limits(summary: pd.DataFrame) -> Iterator[Reason]:
    compared = summary[summary["comparable"] & (summary["decided_by"] != "")]
    for first in compared.head(1).to_dict("records"):
        if left_out := json.loads(first["caution_figures"]).get("incomplete"):
            yield Reason(
                "incomplete", "voids" if left_out["missing"] > first["nodes"] / 4 else "limits", left_out
            )
        if first["sampled"]:
            yield Reason("sampled", "limits", {"targets": first["targets"]})
