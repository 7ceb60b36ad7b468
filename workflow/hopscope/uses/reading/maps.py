"""The map of the leading embedding: its tables in an outcome, and its section of the report."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd

from hopscope.core.lazy import Lazy
from hopscope.report.sections import Section, Widget
from hopscope.uses.reading.map_data import NodeMap
from hopscope.uses.reading.map_nodes import lay_out
from hopscope.uses.values import Key, Outcome, Parts

_EMBEDDING = ["model", "distance"]


def with_map(outcome: Outcome, measured: Mapping[Key, Parts]) -> Outcome:
    """The outcome with a table `nearest`, and with `x` and `y` in `nodes`. Both are made on first use."""
    tables = outcome.tables

    @cache
    def maps() -> list[tuple[Key, pd.DataFrame]]:
        found = [(key, measured[key]["map"]) for key in _shown(outcome, list(measured))]
        return [(key, table) for key, table in found if len(table)] or found

    def nearest() -> pd.DataFrame:
        rows = [
            table.assign(model=key.model, distance=key.distance, laid_out=place == 0)
            for place, (key, table) in enumerate(maps())
        ]
        columns = [*_EMBEDDING, "laid_out", "id", "nearest_ids", "nearest_names", "relations"]
        return pd.concat(rows, ignore_index=True)[columns]

    def nodes() -> pd.DataFrame:
        key, table = maps()[0]
        places = pd.DataFrame(lay_out(np.array(list(table["vector"])), key.distance), table["id"], ["x", "y"])
        return tables["nodes"].join(places, on="id")

    others = {name: partial(tables.__getitem__, name) for name in tables}
    return replace(outcome, tables=Lazy(others | {"nodes": nodes, "nearest": nearest}))


def map_sections(outcome: Outcome) -> list[Section]:
    """The map's section. Results that were stored without a map have none."""
    if "nearest" not in outcome.tables or outcome.tables["nearest"].empty:
        return []
    tables = outcome.tables
    size = int(tables["scores"]["nodes"].max())
    content = NodeMap(tables["nodes"], tables["nearest"], size, outcome.nouns.item)
    return [Section("The map", [Widget("map.html", content)])]


def _shown(outcome: Outcome, keys: list[Key]) -> list[Key]:
    """The first seed of each selected grid point: the verdict's pick, then the others by their placement."""
    verdict, selected = outcome.verdict, outcome.tables["scores"].query("selected")
    placements = selected.groupby([*_EMBEDDING, "point"]).agg({"placement": "mean", "seed": "min"})
    by_run = {(key.model, key.distance, key.point, key.seed): key for key in keys}
    ranked = placements.sort_values("placement", ascending=False, kind="stable")["seed"].reset_index()
    shown = [by_run[run] for run in ranked.itertuples(index=False, name=None)]
    return sorted(shown, key=lambda key: (key.model, key.distance) != (verdict.model, verdict.distance))
