"""Node classification as a table."""

import numpy as np
import pandas as pd

from hopscope.core.nouns import Nouns
from hopscope.core.words import decimal, interval
from hopscope.report.markup import Column, Table, filled
from hopscope.report.sections import Section
from hopscope.uses.classifying import USE
from hopscope.uses.values import Outcome

_HEADINGS = {"roc_auc": "ROC-AUC", "micro_f1": "Micro-F1", "macro_f1": "Macro-F1"}


def sections(outcome: Outcome) -> list[Section]:
    return [Section(USE.title, [classification_table(outcome.tables["table"], outcome.nouns)])]


def classification_table(table: pd.DataFrame, nouns: Nouns) -> Table:
    measure = "roc_auc" if "roc_auc" in table.dropna(axis=1) else "micro_f1"
    names = table["model"] + table["baseline"].map({True: " (baseline)", False: ""})
    others = ["micro_f1", "macro_f1"] if measure == "roc_auc" else ["macro_f1"]
    columns = filled(
        Column("Model", list(names), is_text=True),
        Column(_HEADINGS[measure], [decimal(value, 3) for value in table[measure]]),
        Column("95% interval", list(map(interval, table[f"{measure}_low"], table[f"{measure}_high"]))),
        *(Column(_HEADINGS[name], [decimal(value, 3) for value in table[name]]) for name in others),
        Column("Coverage", [f"{share:.1%}" if share < 1 else "" for share in table["with_vector"]]),
        Column("Result", list(np.select([table["best"], table["tied"]], ["pick", "tied"], "")), is_text=True),
    )
    first = table.iloc[0]
    title = f"Predicting {first['labels']:,} labels of {first['nodes']:,} {nouns.item}s"
    return Table(f"{title}, each given its true number of labels", columns)
