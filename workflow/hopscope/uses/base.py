"""What a use declares. Every run loads the declarations while it plans, so nothing here imports numpy."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any, ClassVar, NamedTuple

from hopscope.core.settings import Settings
from hopscope.io.sources import Source
from hopscope.models.base import Cost

SHARED_TABLES = ("verdicts", "standings", "notes")  # those that every outcome has


class Sizes(NamedTuple):
    """What is known of a dataset when a job's memory and time are estimated."""

    nodes: int
    edges: int
    targets: int  # the nodes that distances are measured from
    target_rows: int  # with the further targets of rare classes
    items: int
    baskets: int
    rows: int
    loading: Cost  # of reading the dataset's files
    threads: int
    candidates: int  # models times distances
    fresh: bool = False  # each is scored on a half too


def modest_cost(sizes: Sizes, settings: Any) -> Cost:
    return Cost(sizes.loading.megabytes + 500 + 2e-3 * sizes.nodes, 60 + 5 * sizes.loading.seconds)


@dataclass(frozen=True)
class Stage:
    """How the workflow runs one of a use's steps. Each stage becomes a rule."""

    needs: tuple[str, ...] = ()  # the attributes of `Dataset` that the step reads, and any of `Use.sources`
    parts: tuple[str, ...] = ()  # the tables that it gives; those of `compare` are `Use.tables`
    keys: tuple[str, ...] | None = None  # the settings that decide it, if not all
    cost: Callable[[Sizes, Any], Cost] = modest_cost
    rule: str = ""  # by default STEP_USE, such as measure_diversity
    folder: str = ""  # where its tables lie, under the results; by default in one named after the use
    heavy: bool = False  # a `compare` that fits models, and so gets threads and a cluster's node


class Use:
    """A question that users ask of an embedding. Each `uses/NAME/__init__.py` has one, as `USE`."""

    name: ClassVar[str]
    title: ClassVar[str]
    question: ClassVar[str] = ""  # what it answers, in a newcomer's words; `{item}` and so on are `Nouns`
    key: ClassVar[str] = ""  # the key of a dataset that switches it on; without one it is always on
    untested: ClassVar[str] = ""  # the verdict of a dataset that has not switched it on, if it gets one
    for_graphs: ClassVar[bool] = True  # False if it needs baskets or plays

    settings: ClassVar[type[Settings]]  # the flags, the keywords and the config block, declared once
    block: ClassVar[type[Settings] | None] = None  # the config block, if it has other keys than `settings`
    source: ClassVar[type[Source]] = Source  # the type of the block's `sources`

    preparing: ClassVar[Stage | None] = None  # a job per dataset, for what needs no candidate
    measuring: ClassVar[Stage]  # a job per candidate
    comparing: ClassVar[Stage] = Stage()  # a job per dataset
    tables: ClassVar[Mapping[str, str]]  # each table of the outcome, and its file's stem in the results

    per_distance: ClassVar[bool] = False  # a candidate is measured once for each of `settings.distance`
    every_seed: ClassVar[bool] = True  # False measures the first seed alone
    held_out: ClassVar[bool] = False  # its candidates must not have seen the held-out rows
    selects: ClassVar[tuple[str, ...]] = ()  # the columns of its part `scores` that `select_by` may name
    chooses_point: ClassVar[bool] = False  # `compare` selects each model's grid point by its own measure

    @property
    def steps(self) -> Any:
        """Its module of `measure`, `compare`, `sections` and any `prepare`."""
        return import_module(f"{type(self).__module__}.steps")

    def gets_every_point(self, select_by: str | None) -> bool:
        """Whether `compare` selects among all grid points. If not, it gets those that reading selected."""
        return not self.key or (select_by in self.selects if select_by else self.chooses_point)

    def revision(self) -> object:
        """Stored measurements are made again when this changes. No model is retrained."""
        return 1

    def settings_of(self, block: Any, shared: Mapping[str, Any]) -> Settings:
        """A dataset's settings, from its block and from the config's `shared` top-level keys."""
        names = self.settings.model_fields
        distances = {"distance": shared["distance"]} if self.per_distance else {}
        return self.settings(**distances | {key: value for key, value in block if key in names})

    def sources(self, block: Any) -> dict[str, Source]:
        """The further files that the block names, by their key. Steps find them in `Dataset.supplied`."""
        return {}

    def code_files(self, settings: Any, dataset: str) -> list[str]:
        """The files of the user's own code that `measure` runs. Editing one has everything measured again."""
        return []

    def problems(self, entry: Any, models: Iterable[str]) -> Iterable[str]:
        """What is wrong with a dataset's entry for this use, each as `key: problem`."""
        return ()
