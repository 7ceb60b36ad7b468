"""The options of a score."""

from typing import Literal

from pydantic import NonNegativeInt, PositiveInt

from hopscope.settings import Settings

Distance = Literal["cosine", "euclidean", "dot"]
Control = Literal["outside-order", "unconnected"]
NullModel = Literal["all-pairs", "per-node"]

NEIGHBOUR_SHARE = 0.005


class ScoreSettings(Settings):
    control: Control = "outside-order"
    null_model: NullModel = "all-pairs"
    min_neighbours: PositiveInt | None = None
    permutations: NonNegativeInt = 3
    bootstrap: NonNegativeInt = 200
    seed: NonNegativeInt = 0

    def fewest_neighbours(self, nodes: int) -> int:
        """How many neighbours a target needs in a class for its attraction to be fitted."""
        return self.min_neighbours or int(NEIGHBOUR_SHARE * nodes) + 1
