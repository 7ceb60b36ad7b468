"""The tables of a results folder, with the columns that earlier formats lack."""

from pathlib import Path

import pandas as pd

from hopscope.io.store.files import load_table


def load_result(path: Path) -> pd.DataFrame:
    table = load_table(path)
    if path.stem == "diversity_embeddings" and "rejected" not in table:  # format 2 had one check
        return table.assign(rejected=table["at_chance"].map({True: "at_chance"}).astype("str"))
    return table
