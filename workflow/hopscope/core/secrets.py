"""Leaving passwords, tokens and signatures out of what is stored or shown."""

import re
from typing import Any

HIDDEN = "..."
_NAME = r"(?:[\w-]*[_-])?(?:password|passwd|secret|token|credentials?|(?:api|access|secret|private)[_-]?key)"
_SECRET_NAME = re.compile(_NAME, re.IGNORECASE)
_IN_TEXT = (
    re.compile(r"(://)\S*(?=@)"),  # a user and password
    re.compile(r"((?:://|\s/)[^\s?#]*[?#])\S*[^\s.,:;'\")]"),  # a query, also after an address's path alone
    re.compile(rf"((?:\b{_NAME}(?:=|['\"]?: )|--{_NAME} )['\"]?)[^\s'\",}}]+", re.IGNORECASE),
)


def without_secrets(value: Any) -> Any:
    """A text, or settings at any depth, with no address's password or query and no key such as `token`."""
    if isinstance(value, dict):
        return {
            key: HIDDEN if isinstance(one, str) and _SECRET_NAME.fullmatch(str(key)) else without_secrets(one)
            for key, one in value.items()
        }
    if isinstance(value, list):
        return list(map(without_secrets, value))
    for pattern in _IN_TEXT if isinstance(value, str) else ():
        value = pattern.sub(rf"\1{HIDDEN}", value)
    return value
