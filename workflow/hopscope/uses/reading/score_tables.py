"""Table 2: the selected points' scores, side by side as in the paper, and in detail."""

import math

import pandas as pd

from hopscope.core.words import MISSING, ORDER_NAMES, decimal, figure, interval
from hopscope.measures import registry
from hopscope.measures.base import Row
from hopscope.measures.merit import FRESH_MERIT, MERIT
from hopscope.measures.own import own_columns
from hopscope.proximity.settings import ORDERS
from hopscope.report.markup import Column, Strong, Symbol, Table, filled
from hopscope.report.names import distinct_labels
from hopscope.uses.reading import remarks
from hopscope.uses.reading.objections import fault

PAPER = "Shakespeare and Roth (arXiv 2401.08236)"
_IN_TITLE = {"dataset": " in {}", "distance": ", by {} distance"}
_ORDERS = ", ".join(f"{name} ({order})" for order, name in ORDER_NAMES.items())
_MARKS = {
    "±": "± is the standard deviation over pairs of classes, and no margin of error.",
    "*": "* marks that all classes differ (Kolmogorov–Smirnov, 0.05, Bonferroni).",
    "!": "! marks a score that does not count, for the reason under Cautions.",
}
_TERMINAL_ROWS, _NAME_LETTERS = 8, 20


def overview(summary: pd.DataFrame) -> Table:
    """A row per embedding, best first: where it stands in the decision, and its score I in each order."""
    main, by_order = registry.headline(), _by_order(summary)
    first = by_order[ORDERS[0]]
    shared = {key: first[0][key] for key in ("dataset", "distance") if summary[key].nunique() == 1}
    scores = {order: [_marked_score(row) for row in rows] for order, rows in by_order.items()}
    columns = [
        *(_names(first, key) for key in ("dataset", "model", "distance") if key not in shared),
        *(Column(Symbol(main.label, order), cells, is_text=True) for order, cells in scores.items()),
        *_standing_columns(first),
        *filled(Column("Selected point", [row["point"] for row in first], is_text=True)),
    ]
    title = f"The score {main.label}" + "".join(_IN_TITLE[key].format(value) for key, value in shared.items())
    notes = [f"{main.label} is the score of {PAPER}: {main.meaning}. It is given for {_ORDERS}."]
    shown = "".join(cell for cells in scores.values() for cell in cells)
    notes += [meaning for mark, meaning in _MARKS.items() if mark in shown]
    notes.append(f"Merit is {MERIT.meaning}, as a mean over the three orders.")
    if FRESH_MERIT.label in [column.heading for column in columns]:
        notes.append(f"Fresh merit is {FRESH_MERIT.meaning}. Where there is one, it decides.")
    if (seeds := summary["seeds"].max()) > 1:
        notes.append(f"Scores are means over up to {seeds} seeds.")
    return Table(title, columns, notes, names=3 - len(shared))


def detail(summary: pd.DataFrame, noun: str = "node") -> Table:
    """Every measure, with a row per embedding and order, less what is missing or the same in all rows."""
    main, kinds = registry.headline(), registry.caution_kinds()
    rows = [row for own in _by_order(summary).values() for row in own]
    rows.sort(key=lambda row: row["dataset"])
    varying = [key for key in ("dataset", "order", "model", "distance") if summary[key].nunique() > 1]
    measured = (one for one in registry.columns_of(summary.columns).values() if one.requires != "holdout")
    others = [one for one in measured if one.label and one != main]
    cautions = [", ".join(kinds[code].title for code in row["cautions"]) for row in rows]
    columns = [
        *(_names(rows, key) for key in varying),
        Column(main.label, [decimal(row[main.name], 3) for row in rows]),
    ]
    columns += filled(
        Column("95% interval", [interval(row[f"{main.name}_low"], row[f"{main.name}_high"]) for row in rows]),
        Column("Seed SD", [decimal(row[f"{main.name}_seed_std"], 3) for row in rows]),
        *(Column(one.label, [decimal(row[one.name]) for row in rows]) for one in others),
        Column("Merit from", [row["decided_by"] for row in rows], is_text=True),
        Column("Cautions", cautions, is_text=True),
    )
    headings = [column.heading for column in columns]
    legend = " ".join(f"{one.label} is {one.meaning}." for one in others if one.label in headings)
    notes = [legend.replace("node", noun), *remarks.cautions_explained(summary, noun)]
    title = f"{main.label} with its interval, chance level and cross-checks"
    return Table(title, columns, list(filter(None, notes)), len(varying))


