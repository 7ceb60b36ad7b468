"""What `hopscope score` reads, without scoring it."""

from types import SimpleNamespace

from hopscope.api.door import Door
from hopscope.api.embeddings import by_name, network_and_vectors
from hopscope.cli.calling import keywords
from hopscope.cli.parser import parse_command
from hopscope.core.notes import listening
from hopscope.io.vectors.matching import match


def load(*words):
    options = keywords(parse_command("score", *words))
    graph, named = options.pop("graph"), by_name(options.pop("vectors"), "vectors")
    with listening(lambda note: None), Door("score", options) as door:
        network, vectors = network_and_vectors(door, graph, named)
        labels = door.labels(network)
    allowed = options.get("allow_missing", False)
    return SimpleNamespace(
        network=network,
        embeddings={name: match(network, one, allow_missing=allowed) for name, one in vectors.items()},
        labels=labels,
        files=list(dict.fromkeys(door.files)),
    )
