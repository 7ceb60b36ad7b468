"""When an order's score should not be taken at its word."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from hopscope.core.cautions import Caution, CautionKind, Severity
from hopscope.measures.base import Row
from hopscope.measures.settings import CEILING

if TYPE_CHECKING:
    from hopscope.measures.interpretability.chance import Chance

FEW_TARGETS = 30
FEW_NODES = 0.5  # of node_share
SATURATED = CEILING - 0.02
REVERSED = -0.1  # of monotonicity or placement


def _kind(severity: Severity, title: str, text: str, state: str = "") -> CautionKind:
    return CautionKind(severity, title, lambda noun, **_: text.format(noun=noun), state)


CAUTIONS = {
    "few_nodes": _kind("inconclusive", "Few nodes", "under half of the {noun}s have enough ties for I."),
    "few_targets": _kind("note", "Thin classes", f"I rests on under {FEW_TARGETS} {{noun}}s in some class."),
    "saturated": _kind("inconclusive", "Saturated", "I is too near its maximum to tell good from better."),
    "two_classes": _kind("inconclusive", "Two classes", "all ties are equally strong."),
    "at_chance": _kind("unsound", "At chance", "the same vectors, shuffled among the {noun}s, do as well."),
    "near_chance": _kind("inconclusive", "Near chance", "placement is clear of chance, and I is not."),
    "no_direction": _kind("inconclusive", "No direction", "I is clear of chance, and placement is not."),
    "mixed_direction": _kind("inconclusive", "Mixed direction", "placement and monotonicity differ in sign."),
    "degree_only": _kind(
        "unsound",
        "Degree only",
        "the distances show no more than how many links each {noun} has.",
        "no better than counting links",
    ),
    "reversed": _kind("unsound", "Reversed", "stronger ties lie farther apart than weaker ones."),
}


def cautions_of(order: str, row: Row, chance: "Chance", populated: Sequence[int]) -> Iterator[Caution]:
    """The cautions of one order.

    `populated` counts, per class, the nodes that would be targets if one neighbour were enough.
    """
    counts = [row[f"targets_W{strength}"] for strength in range(len(populated))]
    scored, placed = not math.isnan(row["I"]), not math.isnan(chance.placement)
    broad = scored and row["node_share"] >= FEW_NODES
    if scored and not broad:
        yield Caution("few_nodes", order)
    elif scored and any(most and count < FEW_TARGETS for count, most in zip(counts, populated, strict=True)):
        yield Caution("few_targets", order)
    if row["I"] >= SATURATED:
        yield Caution("saturated", order)
    elif broad and sum(map(bool, counts)) == 2:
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
