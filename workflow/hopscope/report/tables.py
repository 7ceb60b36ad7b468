"""The tables of networks, filters and grids, and any table's form for a spreadsheet."""

import re

import pandas as pd

from hopscope.core.words import count, decimal, rank
from hopscope.measures import registry
from hopscope.measures.merit import FRESH_MERIT, MERIT
from hopscope.proximity.settings import CLASSES, ORDERS
from hopscope.report.markup import Column, Strong, Symbol, Table, filled

_FORMULA = re.compile(r"\s*[=+@-]|[\t\n]")


def spreadsheet_csv(table: pd.DataFrame) -> str:
    """CSV in which text that a spreadsheet would run as a formula starts with an apostrophe."""
    text_columns = table.select_dtypes(exclude=["number", "bool"]).columns
    defused = table.assign(**{name: table[name].astype(object).map(_defused) for name in text_columns})
    return defused.rename(columns=_defused).to_csv(index=False, lineterminator="\n")


def network_table(networks: pd.DataFrame) -> Table:
    """Table 1. What holds for a whole network stands in its first row."""
    is_first = ~networks["dataset"].duplicated()

    def once(cells: pd.Series) -> list[str]:
        return list(cells.where(is_first, ""))

    def counts(name: str) -> pd.Series:
        return networks[name].astype(float).map(count)

    columns = filled(
        Column("Dataset", once(networks["dataset"]), is_text=True),
        Column("Order", list(networks["order"]), is_text=True),
        Column("Nodes", once(counts("nodes"))),
        Column("Edges", list(counts("edges"))),
        Column("γ", once(counts("gamma"))),
        Column("Q", once(networks["Q"].map(decimal))),
        Column(Symbol("Q", "γ"), list(networks["Q_gamma"].map(decimal))),
        *(Column(Symbol("W", f"{n}"), list(networks[f"W{n}"].map(decimal))) for n in range(1, CLASSES)),
        Column("Components", once(counts("components"))),
        Column("Hops", once(networks["mean_shortest_path"].map(decimal))),
        Column("r(S, P)", once(networks["S_P_correlation"].map(decimal))),
        Column(
            "Replicability", once(networks.reindex(columns=["replicability"])["replicability"].map(decimal))
        ),
    )
    notes = ["W1 to W4: the mean weight in each class, weakest first."]
    if networks["gamma"].notna().any():
        notes.append(
            "γ: the least degree that the degree filter kept, before it dropped the other nodes' edges."
        )
    if networks["Q_gamma"].notna().any():
        notes.append(
            "Q: the modularity of the labels' groups, before the degree filter and, with γ, after it. "
            "Only nodes with exactly one group count."
        )
    notes += [
        "Hops: the mean shortest path within the largest component.",
        "r(S, P): the mean correlation of a node's row of S with its row of P before masking.",
    ]
    if columns[-1].heading == "Replicability":
        notes.append("Replicability: the correlation between the networks of two halves of the baskets.")
    for row in networks[is_first].itertuples():
        if row.sampled:
            notes.append(
                f"{row.dataset}: the figures for P and H, and r(S, P), are estimates from "
                f"{count(row.targets)} sampled nodes."
            )
        if row.path_sources < row.largest_component:
            notes.append(f"{row.dataset}: hops are counted from {count(row.path_sources)} sampled nodes.")
    return Table("Properties of the networks", columns, notes)


def funnel_table(funnel: pd.DataFrame) -> Table:
    if funnel.empty:
        return Table("The size after each step", [], ["No filter ran on the graph."])
    names = funnel["dataset"].where(~funnel["dataset"].duplicated() & (funnel["dataset"].nunique() > 1), "")
    counts = [
        Column(name.capitalize(), list(funnel[name].astype(float).map(count)))
        for name in funnel.columns.drop(["dataset", "step"])
    ]
    steps = [Column("Dataset", list(names), is_text=True), Column("Step", list(funnel["step"]), is_text=True)]
    return Table("The size after each step", filled(*steps, *counts))


def searched(grid: pd.DataFrame) -> pd.DataFrame:
    """The rows of the models that have more than one point, best first."""
    candidate = ["dataset", "distance", "model"]
    points = grid[grid.duplicated(candidate, keep=False)]
    return points.sort_values([*candidate, "mean_rank", "selected"], ascending=[True] * 4 + [False])


def grid_table(grid: pd.DataFrame) -> Table:
    title, points = "Every grid point with its ranks", searched(grid)
    if points.empty:
        return Table(title, [], ["No model has a grid."])
    rows = points.to_dict("records")
    (measure,) = registry.columns_of([min(points["measure"])]).values()

    def marked(cells: list[str]) -> list[str]:
        return [Strong(cell) if row["selected"] else cell for cell, row in zip(cells, rows, strict=True)]

    def scores(order: str) -> Column:
        cells = [f"{decimal(row[f'score_{order}'], 3)} ({rank(row[f'rank_{order}'])})" for row in rows]
        return Column(Symbol(measure.label, order), cells, is_text=True)

    keys = [key for key in ("dataset", "distance") if points[key].nunique() > 1] + ["model"]
    columns = [
        *(Column(key.capitalize(), list(points[key]), is_text=True) for key in keys),
        Column("Point", marked(list(points["point"])), is_text=True),
        *map(scores, ORDERS),
        Column("Mean rank", marked(list(points["mean_rank"].map(decimal)))),
    ]
    rule = "the lowest mean rank, and the better mean score breaks a tie"
    if measure in (MERIT, FRESH_MERIT):
        rule = f"the highest mean {measure.label.lower()}"
    note = (
        f"Each cell is {measure.name}, as a mean over seeds, with its rank among the model's points. "
        f"The selected point is bold: it has {rule}."
    )
    return Table(title, columns, [note], names=len(keys) + 1)


def _defused(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = re.sub("\r\n?", "\n", cell)  # a bare carriage return is not quoted, and would start a row
    return f"'{text}" if _FORMULA.match(text) else text
