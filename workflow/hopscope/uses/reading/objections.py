"""What speaks against an embedding in one order."""

from hopscope.measures import registry
from hopscope.measures.base import Row

OTHER_NODES = "scored on other nodes"


def fault(row: Row) -> str:
    """What is wrong with the embedding itself in this order, or nothing."""
    unsound = registry.with_severity(row["cautions"], "unsound")
    return (unsound[-1].state or unsound[-1].title.lower()) if unsound else ""


def is_usable(row: Row) -> bool:
    """Whether the embedding has a merit in this order, and no fault."""
    return bool(row["decided_by"]) and not fault(row)


def objection(row: Row) -> str:
    """Why the embedding cannot be chosen in this order, or nothing."""
    return fault(row) or ("" if row["comparable"] else OTHER_NODES)


def why_not(row: Row) -> str:
    """The objection to a row that is not `eligible`."""
    return objection(row) or "not scored"
