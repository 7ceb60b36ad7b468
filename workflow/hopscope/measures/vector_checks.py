"""Cautions about the vectors themselves, which hold in every order."""

from typing import TYPE_CHECKING, Any

from hopscope.core.cautions import Caution, CautionKind
from hopscope.measures.base import Measured
from hopscope.proximity.settings import ORDERS

if TYPE_CHECKING:
    from hopscope.measures.subject import Subject

NEEDS = "classes"
REVISION = 1
COLUMNS = ()
_HUGE = 4  # times the next vector's length
_MOST_HUGE = 0.02  # of the nodes
_NAMED = 5


def _vectors(count: int, ids: list[str], what: str) -> str:
    from hopscope.core.ids import counted, listed_nodes

    return f"{counted(count, 'vector is', 'vectors are')} {what}{listed_nodes(ids)}."


CAUTIONS = {
    "unscorable": CautionKind("unsound", "Not scored", lambda noun, reason: reason[0].lower() + reason[1:]),
    "incomplete": CautionKind(
        "note",
        "Incomplete",
        lambda noun, missing, nodes: f"{missing:,} of {nodes:,} {noun}s have no vector, and were not scored.",
    ),
    "zero_vectors": CautionKind(
        "note",
        "Zero vectors",
        lambda noun, count, ids: _vectors(count, ids, "all zeros"),
    ),
    "huge_vectors": CautionKind(
        "unsound",
        "Distorted by huge vectors",
        lambda noun, count, ids, ratio: _vectors(count, ids, f"{ratio:,.0f} times as long as any other"),
    ),
}


def measure(subject: "Subject") -> Measured:
    import numpy as np

    ids, vectors = subject.classes.network.ids, subject.vectors
    found: dict[str, dict[str, Any]] = {}
    if missing := len(subject.scored) - len(vectors):
        found["incomplete"] = {"missing": missing, "nodes": len(subject.scored)}
    if len(zero := ids[~vectors.any(axis=1)]):
        found["zero_vectors"] = {"count": len(zero), "ids": list(zero[:_NAMED])}
    if subject.distance != "cosine":
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=float))
        longest = np.argsort(-lengths)[: int(_MOST_HUGE * len(ids)) + 2]
        longest = longest[lengths[longest] > 0]
        steps = lengths[longest[:-1]] / lengths[longest[1:]]
        if (steps > _HUGE).any():
            count = int(np.flatnonzero(steps > _HUGE)[-1]) + 1
            named = list(ids[longest[: min(count, _NAMED)]])
            found["huge_vectors"] = {"count": count, "ids": named, "ratio": float(steps[count - 1])}
    return Measured({}, cautions=[Caution(code, order, found[code]) for code in found for order in ORDERS])
