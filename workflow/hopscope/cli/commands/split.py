"""`hopscope split`."""

import shlex
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

import pandas as pd

from hopscope.api.splitting import SplitTables, split_graph, split_rows
from hopscope.cli.flags import add_flags, given, refuse
from hopscope.cli.loading import files_of, graph_options, load_graph, load_interactions, refuse_graph_flags
from hopscope.cli.options import (
    ROW_KEYS,
    GraphColumns,
    add_interaction_options,
    add_output,
    add_reading_options,
)
from hopscope.cli.output import print_records
from hopscope.core.errors import InputError
from hopscope.core.words import count, one_line
from hopscope.data.holdout import Holdout
from hopscope.io.graphs.readers import read_dated_edges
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
    tables = _split(arguments, holdout)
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
    print(as_terminal(Table("The split", columns)))
    command = [
        "hopscope",
        "evaluate",
        *map(str, paths[:2]),
        "VECTORS",
        *(["--graph"] if arguments.edges else []),
    ]
    print(f"\nTrain on train.csv alone, then run: {one_line(shlex.join(command))}")


def _split(arguments: Namespace, holdout: Holdout) -> SplitTables:
    if holdout.by == "time":
        refuse(arguments, ["seed"], "has no effect on a split by time")
    if not arguments.edges:
        refuse_graph_flags(arguments)
        data = load_interactions(arguments, arguments.data)
        return split_rows(data, holdout, data.rows)
    refuse(arguments, (*ROW_KEYS, "plays"), "is for baskets; a graph takes --source, --target and --weight")
    if holdout.by == "random":
        refuse(arguments, ["time"], "has no effect on a random split of edges. Add --by time")
    if holdout.by == "random" or arguments.time is None:
        return split_graph(replace(load_graph(arguments, arguments.data), notes=()), holdout)
    columns = {key: getattr(arguments, key) for key in ("time", "source", "target", "weight")}
    edges = read_dated_edges(files_of(arguments.data), graph_options(arguments), **columns)
    return split_graph(edges, holdout, given(GraphColumns, arguments).repeated)
