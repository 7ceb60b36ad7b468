"""The conditions of `where`, such as `rating >= 4`. They are taken apart as text, and never run as code."""

import re
from typing import NamedTuple

_QUOTED = r"\"[^\"]*\"|'[^']*'|`[^`]*`"
_NAME = rf"\s*({_QUOTED}|[^<>=!]+?)"
_VALUE = rf"\s*({_QUOTED}|[^<>=\s][^<>=]*?)\s*"
_COMPARED = re.compile(rf"{_NAME}\s*(==|!=|<=|>=|<|>|=){_VALUE}")
_AMONG = re.compile(rf"{_NAME}\s+(not in|in)\s+[\[(]?([^<>=]+?)[\])]?\s*")
_ENTRY = re.compile(rf"\s*({_QUOTED}|[^,]+?)\s*(?:,|$)")


class Condition(NamedTuple):
    """A column's name or position, a comparison, and its values: one, or several for `in` and `not in`."""

    column: str
    comparison: str
    values: tuple[str, ...]


def parse_condition(text: str) -> Condition:
    if found := _COMPARED.fullmatch(text):
        column, comparison, value = found.groups()
        return Condition(_unquoted(column), "==" if comparison == "=" else comparison, (_unquoted(value),))
    if found := _AMONG.fullmatch(text):
        column, comparison, values = found.groups()
        return Condition(_unquoted(column), comparison, tuple(map(_unquoted, _ENTRY.findall(values))))
    raise ValueError(
        f'{text!r} is not one column, a comparison and a value, like "rating >= 4" or "event in cart, buy". '
        "The comparisons are ==, !=, <, <=, >, >=, in and not in. Give each condition by itself, and in a "
        "shell put it in quotation marks"
    )


def _unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(_QUOTED, text) else text
