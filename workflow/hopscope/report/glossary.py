"""The manual's glossary, as links from a page's words to the entries at its end."""

import re
from functools import cache
from importlib.resources import files

_PLAIN_WORDS_END = "## Answers"  # the terms before it, such as "item", are too common to link


class Glossary:
    """The links of one page, which lists only the terms that it has `used`."""

    def __init__(self) -> None:
        self.used: dict[str, tuple[str, str]] = {}  # each term and its meaning, by its anchor

    def linked(self, html: str) -> str:
        """The text with a link at the first mention of each term. Code is left alone."""
        seen = set()

        def link(found: re.Match[str]) -> str:
            key = found[0].lower()
            if (
                key in seen
                or key not in _entries()
                or (key.upper() in _entries()[key][0] and found[0].islower())
            ):
                return found[0]  # "map" is no MAP
            seen.add(key)
            anchor = "term-" + re.sub(r"\W+", "-", key)
            self.used[anchor] = _entries()[key]
            return f'<a class="term" href="#{anchor}">{found[0]}</a>'

        return _mentions().sub(link, html)


@cache
def _entries() -> dict[str, tuple[str, str]]:
    text = files("hopscope.report").joinpath("templates/glossary.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (.+?) \| (.+) \|$", text.partition(_PLAIN_WORDS_END)[2], re.MULTILINE)
    return {
        term.lower(): (terms, re.sub(r"\[(.*?)\]\(.*?\)", r"\1", meaning))
        for terms, meaning in rows
        for term in terms.split(", ")
        if terms != "Term"
    }


@cache
def _mentions() -> re.Pattern[str]:
    terms = "|".join(map(re.escape, sorted(_entries(), key=len, reverse=True)))
    return re.compile(rf"<code>.*?</code>|(?<![\w-])(?:{terms})(?![\w-])", re.IGNORECASE | re.DOTALL)
