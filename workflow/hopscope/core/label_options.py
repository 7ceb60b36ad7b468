"""How a file of labels is laid out. Config validation imports this module, so it needs no numpy."""

from typing import Literal

from pydantic import Field

from hopscope.core.table_options import TableOptions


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
