"""`hopscope explain`."""

from argparse import ArgumentParser, Namespace

from hopscope.api.explaining import explain_nodes
from hopscope.api.networks import graph_dataset
from hopscope.cli.flags import add_flags, given, refuse
from hopscope.cli.loading import beside_run_network, load_labels, load_network, load_one_embedding
from hopscope.cli.options import add_graph, add_reading_options
from hopscope.io.store.classes import load_classes
from hopscope.measures.explain_settings import ExplainSettings
from hopscope.proximity.classes import Proximities
from hopscope.proximity.classify import classify
from hopscope.proximity.settings import ProximitySettings

USAGE = "[--baskets] GRAPH VECTORS NODE [OTHER] [options]"


def add_arguments(parser: ArgumentParser) -> None:
    add_graph(parser)
    parser.add_argument("vectors", metavar="VECTORS", help="A word2vec, CSV, parquet, npy or npz file.")
    parser.add_argument("node", metavar="NODE", help="An id or a name.")
    parser.add_argument("other", metavar="OTHER", nargs="?", help="A second id or name.")
    add_flags(parser.add_argument_group("the explanation"), ExplainSettings)
    add_reading_options(parser)


def run(arguments: Namespace) -> None:
    settings = given(ExplainSettings, arguments)
    if arguments.other is not None:
        refuse(arguments, ["top"], "lists the nearest nodes. Leave it out, or leave out OTHER")
    network, vectors = load_network(arguments), load_one_embedding(arguments, arguments.vectors)

    def classes() -> Proximities:
        """A run's own classes, unless flags ask for others."""
        stored = beside_run_network(arguments.graph, "classes.npz")
        if stored and not given(ProximitySettings, arguments).model_fields_set and arguments.weight is None:
            return load_classes(stored, network)
        return classify(network, settings)

    data = graph_dataset(network, classes, load_labels(arguments, network))
    print(explain_nodes(data, vectors, arguments.node, arguments.other, settings))
