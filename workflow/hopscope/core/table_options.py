"""How a file is laid out. Config validation imports this module, so it stays free of heavy imports."""

import io
import math
from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, StrictInt, field_validator

from hopscope.core.conditions import parse_condition
from hopscope.core.settings import ONE_OR_SEVERAL, Settings

ColumnKey = StrictInt | str
"""A column's position, counted from 0, or its name."""


class TableOptions(Settings):
    """What a table's contents cannot tell. None means: find it out, and refuse if that is ambiguous."""

    format: Literal["csv", "parquet", "xlsx", "json", "jsonl", "lines"] | None = Field(
        None, description="The table's format, if its suffix does not say. `lines` is one basket a line."
    )
    separator: str | None = Field(
        None, min_length=1, description="The text between a row's fields, or `tab`, or `whitespace`."
    )
    header: bool | None = Field(None, description="Whether the table starts with a row of column names.")
    quoting: bool | None = Field(
        None, description="Whether quotation marks enclose values, or are plain text."
    )
    encoding: str = Field("utf-8", description="The encoding of text files, such as cp1252 or utf-16.")
    decimal: Literal[".", ","] | None = Field(None, description="The decimal mark: a point or a comma.")
    date_order: Literal["day-first", "month-first"] | None = Field(
        None, description="How to read a date such as 01/02/2024."
    )
    time_unit: Literal["s", "ms"] | None = Field(
        None, description="Whether times that are numbers count seconds or milliseconds."
    )
    sheet: int | str | None = Field(None, description="A workbook's sheet, by name or position from 0.")
    records: str | None = Field(
        None, min_length=1, description="The dotted path to the rows in JSON, such as `playlists.tracks`."
    )
    missing: tuple[str, ...] | None = Field(
        None,
        description='A value that stands for none, such as NA, or "" for a blank. '
        "Rows with it in place of an id are left out.",
    )
    where: Annotated[tuple[str, ...], ONE_OR_SEVERAL] = Field(
        (),
        description='Count only the rows that pass a condition, such as "rating >= 4" or '
        '"event in cart, buy". With several, a row must pass all.',
    )
    trust_ids: bool = Field(
        False, description="Take ids as they stand, although they seem damaged or to belong to other rows."
    )

    @classmethod
    def of(cls, options: "TableOptions") -> Self:
        """The same options, with the defaults of the keys that only this class has."""
        shared = {key: value for key, value in options if key in cls.model_fields}
        return options if isinstance(options, cls) else cls(**shared)

    @field_validator("missing", mode="before")
    @classmethod
    def _as_texts(cls, values: object) -> object:
        """The values as text. YAML reads -1 as a number, and to pandas a blank is NaN."""
        if values is None:
            return None
        listed = values if isinstance(values, list | tuple) else [values]
        return [
            str(v) if type(v) is int else "" if isinstance(v, float) and math.isnan(v) else v for v in listed
        ]

    @field_validator("where")
    @classmethod
    def _are_conditions(cls, where: tuple[str, ...]) -> tuple[str, ...]:
        for text in where:
            parse_condition(text)
        return where

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            io.TextIOWrapper(io.BytesIO(), encoding=name)
        except LookupError:
            raise ValueError(f"{name!r} is not a text encoding; try utf-8, utf-16 or cp1252") from None
        return name


class InteractionOptions(TableOptions):
    """The layout of a table of baskets, playlists or plays."""

    first_field: Literal["item", "key", "skip"] | None = Field(
        None, description="What starts a basket line: an item, the basket's key, or a field to skip."
    )
    item_separator: str | None = Field(
        None, min_length=1, description="The text between the items of one cell, or `list`, or `none`."
    )


class GraphOptions(TableOptions):
    """The layout of a graph's file."""

    bipartite: bool | None = Field(
        None,
        description="Whether the graph has two sides, such as users in one column and items in the other.",
    )
    one_based: bool = Field(False, description="Whether a matrix's nodes are numbered from 1.")


class VectorOptions(TableOptions):
    """The layout of a file of vectors."""

    ids_column: StrictInt | str | None = Field(
        None, description="The column of ids in the separate file of ids."
    )
    first_id: int | None = Field(
        None, description="The id of the first row, where rows have no ids and are numbered on from it."
    )
    array: str | None = Field(
        None, description="The name of the vectors in a file that holds several arrays or columns of them."
    )
    side: Literal["user", "item", "both"] | None = Field(
        None, description="Whose vectors to take, from a model or for a graph that has two sides."
    )
    raw_dimensions: PositiveInt | None = Field(
        None, description="The length of a vector, in a file of bare float32 values."
    )
    packed_bits: bool | None = Field(
        None, description="Whether the vectors are binary codes, with eight dimensions packed in each byte."
    )


class ListOptions(InteractionOptions):
    """The layout of a table of ranked lists."""

    rank_column: StrictInt | str | None = Field(
        None, description="The lists' column that is lowest for the best item, or none for the rows' order."
    )
    score_column: StrictInt | str | None = Field(
        None, description="The lists' column that is highest for the best item."
    )


class LabelOptions(TableOptions):
    """The layout of a table of labels, of a matrix of them, or of a file with a line for each label."""

    first_field: Literal["item", "key", "skip"] | None = Field(
        None,
        description="What starts a label's line: a node (item), the label's name (key), or a field to skip.",
    )
    group_separator: str | None = Field(
        None, min_length=1, description="The text between the labels of one cell, or `list`, or `none`."
    )
    one_based: bool = Field(False, description="Whether the labels without ids are of the nodes from 1 on.")


DEFAULT_OPTIONS = TableOptions()
