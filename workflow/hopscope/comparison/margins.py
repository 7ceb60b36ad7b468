"""The one rule for whether a difference holds.

A difference holds if it exceeds its margin, and is a tie otherwise. The margin has two parts, which are added
in quadrature: that of sampling the nodes, queries or owners, and that of training with other seeds.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from hopscope.measures.bootstrap import CONFIDENCE


class Seeds(NamedTuple):
    """How a score varies over the seeds of one model. One seed has a `deviation` of NaN."""

    deviation: float
    number: int


def critical_value(freedom: ArrayLike, tests: int = 1) -> Any:
    """Student's t for an interval that holds for all of `tests` at once."""
    return stdtrit(freedom, 1 - (1 - CONFIDENCE) / 2 / tests)


def with_seeds(sampling_margin: float, *sides: Seeds) -> float:
    """The whole margin of a difference: that of sampling, and Welch's over the seeds of both sides."""
    parts = [(side.deviation**2 / side.number, side.number - 1) for side in sides if side.deviation > 0]
    if not parts:
        return sampling_margin
    variance = sum(part for part, _ in parts)
    freedom = 1 / sum((part / variance) ** 2 / degrees for part, degrees in parts)
    return float(np.hypot(sampling_margin, critical_value(freedom) * np.sqrt(variance)))


def holds(difference: Any, margin: Any) -> Any:
    """Whether the difference is shown to be above 0. With a margin of NaN it never is."""
    return difference > margin


def judged(difference: Any, margin: Any) -> Any:
    """The word for a difference, or for each of an array: better, worse or tied."""
    words = np.select([holds(difference, margin), holds(-difference, margin)], ["better", "worse"], "tied")
    return words if words.ndim else str(words)
