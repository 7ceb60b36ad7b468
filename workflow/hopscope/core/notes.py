"""The one way by which notes on the input reach the user: `tell` them, and whoever is `listening` shows them.

A value that is stored or passed around before it is used, such as a `Network`, keeps its own `notes` until
the code that takes it in tells them.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


def _unheard(note: str) -> None:
    pass


_listener: ContextVar[Callable[[str], None]] = ContextVar("listener", default=_unheard)


def is_heard() -> bool:
    return _listener.get() is not _unheard


def tell(*notes: str) -> None:
    """Say what was left out of the input, or changed in it."""
    for note in notes:
        _listener.get()(note)


@contextmanager
def listening(show: Callable[[str], None] | None = None) -> Iterator[list[str]]:
    """Collect each note of the block once. It is also shown, or else told to whoever listened before."""
    heard: list[str] = []
    onward = show or _listener.get()

    def hear(note: str) -> None:
        if note not in heard:
            heard.append(note)
            onward(note)

    token = _listener.set(hear)
    try:
        yield heard
    finally:
        _listener.reset(token)
