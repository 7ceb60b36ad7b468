"""`hopscope score`."""

from argparse import ArgumentParser, Namespace

import hopscope
from hopscope.cli.calling import add_options, add_output, keywords, show

USAGE = "[--baskets] GRAPH VECTORS... [options]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("graph", metavar="GRAPH", help="An edge list or a graph's file, or else baskets.")
    parser.add_argument(
        "vectors", nargs="+", metavar="VECTORS", help="word2vec, CSV, parquet, npy or npz files."
    )
    parser.add_argument(
        "--fresh", metavar="FILE", help="Baskets that the vectors never saw. The merit on them decides."
    )
    add_output(parser)
    add_options(parser, "score")


def run(arguments: Namespace) -> None:
    show(arguments, hopscope.score(**keywords(arguments)))
