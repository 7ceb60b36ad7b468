"""`hopscope score`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from hopscope.api.networks import graph_dataset
from hopscope.api.scoring import MatchSettings, score_embeddings
from hopscope.cli.flags import add_flags, given, refuse
from hopscope.cli.loading import load_labels, load_network, load_vectors, named_files
from hopscope.cli.options import add_graph, add_output, add_reading_options
from hopscope.cli.output import check_report_path, print_records
from hopscope.cli.reports import command_provenance, save_report
from hopscope.data.labels import group_numbers
from hopscope.measures.settings import ScoreRequest
from hopscope.proximity.classes import Proximities
from hopscope.proximity.classify import classify
from hopscope.proximity.settings import ProximitySettings
from hopscope.uses.page import render_outcome, verdict_text
from hopscope.uses.reading.remarks import by_dataset
from hopscope.uses.reading.terminal import terminal_table

USAGE = "[--baskets] GRAPH VECTORS... [options]"
_SLOW_FROM_PAIRS = 2e8


def add_arguments(parser: ArgumentParser) -> None:
    add_graph(parser)
    parser.add_argument(
        "vectors", nargs="+", metavar="VECTORS", help="word2vec, CSV, parquet, npy or npz files."
    )
    add_output(parser)
    group = parser.add_argument_group("the score")
    for settings in (ProximitySettings, ScoreRequest, MatchSettings):
        add_flags(group, settings)
    add_reading_options(parser)


def run(arguments: Namespace) -> None:
    request, settings = given(ScoreRequest, arguments), given(ProximitySettings, arguments)
    check_report_path(arguments.report)
    network, files = load_network(arguments), named_files(arguments.vectors)
    if len(files) == 1:
        refuse(arguments, ["shared_nodes"], "is for several embeddings. For one, use --allow-missing")
    embeddings, labels = load_vectors(arguments, files), load_labels(arguments, network)

    def classes() -> Proximities:
        nodes = len(network.ids)
        if nodes * (targets := settings.target_count(nodes)) > _SLOW_FROM_PAIRS:
            print(f"Classifying {targets:,} targets against {nodes:,} nodes…", file=sys.stderr)
        return classify(network, settings, None if labels is None else group_numbers(network.ids, labels))

    data = graph_dataset(network, classes, labels, Path(arguments.graph).stem)
    result = score_embeddings(data, embeddings, request, given(MatchSettings, arguments), files)
    outcome = result._outcome
    print(
        verdict_text(outcome.verdict),
        file=sys.stdout if arguments.format == "table" else sys.stderr,
        flush=True,
    )
    if arguments.format == "table":
        summary = outcome.tables["summary"].assign(dataset=data.name)
        print(f"\n{terminal_table(summary, with_remarks=False, noun=data.nouns.item)}", end="", flush=True)
    else:
        print_records(result.table, arguments.format)
    for line in by_dataset(result.table, data.nouns.item):
        print(f"warning: {line}", file=sys.stderr)
    if arguments.report:
        made_from = command_provenance(
            arguments, [arguments.graph, *arguments.vectors], settings, result._settings
        )
        save_report(arguments.report, render_outcome(outcome, made_from))
