"""What a reader should know before trusting a figure, as data."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

# unsound: the embedding is not to be used in that order.
# inconclusive: the headline score is not to be taken at its word in that order.
Severity = Literal["unsound", "inconclusive", "note"]


@dataclass(frozen=True)
class Caution:
    code: str
    order: str
    figures: dict[str, Any] = field(default_factory=dict)  # stored as JSON


@dataclass(frozen=True)
class CautionKind:
    """What a code means. `explain` takes what a node is called, then a caution's figures as keywords."""

    severity: Severity
    title: str
    explain: Callable[..., str]
    state: str = ""  # completes "the embedding is …", where the title would not
