"""What `hopscope score` reads, without scoring it."""

from types import SimpleNamespace

from hopscope.cli import loading
from hopscope.cli.parser import build_parser
from hopscope.io.vectors.matching import match


def load(*words):
    arguments = build_parser(["score"]).parse_args(["score", *words])
    network = loading.load_network(arguments)
    vectors = loading.load_vectors(arguments, loading.named_files(arguments.vectors))
    return SimpleNamespace(
        network=network,
        embeddings={
            name: match(network, one, allow_missing=arguments.allow_missing) for name, one in vectors.items()
        },
        labels=loading.load_labels(arguments, network),
        files=loading.files_read(arguments, arguments.graph, *arguments.vectors),
    )
