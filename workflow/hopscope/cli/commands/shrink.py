"""`hopscope shrink`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

import hopscope
from hopscope.cli.calling import add_options, add_output, keywords, show
from hopscope.cli.commands.export import add_model_flags
from hopscope.cli.flags import add_flags
from hopscope.io.store.owned import require_replaceable
from hopscope.uses.serving.settings import ShrinkSettings

USAGE = "TRAIN TEST VECTORS [--users FILE] [--distance D] [--prior W] [--max-loss N] [--out FOLDER] [options]"
_WRITTEN = ("query.json", "items.parquet", "queries.parquet", "index.faiss")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("train", metavar="TRAIN", help="The rows of basket and item that were trained on.")
    parser.add_argument("test", metavar="TEST", help="The held-out rows.")
    parser.add_argument("vectors", metavar="VECTORS", help="Item vectors or a model, trained on TRAIN alone.")
    parser.add_argument(
        "--given",
        metavar="FILE",
        help="The rows that test baskets start from. (default: a given.csv beside test.csv, else TRAIN)",
    )
    parser.add_argument(
        "--out", metavar="FOLDER", help="Export the chosen recipe there, with its faiss index."
    )
    add_output(parser)
    add_flags(parser.add_argument_group("the ranking"), ShrinkSettings)
    add_model_flags(parser)
    add_options(parser, "shrink")


def run(arguments: Namespace) -> None:
    if arguments.out:  # before the work
        require_replaceable(arguments.out, "export", _WRITTEN)
    found = hopscope.shrink(**keywords(arguments, "out"))
    if arguments.out:
        found.export.save(arguments.out)
        index, queries = (Path(arguments.out, name) for name in ("index.faiss", "queries.parquet"))
        found.verdict = replace(found.verdict, next_step=f"Serve `{index}`, and search it with `{queries}`.")
    show(arguments, found)
