"""What speaks against an embedding in one order."""

from hopscope.measures import registry
from hopscope.measures.base import Row

FITTED = "trained on this test"


def fault(row: Row) -> str:
    """What is wrong with the embedding itself in this order, or nothing."""
    unsound = registry.with_severity(row["cautions"], "unsound")
    return (unsound[-1].state or unsound[-1].title.lower()) if unsound else ""


def is_usable(row: Row) -> bool:
    """Whether the embedding has a merit in this order, and no fault."""
    return bool(row["decided_by"]) and not fault(row)


def why_not(row: Row) -> str:
    """Why a row is not `eligible`."""
    return fault(row) or ("not scored" if row["comparable"] else "scored on other nodes")