def brief(summary: pd.DataFrame, *, every_row: bool = True) -> Table:
    """One dataset's overview in a terminal's width, of all embeddings or of the leading ones."""
    main, by_order = registry.headline(), _by_order(summary, None if every_row else _TERMINAL_ROWS)
    first, several = by_order[ORDERS[0]], summary["distance"].nunique() > 1
    labels = distinct_labels([row["model"] for row in first], _NAME_LETTERS)
    names = [remarks.candidate_name({**row, "model": labels[row["model"]]}, several) for row in first]
    scores = [
        Column(Symbol(main.label, order), [decimal(row[main.name], 3) for row in rows])
        for order, rows in by_order.items()
    ]
    embeddings = len(summary) // len(ORDERS)
    title = f"The first {len(first)} of {embeddings}. " if len(first) < embeddings else ""
    title += f"Merit from 0 (chance) to 1, beside Shakespeare and Roth's {main.label} in each order"
    return Table(title, [Column("", names, is_text=True), *scores, *_standing_columns(first)])


def starred(row: Row) -> bool:
    """Whether a score gets the paper's star. Noise often passes that test, and gets none."""
    return bool(row[registry.headline().significance]) and not fault(row)


def _by_order(summary: pd.DataFrame, most: int | None = None) -> dict[str, list[Row]]:
    """Each order's rows, in the sequence of each dataset's decision."""
    figures = -summary.reindex(columns=["overall_fresh", "overall"]).add_prefix("by_")
    ranked = summary.assign(aside=summary["overall_caveat"] != "", **figures).sort_values(
        ["dataset", "aside", *figures], kind="stable"
    )
    return {order: [*ranked[ranked["order"] == order].to_dict("records")][:most] for order in ORDERS}


def _standing_columns(rows: list[Row]) -> list[Column]:
    """The users' own measures, then the decision's figures and words."""

    def merits(name: str) -> list[str]:
        deciding = ["overall_fresh" if pd.notna(row.get("overall_fresh")) else "overall" for row in rows]
        return [
            (Strong if name == own and row["overall_lead"] in ("best", "tied") else str)(
                decimal(row.get(name, math.nan), 3)
            )
            for row, own in zip(rows, deciding, strict=True)
        ]

    tied_in = {row["dataset"] for row in rows if row["overall_lead"] == "tied"}
    words = [
        row["overall_caveat"]
        or {"best": "tied" if row["dataset"] in tied_in else "best", "tied": "tied"}.get(
            row["overall_lead"], ""
        )
        for row in rows
    ]
    return filled(
        *(Column(one.label, [figure(row[one.name]) for row in rows]) for one in own_columns(rows[0])),
        Column(MERIT.label, merits("overall")),
        Column(FRESH_MERIT.label, merits("overall_fresh")),
        Column("Result", words, is_text=True),
    )


def _names(rows: list[Row], key: str) -> Column:
    return Column(key.capitalize(), [row[key] for row in rows], is_text=True)


def _marked_score(row: Row) -> str:
    main = registry.headline()
    if pd.isna(row[main.name]):
        return MISSING
    spread = f" ±{row[main.spread]:.2f}" if round(row[main.spread], 2) else ""
    return f"{row[main.name]:.3f}{spread}" + ("!" if fault(row) else "*" if starred(row) else "")
