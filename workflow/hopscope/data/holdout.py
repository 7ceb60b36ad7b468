"""Which rows of a dataset are kept from training."""

from typing import Any, Literal, Self

from pydantic import Field, NonNegativeInt, model_validator

from hopscope.core.errors import InputError
from hopscope.core.settings import Settings

By = Literal["random", "time", "last"]


class Holdout(Settings):
    by: By | None = Field(
        default=None,
        description="What is held out: half of some baskets' items, all after one moment, or each last item. "
        "By default it is by time where the rows have times, and else random.",
    )
    share: float = Field(
        default=0.2, gt=0, le=1, description="The share of the baskets, of the rows by time, or of the edges."
    )
    seed: NonNegativeInt = Field(
        default=0, description="The seed of a random split, and of the order of rows with equal times."
    )
    repeats: bool = Field(default=False, description="Items that a basket was given may be wanted again.")
    path: str | None = Field(default=None, min_length=1, description="A file of your own test rows.")

    def way(self, times: Any) -> By:
        """How rows with this array of `times`, or None, are split."""
        if self.by is None and self.share < 1 and times is not None and times.min() < times.max():
            return "time"
        if self.by in (None, "random") and self.repeats:
            raise InputError(
                "A random split never wants an item again, so `repeats` needs times, or `by` last."
            )
        if self.by == "time" and times is None:
            raise InputError(
                "A split by time needs times, and these rows have none. "
                "Name their column with `columns.time` (--time), or split at random."
            )
        return self.by or "random"

    @model_validator(mode="after")
    def _one_way_to_split(self) -> Self:
        if self.path is not None and (self.by or "random", self.share, self.seed) != ("random", 0.2, 0):
            raise ValueError("`path` names the test rows, so leave out `by`, `share` and `seed`")
        if self.by == "last" and self.share != 0.2:
            raise ValueError("a split by `last` takes the last item of every basket, so leave out `share`")
        if self.by == "random" and self.repeats and self.path is None:
            raise ValueError("a random split never wants an item again, so `repeats` needs `by` time or last")
        if self.by == "time" and self.share == 1:
            raise ValueError("`share` must be below 1 for a split by time, or nothing is left to train on")
        return self
