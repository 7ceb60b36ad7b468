"""Why a job is due, in words: how its settings and files differ from those in its record."""

import hashlib
from collections.abc import Iterator
from typing import Any

from hopscope.core.secrets import without_secrets
from hopscope.pipeline.plan import canonical

MOST_LISTED = 3
_LONGEST_VALUE = 60
_HASHED = "#"  # starts no JSON, so it marks a value that was too long to keep, or secret
_REVISIONS = {"revision", "revisions", "version"}


def spelled_settings(params: dict[str, Any]) -> dict[str, str]:
    """A job's parameters as short texts, by the names that the config gives them."""
    spelled = {}
    for name, value in params.items():
        for key, leaf in _leaves(value, "") if isinstance(value, dict) else [(name, value)]:
            text, entry = canonical(leaf), {key.rpartition(".")[2]: leaf}
            if len(text) > _LONGEST_VALUE or without_secrets(entry) != entry:
                text = _HASHED + hashlib.sha256(text.encode()).hexdigest()[:16]
            spelled[key.removeprefix("params.")] = text
    return spelled


def changed_settings(before: dict[str, str], now: dict[str, str], owner: str, vaguely: bool) -> Iterator[str]:
    """A sentence for each setting of `owner` that differs. Values too long to show count only `vaguely`."""
    for name in sorted(before.keys() | now.keys()):
        old, new = (values.get(name, "its default") for values in (before, now))
        subject = f"`{name}` of {owner}" if owner else f"`{name}`"
        if old == new:
            continue
        if name in _REVISIONS:
            yield "this release of hopscope computes it differently"
        elif not (old.startswith(_HASHED) or new.startswith(_HASHED)):
            yield f"{subject} changed from {old} to {new}"
        elif vaguely:
            yield f"{subject} changed"


def changed_files(before: dict[str, str], now: dict[str, str]) -> Iterator[str]:
    """A sentence for each of the user's files that differs. Both map a path to what counts of that file."""
    old, new = set(before.values()), set(now.values())
    for path, identity in now.items():
        if identity not in old:
            yield f"{path} changed" if path in before else f"{path} is new"
    for path, identity in before.items():
        if path not in now and identity not in new:
            yield f"{path} is no longer read"


def listed(texts: list[str], separator: str) -> str:
    others = len(texts) - MOST_LISTED
    return separator.join(texts[:MOST_LISTED]) + (f"{separator}and {others} more" if others > 0 else "")


def _leaves(values: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
