"""Recommending: which embedding finds held-out items best, and does it beat what needs no embedding?"""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Literal

from pydantic import Field

from hopscope.core.errors import InputError
from hopscope.core.validation import validated
from hopscope.data.holdout import Holdout
from hopscope.measures import registry
from hopscope.measures.retrieval.settings import RANKED, RetrievalSettings
from hopscope.measures.settings import OneOrSeveral
from hopscope.models.base import Cost
from hopscope.uses.base import Sizes, Stage, Use

_EASE_ITEMS = 20_000


class RecommendingSettings(RetrievalSettings):
    distance: OneOrSeveral = Field(("cosine",), description="How near an item is to a query.")


class HoldoutBlock(Holdout):
    """A dataset's `holdout`: how it is split, and how recommenders are measured on that split."""

    k: int = RetrievalSettings.model_fields["k"].default
    prior: Literal["auto"] | float = "auto"
    baselines: dict[str, dict[str, Any]] | None = None


def ranking_cost(sizes: Sizes, settings: RecommendingSettings) -> Cost:
    return Cost(
        megabytes=600 + 4e-3 * sizes.items + 2e-4 * sizes.rows,
        seconds=60 + 1e-8 * sizes.baskets * sizes.items + 1e-5 * sizes.rows,
    )


def baselines_cost(sizes: Sizes, settings: RecommendingSettings) -> Cost:
    """Each setting of a baseline ranks as an embedding does, and EASE inverts a dense matrix."""
    ranking, dense = ranking_cost(sizes, settings), min(sizes.items, _EASE_ITEMS)
    return Cost(ranking.megabytes + 1e-5 * dense**2, 15 * ranking.seconds + 5e-10 * dense**3)


class Recommending(Use):
    name = "recommending"
    title = "Recommending"
    introduction = (
        "Some items were held out, and each ranker had to find them from the rest of their basket or from "
        "their neighbour: a query. NDCG is 1 if they head its list, and 0 if none is on it. A prior adds "
        "that much weight for popularity. A baseline ranks without any embedding."
    )
    key = "holdout"
    untested = "Recommending was not tested. Add `holdout: true` to the dataset to test it."
    settings = RecommendingSettings
    block = HoldoutBlock
    per_distance = True
    held_out = True
    selects = RANKED
    preparing = Stage(
        needs=("queries",),
        parts=("baselines",),
        keys=("k", "baselines", "seed"),
        cost=baselines_cost,
        rule="baselines",
        folder="splits",
    )
    measuring = Stage(
        needs=("queries",),
        parts=("ranks", "scores"),
        keys=("k", "prior", "seed"),
        cost=ranking_cost,
        rule="retrieve",
        folder="retrieval",
    )
    comparing = Stage(needs=("queries", "labels"))
    tables: ClassVar = {
        "table": "retrieval",
        "slices": "retrieval_slices",
        "differences": "retrieval_differences",
    }

    def revision(self) -> object:
        return [found.REVISION for found in registry.measures("holdout")]

    def settings_of(self, block: HoldoutBlock, shared: Mapping[str, Any]) -> RecommendingSettings:
        """The block's `seed` is the split's. That of the measures is the config's `scoring_seed`."""
        own = {key: value for key, value in block if key in RecommendingSettings.model_fields}
        return validated(RecommendingSettings, own | {key: shared[key] for key in ("distance", "seed")})

    def problems(self, entry: Any, models: Iterable[str]) -> Iterable[str]:
        if entry.holdout.by == "time" and getattr(getattr(entry, "columns", None), "time", None) is None:
            yield "by: a split by time needs times. Name them with `columns.time`, or split at random."
        try:
            settings = self.settings_of(entry.holdout, {"distance": "cosine", "seed": 0})
            baselines = settings.baseline_grids(graph=entry.kind == "edges")
        except InputError as error:
            yield str(error)
            return
        for model in sorted(baselines.keys() & set(models)):
            yield f"baselines: the model {model!r} has the name of a baseline. Rename it."


USE = Recommending()
