"""The options of `explain`."""

from pydantic import Field, PositiveInt

from hopscope.measures.settings import Distance
from hopscope.proximity.settings import ProximitySettings


class ExplainSettings(ProximitySettings):
    distance: Distance = Field(default="cosine", description="The distance to explain.")
    top: PositiveInt = Field(default=10, description="How many of the nearest nodes to list.")
    allow_missing: bool = Field(default=False, description="Go on although some nodes have no vector.")
