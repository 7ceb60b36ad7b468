"""`hopscope classify`."""

import sys
from argparse import ArgumentParser, Namespace

from hopscope.api.classifying import classify_nodes
from hopscope.cli.flags import add_flags, given, own_keys, refuse
from hopscope.cli.loading import files_of, load_network, load_vectors, named_files
from hopscope.cli.options import TABLE_FLAGS, GraphColumns, add_output, add_reading_options
from hopscope.cli.output import check_report_path, print_records
from hopscope.cli.reports import command_provenance, save_report
from hopscope.core.label_options import LabelOptions
from hopscope.core.network import Network
from hopscope.core.table_options import GraphOptions
from hopscope.io.node_labels import read_node_labels
from hopscope.measures.classification.settings import ClassificationSettings
from hopscope.uses.page import render_outcome, verdict_text

USAGE = "LABELS VECTORS... [--graph FILE] [options]"
_GRAPH_FLAGS = {key: f"graph_{key}" for key in ("separator", "header", "one_based")}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "label_file",
        metavar="LABELS",
        help="A table of ids and labels, a .mat file with a matrix of labels, or a line for each label.",
    )
    parser.add_argument(
        "vectors", nargs="+", metavar="VECTORS", help="word2vec, CSV, parquet, npy or npz files."
    )
    parser.add_argument(
        "--graph", metavar="FILE", help="The graph, which adds the baselines that use its edges."
    )
    add_flags(parser, ClassificationSettings)
    add_output(parser)
    group = parser.add_argument_group("reading LABELS (a column is a name, or a position from 0)")
    group.add_argument("--item", metavar="COLUMN", help="The column of the ids, by default the first.")
    group.add_argument(
        "--group-column", metavar="COLUMN", help="The column of the labels, or a matrix's name."
    )
    group.add_argument(
        "--lines", action="store_true", help="Each line is a label, and lists its nodes, as in a .cmty file."
    )
    add_flags(group, LabelOptions, own_keys(LabelOptions))
    add_reading_options(parser, graph=False, labels=False, partial=True)
    group = parser.add_argument_group("reading the graph (the layout flags above are for LABELS)")
    add_flags(group, GraphColumns)
    add_flags(group, GraphOptions, _GRAPH_FLAGS, renamed=_GRAPH_FLAGS)


def run(arguments: Namespace) -> None:
    settings = given(ClassificationSettings, arguments)
    check_report_path(arguments.report)
    if arguments.lines:
        refuse(arguments, ["table_format"], "and --lines both say how the file is laid out. Leave one out")
    options = given(LabelOptions, arguments, TABLE_FLAGS, format="lines" if arguments.lines else None)
    files = files_of(arguments.label_file)
    labels = read_node_labels(files, options, item=arguments.item, group=arguments.group_column)
    network, vectors = _network(arguments), load_vectors(arguments, named_files(arguments.vectors))
    result = classify_nodes(labels, vectors, network, settings, arguments.notes)
    if arguments.report:
        inputs = [arguments.label_file, *arguments.vectors, arguments.graph]
        save_report(
            arguments.report, render_outcome(result._outcome, command_provenance(arguments, inputs, settings))
        )
    if arguments.format == "table":
        print(result)
    else:
        print_records(result.table, arguments.format)
        print(verdict_text(result.verdict), file=sys.stderr)


def _network(arguments: Namespace) -> Network | None:
    flags = {key: key for key in GraphColumns.model_fields} | _GRAPH_FLAGS
    if arguments.graph is None:
        refuse(arguments, flags.values(), "says how to read --graph FILE. Give that too")
        return None
    own = {key: vars(arguments)[flag] for key, flag in flags.items()}
    return load_network(Namespace(graph=arguments.graph, baskets=False, encoding=arguments.encoding, **own))
