"""Reading distances: in which embedding does a distance show how two nodes are related?"""

from collections.abc import Mapping
from typing import Any, ClassVar

from pydantic import Field

from hopscope.measures import registry
from hopscope.measures.own import OwnMeasure
from hopscope.measures.settings import ScoreRequest, ScoreSettings
from hopscope.models.base import Cost
from hopscope.uses.base import Sizes, Stage, Use


class ReadingSettings(ScoreRequest):
    cross_checks: bool = True  # False leaves out what the paper's score does not need
    measures: dict[str, OwnMeasure] = Field(default_factory=dict)


def scoring_cost(sizes: Sizes, settings: ReadingSettings) -> Cost:
    working = 6e-3 * sizes.nodes + 100 * sizes.threads
    rows = sizes.target_rows * (3 if sizes.fresh else 1)  # the fresh classes are held whole, and in part
    return Cost(
        megabytes=200 + 1.05e-6 * rows * sizes.nodes + working + 4e-5 * sizes.edges,
        seconds=(5 + settings.permutations) * rows * (2e-8 * sizes.nodes + 5e-4),
    )


def comparing_cost(sizes: Sizes, settings: ReadingSettings) -> Cost:
    rows = sizes.targets * sizes.candidates
    return Cost(megabytes=450 + 5e-3 * rows, seconds=90 + 1e-4 * rows)


class Reading(Use):
    name = "reading"
    title = "Reading distances"
    question = "In which model do related {item}s lie close together?"
    settings = ReadingSettings
    per_distance = True
    measuring = Stage(
        needs=("classes", "labels", "fresh"),
        parts=("scores", "attraction", "nodes", "decoder", "map", "fresh"),
        keys=(*ScoreSettings.model_fields, "measures"),
        cost=scoring_cost,
        rule="score",
        folder="scores",
    )
    comparing = Stage(needs=("catalogue", "properties", "funnel", "replicability"), cost=comparing_cost)
    tables: ClassVar = {
        name: name
        for name in (
            *("scores", "grid", "summary", "comparisons", "networks", "funnel"),
            *("attraction", "nodes", "node_summary", "decoders", "nearest"),
        )
    }

    def revision(self) -> object:
        return [
            ([one.name for one in found.COLUMNS], found.REVISION) for found in registry.measures("classes")
        ]

    def settings_of(self, block: Any, shared: Mapping[str, Any]) -> ReadingSettings:
        return ReadingSettings(
            **{key: value for key, value in shared.items() if key in ReadingSettings.model_fields}
        )

    def code_files(self, settings: ReadingSettings, dataset: str) -> list[str]:
        return [path for one in settings.measures.values() for path in one.input_files(dataset).values()]


USE = Reading()
