"""hopscope measures what the distances in a node embedding mean.

The names in `__all__` are the public interface. Everything in the subpackages is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hopscope.errors import InputError

if TYPE_CHECKING:
    from hopscope.api import compare, proximities, score
    from hopscope.proximity.classes import Proximities
    from hopscope.result import Result

__all__ = ["InputError", "Proximities", "Result", "compare", "proximities", "score"]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `hopscope --help` and the Snakefile load no numerical library."""
    if name not in __all__:
        raise AttributeError(f"module 'hopscope' has no attribute {name!r}")
    return getattr(import_module("hopscope.api"), name)


def __dir__() -> list[str]:
    return __all__
