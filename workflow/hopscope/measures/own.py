"""A user's own measure: a function of the network and the vectors, named under `measures` in the config."""

import math
from collections.abc import Iterable
from numbers import Real
from typing import TYPE_CHECKING, ClassVar

from hopscope.core.errors import InputError
from hopscope.core.functions import UserFunction
from hopscope.measures.base import Metric

if TYPE_CHECKING:
    from hopscope.measures.subject import Subject

_PREFIX = "own_"  # of their columns, so that no name can clash with one of hopscope's


class OwnMeasure(UserFunction):
    positional: ClassVar[int] = 2
    supplied: ClassVar[tuple[str, ...]] = ("distance", "ids", "seed")

    higher_is_better: bool = True

    def of(self, subject: "Subject") -> float:
        """The function's number for the scored nodes, or NaN if their vectors cannot be scored."""
        if subject.obstacle:
            return math.nan
        network = subject.classes.network
        value = self.call(
            network.adjacency.copy(),
            subject.vectors.copy(),
            distance=subject.distance,
            ids=list(network.ids),
            seed=subject.settings.seed,
        )
        if not isinstance(value, Real) or math.isinf(value):
            found = value if isinstance(value, Real) else f"a value of type {type(value).__name__}"
            raise InputError(
                f"{self.function} returned {found}. A measure must return one finite number, or NaN."
            )
        return float(value)


def own_column(name: str, higher_is_better: bool | None = None) -> Metric:
    return Metric(_PREFIX + name, name, "a measure of your own", higher_is_better)


def own_columns(names: Iterable[str]) -> list[Metric]:
    """The users' own measures among a table's column names."""
    return [own_column(name.removeprefix(_PREFIX)) for name in names if name.startswith(_PREFIX)]
