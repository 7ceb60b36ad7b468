"""`hopscope evaluate`."""

from argparse import ArgumentParser, Namespace
from typing import Any

import hopscope
from hopscope.cli.calling import add_options, add_output, keywords, show
from hopscope.cli.flags import add_flags
from hopscope.core.errors import InputError
from hopscope.core.validation import unknown
from hopscope.measures.retrieval.settings import BASELINES
from hopscope.uses.recommending import RecommendingSettings

USAGE = "TRAIN TEST [VECTORS...] [options]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("train", metavar="TRAIN", help="The rows of basket and item that were trained on.")
    parser.add_argument("test", metavar="TEST", help="The held-out rows.")
    parser.add_argument(
        "embeddings",
        nargs="*",
        metavar="VECTORS",
        help="Item vectors or saved models, trained on TRAIN alone. NAME='GLOB' gives one model's seeds.",
    )
    parser.add_argument(
        "--users",
        action="append",
        metavar="FILE",
        help="Each basket's own vector, once for each VECTORS, or none. (default: a saved model's own)",
    )
    parser.add_argument(
        "--lists",
        action="append",
        metavar="FILE",
        help="Ranked lists from any system: basket, item, and a `rank` or `score` column, or else the rows' "
        "order. Repeat it for several.",
    )
    parser.add_argument("--graph", action="store_true", help="TRAIN and TEST are graphs.")
    parser.add_argument(
        "--given",
        metavar="FILE",
        help="The rows that test baskets start from. (default: a given.csv beside test.csv, else TRAIN)",
    )
    add_output(parser)
    further = parser.add_mutually_exclusive_group()
    further.add_argument(
        "--slices", action="store_true", help="Divide the results by popularity, group and length of query."
    )
    further.add_argument(
        "--queries", action="store_true", help="Print every query's own measures, in --format csv or json."
    )
    group = parser.add_argument_group("the ranking")
    add_flags(group, RecommendingSettings, without=["baselines", "user_distance", "user_factors"])
    group.add_argument(
        "--baseline",
        dest="baselines",
        action="append",
        metavar="NAME[:KEY=V,V]",
        help=f"What to compare with: {', '.join(BASELINES)} or none. Repeat it for several, and write "
        "ease:penalty=1,3,10 for other values to try. (default: all that apply)",
    )
    add_options(parser, "evaluate")


def run(arguments: Namespace) -> None:
    if arguments.queries and arguments.format == "table":
        raise InputError("--queries prints a row for every query and model. Add --format csv or json.")
    given = keywords(arguments, "slices", "queries")
    if arguments.baselines:
        given["baselines"] = dict(_baseline(text) for text in arguments.baselines if text != "none")
    result = hopscope.evaluate(**given)
    if arguments.slices and arguments.format == "table":
        from hopscope.report.markup import as_terminal

        print(*map(as_terminal, result._slice_tables()), "", sep="\n\n", end="")
    show(
        arguments,
        result,
        result.slices if arguments.slices else result.queries if arguments.queries else None,
    )


def _baseline(text: str) -> tuple[str, dict[str, Any]]:
    """A baseline's name and grid, from `ease` or `ease:penalty=1,3:max_items=5000`."""
    name, *changes = text.split(":")
    if name not in BASELINES:
        raise InputError(f"--baseline: {unknown('baseline', name, [*BASELINES, 'none'])}")
    grid: dict[str, Any] = dict(BASELINES[name].grid)
    for key, _, values in (change.partition("=") for change in changes):
        grid[key] = values.split(",")
    return name, grid
