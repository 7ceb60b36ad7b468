"""The options of `check` and `threshold`."""

from typing import Literal

from pydantic import Field

from hopscope.measures.settings import Distance
from hopscope.proximity.settings import ProximitySettings
from hopscope.uses.serving.settings import ServingSettings

Relation = Literal["direct", "shared"]


class ThresholdSettings(ProximitySettings):
    precision: float = Field(
        default=0.9, gt=0, lt=1, description="The share of the accepted pairs that must be related."
    )
    relation: Relation = Field(
        default="direct",
        description="Related pairs are linked (direct), or may also share a neighbour (shared).",
    )
    distance: Distance = Field(default="cosine", description="The distance to find a threshold on.")
    graph_only: bool = Field(
        default=False, description="Leave out the items that have a vector but no edge in the graph."
    )
    allow_missing: bool = Field(default=False, description="Go on although some nodes have no vector.")


class CheckSettings(ServingSettings, ProximitySettings):
    tolerance: float | None = Field(
        default=None,
        ge=0,
        le=1,
        description="The fall that never fails. Left out, it is 0.02, or with several baselines the noise "
        "between them and at least 0.01.",
    )
    max_lost: float = Field(
        default=0, ge=0, lt=1, description="The share of items, and of users, that may lack a vector."
    )
    max_new: float | None = Field(
        default=None,
        ge=0,
        le=1,
        description="The share of items that may be new before the baselines are too old to judge by. Left "
        "out, it is 0.03 of the items of baskets, or 0.1 of the nodes of a graph.",
    )
    k: int = Field(default=20, ge=1, le=10_000, description="The length of the lists that are compared.")
