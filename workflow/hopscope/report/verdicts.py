"""The verdicts as a reader meets them."""

import textwrap

import pandas as pd

from hopscope.core.words import one_line
from hopscope.report.markup import TERMINAL_WIDTH

USE_TITLES = {
    "reading": "Reading distances",
    "recommending": "Recommending",
    "diversity": "Measuring diversity",
    "replacing": "Replacing the baseline",
}
INTRODUCTIONS = {
    "recommending": (
        "Some items were held out, and each ranker had to find them from the rest of their basket or from "
        "their neighbour: a query. NDCG is 1 if they head its list, and 0 if none is on it. A prior adds "
        "that much weight for popularity. A baseline ranks without any embedding."
    ),
    "diversity": (
        "An owner is a user, or a basket where there are no users. Its diversity is how far apart its items "
        "lie in an embedding, so it can differ from one embedding to the next. ρ is a rank correlation: 1 if "
        "two measures order the owners alike, and 0 if they are unrelated."
    ),
}
QUALIFIERS = {"alert": "Beware", "certainty": "How sure", "coverage": "What it covers"}


def verdicts_text(verdicts: pd.DataFrame) -> str:
    """For a terminal. `verdicts` has a row per dataset and use."""
    blocks = []
    for dataset, rows in verdicts.groupby("dataset", sort=False):
        place = f" in {one_line(str(dataset))}" if verdicts["dataset"].nunique() > 1 else ""
        for row in rows.to_dict("records"):
            lines = [
                row["answer"],
                *(f"{label}: {row[key]}" for key, label in QUALIFIERS.items() if row.get(key)),
            ]
            blocks.append("\n".join([USE_TITLES[row["use"]] + place, *map(_indented, lines)]))
    return "\n\n".join(blocks) + "\n"


def _indented(text: str) -> str:
    return textwrap.fill(
        one_line(text), TERMINAL_WIDTH, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
    )
