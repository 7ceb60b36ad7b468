"""What each embedding covers, what its measures follow, and how far the embeddings agree."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from hopscope.measures.diversity.embedding import FIRST_HALF, SECOND_HALF, SHIFT
from hopscope.measures.diversity.settings import (
    FALLS_WITH_BREADTH,
    FEWEST_OWNERS,
    LOW_COVERAGE,
    MAINSTREAM,
    MEASURES,
)
from hopscope.uses.diversity.correlations import rank_correlation, ranked
from hopscope.uses.values import Parts

REFERENCES = ("groups", "network")


def embedding_row(parts: Parts) -> dict[str, Any]:
    owners = parts["owners"].dropna(subset="gs")
    low_coverage = (owners["coverage"] < LOW_COVERAGE).sum()
    counts = {"owners": len(parts["owners"]), "measured": len(owners), "low_coverage": low_coverage}
    return counts | parts["checks"].to_dict("records")[0]


def trust_row(parts: Parts, references: pd.DataFrame, measure: str) -> dict[str, Any]:
    """What one measure follows. `references` lists the sampled owners."""
    sampled = parts["owners"].iloc[references["row"]]
    halves = rank_correlation(*(parts["halves"][half + measure] for half in (FIRST_HALF, SECOND_HALF)))
    others = {"items": sampled["items"], MAINSTREAM: references[MAINSTREAM]}
    others |= {name: references.get(f"{name}_{measure}", np.nan) for name in REFERENCES}
    return (
        {"measure": measure, "mean": parts["owners"][measure].mean()}
        | {"reliability": 2 * np.maximum(halves, 0) / (1 + abs(halves))}  # Spearman–Brown
        | {f"with_{name}": rank_correlation(sampled[measure], other) for name, other in others.items()}
        | {"half_shift": parts["halves"][SHIFT + measure].mean()}
    )


def agreement_table(sampled: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """How alike each pair of embeddings ranks the owners that both measure."""
    rows = []
    for measure in MEASURES:
        sign = -1 if measure in FALLS_WITH_BREADTH else 1
        for model, other in combinations(sampled, 2):
            both = sign * pd.concat([sampled[model][measure], sampled[other][measure]], axis=1).dropna()
            one, two = both.to_numpy().T
            shared = [_shared_quarter(side * one, side * two) for side in (1, -1)]
            rows.append((measure, model, other, len(both), rank_correlation(one, two), *shared))
    types = {"measure": "str", "model": "str", "other": "str", "owners": "int64"}
    types |= dict.fromkeys(["rho", "top_quarter", "bottom_quarter"], "float64")
    return pd.DataFrame(rows, columns=list(types)).astype(types)


def _shared_quarter(first: np.ndarray, second: np.ndarray) -> float:
    """The share of one's highest quarter that is in the other's. Owners tied at the cut count in part."""
    if len(first) < FEWEST_OWNERS:
        return np.nan
    quarter, members = len(first) // 4, []
    for ranks in (ranked(first), ranked(second)):
        cut = np.sort(ranks)[-quarter]
        above, tied = ranks > cut, ranks == cut
        members.append(above + tied * (quarter - above.sum()) / tied.sum())
    return float(members[0] @ members[1] / quarter)
