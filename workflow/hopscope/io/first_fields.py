"""Noticing that basket lines start with something other than an item."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from hopscope.core.errors import InputError

_FEWEST_LINES = 5
_UNLIKELY_REPEATS = 15  # where this many are expected, none occurs three times in ten million


def check_first_fields(lines: Sequence[Sequence[str]], path: Path) -> None:
    """Refuse counts and keys that would be taken for items."""
    rows = [filled for cells in lines if (filled := [cell for cell in cells if cell])]
    firsts, others = [row[0] for row in rows], Counter(cell for row in rows for cell in row[1:])
    if len(rows) < _FEWEST_LINES or not others:
        return
    fix = "Set `first_field` (--first-field) to {}, or to item if it is one."
    for own_field in (1, 0):
        if sum(row[0] == str(len(row) - own_field) for row in rows) >= 0.95 * len(rows):
            raise InputError(f"{path}: each line starts with the number of its items.\n{fix.format('skip')}")
    # One line may be a header.
    if len(set(firsts)) < len(rows) or not (_are_numbered(firsts[1:]) or _should_repeat(len(rows), others)):
        return
    # Walks and sliding windows start at each item in turn, and their first step recurs in other lines.
    steps = {step for row in rows for step in pairwise(row[1:])}
    if sum(tuple(row[:2]) in steps for row in rows) < 0.8 * len(rows):
        raise InputError(
            f"{path}: the first field differs on every line, like a user id or a line number.\n"
            + fix.format("key")
        )


def _are_numbered(firsts: Sequence[str]) -> bool:
    if not all(first.isdecimal() and len(first) < 19 for first in firsts):
        return False
    steps = [second - first for first, second in pairwise(map(int, firsts))]
    return min(steps) > 0 and len(steps) >= (_FEWEST_LINES if max(steps) == 1 else 4 * _FEWEST_LINES)


def _should_repeat(draws: int, items: Counter[str]) -> bool:
    """Whether that many items, drawn as often as they occur, would surely hold one twice."""
    same = sum(count * (count - 1) for count in items.values()) / items.total() ** 2
    return draws * (draws - 1) / 2 * same > _UNLIKELY_REPEATS
