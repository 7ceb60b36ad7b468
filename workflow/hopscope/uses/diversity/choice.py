"""Which embeddings can be trusted to measure diversity, and which of them does it best."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hopscope.comparison.margins import critical_value, holds
from hopscope.measures.diversity.settings import PAIRWISE
from hopscope.uses.diversity.correlations import correlation, ranked
from hopscope.uses.diversity.trust import REFERENCES

FEWEST_TO_JUDGE = 30
LEAST_RELIABILITY = 0.5
LEAST_AGREEMENT = 0.3
# Why an embedding is rejected, in the order of the checks.
REJECTIONS = ("few_owners", "at_chance", "low_coverage", "unreliable", "unchecked", "disagrees")
_NEGLIGIBLE = 0.01  # a lead in agreement
_AGREEMENT = ["model", "measure", "reliability", "agreement", "margin", "owners", "passes", "tied"]


@dataclass(frozen=True, eq=False)
class Choice:
    rejected: Mapping[str, str]  # each model that may not be chosen, and which of the REJECTIONS says why
    reference: str | None  # which of the REFERENCES judged them
    ranking: pd.DataFrame  # each candidate's better measure and its agreement with the reference, best first

    @property
    def accepted(self) -> list[str]:
        """The models that passed every check, best first. No other has a say in a finding."""
        return [model for model in self.ranking["model"] if model not in self.rejected]

    @property
    def best(self) -> pd.Series | None:
        return self.ranking.iloc[0] if self.accepted else None


def choose(
    embeddings: pd.DataFrame,
    trust: pd.DataFrame,
    sampled: Mapping[str, pd.DataFrame],
    references: Mapping[str, pd.DataFrame],
    *,
    for_means: bool,
) -> Choice:
    """Of the embeddings above chance and reliable, the best agrees most with diversity by a reference.

    Reliability only admits: a measure can repeat perfectly and mean nothing. The groups judge, since no
    embedding has seen them. If none agrees with them they may be the ones at fault, and the network judges.
    Where owners have too few items for any embedding to rank them reliably, one may still serve `for_means`.
    """
    facts, rejected = embeddings.set_index("model"), dict[str, str]()

    def reject(failed: pd.Series, reason: str) -> None:
        rejected.update({model: reason for model in failed.index[failed] if model not in rejected})

    reject(facts["measured"] < FEWEST_TO_JUDGE, "few_owners")
    reject(facts["at_chance"], "at_chance")
    reject(facts["measured"] < facts["measured"].drop(list(rejected)).max() / 2, "low_coverage")
    candidates = trust[trust["measure"].isin(PAIRWISE) & ~trust["model"].isin(list(rejected))]
    reliable = candidates["reliability"] >= LEAST_RELIABILITY
    if reliable.any() or not for_means:
        candidates = candidates[reliable]
    reject(~facts.index.to_series().isin(candidates["model"]), "unreliable")

    reference, ranking = None, pd.DataFrame(columns=_AGREEMENT)
    for name in REFERENCES:
        if name in references and not ranking["passes"].any():
            found = _ranking(candidates, sampled, references[name])
            reference, ranking = (reference, ranking) if found is None else (name, found)
    reject(~facts.index.to_series().isin(ranking["model"]), "unchecked")
    reject(~ranking.set_index("model")["passes"].astype(bool), "disagrees")
    return Choice(rejected, reference, ranking)


def agreement_with(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rank correlation within each pair of rows, and each owner's part in its error."""
    found = [correlation(ranked(own), ranked(target)) for own, target in pairs]
    return np.nan_to_num([rho for rho, _ in found]), np.nan_to_num([errors for _, errors in found])


def on_shared_owners(
    candidates: pd.DataFrame, sampled: Mapping[str, pd.DataFrame], reference: pd.DataFrame
) -> np.ndarray:
    """Each candidate's values paired with the reference's, for the owners that have all of them."""
    pairs = np.array(
        [(sampled[row.model][row.measure], reference[row.measure]) for row in candidates.itertuples()]
    ).reshape(len(candidates), 2, len(reference))
    return pairs[:, :, ~np.isnan(pairs).any(axis=(0, 1))]


def _ranking(
    candidates: pd.DataFrame, sampled: Mapping[str, pd.DataFrame], reference: pd.DataFrame
) -> pd.DataFrame | None:
    pairs = on_shared_owners(candidates, sampled, reference)
    if candidates.empty or (owners := pairs.shape[2]) < FEWEST_TO_JUDGE:
        return None
    agreement, errors = agreement_with(pairs)
    critical = critical_value(owners - 1, len(pairs))
    margin = critical * np.linalg.norm(errors, axis=1)
    passes = (agreement >= LEAST_AGREEMENT) & holds(agreement, margin)
    order = np.lexsort([-agreement, ~passes])
    leads = _NEGLIGIBLE + critical * np.linalg.norm(errors - errors[order[0]], axis=1)
    tied = passes & ~holds(agreement[order[0]] - agreement, leads)
    ranking = candidates.assign(agreement=agreement, margin=margin, owners=owners, passes=passes, tied=tied)
    ranking["tied"] = ranking.groupby("model")["tied"].transform("any")
    return ranking.iloc[order].drop_duplicates("model")[_AGREEMENT]
