"""What each embedding covers, what its measures follow, and how far the embeddings agree."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from hopscope.measures.diversity.embedding import FIRST_HALF, SECOND_HALF, SHIFT
from hopscope.measures.diversity.settings import FALLS_WITH_BREADTH, FEWEST_OWNERS, LOW_COVERAGE, MEASURES
from hopscope.uses.diversity.correlations import rank_correlation, ranked
from hopscope.uses.values import Parts

REFERENCES = ("groups", "network")


def embedding_table(measured: Mapping[str, Parts]) -> pd.DataFrame:
    rows = []
    for model, own in measured.items():
        has_value = own["owners"]["gs"].notna()
        counts = {
            "owners": len(has_value),
            "measured": has_value.sum(),
            "low_coverage": (has_value & (own["owners"]["coverage"] < LOW_COVERAGE)).sum(),
        }
        rows.append({"model": model, **counts, **own["checks"].to_dict("records")[0]})
    return pd.DataFrame(rows)


def accepted_models(embeddings: pd.DataFrame) -> list[str]:
    """The embeddings that findings count. Results of format 2 counted all that are above chance."""
    rejected = embeddings["rejected"].notna() if "rejected" in embeddings else embeddings["at_chance"]
    return list(embeddings["model"][~rejected])


def trust_table(
    measured: Mapping[str, Parts],
    sampled: Mapping[str, pd.DataFrame],
    mainstream: pd.Series,
    references: Mapping[str, pd.DataFrame],
) -> pd.DataFrame:
    """What each measure follows. `sampled`, `mainstream` and `references` all list the sampled owners."""
    rows = []
    for model, own in measured.items():
        for measure in MEASURES:
            values = sampled[model][measure]
            halves = rank_correlation(*(own["halves"][half + measure] for half in (FIRST_HALF, SECOND_HALF)))
            rows.append(
                {
                    "model": model,
                    "measure": measure,
                    "mean": own["owners"][measure].mean(),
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
                | {"half_shift": own["halves"][SHIFT + measure].mean()}
            )
    return pd.DataFrame(rows)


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
