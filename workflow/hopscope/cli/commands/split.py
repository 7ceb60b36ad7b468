"""`hopscope split`."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

import hopscope
from hopscope.api.options import as_flags
from hopscope.cli.calling import add_options, add_output, keywords, print_records
from hopscope.cli.flags import add_flags
from hopscope.data.holdout import Holdout

USAGE = "DATA FOLDER [options]"
_WAYS = {"random": "at random", "time": "by time", "last": "at each basket's last item"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="Rows of basket and item.")
    parser.add_argument("folder", metavar="FOLDER", help="Where train.csv, test.csv and any given.csv go.")
    parser.add_argument("--graph", action="store_true", help="DATA is a graph.")
    add_flags(parser.add_argument_group("the split"), Holdout, without=["path"])
    add_output(parser, report=False)
    add_options(parser, "split")


def run(arguments: Namespace) -> None:
    import pandas as pd

    from hopscope.core.words import one_line

    parts = hopscope.split(**keywords(arguments))
    sizes = {
        str(Path(arguments.folder, f"{name}.csv")): len(table)
        for name, table in parts._asdict().items()
        if table is not None
    }
    if arguments.format != "table":
        print_records(pd.DataFrame(sizes.items(), columns=["file", "rows"]), arguments.format)
        return
    train, test, *_ = sizes
    lines = [
        f"The {'edges' if 'graph' in parts.keywords else 'rows'} were split {_WAYS[parts.by]}.",
        *(f"  {path}: {size:,} rows" for path, size in sizes.items()),
        f"Train on {train} alone, then run:",
        shlex.join(["hopscope", "evaluate", train, test, "VECTORS", *as_flags(parts.keywords)]),
    ]
    print("\n".join(map(one_line, lines)))
