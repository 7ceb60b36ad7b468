"""Table 2: the selected points' scores, side by side as in the paper, and in detail."""

import pandas as pd

from hopscope.core.words import MISSING, ORDER_NAMES, decimal, figure, interval
from hopscope.measures import registry
from hopscope.measures.base import Row
from hopscope.measures.merit import MERIT
from hopscope.measures.own import own_columns
from hopscope.proximity.settings import ORDERS
from hopscope.report.markup import Column, Strong, Symbol, Table, filled
from hopscope.uses.reading import remarks
from hopscope.uses.reading.objections import objection

_GROUP = ["dataset", "distance", "order"]
_IN_TITLE = {"dataset": " in {}", "distance": ", by {} distance"}
_ORDERS = ", ".join(f"{order}: {name}" for order, name in ORDER_NAMES.items()) + "."


def overview(summary: pd.DataFrame, *, with_remarks: bool = True, noun: str = "node") -> Table:
    """The paper's table: one row per embedding, and its score I in each order."""
    rows = _side_by_side(summary).to_dict("records")
    by_order = {order: [row for row in rows if row["order"] == order] for order in ORDERS}
    main = registry.headline()
    first = by_order[ORDERS[0]]
    shared = {key: first[0][key] for key in ("dataset", "distance") if summary[key].nunique() == 1}
    columns = [
        *(_names(first, key) for key in ("dataset", "distance", "model") if key not in shared),
        *(Column(Symbol(main.label, o), list(map(_marked_score, by_order[o])), is_text=True) for o in ORDERS),
        *filled(Column("Overall merit", [decimal(row.get("overall"), 3) for row in first])),
        *(
            Column(one.label, [figure(row[one.name]) for row in first])
            for one in own_columns(summary.columns)
        ),
        *filled(Column("Selected point", [row["point"] for row in first], is_text=True)),
    ]
    title = f"The score {main.label}" + "".join(_IN_TITLE[key].format(value) for key, value in shared.items())
    notes = [_ORDERS, _score_note(), *_seed_note(summary)]
    if any(row["highest"] for row in rows):
        notes.append(
            f"Bold is the highest {main.label} of those that can be chosen, per dataset, distance and order, "
            f"and † marks one that {_tie(summary)}."
        )
    if any(_marked_score(row).endswith("!") for row in rows):
        notes.append("! marks a score that does not count, for the reason in the next table.")
    if "overall" in summary:
        notes.append(f"Overall merit is {MERIT.meaning}, as a mean over the orders.")
    notes += _deciding_notes(summary)
    if with_remarks:
        notes += remarks.by_dataset(summary, noun)
    return Table(title, columns, notes, names=3 - len(shared))


def detail(summary: pd.DataFrame) -> Table:
    """Every measure, with a row per embedding and order, less what is missing or the same in all rows."""
    rows, main = _side_by_side(summary).to_dict("records"), registry.headline()
    varying = [key for key in (*_GROUP, "model") if summary[key].nunique() > 1]
    others = [one for one in registry.columns().values() if one.label and one != main and one.name in summary]
    columns = [
        *(_names(rows, key) for key in varying),
        Column(main.label, list(map(_score, rows)), is_text=True),
    ]
    columns += filled(
        Column("95% interval", [interval(row[f"{main.name}_low"], row[f"{main.name}_high"]) for row in rows]),
        Column("Seed SD", [decimal(row[f"{main.name}_seed_std"], 3) for row in rows]),
        *(Column(one.label, [decimal(row[one.name]) for row in rows]) for one in others),
        Column("Note", list(map(_standing, rows)), is_text=True),
    )
    meanings = {"95% interval": "found by resampling the nodes", "Seed SD": "the spread over training seeds"}
    meanings |= {one.label: one.meaning for one in others}
    headings = [column.heading for column in columns]
    legend = " ".join(f"{heading} is {text}." for heading, text in meanings.items() if heading in headings)
    notes = [legend] if legend else []
    if any(row["best"] for row in rows):
        notes.append(
            f"The best has the highest merit of its distance and order, and a tied one {_tie(summary)}."
        )
    notes += _deciding_notes(summary)
    return Table(
        f"{main.label} with its interval, chance level and cross-checks", columns, notes, len(varying)
    )


def _side_by_side(summary: pd.DataFrame) -> pd.DataFrame:
    """The summary with what is compared standing together. A model alone is not called the best."""
    compared = summary.groupby(_GROUP)["model"].transform("count") > 1
    lead = summary.get(f"{registry.headline().name}_lead", "")  # results of earlier releases lack it
    ordered = summary.assign(
        best=summary["best"] & compared,
        highest=compared & (lead == "best"),
        near_highest=lead == "tied",
        place=summary["order"].map(ORDERS.index),
    )
    return ordered.sort_values(["dataset", "distance", "place", "model"])


def _names(rows: list[Row], key: str) -> Column:
    return Column(key.capitalize(), [row[key] for row in rows], is_text=True)


def _score_note() -> str:
    main = registry.headline()
    return (
        f"{main.label} is {main.meaning}. ± is how much that differs between pairs of classes, where there "
        "are several pairs, and is no margin of error. "
        "* marks that all classes differ, by the paper's test (Kolmogorov–Smirnov, 0.05, Bonferroni)."
    )


def starred(row: Row) -> bool:
    """Whether a score gets the paper's star. Noise often passes that test, and gets none."""
    return bool(row[registry.headline().significance]) and not objection(row)


def _score(row: Row) -> str:
    main = registry.headline()
    if pd.isna(row[main.name]):
        return MISSING
    spread = f" ±{row[main.spread]:.2f}" if round(row[main.spread], 2) else ""
    text = f"{row[main.name]:.3f}{spread}" + ("*" if starred(row) else "")
    return Strong(text) if row["highest"] else text


def _marked_score(row: Row) -> str:
    marks = {"†": row["near_highest"], "‡": row["fitted_to_classes"], "!": objection(row)}
    mark = "".join(mark for mark, applies in marks.items() if applies)
    return _score(row) + mark if mark and pd.notna(row[registry.headline().name]) else _score(row)


def _standing(row: Row) -> str:
    place = "best" if row["best"] else "tied" if row["tied"] else "fitted" if row["fitted_to_classes"] else ""
    return ", ".join(filter(None, (place, objection(row))))


def _tie(summary: pd.DataFrame) -> str:
    if summary[f"{registry.headline().name}_low"].isna().all():
        return "was not tested against it, since the bootstrap is off"
    spread = " and the spread over seeds" if summary["seeds"].max() > 1 else ""
    return f"cannot be told from it by a paired bootstrap{spread}"


def _deciding_notes(summary: pd.DataFrame) -> list[str]:
    main, several = registry.headline(), summary["dataset"].nunique() > 1
    others = summary[~summary["decided_by"].isin([main.name, ""])].drop_duplicates(["dataset", "order"])
    notes = [
        (f"[{row.dataset}] " if several else "")
        + f"In {row.order}, nothing is bold, since too few nodes have many ties of several strengths for "
        f"{main.label} to rank embeddings. Merit there comes from {row.decided_by}."
        for row in others.itertuples()
    ]
    fitted = (
        "‡, or fitted, marks a model that was trained on what is measured here. It competes with no other."
    )
    return notes + ([fitted] if summary["fitted_to_classes"].any() else [])


def _seed_note(summary: pd.DataFrame) -> list[str]:
    seeds = summary["seeds"].max()
    return [f"Scores are means over {seeds} seeds."] if seeds > 1 else []
