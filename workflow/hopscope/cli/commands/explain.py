"""`hopscope explain`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import hopscope
from hopscope.cli.calling import add_options, keywords

USAGE = "[--baskets] GRAPH VECTORS... NODE [OTHER] [options]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("graph", metavar="GRAPH", help="An edge list or a graph's file, or else baskets.")
    parser.add_argument(
        "vectors", metavar="VECTORS", help="word2vec, CSV, parquet, npy or npz files. Several are compared."
    )
    parser.add_argument("node", nargs="+", metavar="NODE", help="An id or a name, and for a pair a second.")
    parser.add_argument(
        "--fresh", metavar="FILE", help="Baskets that the vectors never saw, to read a distance's meaning in."
    )
    parser.add_argument("--verbose", action="store_true", help="Print a whole table for each embedding.")
    add_options(parser, "explain")


def run(arguments: Namespace) -> None:
    *files, node = arguments.node
    # Only the last word but one can be a node too. A file's name has a suffix or a folder in it.
    is_file = files and Path(files[-1]).is_file() and Path(files[-1]).stem != files[-1]
    nodes = {"node": files.pop(), "other": node} if files and not is_file else {"node": node}
    found = hopscope.explain(**keywords(arguments) | nodes | {"vectors": [arguments.vectors, *files]})
    print(found._text(verbose=arguments.verbose))
