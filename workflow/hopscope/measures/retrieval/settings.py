"""The options of held-out retrieval, and the baselines' parameters."""

from itertools import product
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from hopscope.core.errors import InputError
from hopscope.core.settings import Settings
from hopscope.core.validation import unknown, validated

# Equal results go to the first, so the mildest come first.
PRIORS = (0.0, 0.03, 0.1, -0.1, 0.25, -0.25, 0.5, -0.5, 0.75, 1.0, -1.0, 1.5, 2.0, 3.0, 5.0)
RANKED = ("recall", "ndcg")  # the measures that add up over wanted items, and so can be sliced
TOP_MEASURES = (*RANKED, "precision", "hit_rate", "mrr")
MEASURES = (*TOP_MEASURES, "matched_auc")
Query = Literal["mean", "last", "user"]


class Baseline(Settings):
    inputs: ClassVar[tuple[str, ...]] = ("baskets",)
    grid: ClassVar[dict[str, list[float]]] = {}  # the defaults come first


class Popularity(Baseline):
    inputs = ("baskets", "graphs")


class ItemKnn(Baseline):
    grid: ClassVar = {"shrink": [10, 0, 100], "neighbours": [100, 20, 400]}

    shrink: NonNegativeFloat = 10.0
    neighbours: PositiveInt = 100


class Ease(Baseline):
    grid: ClassVar = {"penalty": [300, 10, 50, 1000, 5000]}

    penalty: PositiveFloat = 300.0
    max_items: PositiveInt = 20_000  # 1.6 GB


class History(Baseline):
    """A basket's own items, most often first."""


class ResourceAllocation(Baseline):
    inputs = ("graphs",)


BASELINES: dict[str, type[Baseline]] = {
    "popularity": Popularity,
    "item_knn": ItemKnn,
    "ease": Ease,
    "history": History,
    "resource_allocation": ResourceAllocation,
}


class RetrievalSettings(Settings):
    k: int = Field(default=20, ge=1, le=10_000, description="How many items are offered to each query.")
    prior: Literal["auto"] | Annotated[float, Field(ge=-1000, le=1000)] = Field(
        default="auto",
        description="The weight of an item's popularity beside its nearness. auto tries 0 and a tuned one.",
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

    def baseline_grids(self, graph: bool, repeats: bool = False) -> dict[str, list[Baseline]]:
        """Every set of parameters to try, by baseline."""
        inputs = "graphs" if graph else "baskets"
        apply = {name: kind.grid for name, kind in BASELINES.items() if inputs in kind.inputs}
        if not repeats:
            apply.pop("history", None)
        grids = {}
        for name, grid in (apply if self.baselines is None else self.baselines).items():
            if name not in BASELINES:
                raise InputError(f"baselines: {unknown('baseline', name, apply)}")
            if name == "history" and not (graph or repeats):
                raise InputError("baselines: `history` offers given items again, so it needs `repeats`.")
            if name not in apply:
                raise InputError(f"baselines: `{name}` is not for {inputs}. Use any of: {', '.join(apply)}.")
            lists = [(v or [None]) if isinstance(v, list | tuple) else [v] for v in grid.values()]
            points = (dict(zip(grid, values, strict=True)) for values in product(*lists))
            grids[name] = [validated(BASELINES[name], point, f"baselines.{name}") for point in points]
        return grids
