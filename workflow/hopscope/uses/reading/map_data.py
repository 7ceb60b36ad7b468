"""A map's data as the page's script reads it, cut to a size that can be mailed."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from jinja2.utils import htmlsafe_json_dumps

from hopscope.data.labels import group_pairs
from hopscope.proximity.relations import RELATIONS

_PAGE_BYTES = 3_000_000  # shared by all the maps of a page
_LEAST_BYTES = 500_000  # of each of many maps
_FEWEST_NEAREST = 5
_LONGEST_NAME = 80
_COLOURED_GROUPS = 8
_MARKS = {relation: str(place) for place, relation in enumerate(RELATIONS)}  # as the script lists them


@dataclass(frozen=True, eq=False)
class NodeMap:
    nodes: pd.DataFrame  # per model, distance and target, with `x` and `y` if it is on the map
    nearest: pd.DataFrame  # per model, distance and node on the map; the embedding that is laid out is first
    network_size: int
    noun: str

    def json(self, maps_in_page: int = 1) -> str:
        """The map as JSON that is safe in a script element.

        Where it is too large, the lists of nearest nodes get shorter, and then nodes are left out at random.
        """
        room = max(_PAGE_BYTES // maps_in_page, _LEAST_BYTES)
        dots = self.nodes.dropna(subset="x").drop_duplicates("id").sample(frac=1, random_state=0)
        listed = None
        while True:
            content = self._content(dots.sort_values(["degree", "id"], ascending=[False, True]), listed)
            text = htmlsafe_json_dumps(content, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
            if (size := len(text.encode())) <= room or len(dots) == 1:
                return text
            if listed:
                dots = dots.iloc[: max(1, int(0.95 * len(dots) * room / size))]
            listed = _FEWEST_NEAREST

    def _content(self, dots: pd.DataFrame, listed: int | None) -> dict[str, Any]:
        """Nodes go by their place in `names`, where those on the map come first, best connected first."""
        names = dict(zip(dots["id"], dots["name"], strict=True))
        places = {node: place for place, node in enumerate(names)}
        placements = self.nodes.set_index(["model", "distance", "id"])["placement"].sort_index()
        several_distances = self.nearest["distance"].nunique() > 1
        embeddings = []
        for (model, distance), rows in self.nearest.groupby(["model", "distance"], sort=False):
            nearest: list[list[int]] = [[] for _ in range(len(dots))]
            marks = [""] * len(dots)
            own: list[Any] = list(rows[rows["id"].isin(dots["id"])].itertuples())
            for row in own:
                for node, name in zip(row.nearest_ids[:listed], row.nearest_names, strict=False):
                    names.setdefault(node, name)
                    nearest[places[row.id]].append(places.setdefault(node, len(places)))
                marks[places[row.id]] = "".join(_MARKS[relation] for relation in row.relations[:listed])
            placed = placements[model, distance].reindex(dots["id"]).round(2)
            embeddings.append(
                {
                    "name": f"{model} ({distance})" if several_distances else model,
                    "model": model,
                    "distance": distance,
                    "placement": [None if np.isnan(value) else value for value in placed],
                    "nearest": nearest,
                    "marks": marks,
                }
            )
        return {
            "noun": self.noun,
            "size": self.network_size,
            "names": [_shortened(name) for name in names.values()],
            "ids": ["" if row.id == row.name else _shortened(row.id) for row in dots.itertuples()],
            **{axis: (100 * dots[axis]).round(2).tolist() for axis in "xy"},
            "degree": dots["degree"].tolist(),
            "group": [_shortened(group) for group in dots["group"].fillna("")],
            **_colours(dots),
            "embeddings": embeddings,
        }


def _colours(dots: pd.DataFrame) -> dict[str, list[Any]]:
    """The largest groups, and each node's place among them or -1. A node in several takes the smallest."""
    pairs = group_pairs(dots)
    largest = pairs["group"].value_counts().index[:_COLOURED_GROUPS]
    places = pairs.assign(place=largest.get_indexer(pd.Index(pairs["group"]))).groupby("id")["place"].max()
    return {
        "groups": [_shortened(group) for group in largest],
        "colour": places.reindex(dots["id"], fill_value=-1).tolist(),
    }


def _shortened(name: object) -> str:
    text = str(name)
    return text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 1]}…"
