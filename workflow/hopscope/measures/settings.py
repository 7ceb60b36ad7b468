"""The options of a score."""

import math
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt

from hopscope.core.settings import Settings
from hopscope.proximity.settings import NEIGHBOUR_SHARE

Distance = Literal["cosine", "euclidean", "dot"]
OneOrSeveral = Annotated[
    tuple[Distance, ...],
    Field(min_length=1),
    BeforeValidator(lambda names: (names,) if isinstance(names, str) else names),
]
Control = Literal["outside-order", "unconnected"]
NullModel = Literal["all-pairs", "per-node"]

CEILING = math.sqrt(math.log(2))  # of I


class ScoreOptions(Settings):
    control: Control = "outside-order"
    null_model: NullModel = "all-pairs"
    min_neighbours: PositiveInt | None = None
    permutations: NonNegativeInt = 3
    bootstrap: NonNegativeInt = 200


class ScoreSettings(ScoreOptions):
    seed: NonNegativeInt = 0

    def fewest_neighbours(self, nodes: int) -> int:
        """How many neighbours a target needs in a class for its attraction to be fitted."""
        return self.min_neighbours or int(NEIGHBOUR_SHARE * nodes) + 1


class ScoreRequest(ScoreSettings):
    """The options of the command line and of Python, where `distance` is one name or several."""

    distance: OneOrSeveral = ("cosine",)
