"""The result of a check for the terminal, a pull request and a page. Each gives the culprits first."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from hopscope.comparison.verdicts import Verdict
from hopscope.core.nouns import Nouns
from hopscope.core.words import count, decimal
from hopscope.io.provenance import Provenance
from hopscope.report.markup import (
    Column,
    Strong,
    Table,
    as_markdown,
    as_terminal,
    escape_markdown,
    filled,
    wrapped,
)
from hopscope.report.sections import Section
from hopscope.report.verdicts import Card
from hopscope.uses.guarding.findings import Findings
from hopscope.uses.guarding.settings import CheckSettings
from hopscope.uses.guarding.wording import NAMED, Statements, slice_name, statements

MOST_CHANGED = 10
_GROUP_ROWS = 10
_NOTICEABLE = 0.005  # a smaller fall prints as none
_STATUS_ORDER = {"regressed": 0, "unsure": 1, "ok": 2}


@dataclass(frozen=True, eq=False)
class CheckReport:
    """A check's findings, in each form that people read."""

    findings: Findings
    settings: CheckSettings
    nouns: Nouns

    @cached_property
    def _statements(self) -> Statements:
        return statements(self.findings, self.settings, self.nouns)

    @property
    def verdict(self) -> Verdict:
        return self._statements.verdict(self.findings, self.settings)

    def terminal_text(self) -> str:
        table = self._table(self._main_rows(), brief=True)
        lines = [wrapped(self._statements.headline), *(wrapped(f"- {point}") for point in self._points())]
        lines += ["", as_terminal(table), *map(wrapped, table.notes)]
        if falls := self._falls()[:NAMED]:
            lines += ["", self._falls_title]
            lines += [
                wrapped(line) for first, *rest in falls for line in (first, *(f"  {more}" for more in rest))
            ]
        return "\n".join(lines)

    def markdown_text(self, notes: list[str]) -> str:
        def listing(points: list[str]) -> str:
            return "".join(f"- {escape_markdown(point)}\n" for point in points)

        parts = [
            f"## hopscope check\n\n**{self._statements.headline}**\n",
            listing([*self._points(), *notes]),
        ]
        parts.append(as_markdown(self._table(self._main_rows())))
        if falls := self._falls():
            parts += [f"### {self._falls_title}\n", listing([" ".join(fall) for fall in falls])]
        return "\n".join(parts).replace(
            "@", "@<!-- -->"
        )  # in a pull request, a name like @ada notifies that user

    def page(self, made_from: Provenance) -> str:
        """The page, with every slice and everything that lacks a vector."""
        from hopscope.report.document import render_page

        rows, lacking = self._worst_first(), self.findings.lacking
        kinds = lacking["kind"].map({"item": self.nouns.item, "basket": self.nouns.basket})
        columns = {"name": lacking["name"], "id": lacking["id"], "kind": kinds}
        columns["had one"] = lacking["lost"].map({True: "yes", False: "no"})
        without = Table(
            "Without a vector", [Column(key, list(cells), is_text=True) for key, cells in columns.items()]
        )
        flagged = self._table(
            rows[rows.index.isin(self.findings.flagged.index)], title="Falls beyond the tolerance"
        )
        # Sentences, since two lists of names side by side do not fit on a phone.
        falls = [" ".join(fall) for fall in self._falls()]
        passed = {"passed": True, "failed": False, "undecided": None}[self.findings.outcome]
        worst = self._table(self._main_rows().query("status == 'regressed'").head(NAMED), brief=True)
        shown = [column for column in worst.columns if column.heading != "status"]
        evidence = [Table("What regressed", shown)] if worst.rows else []
        card = Card("Deploying the candidate", self.verdict, passed=passed, evidence=evidence)
        sections = [
            Section("What fell", [table for table in (flagged, without) if table.rows]),
            Section(self._falls_title, falls),
            Section("Everything that was compared", [self._table(self.findings.table)]),
        ]
        return render_page("Check of a new embedding", [card], sections, made_from)

    def _points(self) -> list[str]:
        said = self._statements
        return [*said.faults, *said.alerts, *said.certainty, *said.coverage]

    def _worst_first(self) -> pd.DataFrame:
        table, culprits = self.findings.table, self.findings.culprits
        blamed = [key not in culprits for key in zip(table["by"], table["slice"], strict=True)]
        order = table.assign(spared=blamed, rank=table["status"].map(_STATUS_ORDER))
        order["share"] = (table["change"] / table["baseline"].abs()).where(table["status"] != "ok", 0)
        return table.loc[order.sort_values(["spared", "rank", "share"], kind="stable").index]

    def _main_rows(self) -> pd.DataFrame:
        """The rows for a short report. Of the groups and quarters, they have only those to look at."""
        table = self._worst_first()
        parts = table["by"].isin(["group", "degree"])
        shown = table.index[parts & table.index.isin(self.findings.flagged.index)]
        return table[~parts | table.index.isin(shown[: max(_GROUP_ROWS, len(self.findings.culprits))])]

    def _table(self, rows: pd.DataFrame, *, brief: bool = False, title: str = "What was compared") -> Table:
        def figures(key: str, places: int = 3) -> Column:
            return Column(key, [decimal(value, places) for value in rows[key]])

        names = [slice_name(row, self.settings, self.nouns) for row in rows.itertuples()]
        placed = rows["measure"] == "placement"
        names = [f"placement, {name}" if own else name for name, own in zip(names, placed, strict=True)]
        names = [name.replace(" by degree", "") for name in names] if brief else names
        statuses = [status if status == "ok" else Strong(status) for status in rows["status"]]
        columns = [Column("measure", names, is_text=True), Column("status", statuses, is_text=True)]
        columns += [figures("baseline"), figures("change"), figures("tolerance")]
        if not brief:
            ends = rows[["low", "high"]].to_numpy(float)
            intervals = ["–" if pd.isna(low) else f"{low:z.3f} to {high:z.3f}" for low, high in ends]
            columns += [Column("interval", intervals), Column("size", [count(size) for size in rows["size"]])]
            columns.append(figures("overlap", 2))
        return Table(title, filled(*columns) or columns, self._notes(rows, brief), names=1)

    def _notes(self, rows: pd.DataFrame, brief: bool) -> list[str]:
        item, measures, notes = self.nouns.item, set(rows["measure"]), []
        if "placement" in measures:
            notes.append(
                f"Placement runs from −1 to 1, and says how much nearer each {item}'s stronger ties lie "
                "than its weaker ones."
            )
            if (rows["by"] == "degree").any():
                notes.append(f"Quarters divide the {item}s by their degree, which is their number of links.")
            if not brief:
                notes.append(
                    f"Overlap is the share of each {item}'s ten nearest that stayed. It fails nothing."
                )
        if "fit" in measures:
            notes.append(
                f"Fit is the NDCG@{self.settings.k} of finding again rows that the models trained on."
            )
        if (rows["by"] == "known").any():
            notes.append("New apart means without what the baselines have no vector or list for.")
        return notes

    @property
    def _falls_title(self) -> str:
        return f"The {self.nouns.item}s whose placement fell most"

    def _falls(self) -> list[list[str]]:
        """The nodes that fell most, each with a sentence on its fall and two on its neighbours."""
        nodes = self.findings.nodes
        if not (self.findings.flagged["measure"] == "placement").any():
            return []  # they would be the noise of retraining, and no culprits
        falls = []
        for node in nodes[nodes["change"] <= -_NOTICEABLE].nsmallest(MOST_CHANGED, "change").itertuples():
            near = {"Was": node.old_neighbours, "Now": node.new_neighbours}
            falls.append([f"{node.name} fell from {node.baseline:z.2f} to {node.candidate:z.2f}."])
            falls[-1] += [f"{word} near {'; '.join(names[:NAMED])}." for word, names in near.items() if names]
        return falls
