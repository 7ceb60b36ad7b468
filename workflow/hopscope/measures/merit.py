"""Merit, the verdict's own measure. `uses/reading/merit.py` makes it from the other columns of a score."""

from hopscope.core.cautions import CautionKind
from hopscope.measures.base import Metric

NEEDS = "scores"
REVISION = 1
MERIT = Metric(
    "merit",
    "Merit",
    "0 for shuffled vectors, and 1 if distance shows how strongly every pair is related",
    higher_is_better=True,
    requires="permutations",
    limits=(-1, 1),
    resampled=True,
)
FRESH_MERIT = Metric("merit_fresh", "Fresh merit", "the merit on data that the model never saw")
COLUMNS = (MERIT, Metric("merit_chance_std"), FRESH_MERIT)
CAUTIONS = {
    "not_fresh": CautionKind(
        "unsound",
        "Not fresh",
        lambda noun: "it could not be trained on half of the data alone.",
        "not tested on fresh data",
    )
}
