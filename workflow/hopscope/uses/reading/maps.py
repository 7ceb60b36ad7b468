"""The map of the leading embedding: its tables in an outcome, and its section of the report."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from hopscope.report.sections import Section, Widget
from hopscope.uses.reading.map_data import NodeMap
from hopscope.uses.reading.map_nodes import lay_out
from hopscope.uses.values import Key, Outcome, Parts


@dataclass(frozen=True, eq=False)
class Layout:
    measured: Mapping[Key, Parts]  # of the embeddings that are listed. The first that has a map is laid out

    @cached_property
    def _maps(self) -> list[tuple[Key, pd.DataFrame]]:
        found = [(key, parts["map"]) for key, parts in self.measured.items()]
        return [(key, table) for key, table in found if len(table)] or found

    def nearest(self) -> pd.DataFrame:
        rows = [
            table.assign(model=key.model, distance=key.distance, laid_out=place == 0)
            for place, (key, table) in enumerate(self._maps)
        ]
        columns = ["model", "distance", "laid_out", "id", "nearest_ids", "nearest_names", "relations"]
        return pd.concat(rows, ignore_index=True)[columns]

    def places(self) -> pd.DataFrame:
        key, table = self._maps[0]
        return pd.DataFrame(lay_out(np.array(list(table["vector"])), key.distance), table["id"], ["x", "y"])


def map_sections(outcome: Outcome) -> list[Section]:
    """The map's section. Results that were stored without a map have none."""
    if "nearest" not in outcome.tables or outcome.tables["nearest"].empty:
        return []
    tables = outcome.tables
    size = int(tables["scores"]["nodes"].max())
    content = NodeMap(tables["nodes"], tables["nearest"], size, outcome.nouns.item)
    return [Section("The map", [Widget("map.html", content)])]
