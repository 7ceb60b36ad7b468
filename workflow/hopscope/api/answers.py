"""What the public functions' results share."""

from html import escape
from pathlib import Path
from typing import Any

from hopscope.api.door import Door
from hopscope.comparison.verdicts import Verdict
from hopscope.io.provenance import Provenance
from hopscope.io.store.owned import save_page
from hopscope.report.advice import verdict_lines
from hopscope.report.markup import Table, as_terminal, wrapped
from hopscope.uses.page import render_outcome
from hopscope.uses.values import Outcome

_MOST_LINES = 25


class Answer:
    """A verdict with its evidence, which prints as a short answer and saves as a page."""

    verdict: Verdict

    def __init__(self, door: Door, *settings: Any) -> None:
        self._door, self._settings = door, settings
        self.notes: list[str] = door.notes

    def save_report(self, path: str | Path) -> None:
        """Write the report, one self-contained HTML page."""
        save_page(path, self._page(self._door.made_from(*self._settings)))

    def __repr__(self) -> str:
        return self._text(verbose=False)

    def _repr_html_(self) -> str:
        # These two classes keep a notebook from typesetting a name like $x_1$.
        return f'<pre class="tex2jax_ignore mathjax_ignore">{escape(repr(self))}</pre>'

    def _text(self, *, verbose: bool, tables: bool = True) -> str:
        """The answer, its tables, and what to do next."""
        blocks = [verdict_lines(self.verdict, verbose=verbose)]
        for table in self._tables(verbose) if tables else ():
            blocks.append("\n".join([as_terminal(table), *map(wrapped, table.notes if verbose else ())]))
        step = self.verdict.next_step
        lines, room = "\n\n".join(filter(None, blocks)).splitlines(), _MOST_LINES - len(step.splitlines()) - 1
        if not verbose and len(lines) > room >= len(blocks[0].splitlines()) + 1:
            lines[room - 1 :] = [f"… and {len(lines) - room + 1} more lines under --verbose"]
        return "\n\n".join(filter(None, ["\n".join(lines), step]))

    def _tables(self, verbose: bool) -> list[Table]:
        return []

    def _page(self, made_from: Provenance) -> str:
        raise NotImplementedError


class UseAnswer(Answer):
    """The answer of a question that the workflow asks too."""

    def __init__(self, outcome: Outcome, door: Door, *settings: Any) -> None:
        super().__init__(door, *settings)
        self._outcome, self.verdict = outcome, outcome.verdict

    def _page(self, made_from: Provenance) -> str:
        return render_outcome(self._outcome, made_from)
