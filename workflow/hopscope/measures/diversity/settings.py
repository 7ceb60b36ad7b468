"""The settings of the diversity measures. Config validation imports this module, so it stays light."""

from typing import Annotated

from pydantic import Field, NonNegativeInt

from hopscope.core.settings import ONE_OR_SEVERAL, Settings

MEASURES = ("gs", "spread", "spread_percentile", "vendi")
FALLS_WITH_BREADTH = ("gs",)
# It decides: gs and vendi move with the number of items, and spread's scale with the embedding.
BREADTH = "spread_percentile"
LOW_COVERAGE = 0.5
FEWEST_OWNERS = 10  # for a mean, a pool or a correlation
MAINSTREAM = "mainstream"


class DiversitySettings(Settings):
    adjust: Annotated[tuple[str, ...], ONE_OR_SEVERAL] = Field(
        default=(),
        description="These are held equal in each comparison: columns of the owners' attributes, or "
        "`mainstream` for how popular an owner's items are.",
        json_schema_extra={"metavar": "COLUMN"},
    )
    equal_items: int | None = Field(
        default=None,
        ge=2,
        description="Owners are also compared on this many items each. By default, it is what 99% have.",
    )
    seed: NonNegativeInt = Field(default=0, description="This seeds every sample and permutation.")
