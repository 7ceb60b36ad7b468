"""`hopscope threshold`."""

from argparse import ArgumentParser, Namespace

from hopscope.api.scoring import MatchSettings
from hopscope.api.thresholding import fit_threshold
from hopscope.cli.flags import add_flags, given
from hopscope.cli.loading import load_network, load_one_embedding
from hopscope.cli.options import add_graph, add_output, add_reading_options
from hopscope.cli.output import print_records
from hopscope.core.notes import tell
from hopscope.report.markup import wrapped
from hopscope.uses.guarding.settings import ThresholdSettings

USAGE = "[--baskets] GRAPH VECTORS [--precision P] [options]"


def add_arguments(parser: ArgumentParser) -> None:
    add_graph(parser, degree_filter=False)
    parser.add_argument(
        "vectors", metavar="VECTORS", help="The vectors of every item that the threshold is for."
    )
    add_output(parser, report=False)
    group = parser.add_argument_group("the threshold")
    add_flags(group, ThresholdSettings, without=["exclusive"])
    add_flags(group, MatchSettings, ["allow_missing"])
    add_reading_options(parser, labels=False)


def run(arguments: Namespace) -> None:
    settings = given(ThresholdSettings, arguments)
    network, vectors = load_network(arguments), load_one_embedding(arguments, arguments.vectors)
    found = fit_threshold(network, vectors, settings, allow_missing=bool(arguments.allow_missing))
    if arguments.format == "table":
        verdict = found.verdict
        points = filter(None, (verdict.alert, verdict.certainty, verdict.coverage))
        print(
            wrapped(verdict.answer).replace("\n  ", "\n"), *(wrapped(f"- {one}") for one in points), sep="\n"
        )
        return
    print_records(found.table, arguments.format)
    if found.distance is None:
        tell(found.verdict.sentence)
