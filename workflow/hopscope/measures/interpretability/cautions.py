"""When an order's score should not be taken at its word."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from hopscope.core.cautions import Caution, CautionKind
from hopscope.measures.base import Row
from hopscope.measures.settings import CEILING

if TYPE_CHECKING:
    from hopscope.measures.interpretability.chance import Chance

FEW_TARGETS = 30
FEW_NODES = 0.5  # of node_share
SATURATED = CEILING - 0.02
REVERSED = -0.1  # of monotonicity or placement


def advice(fewest: int) -> str:
    return (
        f" To count more nodes, set `min_neighbours` (--min-neighbours) below {fewest}." if fewest > 1 else ""
    )


CAUTIONS = {
    "few_nodes": CautionKind(
        "inconclusive",
        "Few nodes",
        lambda share, fewest: (
            f"the score I rests on {share:.0%} of the nodes; the others have too few ties.{advice(fewest)}"
        ),
    ),
    "few_targets": CautionKind(
        "note",
        "Thin classes",
        lambda thin, fewest: (
            f"some strengths of tie are measured from under {FEW_TARGETS} nodes ("
            + ", ".join(f"{name} has {count}" for name, count in thin.items())
            + f"), which makes the score I unsteady.{advice(fewest)}"
        ),
    ),
    "saturated": CautionKind(
        "inconclusive",
        "Saturated",
        lambda: "the score I is near its maximum, where it cannot tell good from better.",
    ),
    "two_classes": CautionKind(
        "inconclusive",
        "Two classes",
        lambda: "all ties are equally strong, so the score I only tells a tie from none.",
    ),
    "at_chance": CautionKind(
        "unsound", "At chance", lambda: "the same vectors, shuffled among the nodes, do about as well."
    ),
    "near_chance": CautionKind(
        "inconclusive",
        "Near chance",
        lambda: "stronger ties do lie closer, but the score I is not clearly above chance.",
    ),
    "no_direction": CautionKind(
        "inconclusive",
        "No direction",
        lambda: "the classes differ, but a node's stronger ties lie no closer to it.",
    ),
    "mixed_direction": CautionKind(
        "inconclusive",
        "Mixed direction",
        lambda: "each node's stronger ties lie closer to it, but pooled over nodes they look farther.",
    ),
    "reversed": CautionKind(
        "unsound", "Reversed", lambda: "stronger ties lie farther apart than weaker ones."
    ),
}


def cautions_of(
    order: str, row: Row, chance: "Chance", populated: Sequence[int], fewest: int
) -> Iterator[Caution]:
    """`populated` counts, per class, the nodes that would be targets if one neighbour were enough."""
    counts = {f"W{strength}": int(row[f"targets_W{strength}"]) for strength in range(len(populated))}
    thin = {
        name: count
        for (name, count), most in zip(counts.items(), populated, strict=True)
        if most and count < FEW_TARGETS
    }
    admits_more = any(
        most > counts[name] for name, most in zip(counts, populated, strict=True) if name in thin
    )
    scored, placed = not math.isnan(row["I"]), not math.isnan(chance.placement)
    broad = scored and row["node_share"] >= FEW_NODES
    if scored and not broad:
        yield Caution("few_nodes", order, {"share": round(row["node_share"], 2), "fewest": fewest})
    elif scored and thin:
        yield Caution("few_targets", order, {"thin": thin, "fewest": fewest if admits_more else 1})
    if row["I"] >= SATURATED:
        yield Caution("saturated", order)
    elif broad and sum(map(bool, counts.values())) == 2:
        yield Caution("two_classes", order)

    # I on few nodes is evidence only where placement, which takes every node, is not to be had.
    trusts_score = broad or (scored and not placed)
    permuted = bool(chance.scores)
    by_score = trusts_score and (chance.of_score.clear or not permuted)
    by_placement = placed and (chance.of_placement.clear or not permuted)
    forward = by_placement and chance.placement > 0
    # Placement that is the only evidence must point the right way.
    backward = by_placement and chance.placement < (0 if permuted and not by_score else REVERSED)
    if (scored or placed) and not (by_score or by_placement):
        yield Caution("at_chance", order)
    elif backward or (by_score and row["monotonicity"] < REVERSED):
        yield Caution("mixed_direction" if forward else "reversed", order)
    elif broad and not by_score:
        yield Caution("near_chance", order)
    elif by_score and placed and not forward:
        yield Caution("no_direction", order)
