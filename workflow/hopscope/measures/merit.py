"""Merit, the verdict's own measure. `uses/reading/merit.py` makes it from the other columns of a score."""

from hopscope.core.cautions import CautionKind
from hopscope.measures.base import Metric

NEEDS = "scores"
REVISION = 1
MERIT = Metric(
    "merit",
    "Merit",
    "what the verdict goes by, from 0 for shuffled vectors to 1 if distance shows every tie's strength",
    higher_is_better=True,
    requires="permutations",
    limits=(-1, 1),
    resampled=True,
)
COLUMNS = (MERIT, Metric("merit_chance_std"))
CAUTIONS: dict[str, CautionKind] = {}
