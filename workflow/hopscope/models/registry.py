"""The module behind each `method` of the config."""

from importlib import import_module
from types import ModuleType

MODULES = {
    "deepwalk": "hopscope.models.deepwalk",
    "deepwalk_mf": "hopscope.models.deepwalk_mf",
    "file": "hopscope.outside.file",
    "node2vec": "hopscope.models.node2vec",
    "python": "hopscope.outside.function",
    "random": "hopscope.models.random_vectors",
    "sdne": "hopscope.models.sdne",
    "spectral": "hopscope.models.spectral",
    "svd": "hopscope.models.svd",
}


def load(method: str) -> ModuleType:
    return import_module(MODULES[method])
