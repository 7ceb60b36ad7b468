"""The module behind each `method` of the config."""

from importlib import import_module
from types import ModuleType
from typing import Any

from hopscope.core.errors import InputError
from hopscope.models.base import Training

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


def embed(method: str, training: Training, params: Any) -> Any:
    """The model's `Embedding`, or `Unchecked` vectors of the user's."""
    nodes = len(training.network.ids)
    if method in BUILT_IN and "baskets" not in params.needs and getattr(params, "dimensions", 0) > nodes:
        raise InputError(
            f"`dimensions` is {params.dimensions:,}, but the network has only {nodes:,} nodes. "
            f"Set the model's `dimensions` to {nodes:,} or less."
        )
    return load(method).embed(training, params)
