"""The answer of `check` for the terminal, a pull request and a page."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from hopscope.comparison.verdicts import Verdict
from hopscope.core.nouns import Nouns
from hopscope.core.words import count, decimal, with_and
from hopscope.io.provenance import Provenance
from hopscope.report.advice import verdict_on
from hopscope.report.markup import Column, Strong, Table, as_markdown, escape_markdown, filled
from hopscope.report.sections import Section
from hopscope.report.verdicts import Card
from hopscope.uses.guarding.decision import deciding_row, decision_on
from hopscope.uses.guarding.findings import Findings
from hopscope.uses.guarding.settings import CheckSettings
from hopscope.uses.guarding.wording import capitalised, sentences, slice_name

MOST_CHANGED = 10
_MAIN_ROWS = 8
_NEIGHBOURS = 3
_NOTICEABLE = 0.005  # a smaller fall prints as none


@dataclass(frozen=True, eq=False)
class CheckReport:
    findings: Findings
    settings: CheckSettings
    nouns: Nouns
    names: list[str]  # of each baseline, and then of the candidate
    command: str  # exports the candidate, if it can be

    @cached_property
    def verdict(self) -> Verdict:
        findings, (*baselines, new) = self.findings, self.names
        old = with_and(baselines) if len(baselines) <= 3 else f"the {len(baselines)} baselines"
        row = deciding_row(findings)
        measure = capitalised(slice_name(row._asdict(), self.settings, self.nouns))
        decision = decision_on(findings, self.settings, measure, (old, new))
        said = verdict_on("replacing", decision, "", sentences(self.settings, self.nouns))
        answer, step = {
            "passed": (
                f"Passed: you can deploy {new}, since nothing fell against {old}.",
                f"To serve it from an index, run `{self.command}`." if self.command else f"Deploy {new}.",
            ),
            "failed": (
                f"Failed: do not deploy {new}, which is worse than {old}.",
                "Keep what you serve, fix the data or the training, and run `hopscope check` again.",
            ),
            "undecided": (
                f"Undecided: {new} cannot be judged against {old}.",
                "Train the accepted code on today's data with three seeds, and check against those.",
            ),
        }[findings.outcome]
        evidence = f"{measure} is {row.candidate:z.3f}, and was {row.baseline:z.3f}."
        return replace(
            said,
            answer=answer,
            certainty=evidence if findings.outcome == "passed" else said.answer,
            next_step=step,
        )

    def tables(self, *, verbose: bool) -> list[Table]:
        """The rows to look at, or every row and the items that fell most."""
        rows = self.findings.worst_first
        if verbose:
            return [table for table in (self._compared(rows), self._falls()) if table.rows]
        shown = ~rows["by"].isin(["group", "degree"]) | rows.index.isin(self.findings.flagged.index)
        return [self._compared(rows[shown].head(_MAIN_ROWS), brief=True)]

    def markdown(self, notes: list[str]) -> str:
        verdict, tables = self.verdict, [*self.tables(verbose=False), self._falls()]
        points = filter(None, [verdict.alert, verdict.certainty, verdict.coverage, *notes])
        parts = [
            f"## hopscope check\n\n**{escape_markdown(verdict.answer)}**\n",
            "".join(f"- {escape_markdown(point)}\n" for point in points),
            *(as_markdown(table) for table in tables if table.rows),
        ]
        return "\n".join(parts).replace("@", "@<!-- -->")  # in a pull request, @ada notifies that user

    def page(self, made_from: Provenance) -> str:
        from hopscope.report.document import render_page

        lacking = self.findings.lacking.dropna(subset="name")
        columns = {"name": lacking["name"], "id": lacking["id"]}
        columns["had one"] = lacking["lost"].map({True: "yes", False: "no"})
        without = Table(
            "Without a vector", [Column(key, list(cells), is_text=True) for key, cells in columns.items()]
        )
        title, passed = (
            "Check of a new embedding",
            {"passed": True, "failed": False}.get(self.findings.outcome),
        )
        sections = [
            Section("What fell", [table for table in (self._falls(), without) if table.rows]),
            Section("Every measure", [self._compared(self.findings.worst_first)]),
        ]
        return render_page(title, [Card(title, self.verdict, passed=passed)], sections, made_from)

    def _compared(self, rows: pd.DataFrame, *, brief: bool = False) -> Table:
        def figures(key: str, places: int = 3) -> Column:
            return Column(key, [decimal(value, places) for value in rows[key]])

        names = [slice_name(row, self.settings, self.nouns) for _, row in rows.iterrows()]
        names = [name.partition(" by degree")[0] for name in names] if brief else names
        statuses = [status if status == "ok" else Strong(status) for status in rows["status"]]
        columns = [Column("measure", names, is_text=True), Column("status", statuses, is_text=True)]
        columns += [figures("baseline"), figures("change"), figures("tolerance")]
        if brief:
            return Table("What was compared", columns, names=1)
        ends = rows[["low", "high"]].to_numpy(float)
        intervals = ["–" if pd.isna(low) else f"{low:z.3f} to {high:z.3f}" for low, high in ends]
        columns += [Column("interval", intervals), Column("size", [count(size) for size in rows["size"]])]
        notes = ["A row regresses if its fall exceeds the tolerance, and its 95% interval excludes 0."]
        if (rows["measure"] == "placement").any():
            notes.append(f"Overlap is the share of each {self.nouns.item}'s ten nearest that stayed.")
        return Table("What was compared", filled(*columns, figures("overlap", 2)), notes, names=1)

    def _falls(self) -> Table:
        """The items that fell most. Where no slice did, they would be the noise of retraining."""
        nodes, item = self.findings.nodes.dropna(subset="name"), self.nouns.item
        fell = (nodes["change"] <= -_NOTICEABLE) & (self.findings.flagged["measure"] == "placement").any()
        nodes = nodes[fell].sort_values("change").head(MOST_CHANGED)
        moves = [f"{row.baseline:z.2f} to {row.candidate:z.2f}" for row in nodes.itertuples()]
        columns = [Column(item, list(nodes["name"]), is_text=True), Column("placement", moves, is_text=True)]
        for heading, key in (("was nearest to", "old_neighbours"), ("is nearest to", "new_neighbours")):
            cells = ["; ".join(names[:_NEIGHBOURS]) for names in nodes[key]]
            columns.append(Column(heading, cells, is_text=True))
        return Table(f"The {item}s whose placement fell most", columns, names=1)
