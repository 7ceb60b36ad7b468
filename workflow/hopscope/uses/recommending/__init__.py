"""Recommending: which embedding finds held-out items best, and does it beat what needs no embedding?"""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Literal

from pydantic import Field, field_validator

from hopscope.core.errors import InputError
from hopscope.core.validation import validated
from hopscope.data.holdout import Holdout
from hopscope.io.sources import ListSource, Source
from hopscope.measures import registry
from hopscope.measures.retrieval.settings import RANKED, HalfLife, Query, RetrievalSettings
from hopscope.measures.settings import OneOrSeveral
from hopscope.models.base import Cost
from hopscope.uses.base import Sizes, Stage, Use, modest_cost

_EASE_ITEMS = 20_000


class RecommendingSettings(RetrievalSettings):
    distance: OneOrSeveral = Field(("cosine",), description="How near an item is to a query.")
    repeats: bool = Field(False, description="Items that a basket was given may be offered and wanted again.")
    user_distance: OneOrSeveral = Field(("dot",), description="How near an item is to a user vector.")
    user_factors: bool = Field(
        True, description="A model that can solve user vectors is tested with them too."
    )


class HoldoutBlock(Holdout):
    """A dataset's `holdout`: how it is split, and how recommenders are measured on that split."""

    k: int = RetrievalSettings.model_fields["k"].default
    prior: Literal["auto"] | float = "auto"
    half_life: HalfLife = "auto"
    baselines: dict[str, dict[str, Any]] | None = None
    query: Query = "mean"
    user_distance: OneOrSeveral = ("dot",)
    user_factors: bool = True
    catalogue: Source | None = None
    lists: dict[str, ListSource] = Field(default_factory=dict)

    @field_validator("lists", mode="before")
    @classmethod
    def _named(cls, lists: Any) -> Any:
        if not isinstance(lists, dict):
            raise ValueError("give each file of lists a name, as in {live: live.csv}")
        return lists


def ranking_cost(sizes: Sizes, settings: RecommendingSettings) -> Cost:
    return Cost(
        megabytes=600 + 4e-3 * sizes.items + 2e-4 * sizes.rows,
        seconds=60 + 1e-8 * sizes.baskets * sizes.items + 1e-5 * sizes.rows,
    )


def baselines_cost(sizes: Sizes, settings: RecommendingSettings) -> Cost:
    """Each setting of a baseline ranks as an embedding does, and EASE inverts a dense matrix."""
    ranking, dense = ranking_cost(sizes, settings), min(sizes.items, _EASE_ITEMS)
    return Cost(ranking.megabytes + 1e-5 * dense**2, 15 * ranking.seconds + 5e-10 * dense**3)


def comparing_cost(sizes: Sizes, settings: RecommendingSettings) -> Cost:
    """Any lists are read here, and every query's values are kept for every row of the table."""
    modest, values = modest_cost(sizes, settings), sizes.baskets * (2 * sizes.candidates + 4)
    return Cost(
        modest.megabytes + 2e-4 * values + 1e-4 * sizes.baskets * settings.k, modest.seconds + 1e-5 * values
    )


class Recommending(Use):
    name = "recommending"
    source = ListSource
    title = "Recommending"
    question = "Which model recommends {item}s best?"
    key = "holdout"
    untested = "Recommending was not tested. Add `holdout: true` to the dataset to test it."
    settings = RecommendingSettings
    block = HoldoutBlock
    per_distance = True
    held_out = True
    selects = RANKED
    chooses_point = True
    preparing = Stage(
        needs=("queries", "catalogue_file"),
        parts=("baselines",),
        keys=("k", "half_life", "baselines", "seed", "query", "repeats"),
        cost=baselines_cost,
        rule="baselines",
        folder="splits",
    )
    measuring = Stage(
        needs=("queries", "catalogue_file"),
        parts=("ranks", "scores"),
        keys=("k", "prior", "half_life", "seed", "query", "repeats", "user_distance", "user_factors"),
        cost=ranking_cost,
        rule="retrieve",
        folder="retrieval",
    )
    comparing = Stage(
        needs=("queries", "labels", "training_size", "catalogue_file", "lists"), cost=comparing_cost
    )
    tables: ClassVar = {
        "table": "retrieval",
        "slices": "retrieval_slices",
        "differences": "retrieval_differences",
        "queries": "retrieval_queries",
        "setup": "retrieval_setup",
    }

    def revision(self) -> object:
        return [*(found.REVISION for found in registry.measures("holdout")), 1]

    def settings_of(self, block: HoldoutBlock, shared: Mapping[str, Any]) -> RecommendingSettings:
        """The block's `seed` is the split's. That of the measures is the config's `scoring_seed`."""
        own = {key: value for key, value in block if key in RecommendingSettings.model_fields}
        return validated(RecommendingSettings, own | {key: shared[key] for key in ("distance", "seed")})

    def sources(self, block: HoldoutBlock) -> dict[str, Source]:
        lists: dict[str, Source] = {f"lists.{name}": source for name, source in block.lists.items()}
        return lists | ({"catalogue_file": block.catalogue} if block.catalogue else {})

    def problems(self, entry: Any, models: Iterable[str]) -> Iterable[str]:
        if entry.holdout.by == "time" and entry.kind == "text":
            yield "by: a split by time needs times, and text has none. Split at random."
        graph = entry.kind == "edges" and not entry.bipartite
        if entry.kind == "edges" and (entry.holdout.by == "last" or entry.holdout.repeats):
            yield "by: a graph has no last items and no repeats. Split its edges at random, or by time."
        try:
            settings = self.settings_of(entry.holdout, {"distance": "cosine", "seed": 0})
            traits = {"graph": graph, "baskets": True, "times": True, "repeats": settings.repeats}
            baselines = settings.baseline_grids([name for name, possible in traits.items() if possible])
        except InputError as error:
            yield str(error)
            return
        for model in sorted(baselines.keys() & set(models)):
            yield f"baselines: the model {model!r} has the name of a baseline. Rename it."
        for name in sorted(entry.holdout.lists.keys() & {*baselines, *models}):
            yield f"lists: {name!r} is also the name of a model or a baseline. Rename the lists."
        if entry.kind == "edges" and settings.query != "mean":
            yield "query: in a graph each node is its own query. Leave it out."


USE = Recommending()
