"""The result of a check, in words and tables."""

import pandas as pd

from hopscope.comparison.checking import Findings
from hopscope.comparison.regressions import FEWEST
from hopscope.comparison.verdicts import Verdict
from hopscope.core.ids import counted
from hopscope.core.words import count, decimal, with_and
from hopscope.io.provenance import Provenance
from hopscope.measures.guard_settings import CheckSettings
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

MOST_CHANGED = 10
_OUTCOMES = {True: "Passed: nothing regressed.", False: "Failed: the candidate regressed."}
_NAMED = 5
_GROUP_ROWS = 10
_AT_CHANCE = 0.05  # of placement
_NOTICEABLE = 0.0005  # a smaller change prints as zero


def verdict(findings: Findings, settings: CheckSettings) -> Verdict:
    return Verdict(
        use="replacing",
        model="candidate" if findings.passed else "baseline",
        distance=settings.distance,
        tied=[],
        answer=" ".join([_OUTCOMES[findings.passed], *_regressions(findings, settings)]),
        certainty=" ".join(_certainty(findings)),
        coverage=" ".join(_coverage(findings, settings)),
    )


def page(findings: Findings, settings: CheckSettings, made_from: Provenance) -> str:
    """With every slice, and every node that lost its vector."""
    from hopscope.report.document import render_page

    lost = [Column(key, list(findings.lost[key]), is_text=True) for key in ("id", "name")]
    tables = (
        _slice_table(findings.table, settings),
        _changed_table(findings),
        Table("Nodes that lost their vector", lost),
    )
    section = Section("The candidate against the baseline", [table for table in tables if table.rows])
    return render_page("Check of a new embedding", [verdict(findings, settings)], [section], made_from)


def terminal_text(findings: Findings, settings: CheckSettings) -> str:
    headline, *points = _points(findings, settings)
    lines = [headline, *(wrapped(f"- {point}") for point in points), ""]
    slices = _slice_table(_main_rows(findings.table), settings, brief=True)
    lines += [as_terminal(slices), *map(wrapped, slices.notes)]
    changed = _most_changed(findings).head(_NAMED)
    lines += ["", "The nodes that changed most"] if len(changed) else []
    for node in changed.itertuples():
        lines.append(wrapped(f"{node.name}: placement {node.baseline:z.2f} to {node.candidate:z.2f}"))
        for word, names in (("was", node.old_neighbours), ("now", node.new_neighbours)):
            lines += [wrapped(f"  {word} near {'; '.join(names[:_NAMED])}")] if names else []
    return "\n".join(lines)


def markdown_text(findings: Findings, settings: CheckSettings, notes: list[str]) -> str:
    headline, *points = _points(findings, settings)
    listing = "\n".join(f"- {escape_markdown(point)}" for point in (*points, *notes))
    tables = _slice_table(_main_rows(findings.table), settings), _changed_table(findings)
    text = "\n".join(
        [f"## hopscope check\n\n**{headline}**\n\n{listing}\n", *(as_markdown(t) for t in tables if t.rows)]
    )
    return text.replace("@", "@<!-- -->")  # in a pull request, a name like @ada would notify that user


def _points(findings: Findings, settings: CheckSettings) -> list[str]:
    return [
        _OUTCOMES[findings.passed],
        *_regressions(findings, settings),
        *_certainty(findings),
        *_coverage(findings, settings),
    ]


def _regressions(findings: Findings, settings: CheckSettings) -> list[str]:
    lines = ["The candidate has collapsed: all of its distances are the same."] if findings.collapsed else []
    if len(findings.lost):
        allowed = ", which `max_lost` allows" if findings.table["status"].iloc[-1] == "ok" else ""
        lost = counted(len(findings.lost), "node lost its", "nodes lost their")
        lines.append(f"{lost} vector{allowed}: {_some(list(findings.lost['name']))}.")
    fallen = findings.table.query("status == 'regressed' and measure != 'vectors'").sort_values("change")
    for row in fallen[(fallen["by"] == "all") | (fallen["slice"] == findings.worst)].itertuples():
        fall = f"from {row.baseline:z.3f} to {row.candidate:z.3f}"
        if row.measure == "ndcg":
            lines.append(f"Held-out NDCG@{settings.k} fell {fall}.")
        elif row.by == "all":
            lines.append(f"Overall, placement fell {fall}.")
        else:
            lines.append(f"The fall is concentrated in the {_slice_name(row)}: {fall}.")
    rest = fallen[(fallen["by"] != "all") & (fallen["slice"] != findings.worst)]
    if len(rest) and findings.worst:
        lines.append(
            f"{counted(len(rest), 'other slice', 'other slices')} fell too, by up to "
            f"{-rest['change'].min():.3f}. Misplaced nodes also lower their neighbours' placement."
        )
    elif len(rest):
        falls = [f"the {_slice_name(row)} by {-row.change:.3f}" for row in rest.itertuples()]
        lines.append(f"Placement fell in {_some(falls)}.")
    return lines


