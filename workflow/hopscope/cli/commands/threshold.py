"""`hopscope threshold`."""

from argparse import SUPPRESS, ArgumentParser, Namespace

from hopscope.cli.options import DISTANCES, add_basket_options, add_graph, add_reading_options

SUMMARY = "Find the largest distance within which a given share of pairs is related."
USAGE = "[--baskets] GRAPH VECTORS [--precision P] [options]"


def add_arguments(parser: ArgumentParser) -> None:
    add_graph(parser)
    parser.add_argument(
        "vectors", metavar="VECTORS", help="of every item that the threshold will be applied to"
    )
    parser.add_argument("--format", choices=("table", "csv", "json"), default="table")
    own = parser.add_argument_group("the threshold", argument_default=SUPPRESS)
    own.add_argument("--precision", type=float, metavar="P", help="the share to reach (default: 0.9)")
    own.add_argument(
        "--relation",
        choices=("direct", "shared"),
        help="direct: linked (the default); shared: linked or sharing a neighbour",
    )
    own.add_argument("--distance", choices=DISTANCES, help="(default: cosine)")
    own.add_argument("--graph-only", action="store_true", help="leave out the items that the graph lacks")
    own.add_argument(
        "--targets", metavar="N", help="items to measure from, or all (default: all up to 65,000, then 2,000)"
    )
    own.add_argument("--seed", type=int, help="for every sample (default: 0)")
    add_basket_options(parser, degree_filter=False)
    add_reading_options(parser, labels=False)


def run(arguments: Namespace) -> None:
    from hopscope.api.thresholding import fit_threshold
    from hopscope.cli.loading import given, load_network, load_vectors, named_files, tell
    from hopscope.cli.output import print_records
    from hopscope.core.errors import InputError
    from hopscope.measures.guard_settings import ThresholdSettings
    from hopscope.report.markup import wrapped

    settings, files = given(ThresholdSettings, arguments), named_files([arguments.vectors])
    if len(files) > 1:
        raise InputError(f"{arguments.vectors} matches {len(files)} files. Name one.")
    network, (vectors,) = load_network(arguments).network, load_vectors(arguments, files).values()
    found, notes = fit_threshold(network, vectors, settings, allow_missing=arguments.allow_missing)
    tell(notes)
    if arguments.format == "table":
        print(wrapped(found.verdict.sentence).replace("\n  ", "\n"))
    else:
        print_records(found.table, arguments.format)
        tell([found.verdict.sentence] if found.distance is None else [])
