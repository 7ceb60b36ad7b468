"""The keys of each kind of dataset."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveInt, create_model, field_validator, model_validator

from hopscope.core.nouns import GRAPH_NOUNS, Nouns, nouns_of
from hopscope.core.settings import Settings
from hopscope.core.table_options import (
    ColumnKey,
    GraphOptions,
    InteractionOptions,
    LabelOptions,
    VectorOptions,
)
from hopscope.data.holdout import Holdout
from hopscope.data.settings import (
    BasketFilters,
    DegreeFilter,
    PlaylistFilters,
    SessionFilters,
    TextFilters,
)
from hopscope.io.sources import Source
from hopscope.proximity.settings import Targets
from hopscope.uses import registry
from hopscope.uses.base import Use

Key = ColumnKey | Annotated[tuple[ColumnKey, ...], Field(min_length=1)]


class LabelColumns(Settings):
    item: ColumnKey = "item"
    name: ColumnKey | None = None
    group: ColumnKey | None = None
    split: ColumnKey | None = None  # of a fixed split, for classifying

    @model_validator(mode="after")
    def _labels_something(self) -> Self:
        if self.name is None and self.group is None and self.split is None:
            raise ValueError("name the column of `name`, of `group`, or both")
        return self


class Labels(Source, LabelOptions):
    columns: LabelColumns | None = None  # without them, the file holds ids and groups


class Features(Source, VectorOptions):
    """A row of numbers for each node or item, in any format that vectors have."""

    id_column: ColumnKey | None = None


class DatasetEntry(Source, DegreeFilter):
    kind: str
    labels: Labels | None = None
    features: Features | None = None
    holdout: Holdout | None = None
    # These two override the top-level keys, because good values depend on a network's size.
    targets: Targets | None = None
    min_neighbours: PositiveInt | None = None

    @model_validator(mode="before")
    @classmethod
    def _blocks_switched_on(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        switched = [key for key in _use_keys() if isinstance(values.get(key), bool)]
        return values | {key: {} if values[key] else None for key in switched}

    def block_of(self, use: Use) -> Any:
        """The keys under the use's own key, or None if the use is off or is always on."""
        return getattr(self, use.key, None)

    def sources(self) -> dict[str, Source]:
        """Every table that the entry names, by its key."""
        test = self.holdout and self.holdout.path
        found = {
            "": self,
            "labels": self.labels,
            "features": self.features,
            "holdout": Source(path=test) if test else None,
        }
        for use in registry.uses().values():
            if block := self.block_of(use):
                found |= {f"{use.key}.{key}": source for key, source in use.sources(block).items()}
        return {key: source for key, source in found.items() if source}

    def nouns(self) -> Nouns:
        if self.kind in ("edges", "text"):
            return GRAPH_NOUNS if self.kind == "edges" else Nouns("sentence", "sentence", "word")
        return nouns_of(dict(dict(self)["columns"]), basket=self.kind.removesuffix("s"))

    def whole_catalogue(self) -> Self:
        """The entry without the filters that drop items. `max_items` stays, to keep out huge baskets."""
        lifted: dict[str, Any] = {"degree_filter": False, "min_count": 1, "min_items": 1, "min_sessions": 1}
        lifted |= dict.fromkeys(["min_degree", "sample", "max_length_sigmas", *_use_keys()])
        return self.model_copy(
            update={key: value for key, value in lifted.items() if key in type(self).model_fields}
        )

    def input_keys(self) -> dict[str, Any]:
        """The keys that decide what is read. The rest belong to later rules, and must not rerun this one."""
        later = {
            "labels",
            "features",
            *_use_keys(),
            "targets",
            "min_neighbours",
            "min_count",
            "fresh",
            *DegreeFilter.model_fields,
        }
        return self.model_dump(mode="json", exclude=later)


class CountedDataset(DatasetEntry):
    min_count: PositiveInt = 2
    fresh: bool | None = None  # overrides the top-level key


class DetailColumns(Settings):
    """What a split or a study of diversity may use. The network uses none of them."""

    user: ColumnKey | None = None
    time: ColumnKey | None = "auto"  # any column that plainly holds times
    plays: ColumnKey | None = None
    context: ColumnKey | None = None

    @field_validator("time")
    @classmethod
    def _one_spelling(cls, column: ColumnKey | None) -> ColumnKey:
        return "none" if column is None else column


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
    @model_validator(mode="after")
    def _no_columns(self) -> Self:
        if self.where:
            raise ValueError("text has no columns for `where` to test; leave it out")
        return self


class EdgeColumns(Settings):
    source: ColumnKey | None = None
    target: ColumnKey | None = None
    weight: ColumnKey | None = None
    time: ColumnKey | None = None


class EdgesDataset(DatasetEntry, GraphOptions):
    columns: EdgeColumns = Field(default=EdgeColumns())
    repeated: Literal["max", "sum"] = "max"
    degree_filter: bool = False
    directed: bool | None = None


def _use_keys() -> list[str]:
    return [use.key for use in registry.uses().values() if use.key]


def _with_uses(entry: type[DatasetEntry]) -> type[DatasetEntry]:
    """The kind of dataset with a key for each use that applies to it."""
    blocks: dict[str, Any] = {
        use.key: ((use.block or use.settings) | None, None)
        for use in registry.uses().values()
        if use.key and (use.for_graphs or entry is not EdgesDataset)
    }
    return create_model(entry.__name__, __base__=entry, **blocks)


KINDS = {
    "baskets": _with_uses(BasketsDataset),
    "playlists": _with_uses(PlaylistsDataset),
    "sessions": _with_uses(SessionsDataset),
    "text": _with_uses(TextDataset),
    "edges": _with_uses(EdgesDataset),
}