def _certainty(findings: Findings) -> list[str]:
    placed = findings.table[findings.table["measure"] == "placement"]
    if placed.empty:
        return []
    overall, unsure = placed.iloc[0], findings.table[findings.table["status"] == "unsure"]
    source = f"allows for the noise between {findings.baselines} baselines"
    if findings.baselines == 1:
        source = "is fixed; several baselines (seeds) would set it from the noise of retraining"
    lines = [f"The overall tolerance of {overall['tolerance']:.3f} {source}."]
    if overall["baseline"] < _AT_CHANCE:
        lines.append(
            f"The baseline's own placement is {overall['baseline']:z.2f}, no better than random vectors, "
            "so a pass says nothing for the candidate."
        )
    if len(unsure):
        falls = [
            f"{_slice_name(row)} ({row.change:.3f}, {count(row.size)} measured)"
            for row in unsure.sort_values("change").itertuples()
        ]
        lines.append(f"Beyond the tolerance, but too few or too scattered to be sure: {_some(falls)}.")
    return lines


def _coverage(findings: Findings, settings: CheckSettings) -> list[str]:
    compared = f"{count(len(findings.nodes))} of the graph's {count(findings.graph_nodes)} nodes"
    lines = [f"{compared} were compared, by {settings.distance} distance."]
    if findings.new_nodes:
        new = counted(findings.new_nodes, "new node has", "new nodes have")
        placed = (
            f"; their placement is {findings.new_placement:z.2f}" if pd.notna(findings.new_placement) else ""
        )
        lines.append(f"{new} no baseline to fall from{placed}.")
    if small := int(((findings.table["by"] == "group") & (findings.table["size"] < FEWEST)).sum()):
        lines.append(
            f"{counted(small, 'group has', 'groups have')} under {FEWEST} such nodes, too few to fail."
        )
    return lines


def _slice_name(row: pd.Series) -> str:
    return f"group “{row.slice}”" if row.by == "group" else row.slice


def _some(names: list[str]) -> str:
    more = [f"{len(names) - _NAMED:,} more"] if len(names) > _NAMED else []
    return with_and([*names[:_NAMED], *more])


def _main_rows(table: pd.DataFrame) -> pd.DataFrame:
    """Of the groups, only those that fell furthest past their tolerance."""
    flagged = table[(table["by"] == "group") & (table["status"] != "ok")]
    shown = flagged.sort_values(["status", "change"]).index[:_GROUP_ROWS]
    return table[(table["by"] != "group") | table.index.isin(shown)]


def _slice_table(rows: pd.DataFrame, settings: CheckSettings, *, brief: bool = False) -> Table:
    others = {"ndcg": f"held-out NDCG@{settings.k}", "vectors": "share with a vector"}
    names = [others.get(row.measure) or _slice_name(row) for row in rows.itertuples()]
    intervals = [
        "–" if pd.isna(low) else f"{low:z.3f} to {high:z.3f}" for low, high in rows[["low", "high"]].values
    ]

    def figures(key: str, places: int = 3) -> Column:
        return Column(key, [decimal(value, places) for value in rows[key]])

    columns = [
        Column(
            "slice",
            [name.replace(" by degree", "" if brief else " by degree") for name in names],
            is_text=True,
        )
    ]
    if not brief:
        columns += [Column("size", [count(size) for size in rows["size"]])]
    columns += [figures("baseline"), figures("change")]
    if not brief:
        columns += [Column("interval", intervals)]
    columns += [figures("tolerance"), figures("overlap", 2)]
    columns.append(Column("status", [s if s == "ok" else Strong(s) for s in rows["status"]], is_text=True))
    notes = [
        "Placement runs from −1 to 1: how much nearer a node's stronger ties lie than its weaker ones.",
        "Overlap is the share of a node's ten nearest that stayed. It fails nothing: retraining lowers it.",
    ]
    return Table("Placement by slice", filled(*columns), notes)


def _most_changed(findings: Findings) -> pd.DataFrame:
    return findings.nodes[findings.nodes["change"].abs() >= _NOTICEABLE].head(MOST_CHANGED)


def _changed_table(findings: Findings) -> Table:
    nodes = _most_changed(findings)
    columns = [Column("node", list(nodes["name"]), is_text=True)]
    columns += [Column(key, [decimal(value) for value in nodes[key]]) for key in ("baseline", "candidate")]
    for heading, key in (("was near", "old_neighbours"), ("now near", "new_neighbours")):
        columns.append(Column(heading, ["; ".join(names[:_NAMED]) for names in nodes[key]], is_text=True))
    return Table("The nodes that changed most", columns)
