"""A study as one parquet file per table, in the results folder."""

from pathlib import Path

import numpy as np

from hopscope.comparison.verdicts import Verdict, verdict_table
from hopscope.io.store.files import load_table, save_table
from hopscope.uses.reading.results import READING_TABLES, ReadingResults


def save_study(folder: Path, results: ReadingResults) -> None:
    for name in READING_TABLES:
        save_table(folder / f"{name}.parquet", getattr(results, name))


def load_study(folder: Path) -> ReadingResults:
    names = [name for name in READING_TABLES if name != "verdicts"]
    tables = {name: load_table(folder / f"{name}.parquet") for name in names}
    if "cautions" in tables["summary"]:
        return ReadingResults(**tables, verdicts=load_table(folder / "verdicts.parquet"))
    # Format 1 lacks the evidence that a verdict needs. Its other figures stand as they are.
    summary = tables["summary"]
    tables["summary"] = summary.assign(
        **dict.fromkeys(["decided_by", "lead", "distance_lead"], ""),
        **dict.fromkeys(["eligible", "fitted_to_classes"], False),
        merit=np.nan,
        permutations=summary["I_chance"].notna().astype(int),
        cautions=[[]] * len(summary),
        caution_figures="{}",
    )
    unknown = verdict_table([Verdict("reading", None, None, [], "Run the workflow again for a verdict.")])
    return ReadingResults(
        **tables, verdicts=summary[["dataset"]].drop_duplicates().merge(unknown, how="cross")
    )
