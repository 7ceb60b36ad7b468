"""The options that say how input is read. Each is at once a keyword and a flag, so this loads no numpy."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from pydantic import Field
from pydantic.fields import FieldInfo

from hopscope.core.settings import Settings
from hopscope.core.table_options import (
    ColumnKey,
    GraphOptions,
    InteractionOptions,
    LabelOptions,
    ListOptions,
    TableOptions,
    VectorOptions,
)
from hopscope.data.settings import NetworkFilters, SessionRules
from hopscope.measures.settings import ScoreRequest
from hopscope.proximity.settings import ProximitySettings
from hopscope.uses.reading.settings import ExplainSettings, MatchSettings

FILE: dict[str, Any] = {"metavar": "FILE"}
TABLE_NAMES = {"format": "table_format"}  # a command's --format is that of its output
VECTOR_NAMES = {"separator": "vector_separator", "header": "vector_header"}
SECOND_GRAPH_NAMES = {key: f"graph_{key}" for key in ("separator", "header", "one_based")}
TIME_LAYOUT = ("date_order", "time_unit")


class GraphColumns(Settings):
    source: ColumnKey | None = Field(None, description="The column of each edge's first node.")
    target: ColumnKey | None = Field(None, description="The column of each edge's second node.")
    weight: ColumnKey | None = Field(None, description="The column of the weights, or none.")
    repeated: Literal["max", "sum"] = Field("max", description="The weight of an edge that is listed twice.")


class Direction(Settings):
    directed: bool | None = Field(
        None, description="Whether an edge points from its source to its target. A graph may say so itself."
    )


class RowColumns(Settings):
    basket: tuple[ColumnKey, ...] | None = Field(
        None, description="The column of the baskets, by default the first. `file` makes each file a basket."
    )
    item: ColumnKey | None = Field(None, description="The column of the items, by default the second.")
    lines: bool = Field(False, description="Each line of the file is a basket.")


class DetailColumns(Settings):
    user: ColumnKey | None = Field(None, description="The column of the users.")
    time: ColumnKey | None = Field(None, description="The column of the times, or none.")
    duration: ColumnKey | None = Field(None, description="The column that says how long each play lasted.")
    plays: ColumnKey | None = Field(None, description="The column that counts each row's plays, or none.")
    context: ColumnKey | None = Field(None, description="The column of each play's setting, such as a year.")


class Building(NetworkFilters):
    baskets: bool = Field(
        False,
        description="GRAPH is a table of baskets. Link the items that share more of them than by chance.",
    )


class VectorIds(Settings):
    ids: str | None = Field(
        None,
        description="The ids of vectors that have none: one a line, or a map to row numbers.",
        json_schema_extra=FILE,
    )
    id_column: ColumnKey | None = Field(None, description="The column of ids in a table of vectors, or none.")


class UserIds(Settings):
    user_ids: str | None = Field(
        None, description="The ids of user vectors that have none.", json_schema_extra=FILE
    )


class Offered(Settings):
    catalogue: str | None = Field(
        None,
        description="The items that may be offered: those in stock, and any new ones.",
        json_schema_extra=FILE,
    )


class LabelFile(Settings):
    labels: str | None = Field(
        None, description="A table of ids, display names and any groups.", json_schema_extra=FILE
    )
    group_column: ColumnKey | None = Field(None, description="The labels' column of groups, or none.")


class ListRows(Settings):
    lists_where: tuple[str, ...] = Field(
        (), description='Keep the rows of the lists that pass, as in "day == 2".'
    )


class LabelColumns(Settings):
    item: ColumnKey | None = Field(None, description="The column of the ids, by default the first.")
    group_column: ColumnKey | None = Field(None, description="The column of the labels, or a matrix's name.")
    split_column: ColumnKey | None = Field(None, description="The column of a fixed split, or none.")
    lines: bool = Field(False, description="Each line is a label, and lists its nodes, as in a .cmty file.")


class Group(NamedTuple):
    title: str
    fields: Mapping[str, FieldInfo]  # by keyword


def fields(
    settings: type[Settings], keys: Iterable[str] | None = None, names: Mapping[str, str] | None = None
) -> dict[str, FieldInfo]:
    """The fields of `keys`, by default all, by their keywords."""
    return {(names or {}).get(key, key): settings.model_fields[key] for key in keys or settings.model_fields}


def own_fields(settings: type[Settings]) -> dict[str, FieldInfo]:
    """The fields that `settings` adds to those of its bases."""
    return {key: field for key, field in settings.model_fields.items() if key in settings.__annotations__}


def details(*keys: str) -> Group:
    """Further columns of the rows."""
    layout = fields(TableOptions, TIME_LAYOUT) if "time" in keys else {}
    return Group(ROWS.title, fields(DetailColumns, keys) | layout)


_COLUMNS = " (a column is a name, or a position from 0)"
LAYOUT = Group(
    "the layout of a table",
    fields(TableOptions, [key for key in TableOptions.model_fields if key not in TIME_LAYOUT], TABLE_NAMES),
)
ROWS = Group(f"reading baskets or plays{_COLUMNS}", fields(RowColumns) | own_fields(InteractionOptions))
GRAPH = Group(f"reading a graph{_COLUMNS}", fields(GraphColumns) | own_fields(GraphOptions))
DIRECTION = Group(GRAPH.title, fields(Direction))
BUILDING = Group("building the network", fields(Building))
VECTORS = Group(
    "reading the vectors",
    fields(VectorIds) | own_fields(VectorOptions) | fields(VectorOptions, VECTOR_NAMES, VECTOR_NAMES),
)
SESSIONS = Group("sessions, which --time makes", fields(SessionRules))
USERS = Group(VECTORS.title, fields(UserIds))
CATALOGUE = Group(ROWS.title, fields(Offered))
LABELS = Group("names and groups", fields(LabelFile) | fields(LabelOptions, ["group_separator"]))
LISTS = Group(f"reading ranked lists{_COLUMNS}", own_fields(ListOptions) | fields(ListRows))
NODE_LABELS = Group(f"reading LABELS{_COLUMNS}", fields(LabelColumns) | own_fields(LabelOptions))
SECOND_GRAPH = Group(
    GRAPH.title, fields(GraphColumns) | fields(GraphOptions, SECOND_GRAPH_NAMES, SECOND_GRAPH_NAMES)
)
CLASSES = Group("the classes", fields(ProximitySettings))
SCORING = Group("the score", fields(ProximitySettings) | fields(ScoreRequest) | fields(MatchSettings))

_NETWORK = (BUILDING, ROWS, GRAPH, LAYOUT)
_SERVED = (ROWS, GRAPH, DIRECTION, LAYOUT, VECTORS, USERS, CATALOGUE)
OPTIONS: Mapping[str, tuple[Group, ...]] = {  # of each public function, and of the command of its name
    "network": (Group(BUILDING.title, fields(NetworkFilters)), ROWS, LAYOUT),
    "proximities": (CLASSES, *_NETWORK),
    "score": (SCORING, *_NETWORK, VECTORS, LABELS),
    "explain": (Group("the explanation", fields(ExplainSettings)), *_NETWORK, VECTORS, LABELS),
    "threshold": (Group("the sample", fields(ProximitySettings, ["targets", "seed"])), *_NETWORK, VECTORS),
    "check": (CLASSES, BUILDING, *_SERVED, details("time"), LISTS, LABELS),
    "embed": (
        Group(BUILDING.title, fields(NetworkFilters)),
        ROWS,
        details("time"),
        GRAPH,
        DIRECTION,
        LAYOUT,
        LABELS,
    ),
    "init": (ROWS, details("time", "plays"), GRAPH, DIRECTION, LAYOUT, LABELS),
    "split": (ROWS, details("time", "plays"), GRAPH, DIRECTION, LAYOUT),
    "evaluate": (*_SERVED, LISTS, details("time", "plays"), LABELS),
    "export": (*_SERVED, details("time")),
    "shrink": (*_SERVED, details("time")),
    "diversity": (ROWS, details(*DetailColumns.model_fields), SESSIONS, LAYOUT, VECTORS, LABELS),
    "classify": (NODE_LABELS, LAYOUT, VECTORS, SECOND_GRAPH),
}


def fields_of(function: str) -> dict[str, FieldInfo]:
    return {key: field for group in OPTIONS[function] for key, field in group.fields.items()}


def flag(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def as_flags(keywords: Mapping[str, Any]) -> list[str]:
    """The words that give a command these keywords."""
    return [
        flag(key) if one is True else flag(f"no_{key}") if one is False else f"{flag(key)}={one}"
        for key, value in keywords.items()
        for one in (value if isinstance(value, list | tuple) else [value])
        if one is not None
    ]
