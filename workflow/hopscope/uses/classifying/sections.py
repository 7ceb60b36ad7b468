"""Node classification as a table."""

import pandas as pd

from hopscope.core.nouns import Nouns
from hopscope.core.words import decimal, interval
from hopscope.report.markup import Column, Strong, Table, filled
from hopscope.uses.classifying.verdict import baseline_meanings


def classification_table(table: pd.DataFrame, nouns: Nouns) -> Table:
    """The models and baselines of one dataset, in a terminal's width."""
    micro = [
        Strong(f"{decimal(value, 3)}*") if best else decimal(value, 3) + ("=" if tied else " ")
        for value, best, tied in zip(table["micro_f1"], table["best"], table["tied"], strict=True)
    ]
    names = table["model"] + table["baseline"].map({True: " (baseline)", False: ""})
    lacking = ["" if not share < 1 else f"{1 - share:.1%}" for share in table["with_vector"]]
    columns = filled(
        Column("Model", list(names), is_text=True),
        Column("Micro-F1", micro),
        Column("95% interval", list(map(interval, table["micro_f1_low"], table["micro_f1_high"]))),
        Column("Macro-F1", [decimal(value, 3) for value in table["macro_f1"]]),
        Column("No vector", lacking),
    )
    meanings = baseline_meanings(nouns)
    notes = [
        "* marks the model to use, and = the models that cannot be told from it. Micro-F1 is the share of "
        "labels predicted correctly. Macro-F1 gives a rare label the same weight as a common one.",
        " ".join(f"The baseline {name} {meanings[name]}." for name in table.loc[table["baseline"], "model"]),
    ]
    first = table.iloc[0]
    title = (
        f"Predicting {first['labels']:,} labels of {first['nodes']:,} {nouns.item}s, "
        f"after learning from {first['share'] * 100:g}% of them"
    )
    return Table(title, columns, notes)
