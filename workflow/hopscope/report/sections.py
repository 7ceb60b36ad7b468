"""What a use hands to the report and the terminal: sections of text, tables and figures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from hopscope.report.markup import Table


@dataclass(frozen=True)
class Picture:
    name: str  # its file's stem
    draw: Callable[..., Any]  # gives a matplotlib Figure, which is for a phone if it gets `narrow=True`
    description: str
    caption: str  # how to read it


@dataclass(frozen=True)
class Widget:
    """A part of a page that has a template of its own, which gets `content`."""

    template: str
    content: Any


@dataclass(frozen=True)
class Section:
    """A string is a paragraph. A section inside another is folded away, unless it is `open`."""

    title: str
    parts: Sequence["Part"]
    open: bool = False


Part: TypeAlias = str | Table | Picture | Widget | Section
