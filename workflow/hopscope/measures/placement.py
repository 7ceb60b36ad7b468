"""Placement: whether each node's stronger ties lie closer than its weaker ones. It needs no least degree."""

from typing import TYPE_CHECKING

from hopscope.measures.base import Measured, Metric
from hopscope.proximity.settings import ORDERS

if TYPE_CHECKING:
    from hopscope.measures.subject import Subject

NEEDS = "classes"
REVISION = 1
COLUMNS = (
    Metric(
        "placement",
        "Placement",
        "1 if every node's stronger ties lie closer than its weaker ones, and 0 for shuffled vectors",
        higher_is_better=True,
        limits=(-1, 1),
        resampled=True,
        stands_in=ORDERS,
    ),
)


def measure(subject: "Subject") -> Measured:
    means, replicates = subject.mean_over(subject.classes.targets, subject.attraction.placement)
    return Measured({"placement": means}, {"placement": replicates})
