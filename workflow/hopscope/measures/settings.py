"""The options of a score."""

import math
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from hopscope.core.settings import ONE_OR_SEVERAL, Settings
from hopscope.proximity.settings import NEIGHBOUR_SHARE

Distance = Literal["cosine", "euclidean", "dot"]
OneOrSeveral = Annotated[tuple[Distance, ...], Field(min_length=1), ONE_OR_SEVERAL]
Control = Literal["outside-order", "unconnected"]
NullModel = Literal["all-pairs", "per-node"]

CEILING = math.sqrt(math.log(2))  # of I


class ScoreOptions(Settings):
    control: Control = Field(
        "outside-order", description="Which pairs count as having no tie in an order: its control, W0."
    )
    null_model: NullModel = Field(
        "all-pairs", description="Whose distances a node's attraction is relative to: everyone's or its own."
    )
    min_neighbours: PositiveInt | None = Field(
        None,
        description="How many ties of one strength a node needs to count for the score I. "
        "Unless it is set, a node needs ties to more than 1 in 200 of the nodes.",
    )
    permutations: NonNegativeInt = Field(
        3, description="How often, at least, the vectors are shuffled to find what chance scores."
    )
    bootstrap: NonNegativeInt = Field(
        200, description="How often the nodes are resampled for the intervals and margins."
    )


class ScoreSettings(ScoreOptions):
    seed: NonNegativeInt = Field(0, description="The seed of every sample and shuffle.")

    def fewest_neighbours(self, nodes: int) -> int:
        """How many neighbours a target needs in a class for its attraction to be fitted."""
        return self.min_neighbours or int(NEIGHBOUR_SHARE * nodes) + 1


class ScoreRequest(ScoreSettings):
    """The options of the command line and of Python, where `distance` is one name or several."""

    distance: OneOrSeveral = Field(("cosine",), description="The distance to score. Give one or several.")
