"""Names in the room that a figure or a terminal leaves."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile

from hopscope.core.words import one_line

_CONTEXT = 4  # letters kept before the place where two names part


def fitted(text: str, letters: int, lines: int = 1) -> str:
    text = one_line(text)
    parts = textwrap.wrap(text, letters, break_on_hyphens=False) if lines > 1 else [text]
    if len(parts) <= lines and all(len(part) <= letters for part in parts):
        return "\n".join(parts)
    # Names that share a start often differ at their end.
    last = " ".join(parts[lines - 1 :])
    return "\n".join([*parts[: lines - 1], f"{last[: letters // 2 - 1]}…{last[-(letters // 2) :]}"])


def distinct_labels(names: Iterable[str], letters: int, lines: int = 1) -> dict[str, str]:
    """Each name `fitted`. Those that would look alike show where they differ, or else get a number."""
    labels = {name: fitted(name, letters, lines) for name in names}
    for alike in _alike(labels):
        shared = takewhile(lambda column: len(set(column)) == 1, zip(*alike, strict=False))
        start = max(len(list(shared)) - _CONTEXT, 0)
        labels |= {name: fitted(f"…{name[start:]}", letters, lines) for name in alike}
    numbered = [name for alike in _alike(labels) for name in alike]
    return labels | {name: fitted(f"{name} #{n}", letters, lines) for n, name in enumerate(numbered, start=1)}


def _alike(labels: dict[str, str]) -> list[list[str]]:
    names = defaultdict(list)
    for name, label in labels.items():
        names[label].append(name)
    return [group for group in names.values() if len(group) > 1]
