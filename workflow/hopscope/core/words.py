"""Numbers and lists as a reader sees them."""

from collections.abc import Iterable

import pandas as pd

MISSING = "–"
ORDER_NAMES = {"S": "direct links", "P": "shared neighbours", "H": "higher-order ties"}


def decimal(value: float, places: int = 2) -> str:
    return MISSING if pd.isna(value) else f"{value:z.{places}f}"


def figure(value: float) -> str:
    """A number of any size, to four digits."""
    return MISSING if pd.isna(value) else f"{value:z,.4g}"


def count(value: float) -> str:
    return MISSING if pd.isna(value) else f"{value:,.0f}"


def rank(value: float) -> str:
    """A rank as text. Tied points share the mean of their places, so it may end in .5."""
    return f"{value:.1f}".removesuffix(".0")


def interval(low: float, high: float) -> str:
    return MISSING if pd.isna(low) else f"{low:.3f}–{high:.3f}"


def with_and(parts: Iterable[str], joint: str = "and") -> str:
    *others, last = parts
    return f"{', '.join(others)} {joint} {last}" if others else last


def one_line(text: str) -> str:
    """The text with spaces for control characters, which would break a table's row, an SVG or a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
