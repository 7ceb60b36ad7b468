"""One attribute's effects and levels, as its tables and its figure show them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from hopscope.measures.diversity.settings import BREADTH
from hopscope.uses.diversity.effects import EFFECTS, LEVELS, typed
from hopscope.uses.values import Parts

BASIS_HEADINGS = {
    "raw": "Overall",
    "own_pool": "Own pool",
    "adjusted": "Adjusted",
    "mainstream": "Mainstream",
    "equal_items": "Equal items",
}
_MOST_SHOWN = 24  # comparisons of one attribute; the stored tables have all
LABELS = "the labels"


@dataclass(frozen=True, eq=False)
class Shown:
    tables: Parts
    attribute: str

    @cached_property
    def levels(self) -> pd.DataFrame:
        return self._own("levels", LEVELS)

    @cached_property
    def _effects(self) -> pd.DataFrame:
        labelled = self._own("group_effects", EFFECTS).assign(model=LABELS, is_labels=True)
        effects = pd.concat([self._own("effects", EFFECTS).assign(is_labels=False), labelled])
        trend = effects["group"].isna()
        return effects[
            trend if trend.any() else effects["group"].isin(effects["group"].unique()[:_MOST_SHOWN])
        ]

    @cached_property
    def rows(self) -> pd.DataFrame:
        """A row per group and embedding, and one for the labels."""
        rows = self._effects[self._effects["basis"] == "raw"]
        return rows.iloc[pd.factorize(rows["group"])[0].argsort(kind="stable")]

    @property
    def bases(self) -> list[str]:
        """The bases to show. Beside `adjusted`, there is room only for one that says something else."""
        present = set(self._effects["basis"])
        if "adjusted" in present:
            adjusted, with_taste = (self.effects(basis)["estimate"] for basis in ("adjusted", "mainstream"))
            present.remove(
                "mainstream" if np.allclose(adjusted, with_taste, equal_nan=True) else "equal_items"
            )
        return [basis for basis in BASIS_HEADINGS if basis in present]

    @property
    def is_trend(self) -> bool:
        return bool(self.rows["group"].isna().all())

    @property
    def several(self) -> bool:
        return self.rows["group"].nunique() > 1

    @property
    def title(self) -> str:
        if self.is_trend:
            return f"The trend in diversity with {self.attribute}"
        group, against = self.rows[["group", "against"]].iloc[0]
        return f"Diversity by {self.attribute}: {'each group' if self.several else group} minus {against}"

    def effects(self, basis: str) -> pd.DataFrame:
        """The effects on one basis, in the order of `rows`."""
        own = self._effects[self._effects["basis"] == basis]
        return self.rows[["group", "model", "is_labels"]].merge(own, how="left")

    def _own(self, name: str, types: dict[str, str]) -> pd.DataFrame:
        table = typed(self.tables.get(name, pd.DataFrame()), types)
        return table[(table["attribute"] == self.attribute) & (table["measure"] == BREADTH)]


def rejected_models(tables: Parts) -> set[str]:
    return set(tables["embeddings"].dropna(subset="rejected")["model"])


def marked(models: Iterable[str], tables: Parts) -> list[str]:
    return [f"{model} (rejected)" if model in rejected_models(tables) else model for model in models]


def shown_attributes(tables: Parts) -> list[Shown]:
    """The attributes that were asked about, which leaves out those that were only held equal."""
    asked = tables["conclusions"] if len(tables.get("conclusions", ())) else tables["effects"]
    return [Shown(tables, attribute) for attribute in asked["attribute"].unique()]
