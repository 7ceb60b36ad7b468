"""The options of `score` and `explain` that the workflow does not have."""

from pydantic import Field, PositiveInt

from hopscope.core.settings import Settings
from hopscope.measures.settings import Distance
from hopscope.proximity.settings import ProximitySettings, Targets

EXPLAINED_FROM_ALL, EXPLAINED_FROM = 1000, 400  # nodes


class MatchSettings(Settings):
    """What to do about nodes that have no vector."""

    allow_missing: bool = Field(
        default=False, description="Score the nodes that have a vector, if some have none."
    )
    shared_nodes: bool | None = Field(
        default=None,
        description="Score all embeddings on the nodes that all have a vector for, as `allow_missing` does. "
        "If off, each is scored on its own nodes.",
    )


class ExplainSettings(ProximitySettings):
    targets: Targets = Field(
        default="auto",
        description="How many nodes' pairs show what a distance usually means, or all. "
        f"auto takes all of up to {EXPLAINED_FROM_ALL:,}, and else {EXPLAINED_FROM}.",
    )
    distance: Distance = Field(default="cosine", description="The distance to explain.")
    top: PositiveInt = Field(default=10, description="How many of the nearest nodes to list.")
    allow_missing: bool = Field(default=False, description="Go on although some nodes have no vector.")

    def target_count(self, nodes: int) -> int:
        if self.targets == "auto" and nodes > EXPLAINED_FROM_ALL:
            return EXPLAINED_FROM
        return super().target_count(nodes)
