"""What a run says across its datasets: the leaderboard and the cost, as sections, tables and text."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import pandas as pd

from hopscope.core.nouns import Nouns
from hopscope.io.provenance import Provenance
from hopscope.io.store.old_tables import load_result
from hopscope.io.store.written import gathered_tables
from hopscope.report import leaderboard as report
from hopscope.report.markup import Table, wrapped
from hopscope.report.sections import Part, Picture, Section
from hopscope.uses import registry
from hopscope.uses.page import render_report
from hopscope.uses.store import Outcomes, load_outcomes

Kind = TypeVar("Kind")


@dataclass(frozen=True, eq=False)
class Summary:
    """Three tables of a results folder. One that the folder lacks is empty."""

    leaderboard: pd.DataFrame
    cost: pd.DataFrame
    standings: pd.DataFrame

    def opening(self) -> list[Section]:
        """The sections that a report starts with."""
        return [report.summary_section(self.leaderboard, _titles())] if len(self.leaderboard) else []

    def closing(self) -> list[Section]:
        """The sections that follow a report's evidence."""
        if self.cost.empty:
            return []
        return [report.cost_section(self.cost, self.standings, self.leaderboard, _titles())]

    def pictures(self) -> list[Picture]:
        return list(_parts_of(Picture, [*self.opening(), *self.closing()]))

    def text(self) -> str:
        """The sentences on each use, for a terminal."""
        return "".join(
            wrapped(f"{title}: {report.summary_sentences(rows)}") + "\n\n"
            for title, _, rows in report.rankings(self.leaderboard, _titles())
        )

    def tables(self, outcomes: Outcomes) -> dict[str, list[Table]]:
        """The tables for a paper, by their file's stem: the leaderboard, the cost, and those of each use."""
        tables = {"leaderboard": self.opening(), "cost": self.closing()}
        found = {stem: list(_parts_of(Table, sections)) for stem, sections in tables.items()}
        for name, use in registry.uses().items():
            rows = self.standings[self.standings["use"] == name]
            found[name] = [report.standings_across(rows, use.title)] if len(rows) else []
            for dataset, by_use in outcomes.items():
                # The first use has Table 2 for its details.
                if name in by_use and by_use[name].tables and use is not registry.selecting_use():
                    own = list(_parts_of(Table, use.steps.sections(by_use[name])))[:1]
                    found[name] += [replace(table, title=f"{dataset}: {table.title}") for table in own]
        return found


def load_summary(results: Path) -> Summary:
    paths, empty = gathered_tables(results), pd.DataFrame(columns=["dataset", "use", "model"])
    leaderboard, cost, standings = (
        load_result(paths[stem]) if stem in paths else empty for stem in ("leaderboard", "cost", "standings")
    )
    return Summary(leaderboard, cost, own_datasets(standings))


def run_report(results: Path, nouns: Mapping[str, Nouns], made_from: Provenance) -> str:
    """The report of a results folder, which opens with the summary."""
    across = load_summary(results)
    return render_report(
        load_outcomes(results, nouns), made_from, summary=across.opening(), appendix=across.closing()
    )


def own_datasets(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of the config's own datasets. A training part or a whole catalogue has a `+` in its name."""
    return table[["+" not in name for name in table["dataset"]]] if len(table) else table


def _titles() -> dict[str, str]:
    return {name: use.title for name, use in registry.uses().items()}


def _parts_of(kind: type[Kind], parts: Iterable[Part]) -> Iterator[Kind]:
    for part in parts:
        if isinstance(part, Section):
            yield from _parts_of(kind, part.parts)
        elif isinstance(part, kind):
            yield part
