"""The options that decide the classes."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt

from hopscope.core.settings import Settings

ORDERS = ("S", "P", "H")
CLASSES = 5  # the control W0, then W1 to W4
EXACT_UP_TO_NODES = 65_000
SAMPLED_TARGETS = 2000
RARE_TARGET_SHARE = 0.5  # a sample grows by up to about this share, for rare classes
NEIGHBOUR_SHARE = 0.005  # of all nodes: by default, a target needs more neighbours than this in a class

Targets = Literal["auto", "all"] | Annotated[int, Field(ge=2)]


class ProximitySettings(Settings):
    targets: Targets = Field(
        default="auto",
        description="How many nodes to measure from, or all. auto takes all of up to 65,000, and else 2,000.",
    )
    exclusive: bool = Field(
        default=False, description="Leave directly linked pairs out of the higher-order ties."
    )
    seed: NonNegativeInt = Field(default=0, description="The seed of every sample.")

    def target_count(self, nodes: int) -> int:
        if self.targets == "auto":
            return nodes if nodes <= EXACT_UP_TO_NODES else SAMPLED_TARGETS
        return nodes if self.targets == "all" else min(nodes, self.targets)

    def row_count(self, nodes: int) -> int:
        """How many rows of codes to allow memory for, with the targets of rare classes."""
        return min(nodes, round((1 + RARE_TARGET_SHARE) * self.target_count(nodes)))
