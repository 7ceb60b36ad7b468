"""Verdicts and sections as one HTML page that needs no other file."""

import re
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from typing import Any

import jinja2

from hopscope.comparison.verdicts import Verdict
from hopscope.io.provenance import Provenance
from hopscope.report.sections import Section
from hopscope.report.verdicts import QUALIFIERS, Answer, Card


def render_page(
    title: str, verdicts: Sequence[Card | Verdict], sections: Sequence[Section], made_from: Provenance
) -> str:
    """The page of a verdict that is no use's, such as a check's."""
    cards = [one if isinstance(one, Card) else Card(title, one) for one in verdicts]
    return render_answers(title, [Answer("", cards, made_from.notes)], sections, made_from)


def render_answers(
    title: str,
    answers: Sequence[Answer],
    sections: Sequence[Section],
    made_from: Provenance,
    summary: Sequence[Section] = (),
) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("hopscope.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.tests["a"] = lambda part, kind: type(part).__name__ == kind
    environment.filters |= {"with_code": _with_code, "image": _image, "anchor": _anchor}
    environment.globals |= {"qualifiers": QUALIFIERS, "maps": len(answers)}
    return environment.get_template("page.html").render(
        title=title,
        summary=[one for one in summary if one.parts],
        answers=answers,
        sections=[one for one in sections if one.parts],
        made_from=made_from,
    )


def _with_code(text: str) -> str:
    """As HTML, with `backticks` as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text, quote=False))


def _anchor(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower())


def _image(figure: Any) -> str:
    """As images of their own, figures cannot clash in their ids or styles."""
    from hopscope.report.figures.style import figure_bytes

    return f"data:image/svg+xml;base64,{b64encode(figure_bytes(figure, 'svg')).decode()}"
