"""`hopscope export`."""

from argparse import ArgumentParser, Namespace

import hopscope
from hopscope.cli.calling import add_options, keywords
from hopscope.cli.flags import add_flags
from hopscope.core.validation import validated
from hopscope.uses.recommending import RecommendingSettings
from hopscope.uses.serving.settings import ExportSettings

USAGE = "TRAIN VECTORS FOLDER [--users FILE] [--query Q] [--distance D] [--prior W] [--top K] [options]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("train", metavar="TRAIN", help="The rows of basket and item that were trained on.")
    parser.add_argument("vectors", metavar="VECTORS", help="The item vectors, or a saved model.")
    parser.add_argument("folder", metavar="FOLDER", help="Where the files go. An earlier export is replaced.")
    parser.add_argument(
        "--given", metavar="FILE", help="Baskets to make queries for. (default: those of TRAIN)"
    )
    parser.add_argument(
        "--align-to",
        metavar="YESTERDAY",
        help="An earlier export or model to turn the vectors onto, so that stored queries still work.",
    )
    add_flags(parser.add_argument_group("the ranking"), ExportSettings)
    add_model_flags(parser)
    add_options(parser, "export")


def add_model_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--users", metavar="FILE", help="Each basket's own vector, or none. (default: a saved model's own)"
    )
    parser.add_argument("--graph", action="store_true", help="The rows are the edges of a graph.")
    add_flags(parser, RecommendingSettings, ["repeats"])


def run(arguments: Namespace) -> None:
    top = validated(ExportSettings, {"top": arguments.top}).top
    found = hopscope.export(**keywords(arguments, "folder", "top"))
    found.save(arguments.folder, top=top)
    print(found)
