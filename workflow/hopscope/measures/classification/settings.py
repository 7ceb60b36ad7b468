"""The settings of node classification."""

from pydantic import Field

from hopscope.core.settings import Settings


class ClassificationSettings(Settings):
    share: float = Field(
        0.5, gt=0, lt=1, description="The share of the labelled nodes that the classifier learns from."
    )
