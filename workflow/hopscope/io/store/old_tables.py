"""The tables of a results folder, with the columns that earlier formats lack."""

from pathlib import Path

import numpy as np
import pandas as pd

from hopscope.io.store.files import load_table

_NO_VERDICT = "Run the workflow again for a verdict."
_NO_FIGURES = dict.fromkeys(["value", "low", "high"], np.nan) | dict.fromkeys(["caveat", "measure"], "")
_LATER_WORDS = dict.fromkeys(["certainty", "coverage", "alert", "next_step"], "") | {"reasons": "[]"}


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
        return _with_leads(table, load_table(path.with_stem("verdicts")))
    if path.stem == "summary":
        words = dict.fromkeys(["decided_by", "lead", "distance_lead", "overall_lead", "overall_caveat"], "")
        blanks = words | {"overall": float("nan"), "cautions": [[]] * len(table), "caution_figures": "{}"}
        return table.assign(**{name: value for name, value in blanks.items() if name not in table})
    if path.stem == "leaderboard" and "kind" not in table:  # format 3 ranked all datasets together
        names = load_table(path.with_stem("standings")).groupby("use")["dataset"].unique()
        return table.assign(kind="", members=table["use"].map(names))
    return table


def load_verdicts(results: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The verdicts of a results folder, and their standings."""
    if (results / "verdicts.parquet").exists():
        verdicts = load_table(results / "verdicts.parquet")
    else:  # format 1 lacks the evidence that a verdict needs
        verdicts = load_table(results / "summary.parquet")[["dataset"]].drop_duplicates()
        verdicts = verdicts.assign(use="reading", model=None, distance=None, tied=None, answer=_NO_VERDICT)
    if (results / "standings.parquet").exists():
        standings = load_result(results / "standings.parquet")
    else:  # format 2 kept the names alone
        tied = verdicts[["dataset", "use", "tied"]].explode("tied").rename(columns={"tied": "model"})
        names = pd.concat([verdicts[["dataset", "use", "model", "distance"]], tied], ignore_index=True)
        standings = _with_leads(names.dropna(subset="model").assign(**_NO_FIGURES), verdicts)
    return verdicts.assign(
        **{key: blank for key, blank in _LATER_WORDS.items() if key not in verdicts}
    ), standings


def _with_leads(standings: pd.DataFrame, verdicts: pd.DataFrame) -> pd.DataFrame:
    """Before format 4, only the verdict said which bar was the pick, and which were tied."""
    said = standings[["dataset", "use"]].merge(verdicts, how="left").set_index(standings.index)
    tied = [model in own for model, own in zip(standings["model"], said["tied"], strict=True)]
    competed = said["model"].notna() & (standings["caveat"] == "")
    leads = np.select(
        [standings["model"] == said["model"], np.array(tied, bool), competed], ["best", "tied", "worse"], ""
    )
    return standings.assign(lead=leads)
