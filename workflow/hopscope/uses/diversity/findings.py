"""How diversity goes with an attribute under each embedding, and whether they all say the same."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hopscope.measures.diversity.embedding import EQUAL
from hopscope.measures.diversity.settings import FALLS_WITH_BREADTH, MEASURES
from hopscope.uses.diversity.statistics import FEWEST_OWNERS, Estimate, association, difference

MOST_GROUPS = 12
BASES = {"raw": "", "equal_items": EQUAL}
QUESTION = ["attribute", "group", "against"]
_EFFECTS = dict.fromkeys([*QUESTION, "measure", "basis", "model"], "str")
_EFFECTS |= dict.fromkeys(["estimate", "low", "high", "standardised"], "float64")
_EFFECTS |= {"owners": "int64", "paired": "bool", "equal_items": "Int64"}
_FINDINGS = dict.fromkeys([*QUESTION, "measure", "basis", "outcome"], "str")
_FINDINGS |= dict.fromkeys(["embeddings", "broader", "narrower"], "int64")


@dataclass(frozen=True, eq=False)
class Attribute:
    """`values` holds numbers or categories. It, `owner` and each model's table have the same rows."""

    name: str
    values: pd.Series
    owner: np.ndarray
    tables: Mapping[str, pd.DataFrame]

    @property
    def is_number(self) -> bool:
        return self.values.dtype.kind == "f"

    def groups(self) -> tuple[list[str], list[str]]:
        """Those that are compared, the first being the baseline, and those too small or too many to be."""
        if self.is_number:
            return [], []
        sizes = self.values.value_counts(sort=False)
        large = sizes[sizes >= FEWEST_OWNERS].nlargest(MOST_GROUPS)
        compared = sizes.index.isin(large.index) & (len(large) > 1)
        return list(sizes.index[compared]), list(sizes.index[~compared & (sizes > 0)])

    def estimates(self, measured: np.ndarray) -> Iterator[tuple[str | None, str | None, Estimate]]:
        if self.is_number:
            yield None, None, association(measured, self.values.to_numpy(), self.owner)
            return
        groups, by_owner = self.groups()[0], []
        for group in groups:
            inside = (self.values == group).to_numpy()
            by_owner.append(np.full(self.owner.max() + 1, np.nan))
            by_owner[-1][self.owner[inside]] = measured[inside]
        for group, values in zip(groups[1:], by_owner[1:], strict=True):
            yield group, groups[0], difference(values, by_owner[0], len(groups) - 1)


def effect_table(attributes: list[Attribute]) -> pd.DataFrame:
    rows = [
        (attribute.name, group, against, measure, basis, model, *estimate, size)
        for attribute in attributes
        for measure in MEASURES
        for basis, prefix in BASES.items()
        for model, table in attribute.tables.items()
        for size in [table[f"{EQUAL}items"].iloc[0] if prefix else None]
        for group, against, estimate in attribute.estimates(table[prefix + measure].to_numpy())
    ]
    return pd.DataFrame(rows, columns=list(_EFFECTS)).astype(_EFFECTS)


def finding_table(effects: pd.DataFrame, sound: list[str]) -> pd.DataFrame:
    """Only the `sound` embeddings have a say: one at chance can neither confirm a finding nor refute it."""
    rows = []
    for key, own in effects.groupby([*QUESTION, "measure", "basis"], sort=False, dropna=False):
        counted = own[own["model"].isin(sound) & own["estimate"].notna()]
        higher, lower = (counted["low"] > 0).sum(), (counted["high"] < 0).sum()
        broader, narrower = (lower, higher) if key[-2] in FALLS_WITH_BREADTH else (higher, lower)
        rows.append((*key, _outcome(len(counted), broader, narrower), len(counted), broader, narrower))
    return pd.DataFrame(rows, columns=list(_FINDINGS)).astype(_FINDINGS)


def _outcome(embeddings: int, broader: int, narrower: int) -> str:
    if not embeddings:
        return "untested"
    if broader and narrower:
        return "changes_sign"
    if not broader + narrower:
        return "not_found"
    return "holds" if broader + narrower == embeddings else "holds_in_part"
