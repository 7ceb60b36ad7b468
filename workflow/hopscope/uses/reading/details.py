"""The tables that go with one score: attraction, nodes and the decoder."""

import numpy as np
import pandas as pd

from hopscope.core.ids import are_among
from hopscope.data.labels import group_pairs, labels_of
from hopscope.measures.subject import Subject
from hopscope.proximity.settings import CLASSES, ORDERS
from hopscope.uses.reading.decoder import REAL_COLUMNS, fit_decoder, fresh_shares

PLACEMENTS = ["placement", *(f"placement_{order}" for order in ORDERS)]
_DEGREE_BANDS = 5
_TEXT_COLUMNS = {"attraction": ["id", "order", "class"], "nodes": ["id", "name", "group"], "decoder": []}
_WHOLE_COLUMNS = {"attraction": ["neighbours"], "nodes": ["degree"], "decoder": ["pairs", "held_out_pairs"]}
_REAL_COLUMNS = {"attraction": ["attraction"], "nodes": PLACEMENTS, "decoder": REAL_COLUMNS}


def detail_table(subject: Subject, name: str, labels: pd.DataFrame) -> pd.DataFrame:
    """The "attraction", "nodes" or "decoder" table. It has no rows if the vectors could not be scored."""
    if subject.obstacle:
        kinds = {"str": _TEXT_COLUMNS, "int32": _WHOLE_COLUMNS, "float64": _REAL_COLUMNS}
        return pd.DataFrame(
            {column: pd.Series(dtype=kind) for kind, columns in kinds.items() for column in columns[name]}
        )
    found, targets, network = subject.attraction, subject.classes.targets, subject.classes.network
    if name == "attraction":
        target, order, strength = np.nonzero(np.isfinite(found.values))
        return pd.DataFrame(
            {
                "id": network.ids[targets[target]],
                "order": np.array(ORDERS)[order],
                "class": np.array([f"W{number}" for number in range(CLASSES)])[strength],
                "neighbours": found.neighbours[target, order, strength],
                "attraction": found.values[target, order, strength],
            }
        )
    if name == "nodes":
        placement = pd.DataFrame(found.placement, columns=[f"placement_{order}" for order in ORDERS])
        nodes = labels_of(network.ids[targets], labels).assign(degree=network.degrees[targets])
        return nodes.assign(placement=placement.mean(axis=1)).join(placement)
    return fit_decoder(subject.classes, subject.distances, subject.settings.seed)


def decoder_with_fresh(own: Subject, fresh: Subject) -> pd.DataFrame:
    """The decoder's table, with each share also as it is on fresh baskets."""
    bands = detail_table(own, "decoder", pd.DataFrame())
    shared = np.flatnonzero(are_among(own.classes.network.ids, fresh.classes.network.ids))
    if own.obstacle or fresh.obstacle or len(shared) < 2:
        return bands
    on_fresh = fit_decoder(fresh.classes, fresh.distances, fresh.settings.seed)
    return bands.join(fresh_shares(bands, own.distances.permuted(shared), on_fresh).add_suffix("_fresh"))


def summarise_nodes(nodes: pd.DataFrame) -> pd.DataFrame:
    """Mean placement per fifth of the nodes by degree, then per group, worst group first."""
    degree = nodes["degree"]
    cuts = degree.quantile(np.arange(1, _DEGREE_BANDS) / _DEGREE_BANDS)
    by_band = nodes.groupby(np.searchsorted(cuts, degree))
    bands = [
        f"{low}" if low == high else f"{low}–{high}"
        for low, high in by_band["degree"].agg(["min", "max"]).values
    ]
    by_degree = by_band[PLACEMENTS].mean().assign(by="degree", value=bands, nodes=by_band.size())
    groups = nodes.drop(columns="group").merge(group_pairs(nodes), on="id").groupby("group")
    by_group = groups[PLACEMENTS].mean().assign(by="group", nodes=groups.size()).sort_values("placement")
    summary = pd.concat([by_degree, by_group.assign(value=by_group.index)], ignore_index=True)
    return summary[["by", "value", "nodes", *PLACEMENTS]].astype({"value": "str"})
