"""The tables of a results folder, with the columns that earlier formats lack."""

from pathlib import Path

import pandas as pd

from hopscope.io.store.files import load_table


def load_result(path: Path) -> pd.DataFrame:
    table = load_table(path)
    if path.stem == "diversity_embeddings" and "rejected" not in table:  # format 2 had one check
        return table.assign(rejected=table["at_chance"].map({True: "at_chance"}).astype("str"))
    if path.stem in ("retrieval", "retrieval_slices"):
        blank = dict.fromkeys(["precision", "hit_rate", "mrr", "half_life"], float("nan"))
        later = {"query": "mean"} | (
            blank | {"tried": "{}", "at_edge": "{}"} if path.stem == "retrieval" else {}
        )
        return table.assign(**{name: value for name, value in later.items() if name not in table})
    if path.stem == "standings" and "lead" not in table:
        return table.assign(lead="")
    if path.stem == "leaderboard" and "kind" not in table:  # format 3 ranked all datasets together
        names = load_table(path.with_stem("standings")).groupby("use")["dataset"].unique()
        return table.assign(kind="", members=table["use"].map(names))
    return table
