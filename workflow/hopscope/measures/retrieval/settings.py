"""The options of held-out retrieval, and the baselines' parameters."""

from collections.abc import Collection, Sequence
from itertools import product
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from hopscope.core.errors import InputError
from hopscope.core.settings import Settings
from hopscope.core.validation import unknown, validated

# Equal results go to the first, so the mildest come first.
PRIORS = (0.0, 0.03, 0.1, -0.1, 0.25, -0.25, 0.5, -0.5, 0.75, 1.0, -1.0, 1.5, 2.0, 3.0, 5.0)
TIMED_PRIORS = (0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0)  # tried under each half-life
RANKED = ("recall", "ndcg")  # the measures that add up over wanted items, and so can be sliced
TOP_MEASURES = (*RANKED, "precision", "hit_rate", "mrr")
MEASURES = (*TOP_MEASURES, "matched_auc")
Query = Literal["mean", "last", "user"]
HalfLife = Literal["auto", "none"] | Annotated[float, Field(gt=0, allow_inf_nan=False)]
# What a baseline may need of the data, as a refusal names it.
TRAITS = {
    "baskets": "baskets or a directed graph",
    "graph": "a graph",
    "repeats": "`repeats`",
    "times": "a column of times (`time`) and a `half_life`",
}


class Baseline(Settings):
    needs: ClassVar[tuple[str, ...]] = ("baskets",)  # of TRAITS
    grid: ClassVar[dict[str, list[float]]] = {}  # the defaults come first


class Popularity(Baseline):
    needs = ()


class Trending(Baseline):
    needs = ("baskets", "times")

    half_life: PositiveFloat | None = None  # in days; by default those that the prior tries


class ItemKnn(Baseline):
    grid: ClassVar = {"shrink": [10, 0, 100], "neighbours": [100, 20, 400]}

    shrink: NonNegativeFloat = 10.0
    neighbours: PositiveInt = 100


class Ease(Baseline):
    grid: ClassVar = {"penalty": [300, 10, 50, 1000, 5000, 25_000]}

    penalty: PositiveFloat = 300.0
    max_items: PositiveInt = 20_000  # 1.6 GB


class History(Baseline):
    """A basket's own items, most often first."""

    needs = ("baskets", "repeats")


class SharedNeighbours(Baseline):
    needs = ("graph",)


BASELINES: dict[str, type[Baseline]] = {
    "popularity": Popularity,
    "trending": Trending,
    "item_knn": ItemKnn,
    "ease": Ease,
    "history": History,
    "resource_allocation": SharedNeighbours,
    "adamic_adar": SharedNeighbours,
}


class RetrievalSettings(Settings):
    k: int = Field(default=20, ge=1, le=10_000, description="How many items are offered to each query.")
    prior: Literal["auto"] | Annotated[float, Field(ge=-1000, le=1000)] = Field(
        default="auto",
        description="The weight of an item's popularity beside its nearness. auto tries 0 and a tuned one.",
    )
    half_life: HalfLife = Field(
        default="auto",
        description="The days after which a row counts half toward an item's popularity, or none. auto tunes "
        "it with the prior, where rows have times.",
    )
    baselines: dict[str, dict[str, Any]] | None = Field(
        default=None,
        description="Each baseline's parameters, where a list is tuned over. By default all that apply.",
    )
    seed: NonNegativeInt = Field(default=0, description="The seed of ties, tuning and intervals.")
    query: Query = Field(
        default="mean",
        description="What item vectors are searched with: the mean of a basket's items, its last item, or "
        "its user vector alone.",
    )

    @property
    def priors(self) -> tuple[float, ...]:
        return PRIORS if self.prior == "auto" else (self.prior,)

    def prior_grid(
        self, priors: Sequence[float], half_lives: Sequence[float]
    ) -> list[tuple[float, float | None]]:
        """Each prior's weight and half-life. The data's `half_lives` are tried where the weight is tuned."""
        if not isinstance(self.half_life, str):
            return [(weight, self.half_life if weight else None) for weight in priors]
        tried = half_lives if self.half_life == "auto" and len(priors) > 1 else ()
        return [*product(priors, [None]), *((weight, days) for days in tried for weight in TIMED_PRIORS)]

    def baseline_grids(self, traits: Collection[str]) -> dict[str, list[Baseline]]:
        """Every set of parameters to try, by baseline, on data that has these TRAITS."""
        traits = set(traits) - ({"times"} if self.half_life == "none" else set())
        apply = {name: kind.grid for name, kind in BASELINES.items() if traits >= set(kind.needs)}
        grids = {}
        for name, grid in (apply if self.baselines is None else self.baselines).items():
            if name not in BASELINES:
                raise InputError(f"baselines: {unknown('baseline', name, apply)}")
            if lacking := [TRAITS[need] for need in BASELINES[name].needs if need not in traits]:
                raise InputError(f"baselines: `{name}` needs {lacking[0]}. Use any of: {', '.join(apply)}.")
            lists = [(v or [None]) if isinstance(v, list | tuple) else [v] for v in grid.values()]
            points = (dict(zip(grid, values, strict=True)) for values in product(*lists))
            grids[name] = [validated(BASELINES[name], point, f"baselines.{name}") for point in points]
        return grids
