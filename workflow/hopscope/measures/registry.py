"""The measures, in the order of their columns. The first column of all heads the tables."""

from collections.abc import Collection, Iterable
from importlib import import_module
from types import ModuleType

from hopscope.core.cautions import CautionKind, Severity
from hopscope.measures.base import Metric
from hopscope.measures.own import own_columns

MODULES = [
    "hopscope.measures.interpretability.measure",
    "hopscope.measures.placement",
    "hopscope.measures.reconstruction",
    "hopscope.measures.merit",
    "hopscope.measures.retrieval.measure",
    "hopscope.measures.vector_checks",
]


def measures(needs: str | None = None) -> list[ModuleType]:
    return [module for module in map(import_module, MODULES) if needs in (None, module.NEEDS)]


def columns() -> dict[str, Metric]:
    return {column.name: column for module in measures() for column in module.COLUMNS}


def columns_of(names: Collection[str]) -> dict[str, Metric]:
    """The measures among a table's column names: hopscope's, then the user's own."""
    known = {name: column for name, column in columns().items() if name in names}
    return known | {column.name: column for column in own_columns(names)}


def headline() -> Metric:
    return measures()[0].COLUMNS[0]


def caution_kinds() -> dict[str, CautionKind]:
    return {code: kind for module in measures() for code, kind in getattr(module, "CAUTIONS", {}).items()}


def with_severity(codes: Iterable[str], severity: Severity) -> list[CautionKind]:
    kinds = caution_kinds()
    return [kinds[code] for code in codes if kinds[code].severity == severity]
