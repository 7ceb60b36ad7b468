"""What speaks against an embedding in one order."""

from hopscope.measures import registry
from hopscope.measures.base import Row


def objection(row: Row) -> str:
    """Why an embedding is not to be used in this order, or nothing."""
    unsound = registry.with_severity(row["cautions"], "unsound")
    return "incomplete" if not row["comparable"] else unsound[-1].title.lower() if unsound else ""


def why_not(row: Row) -> str:
    """For a row that is not `eligible`."""
    return objection(row) or "not scored"
