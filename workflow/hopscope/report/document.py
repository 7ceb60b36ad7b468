"""Verdicts and sections as one HTML page that needs no other file."""

import re
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from typing import Any

import jinja2

from hopscope.io.provenance import Provenance
from hopscope.report.glossary import Glossary
from hopscope.report.markup import Table
from hopscope.report.overview import alerts, card_anchor, overview
from hopscope.report.sections import Section
from hopscope.report.verdicts import Card, DatasetCards

_LONG_CELL = 20  # letters


def render_page(title: str, cards: Sequence[Card], sections: Sequence[Section], made_from: Provenance) -> str:
    """The page of a verdict that is no use's, such as a check's."""
    return render_answers(title, [DatasetCards("", cards, made_from.notes)], sections, made_from)


def render_answers(
    title: str,
    answers: Sequence[DatasetCards],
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
    environment.tests["wordy"] = _is_wordy
    glossary = Glossary()
    environment.filters |= {
        "with_code": _with_code,
        "linked": glossary.linked,
        "image": _image,
        "anchor": _anchor,
    }
    environment.globals |= {"card_anchor": card_anchor, "maps": len(answers)}
    return environment.get_template("page.html").render(
        title=title,
        summary=[one for one in summary if one.parts],
        answers=answers,
        overview=overview(answers),
        alerts=alerts(answers),
        glossary=glossary,
        sections=[one for one in sections if one.parts],
        made_from=made_from,
    )


def _is_wordy(table: Table) -> bool:
    """Whether a table has several columns of long text, which a phone shows one beneath the other."""
    texts = [column.cells for column in table.columns[table.name_columns :] if column.is_text]
    return sum(any(len(cell) > _LONG_CELL for cell in cells) for cells in texts) > 1


def _with_code(text: str) -> str:
    """A text as HTML, with `backticks` as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text, quote=False))


def _anchor(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower())


def _image(figure: Any) -> str:
    """A figure as an image of its own, so that no two clash in their ids or styles."""
    from hopscope.report.figures.style import figure_bytes

    return f"data:image/svg+xml;base64,{b64encode(figure_bytes(figure, 'svg')).decode()}"
