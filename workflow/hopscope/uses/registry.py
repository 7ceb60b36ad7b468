"""The uses, in the order of their verdicts. The first selects grid points for any that does not."""

from functools import cache
from importlib import import_module

from hopscope.uses.base import Use

MODULES = [
    "hopscope.uses.reading",
    "hopscope.uses.recommending",
    "hopscope.uses.diversity",
    "hopscope.uses.classifying",
]


@cache
def uses() -> dict[str, Use]:
    return {module.USE.name: module.USE for module in map(import_module, MODULES)}


def selecting_use() -> Use:
    return next(iter(uses().values()))
