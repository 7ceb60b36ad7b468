"""`hopscope evaluate`."""

import sys
from argparse import ArgumentParser, Namespace

from hopscope.api.recommending import evaluate_embeddings
from hopscope.cli.flags import add_flags, given
from hopscope.cli.loading import given_file, load_labels, load_nouns, load_queries, load_vectors, named_files
from hopscope.cli.options import add_interaction_options, add_output, add_reading_options
from hopscope.cli.output import check_report_path, print_records
from hopscope.cli.reports import command_provenance, save_report
from hopscope.core.nouns import GRAPH_NOUNS
from hopscope.measures.retrieval.settings import BASELINES
from hopscope.report.markup import as_terminal, wrapped
from hopscope.uses.page import render_outcome, verdict_text
from hopscope.uses.recommending import RecommendingSettings
from hopscope.uses.recommending.sections import retrieval_table, slice_tables

USAGE = "TRAIN TEST [VECTORS...] [options]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("train", metavar="TRAIN", help="The rows of basket and item that were trained on.")
    parser.add_argument("test", metavar="TEST", help="The held-out rows.")
    parser.add_argument("vectors", nargs="*", metavar="VECTORS", help="Item vectors, trained on TRAIN alone.")
    parser.add_argument("--graph", dest="edges", action="store_true", help="TRAIN and TEST are graphs.")
    parser.add_argument(
        "--given",
        metavar="FILE",
        help="The rows that test baskets start from. (default: a given.csv beside test.csv, else TRAIN)",
    )
    add_output(parser)
    parser.add_argument(
        "--slices", action="store_true", help="Divide the results by popularity, group and length of query."
    )
    group = parser.add_argument_group("the ranking")
    add_flags(group, RecommendingSettings, without=["baselines"])
    group.add_argument(
        "--baseline",
        action="append",
        choices=(*BASELINES, "none"),
        help="What to compare with. Repeat it for several. (default: all that apply)",
    )
    add_interaction_options(parser)
    add_reading_options(parser, partial=True)


def run(arguments: Namespace) -> None:
    baselines = arguments.baseline and {
        name: BASELINES[name].grid for name in arguments.baseline if name != "none"
    }
    settings = given(RecommendingSettings, arguments, baselines=baselines)
    check_report_path(arguments.report)
    queries = load_queries(arguments, arguments.train, arguments.test, graph=arguments.edges)
    nouns = GRAPH_NOUNS if arguments.edges else load_nouns(arguments, arguments.train)
    embeddings = load_vectors(arguments, named_files(arguments.vectors))
    outcome = evaluate_embeddings(queries, embeddings, settings, load_labels(arguments), nouns)
    if arguments.report:
        inputs = [arguments.train, arguments.test, given_file(arguments, arguments.test), *arguments.vectors]
        save_report(
            arguments.report, render_outcome(outcome, command_provenance(arguments, inputs, settings))
        )

    tables = outcome.tables
    if arguments.format != "table":
        print_records(tables["slices" if arguments.slices else "table"], arguments.format)
        print(verdict_text(outcome.verdict), file=sys.stderr)
        return
    print(verdict_text(outcome.verdict))
    slices = slice_tables(tables["table"], tables["slices"]) if arguments.slices else []
    for table in [retrieval_table(tables["table"]), *slices]:
        print("", as_terminal(table), *map(wrapped, table.notes), sep="\n")
