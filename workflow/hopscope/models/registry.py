"""The module behind each `method` of the config."""

from importlib import import_module
from types import ModuleType

MODULES = {
    "als": "hopscope.models.baskets.als",
    "blend": "hopscope.models.blend",
    "content": "hopscope.models.content",
    "deepwalk": "hopscope.models.walks.deepwalk",
    "deepwalk_mf": "hopscope.models.matrices.deepwalk_mf",
    "fastrp": "hopscope.models.matrices.fastrp",
    "file": "hopscope.models.file",
    "graph_filter": "hopscope.models.baskets.graph_filter",
    "item2vec": "hopscope.models.baskets.item2vec",
    "node2vec": "hopscope.models.walks.node2vec",
    "ordinal": "hopscope.models.ordinal.model",
    "prone": "hopscope.models.matrices.prone",
    "pure_svd": "hopscope.models.baskets.pure_svd",
    "python": "hopscope.models.function",
    "random": "hopscope.models.random_vectors",
    "sdne": "hopscope.models.sdne.model",
    "spectral": "hopscope.models.matrices.spectral",
    "svd": "hopscope.models.matrices.svd",
}

BUILT_IN = tuple(method for method in MODULES if method not in ("file", "python"))


def load(method: str) -> ModuleType:
    return import_module(MODULES[method])
