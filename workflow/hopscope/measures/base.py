"""What a measure's module provides: `NEEDS`, `REVISION`, `COLUMNS`, `measure(subject)` and any `CAUTIONS`.

`NEEDS` is `classes`. A module that only declares columns has `holdout` for those that retrieval jobs fill,
or `scores` for those that follow from the others. A higher `REVISION` has stored scores computed again.
The workflow imports these modules to check the config, so they import numpy inside their functions.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from hopscope.core.cautions import Caution

Row = Mapping[Any, Any]  # of a table of scores


@dataclass(frozen=True)
class Metric:
    """A column of the scores. One without a `label` shows in no table of its own."""

    name: str
    label: str = ""
    meaning: str = ""
    higher_is_better: bool | None = None  # None for a column that cannot select a grid point
    stands_in: tuple[str, ...] = ()  # the orders that it decides on a network where the headline cannot
    requires: str = ""  # a setting, or a dataset's key, that must be on
    limits: tuple[float, float] = (-float("inf"), float("inf"))
    resampled: bool = False  # whether it has bootstrap replicates, and so an interval
    # The columns that go with it.
    spread: str = ""
    significance: str = ""
    chance: str = ""


@dataclass(frozen=True)
class Measured:
    """What a measure found. `values` has a value per order for each column, or one for all.

    A column with bootstrap `replicates`, of shape orders × resamples, gets NAME_low and NAME_high.
    """

    values: Mapping[str, Any]
    replicates: Mapping[str, Any] = field(default_factory=dict)
    cautions: Sequence[Caution] = ()
