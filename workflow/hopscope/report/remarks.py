"""What a reader must know about the scores in a summary: gaps, warnings and sampling."""

import re
from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from hopscope.report.words import count, listed
from hopscope.scoring.cautions import AT_CHANCE, REVERSED

Row = Mapping[Hashable, Any]
_ABOUT_AN_ORDER = re.compile(r"(.*? in )([SPH])(:.*)")


def flaw(row: Row) -> str:
    """Why a score is no ground for a recommendation, or nothing."""
    if row["I_adjusted"] < AT_CHANCE:  # first, because the direction of noise means nothing
        return "at chance"
    return "reversed" if row["monotonicity"] < REVERSED else ""


def candidate_name(row: Row, with_distance: bool) -> str:
    return f"{row['model']} ({row['distance']})" if with_distance else row["model"]


def warnings_of(summary: pd.DataFrame) -> list[str]:
    """For one dataset. Each is given once, with the orders and the embeddings that it holds for."""
    with_distance = summary["distance"].nunique() > 1
    holders: dict[str, list[str]] = {}
    for row in summary.to_dict("records"):
        missing = [f"No I in {row['order']}: {row['reason']}"] if row["reason"] else []
        for line in [*missing, *row["warnings"].splitlines()]:
            holders.setdefault(line, []).append(candidate_name(row, with_distance))

    everyone = len(summary.drop_duplicates(["model", "distance"]))
    orders: dict[tuple[str, str], list[str]] = {}
    for line, names in holders.items():
        parts = _ABOUT_AN_ORDER.fullmatch(line)
        start, order, end = parts.groups() if parts else (line, "", "")
        subject = "" if len(names) == everyone else f"{listed(names)}: "
        orders.setdefault((subject + start, end), []).append(order)
    return [start + listed(found) + end for (start, end), found in orders.items()]


def sampling_of(summary: pd.DataFrame) -> list[str]:
    """For one dataset."""
    if not summary["sampled"].any():
        return []
    return [
        f"Scored on a random sample of {count(summary['targets'].max())} targets, each against all nodes."
    ]


def by_dataset(summary: pd.DataFrame) -> list[str]:
    """Sampling and warnings, each under its dataset's name where there are several."""
    several = summary["dataset"].nunique() > 1
    return [
        f"[{dataset}] " * several + line
        for dataset, rows in summary.groupby("dataset", sort=False)
        for line in (*sampling_of(rows), *warnings_of(rows))
    ]
