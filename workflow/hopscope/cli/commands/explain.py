"""`hopscope explain`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import pandas as pd

from hopscope.api.explaining import explain_nodes
from hopscope.api.networks import graph_dataset
from hopscope.cli.flags import add_flags, given, refuse
from hopscope.cli.loading import beside_run_network, load_labels, load_network, load_vectors, named_files
from hopscope.cli.options import add_graph, add_reading_options
from hopscope.core.network import Network
from hopscope.io.store.classes import load_classes
from hopscope.proximity.classes import Proximities
from hopscope.proximity.classify import classify
from hopscope.proximity.settings import ProximitySettings
from hopscope.uses.reading.explain_settings import ExplainSettings

USAGE = "[--baskets] GRAPH VECTORS... NODE [OTHER] [options]"


def add_arguments(parser: ArgumentParser) -> None:
    add_graph(parser)
    parser.add_argument(
        "vectors", metavar="VECTORS", help="word2vec, CSV, parquet, npy or npz files. Several are compared."
    )
    parser.add_argument("nodes", nargs="+", metavar="NODE", help="An id or a name, and for a pair a second.")
    add_flags(parser.add_argument_group("the explanation"), ExplainSettings)
    add_reading_options(parser)


def run(arguments: Namespace) -> None:
    settings = given(ExplainSettings, arguments)
    network = load_network(arguments)
    labels = load_labels(arguments, network)
    files, (node, *others) = _files_and_nodes(arguments.nodes, network, labels)
    if others:
        refuse(arguments, ["top"], "lists the nearest nodes. Leave it out, or leave out OTHER")
    embeddings = load_vectors(arguments, named_files([arguments.vectors, *files]))

    def classes() -> Proximities:
        """A run's own classes, unless flags ask for others."""
        stored = beside_run_network(arguments.graph, "classes.npz")
        if stored and not given(ProximitySettings, arguments).model_fields_set and arguments.weight is None:
            return load_classes(stored, network)
        return classify(network, settings)

    data = graph_dataset(network, classes, labels)
    print(explain_nodes(data, embeddings, node, others[0] if others else None, settings))


def _files_and_nodes(
    words: list[str], network: Network, labels: pd.DataFrame | None
) -> tuple[list[str], list[str]]:
    """The words after the first embedding, as further files and one or two nodes.

    Only the last but one can be either. It is a file if there is such a file and no such node.
    """
    count = 1
    if len(words) > 1:
        word = words[-2]
        is_node = word in network.ids or (labels is not None and (labels["name"] == word).any())
        count = 2 if is_node or not Path(word).is_file() else 1
    return words[:-count], words[-count:]
