"""`hopscope shrink`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from hopscope.api.shrinking import Shrunk
from hopscope.cli.flags import add_flags
from hopscope.cli.loading import given_file
from hopscope.cli.one_model import add_model_flags, input_files, load_model, serving_settings
from hopscope.cli.options import add_output
from hopscope.cli.output import check_report_path, print_records
from hopscope.cli.reports import command_provenance, save_report
from hopscope.cli.serving import load_queries
from hopscope.report.markup import wrapped
from hopscope.uses.serving.recipes import load_faiss
from hopscope.uses.serving.settings import ShrinkSettings
from hopscope.uses.serving.steps import require_export_folder

USAGE = "TRAIN TEST VECTORS [--users FILE] [--distance D] [--prior W] [--max-loss N] [--out FOLDER] [options]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("train", metavar="TRAIN", help="The rows of basket and item that were trained on.")
    parser.add_argument("test", metavar="TEST", help="The held-out rows.")
    parser.add_argument("vectors", metavar="VECTORS", help="Item vectors, trained on TRAIN alone.")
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


def run(arguments: Namespace) -> None:
    settings = serving_settings(ShrinkSettings, arguments)
    inputs = input_files(arguments, arguments.test, given_file(arguments, arguments.test))
    check_report_path(arguments.report)
    if arguments.out:
        require_export_folder(arguments.out, inputs)
    load_faiss()
    train, towers, nouns = load_model(arguments)
    held_out = load_queries(arguments, arguments.train, arguments.test, graph=arguments.edges)
    found = Shrunk(train, held_out, towers, settings, nouns, [])
    if arguments.format == "table":
        print(repr(found))
    else:
        print_records(found.table, arguments.format)
        print(wrapped(found.verdict.sentence), file=sys.stderr)
    if arguments.out:
        found.export.save(arguments.out)
        print(f"The index is in {Path(arguments.out, 'index.faiss')}.", file=sys.stderr)
    if arguments.report:
        save_report(arguments.report, found._page(command_provenance(arguments, inputs, settings)))
