"""The paper's score I, with its chance level and its direction."""

from typing import TYPE_CHECKING

from hopscope.measures.base import Measured, Metric
from hopscope.measures.interpretability.cautions import CAUTIONS as CAUTIONS
from hopscope.measures.settings import CEILING

if TYPE_CHECKING:
    from hopscope.measures.subject import Subject

NEEDS = "classes"
REVISION = 3
COLUMNS = (
    Metric(
        "I",
        "I",
        "how cleanly distance separates weak from strong ties, from 0 to 0.833",
        higher_is_better=True,
        limits=(0, CEILING),
        resampled=True,
        spread="I_std",
        significance="significant",
        chance="I_chance",
    ),
    Metric("I_std"),
    Metric("significant"),
    Metric("I_chance", "Chance", "the score I of the same vectors, shuffled among the nodes"),
    Metric(
        "I_adjusted",
        "Adj.",
        "the score I adjusted for chance, from 0 at chance to 1",
        higher_is_better=True,
        requires="permutations",
    ),
    Metric("I_chance_std"),
    Metric(
        "monotonicity", "Mono.", "monotonicity, which is 1 if stronger ties lie closer and -1 if reversed"
    ),
    Metric("node_share", "Nodes", "the share of the nodes that the score I rests on"),
)


def measure(subject: "Subject") -> Measured:
    from hopscope.measures.interpretability.statistics import measure_orders

    return measure_orders(subject)
