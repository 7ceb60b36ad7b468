"""A graph filter after GF-CF (Shen et al., 2021), which tunes itself on rows that it hides from itself."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from hopscope.core.errors import InputError
from hopscope.models.base import Cost, Embedding, ModelParams, Training

Auto = Literal["auto"]
Power = Annotated[float, Field(ge=-1, le=1)]
_WIDEST = 1024


class Params(ModelParams):
    needs = ("network", "baskets")

    dimensions: PositiveInt | Auto = "auto"
    knee: NonNegativeInt | Auto = "auto"
    basket_power: Power | Auto = "auto"
    item_power: Power | Auto = "auto"
    query_power: Power | Auto = "auto"
    popularity: Power | Auto = "auto"
    half_life: PositiveFloat | Literal["auto", "none"] | None = "auto"

    def for_random_split(self) -> ModelParams:
        return self.model_copy(update={"half_life": "none"}) if self.half_life == "auto" else self

    def cost(self, nodes: int, edges: int) -> Cost:
        items, width = 4 * nodes, _WIDEST if self.dimensions == "auto" else self.dimensions
        return Cost(
            megabytes=400 + 2e-4 * edges + 2e-5 * items * width,
            seconds=60 + width * (1e-7 * edges + 2e-9 * items * width),
        )


def embed(training: Training, params: Params) -> Embedding:
    from threadpoolctl import threadpool_limits

    from hopscope.models.baskets.contents import basket_contents
    from hopscope.models.baskets.filter_tuning import tuned
    from hopscope.models.baskets.filters import factorise, filtered

    items, contents = basket_contents(training, 1 if params.dimensions == "auto" else params.dimensions)
    assert training.baskets is not None
    times, fixed = training.baskets.times, params.model_dump(exclude_defaults=True)
    if params.half_life in ("none", None):
        times, fixed["half_life"] = None, None
    elif "half_life" in fixed and times is None:
        raise InputError("`half_life` needs rows with times. Name their column, or leave it out.")
    with threadpool_limits(1, user_api="blas"):
        setting = tuned(contents, times, fixed, _WIDEST)
        factors = factorise(contents, *setting.factorisation)
        vectors, weights = filtered(contents, times, factors, setting)
    return Embedding(vectors, ids=items, weights=weights, chosen=setting._asdict())
