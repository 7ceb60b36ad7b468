"""Merit, the verdict's own measure. `uses/reading/merit.py` makes it from the other columns of a score."""

from hopscope.core.cautions import CautionKind
from hopscope.measures.base import Metric

NEEDS = "scores"
REVISION = 1
MERIT = Metric(
    "merit",
    "Merit",
    "0 for shuffled vectors, and 1 if distance shows the strength of every tie",
    higher_is_better=True,
    requires="permutations",
    limits=(-1, 1),
    resampled=True,
)
COLUMNS = (MERIT, Metric("merit_chance_std"))
CAUTIONS: dict[str, CautionKind] = {}
