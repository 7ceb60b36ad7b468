"""`hopscope classify`."""

from argparse import ArgumentParser, Namespace

import hopscope
from hopscope.cli.calling import add_options, add_output, keywords, show
from hopscope.cli.flags import add_flags
from hopscope.measures.classification.settings import ClassificationSettings

USAGE = "LABELS VECTORS... [--graph FILE] [options]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "labels",
        metavar="LABELS",
        help="A table of ids and labels, a .mat file with a matrix of labels, or a line for each label.",
    )
    parser.add_argument(
        "embeddings", nargs="+", metavar="VECTORS", help="word2vec, CSV, parquet, npy or npz files."
    )
    parser.add_argument(
        "--graph", metavar="FILE", help="The graph, which adds the baselines that use its edges."
    )
    parser.add_argument(
        "--split",
        metavar="PATH",
        help="A fixed split: a table of ids and parts, an .npz of masks, or a folder of the parts.",
    )
    add_flags(parser, ClassificationSettings)
    add_output(parser)
    add_options(parser, "classify")


def run(arguments: Namespace) -> None:
    show(arguments, hopscope.classify(**keywords(arguments)))
