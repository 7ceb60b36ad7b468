"""Two familiar measures of how well distances give the network back."""

from typing import TYPE_CHECKING

from hopscope.measures.base import Measured, Metric
from hopscope.proximity.settings import ORDERS

if TYPE_CHECKING:
    from hopscope.measures.subject import Subject

NEEDS = "classes"
REVISION = 1
COLUMNS = (
    Metric(
        "MAP",
        "MAP",
        "mean average precision, which is 1 if each node's nearest nodes are those that it links to",
        higher_is_better=True,
        limits=(0, 1),
        resampled=True,
        stands_in=("S",),
        chance="MAP_chance",
    ),
    Metric("MAP_chance"),
    Metric("rank_correlation", "ρ", "the rank correlation of a tie's strength with closeness"),
)


def measure(subject: "Subject") -> Measured:
    from hopscope.measures.cross_checks import average_precisions, chance_precision, rank_correlations

    if not subject.cross_checks:
        return Measured({column.name: float("nan") for column in COLUMNS}, {"MAP": [()] * len(ORDERS)})
    classes, distances = subject.classes, subject.distances
    nodes, precisions = average_precisions(classes, distances, subject.settings.seed)
    mean, replicates = subject.mean_over(nodes, precisions)
    values = {
        "MAP": float(mean),
        "MAP_chance": chance_precision(classes.network.degrees[nodes], len(subject.vectors) - 1),
    }
    return Measured(
        values | {"rank_correlation": rank_correlations(classes, distances)},
        {"MAP": [replicates] * len(ORDERS)},
    )
