"""Which rows of a dataset are kept from training."""

from typing import Literal, Self

from pydantic import Field, NonNegativeInt, model_validator

from hopscope.core.settings import Settings


class Holdout(Settings):
    by: Literal["random", "time"] = Field(
        default="random",
        description="What is held out: half of some baskets' items, or all that follows one moment.",
    )
    share: float = Field(
        default=0.2, gt=0, le=1, description="The share of the baskets, of the rows by time, or of the edges."
    )
    seed: NonNegativeInt = Field(default=0, description="The seed of a random split.")
    path: str | None = Field(default=None, min_length=1, description="A file of your own test rows.")

    @model_validator(mode="after")
    def _one_way_to_split(self) -> Self:
        if self.path is not None and (self.by, self.share, self.seed) != ("random", 0.2, 0):
            raise ValueError("`path` names the test rows, so leave out `by`, `share` and `seed`")
        if self.by == "time" and self.share == 1:
            raise ValueError("`share` must be below 1 for a split by time, or nothing is left to train on")
        return self
