"""The keys of each kind of dataset."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from hopscope.config.diversity import DiversityConfig
from hopscope.config.holdout import HoldoutConfig
from hopscope.core.settings import Settings
from hopscope.core.table_options import ColumnKey, GraphOptions, InteractionOptions
from hopscope.data.settings import (
    BasketFilters,
    DegreeFilter,
    PlaylistFilters,
    SessionFilters,
    TextFilters,
)
from hopscope.io.sources import Source
from hopscope.proximity.settings import Targets

Key = ColumnKey | Annotated[tuple[ColumnKey, ...], Field(min_length=1)]


class LabelColumns(Settings):
    item: ColumnKey = "item"
    name: ColumnKey | None = None
    group: ColumnKey | None = None

    @model_validator(mode="after")
    def _labels_something(self) -> Self:
        if self.name is None and self.group is None:
            raise ValueError("name the column of `name`, of `group`, or both")
        return self


class Labels(Source):
    columns: LabelColumns


class DatasetEntry(Source, DegreeFilter):
    kind: str
    labels: Labels | None = None
    holdout: HoldoutConfig | None = None
    # These two override the top-level keys, because good values depend on a network's size.
    targets: Targets | None = None
    min_neighbours: PositiveInt | None = None

    @model_validator(mode="before")
    @classmethod
    def _blocks_switched_on(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        switched = [key for key in ("holdout", "diversity") if isinstance(values.get(key), bool)]
        return values | {key: {} if values[key] else None for key in switched}

    def sources(self) -> dict[str, Source]:
        """Every table that it names, by its key."""
        diversity, test = getattr(self, "diversity", None), self.holdout and self.holdout.path
        found = {"": self, "labels": self.labels, "diversity.by": diversity and diversity.by}
        found["holdout"] = Source(path=test) if test else None
        return {key: source for key, source in found.items() if source}

    def whole_catalogue(self) -> Self:
        """Without the filters that drop items. `max_items` stays, since it guards against huge baskets."""
        lifted: dict[str, Any] = {"degree_filter": False, "min_count": 1, "min_items": 1, "min_sessions": 1}
        lifted |= dict.fromkeys(["min_degree", "sample", "max_length_sigmas", "holdout", "diversity"])
        return self.model_copy(
            update={key: value for key, value in lifted.items() if key in type(self).model_fields}
        )

    def input_keys(self) -> dict[str, Any]:
        """The keys that decide what is read. The rest belong to later rules, and must not rerun this one."""
        later = {
            "labels",
            "holdout",
            "diversity",
            "targets",
            "min_neighbours",
            "min_count",
            *DegreeFilter.model_fields,
        }
        return self.model_dump(mode="json", exclude=later)


class CountedDataset(DatasetEntry):
    diversity: DiversityConfig | None = None
    min_count: PositiveInt = 2


class DetailColumns(Settings):
    """What a split or a study of diversity may use. The network uses none of them."""

    user: ColumnKey | None = None
    time: ColumnKey | None = None
    plays: ColumnKey | None = None
    context: ColumnKey | None = None


class BasketColumns(DetailColumns):
    basket: Key = "basket"
    item: ColumnKey = "item"


class BasketsDataset(CountedDataset, BasketFilters, InteractionOptions):
    columns: BasketColumns = BasketColumns()


class PlaylistColumns(DetailColumns):
    playlist: Key = "playlist"
    item: ColumnKey = "item"


class PlaylistsDataset(CountedDataset, PlaylistFilters, InteractionOptions):
    columns: PlaylistColumns = PlaylistColumns()


class SessionColumns(Settings):
    user: ColumnKey | None = None
    time: ColumnKey
    item: ColumnKey
    duration: ColumnKey | None = None
    context: ColumnKey | None = None


class SessionsDataset(CountedDataset, SessionFilters, InteractionOptions):
    columns: SessionColumns = SessionColumns(user="user", time="time", item="item")
    min_count: PositiveInt = 1


class TextDataset(CountedDataset, TextFilters):
    pass


class EdgeColumns(Settings):
    source: ColumnKey | None = None
    target: ColumnKey | None = None
    weight: ColumnKey | None = None
    time: ColumnKey | None = None


class EdgesDataset(DatasetEntry, GraphOptions):
    columns: EdgeColumns = Field(default=EdgeColumns())
    repeated: Literal["max", "sum"] = "max"
    degree_filter: bool = False


KINDS: dict[str, type[DatasetEntry]] = {
    "baskets": BasketsDataset,
    "playlists": PlaylistsDataset,
    "sessions": SessionsDataset,
    "text": TextDataset,
    "edges": EdgesDataset,
}
