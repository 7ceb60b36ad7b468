"""`hopscope threshold`."""

from argparse import ArgumentParser, Namespace

import hopscope
from hopscope.cli.calling import add_options, add_output, keywords, show
from hopscope.cli.flags import add_flags
from hopscope.uses.guarding.settings import ThresholdSettings

USAGE = "[--baskets] GRAPH VECTORS [--precision P] [options]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "graph", metavar="GRAPH", help="The graph or the baskets that VECTORS were trained on."
    )
    parser.add_argument(
        "vectors", metavar="VECTORS", help="The vectors of every item that the threshold is for."
    )
    parser.add_argument(
        "--fresh", metavar="FILE", help="Baskets that the vectors never saw. The threshold must hold on them."
    )
    add_output(parser)
    add_flags(parser.add_argument_group("the threshold"), ThresholdSettings, without=["exclusive"])
    add_options(parser, "threshold")


def run(arguments: Namespace) -> None:
    show(arguments, hopscope.threshold(**keywords(arguments)))
