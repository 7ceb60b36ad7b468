"""hopscope measures what the distances in a node embedding mean, and what they are fit for.

The names in `__all__` are the public interface. Everything in the subpackages is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hopscope.core.bundle import snakefile
from hopscope.core.errors import InputError

if TYPE_CHECKING:
    from hopscope.api.checking import Check, check
    from hopscope.api.classifying import Classification, classify
    from hopscope.api.diversities import Diversity, diversity
    from hopscope.api.explaining import Explanation, explain
    from hopscope.api.exporting import Export, export
    from hopscope.api.networks import network
    from hopscope.api.recommending import Retrieval, evaluate
    from hopscope.api.result import Result
    from hopscope.api.scoring import compare, proximities, score
    from hopscope.api.shrinking import Shrunk, shrink
    from hopscope.api.splitting import split
    from hopscope.api.thresholding import Threshold, threshold
    from hopscope.api.training import Model, embed
    from hopscope.proximity.classes import Proximities

__all__ = [
    "Check", "Classification", "Diversity", "Explanation", "Export", "InputError", "Model", "Proximities",
    "Result", "Retrieval", "Shrunk", "Threshold",
    "check", "classify", "compare", "diversity", "embed", "evaluate", "explain", "export", "network",
    "proximities", "score", "shrink", "snakefile", "split", "threshold",
]  # fmt: skip

_MODULES = {
    "checking": ("Check", "check"),
    "classifying": ("Classification", "classify"),
    "diversities": ("Diversity", "diversity"),
    "explaining": ("Explanation", "explain"),
    "exporting": ("Export", "export"),
    "networks": ("network",),
    "recommending": ("Retrieval", "evaluate"),
    "scoring": ("Proximities", "Result", "compare", "proximities", "score"),
    "shrinking": ("Shrunk", "shrink"),
    "splitting": ("split",),
    "thresholding": ("Threshold", "threshold"),
    "training": ("Model", "embed"),
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `hopscope --help` and the Snakefile load no numerical library."""
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"hopscope.api.{module}"), name)
    raise AttributeError(f"module 'hopscope' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
