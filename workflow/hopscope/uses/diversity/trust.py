"""What each embedding covers, what its measures follow, and how far the embeddings agree."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from hopscope.measures.diversity.embedding import FIRST_HALF, SECOND_HALF, Measured
from hopscope.measures.diversity.settings import FALLS_WITH_BREADTH, LOW_COVERAGE, MEASURES
from hopscope.uses.diversity.statistics import FEWEST_OWNERS, rank_correlation, ranked

REFERENCES = ("groups", "network")


def embedding_table(measured: Mapping[str, Measured]) -> pd.DataFrame:
    rows = []
    for model, own in measured.items():
        has_value = own.owners["gs"].notna()
        counts = {
            "owners": len(has_value),
            "measured": has_value.sum(),
            "low_coverage": (has_value & (own.owners["coverage"] < LOW_COVERAGE)).sum(),
        }
        rows.append({"model": model, **counts, **own.checks.to_dict("records")[0]})
    return pd.DataFrame(rows)


def trust_table(
    measured: Mapping[str, Measured],
    sampled: Mapping[str, pd.DataFrame],
    mainstream: np.ndarray,
    references: Mapping[str, pd.DataFrame],
) -> pd.DataFrame:
    """`sampled`, `mainstream` and `references` all follow the sampled owners."""
    rows = []
    for model, own in measured.items():
        for measure in MEASURES:
            values = sampled[model][measure]
            halves = rank_correlation(own.halves[FIRST_HALF + measure], own.halves[SECOND_HALF + measure])
            rows.append(
                {
                    "model": model,
                    "measure": measure,
                    "mean": own.owners[measure].mean(),
                    "reliability": 2 * np.maximum(halves, 0) / (1 + abs(halves)),  # Spearman–Brown
                    "with_items": rank_correlation(values, sampled[model]["items"]),
                    "with_mainstream": rank_correlation(values, mainstream),
                }
                | {
                    f"with_{name}": rank_correlation(values, references[name][measure])
                    if name in references
                    else np.nan
                    for name in REFERENCES
                }
            )
    return pd.DataFrame(rows)


def agreement_table(sampled: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """For each pair of embeddings, over the owners that both measure."""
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
