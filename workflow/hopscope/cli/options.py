"""The flags that say how a command's files are read."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hopscope.api.options import DetailColumns, GraphColumns, LabelFile, RowColumns, VectorIds
from hopscope.cli.flags import add_flags, own_keys, refuse
from hopscope.core.table_options import (
    GraphOptions,
    InteractionOptions,
    TableOptions,
    VectorOptions,
)
from hopscope.data.settings import NetworkFilters
from hopscope.io.files import format_suffix
from hopscope.io.patterns import matching_files
from hopscope.io.tables.readers import table_format

TABLE_FLAGS = {"format": "table_format"}  # --format is the output's
VECTOR_FLAGS = {"separator": "vector_separator", "header": "vector_header"}
_TIME_KEYS = ("date_order", "time_unit")


GRAPH_KEYS = (*GraphColumns.model_fields, *own_keys(GraphOptions))
ROW_KEYS = (*RowColumns.model_fields, *own_keys(InteractionOptions))
VECTOR_KEYS = (*VectorIds.model_fields, *own_keys(VectorOptions), *VECTOR_FLAGS.values())


def add_graph(parser: ArgumentParser, *, degree_filter: bool = True) -> None:
    """GRAPH, which may also be built from baskets."""
    parser.add_argument(
        "graph", metavar="GRAPH", help="An edge list, GraphML, GML, Matrix Market, .mat or npz."
    )
    group = parser.add_argument_group("building the network")
    group.add_argument(
        "--baskets",
        action="store_true",
        help="GRAPH is a table of baskets. Link the items that share more of them than by chance.",
    )
    add_flags(group, NetworkFilters)
    parser.set_defaults(filters_degrees=degree_filter)
    if not degree_filter:
        parser._option_string_actions["--degree-filter"].help = NetworkFilters.model_fields[
            "degree_filter"
        ].description
    add_interaction_options(parser)


def add_output(parser: ArgumentParser, *formats: str, report: bool = True) -> None:
    parser.add_argument(
        "--format", choices=("table", "csv", "json", *formats), default="table", help="What to print."
    )
    if report:
        parser.add_argument("--report", metavar="FILE", help="Also write a self-contained HTML report.")


def add_interaction_options(parser: ArgumentParser, *details: str) -> None:
    """The flags of a table of baskets. `details` are the further columns that the command uses."""
    group = parser.add_argument_group("reading baskets or plays (a column is a name, or a position from 0)")
    add_flags(group, RowColumns)
    add_flags(group, DetailColumns, details)
    add_flags(
        group, InteractionOptions, (*own_keys(InteractionOptions), *(_TIME_KEYS if "time" in details else ()))
    )


def add_reading_options(
    parser: ArgumentParser,
    *,
    graph: bool = True,
    vectors: bool = True,
    labels: bool = True,
    partial: bool = False,
) -> None:
    """The flags of any table, and of the inputs that the command has.

    `partial` says that the command always takes vectors for only some of the items.
    """
    if graph:
        group = parser.add_argument_group("reading a graph (a column is a name, or a position from 0)")
        add_flags(group, GraphColumns)
        add_flags(group, GraphOptions, own_keys(GraphOptions))
    add_flags(
        parser.add_argument_group("the layout of a table"),
        TableOptions,
        without=_TIME_KEYS,
        renamed=TABLE_FLAGS,
    )
    if vectors:
        group = parser.add_argument_group("reading the vectors")
        add_flags(group, VectorIds)
        add_flags(group, VectorOptions, (*own_keys(VectorOptions), *VECTOR_FLAGS), renamed=VECTOR_FLAGS)
        if partial:
            group.add_argument(
                "--allow-missing",
                action="store_true",
                help="Vectors may be missing, as they always may here.",
            )
    if labels:
        add_flags(parser.add_argument_group("names and groups"), LabelFile)


def refuse_idle_options(arguments: Namespace) -> None:
    """Stop at an option for a kind of file or column that the command was not given."""
    flags = vars(arguments)
    if flags.get("time") is None and not flags.get("where"):
        refuse(arguments, _TIME_KEYS, "says how times are written. Name their column with --time")
    needs = {"sheet": ("xlsx",), "records": ("json", "jsonl")}
    needs |= dict.fromkeys(("separator", "quoting"), ("csv", "lines"))
    if needs := {key: kinds for key, kinds in needs.items() if flags.get(key) is not None}:
        files = _named_files([value for key, value in flags.items() if key not in (*needs, "command")])
        options = TableOptions(format=flags.get("table_format"))
        found = {kind for file in files for kind in (format_suffix(file), table_format(file, options))}
        for key, kinds in needs.items():
            if files and not found.intersection(kinds):
                refuse(
                    arguments,
                    [key],
                    f"is for {kinds[0].lstrip('.')} files, and the input has none. Leave it out",
                )


def _named_files(values: Sequence[Any]) -> list[Path]:
    words = (word for value in values for word in (value if isinstance(value, list) else [value]))
    return [
        Path(file)
        for word in words
        if isinstance(word, str) and word.strip(".")
        for file in matching_files(word)
    ]
