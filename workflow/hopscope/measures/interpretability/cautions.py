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
_LOOKS_HIGH = 0.25  # of I_adjusted


def advice(fewest: int, noun: str = "node") -> str:
    if fewest <= 1:
        return ""
    return f" To count more {noun}s, set `min_neighbours` (--min-neighbours) below {fewest}."


def _near_chance(noun: str, score: float = math.nan, lowest: float = 0, highest: float = 0) -> str:
    if math.isnan(score):  # results of earlier releases have no figures
        return "stronger ties do lie closer, but the score I is not clearly above chance."
    return (
        f"stronger ties do lie closer, but the score I, {score:.2f}, is not clearly above chance. The same "
        f"vectors, shuffled among the {noun}s, scored from {lowest:.2f} to {highest:.2f}, and a clear score "
        "lies far beyond such a range."
    )


def _at_chance(noun: str, score: float = math.nan) -> str:
    if math.isnan(score):
        return f"the same vectors, shuffled among the {noun}s, do about as well."
    return (
        f"the same vectors, shuffled among the {noun}s, put stronger ties about as close. The score I, "
        f"{score:.2f}, only looks high, since it rests on few {noun}s or varies much from shuffle to shuffle."
    )


CAUTIONS = {
    "few_nodes": CautionKind(
        "inconclusive",
        "Few nodes",
        lambda noun, share, fewest: (
            f"the score I rests on {share:.0%} of the {noun}s, since the others have too few ties."
            + advice(fewest, noun)
        ),
    ),
    "few_targets": CautionKind(
        "note",
        "Thin classes",
        lambda noun, thin, fewest: (
            f"some strengths of tie are measured from under {FEW_TARGETS} {noun}s ("
            + ", ".join(f"{name} has {count}" for name, count in thin.items())
            + f"), which makes the score I unsteady.{advice(fewest, noun)}"
        ),
    ),
    "saturated": CautionKind(
        "inconclusive",
        "Saturated",
        lambda noun: "the score I is near its maximum, where it cannot tell good from better.",
    ),
    "two_classes": CautionKind(
        "inconclusive",
        "Two classes",
        lambda noun: "all ties are equally strong, so the score I only tells a tie from none.",
    ),
    "at_chance": CautionKind("unsound", "At chance", _at_chance),
    "near_chance": CautionKind("inconclusive", "Near chance", _near_chance),
    "no_direction": CautionKind(
        "inconclusive",
        "No direction",
        lambda noun: (
            f"weak and strong ties lie at different distances, but each {noun}'s stronger ones no closer."
        ),
    ),
    "mixed_direction": CautionKind(
        "inconclusive",
        "Mixed direction",
        lambda noun: (
            f"each {noun}'s stronger ties lie closer than its weaker ones, but with all {noun}s pooled "
            "the stronger ties look farther."
        ),
    ),
    "degree_only": CautionKind(
        "unsound",
        "Degree only",
        lambda noun: (
            f"the distances show no more than how many links each {noun} has. They are about as good when "
            f"{noun}s with a like number of links swap their vectors."
        ),
        "no better than counting links",
    ),
    "reversed": CautionKind(
        "unsound", "Reversed", lambda noun: "stronger ties lie farther apart than weaker ones."
    ),
}


def cautions_of(
    order: str, row: Row, chance: "Chance", populated: Sequence[int], fewest: int
) -> Iterator[Caution]:
    """The cautions of one order.

    `populated` counts, per class, the nodes that would be targets if one neighbour were enough.
    """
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
        looks_high = row["I_adjusted"] >= _LOOKS_HIGH
        yield Caution("at_chance", order, {"score": round(row["I"], 2)} if looks_high else {})
    elif backward or (by_score and row["monotonicity"] < REVERSED):
        yield Caution("mixed_direction" if forward else "reversed", order)
    elif broad and not by_score:
        figures = {"score": row["I"], "lowest": min(chance.scores), "highest": max(chance.scores)}
        yield Caution("near_chance", order, {name: round(value, 2) for name, value in figures.items()})
    elif by_score and placed and not forward:
        yield Caution("no_direction", order)
