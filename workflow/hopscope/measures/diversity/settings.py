"""The settings of the diversity measures. Config validation imports this module, so it stays light."""

from pydantic import Field, NonNegativeInt

from hopscope.core.settings import Settings

MEASURES = ("gs", "spread", "spread_percentile", "vendi")
FALLS_WITH_BREADTH = ("gs",)
# These are means over pairs. gs and vendi move with the number of items, whatever the taste.
PAIRWISE = ("spread_percentile", "spread")
LOW_COVERAGE = 0.5


class DiversitySettings(Settings):
    equal_items: int | None = Field(
        default=None,
        ge=2,
        description="Owners are also compared on this many items each. By default, it is what 99% have.",
    )
    seed: NonNegativeInt = Field(default=0, description="This seeds every sample and permutation.")
