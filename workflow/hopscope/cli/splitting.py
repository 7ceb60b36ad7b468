"""What `hopscope split` does and prints."""

import shlex
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import pandas as pd

from hopscope.api.splitting import SplitTables, split_graph, split_rows
from hopscope.cli.loading import files_of, given, load_graph, load_interactions, table_options, tell
from hopscope.cli.output import print_records
from hopscope.core.errors import InputError
from hopscope.core.words import count, one_line
from hopscope.data.holdout import Holdout
from hopscope.io.graphs.readers import read_dated_edges
from hopscope.io.store.files import whole_file
from hopscope.report.markup import Column, Table, as_terminal


def split(arguments: Namespace) -> None:
    holdout, folder = given(Holdout, arguments), Path(arguments.folder)
    paths = [folder / f"{name}.csv" for name in SplitTables._fields]
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the split.")
    for path in paths:
        if path.exists():
            raise InputError(f"{path} exists. Name another folder, or remove the earlier split.")
    tables, notes = _split(arguments, holdout)
    tell(notes)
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


def _split(arguments: Namespace, holdout: Holdout) -> tuple[SplitTables, list[str]]:
    if not arguments.edges:
        data = load_interactions(arguments, arguments.data)
        return split_rows(data, holdout, data.rows)
    if holdout.by == "random" or arguments.time is None:
        return split_graph(replace(load_graph(arguments, arguments.data), notes=()), holdout)
    columns = {key: getattr(arguments, key) for key in ("time", "source", "target", "weight")}
    edges = read_dated_edges(files_of(arguments.data), table_options(arguments), **columns)
    return split_graph(edges, holdout, arguments.repeated)
