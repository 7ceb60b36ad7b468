"""`hopscope split`."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

import pandas as pd

from hopscope.api.splitting import SplitTables, split_graph, split_rows
from hopscope.cli.flags import add_flags, given, refuse
from hopscope.cli.loading import files_of, graph_options, named_columns, refuse_graph_flags, row_options
from hopscope.cli.options import (
    ROW_KEYS,
    GraphColumns,
    add_interaction_options,
    add_output,
    add_reading_options,
)
from hopscope.cli.output import print_records
from hopscope.core.errors import InputError
from hopscope.core.nouns import noun_of
from hopscope.core.words import count, one_line
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import group_rows
from hopscope.data.holdout import Holdout
from hopscope.io.graphs.whole import read_whole_edges
from hopscope.io.interactions import read_whole_rows
from hopscope.io.split_tables import with_own_columns
from hopscope.io.store.files import whole_file
from hopscope.report.markup import Column, Table, as_terminal

USAGE = "DATA FOLDER [options]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="Rows of basket and item.")
    parser.add_argument("folder", metavar="FOLDER", help="Where train.csv, test.csv and any given.csv go.")
    parser.add_argument("--graph", dest="edges", action="store_true", help="DATA is a graph.")
    add_output(parser, report=False)
    add_flags(parser.add_argument_group("the split"), Holdout, without=["path"])
    add_interaction_options(parser, "time", "plays")
    add_reading_options(parser, vectors=False, labels=False)


def run(arguments: Namespace) -> None:
    holdout, folder = given(Holdout, arguments), Path(arguments.folder)
    paths = [folder / f"{name}.csv" for name in SplitTables._fields]
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the split.")
    for path in paths:
        if path.exists():
            raise InputError(f"{path} exists. Name another folder, or remove the earlier split.")
    tables, flags = _split(arguments, holdout)
    written = {path: table for path, table in zip(paths, tables, strict=True) if table is not None}
    for path, table in written.items():
        with whole_file(path) as partial:  # for programs, so ids are exactly as they were read
            table.to_csv(partial, index=False, lineterminator="\n", float_format="%.16g")

    summary = pd.DataFrame({"file": list(map(str, written)), "rows": list(map(len, written.values()))})
    if arguments.format != "table":
        print_records(summary, arguments.format)
        return
    columns = [
        Column("File", list(summary["file"]), is_text=True),
        Column("Rows", list(summary["rows"].map(count))),
    ]
    command = ["hopscope", "evaluate", *map(str, paths[:2]), "VECTORS", *flags]
    print(f"Train on {paths[0]} alone, then run:\n{one_line(shlex.join(command))}\n")
    print(as_terminal(Table("The split", columns, [_what_is_held_out(holdout, arguments.edges)])))


def _what_is_held_out(holdout: Holdout, edges: bool) -> str:
    share = f"{100 * holdout.share:g}%"
    part = {
        "random": f"a random {share} of the edges"
        if edges
        else f"half the items of a random {share} of the baskets",
        "time": f"the latest {share} of the {'edges' if edges else 'rows'}",
        "last": "the last item of each basket",
    }[holdout.by]
    return f"The split holds out {part}, as far as they can be tested."


def _split(arguments: Namespace, holdout: Holdout) -> tuple[SplitTables, list[str]]:
    """The parts, and the flags that `evaluate` then needs."""
    if holdout.by != "random":
        refuse(arguments, ["seed"], "has an effect on a random split alone")
    files = files_of(arguments.data)
    if arguments.edges:
        refuse(
            arguments, (*ROW_KEYS, "plays"), "is for baskets; a graph takes --source, --target and --weight"
        )
        if holdout.by == "random":
            refuse(arguments, ["time"], "has no effect on a random split of edges. Add --by time")
        columns = dict(given(GraphColumns, arguments))
        edges = read_whole_edges(files, graph_options(arguments), time=arguments.time, **columns)
        return split_graph(edges, holdout), ["--graph"]
    refuse_graph_flags(arguments)
    options, named = row_options(arguments), named_columns(arguments)
    if options.format == "lines" and any(place is not None for place in named.values()):
        raise InputError("Basket lines have no columns. Leave out --lines, or the flags that name columns.")
    whole = read_whole_rows(files, options, named)
    data = group_rows(whole.rows, Funnel())
    table = with_own_columns(data.rows, whole.table)
    # The user's own names give `evaluate` its nouns.
    flags = [
        f"--{key}={name}"
        for key in ("basket", "item")
        if (name := whole.roles.get(key)) != key and noun_of(name, "") and name in table
    ]
    return split_rows(data, holdout, table), [*flags, *(["--repeats"] if holdout.repeats else [])]
