"""The properties of a network that Table 1 shows."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from hopscope.data.paths import connectivity
from hopscope.proximity.classes import Proximities
from hopscope.proximity.settings import CLASSES, ORDERS


def network_properties(classes: Proximities, gamma: int | None, unfiltered_modularity: float) -> pd.DataFrame:
    """The table of a network's properties, with one row per order."""
    return pd.DataFrame(
        {
            "order": ORDERS,
            "nodes": len(classes.network.ids),
            "edges": classes.edges,
            "gamma": pd.array([gamma] * len(ORDERS), dtype="Int64"),
            "Q": [unfiltered_modularity, np.nan, np.nan],
            "Q_gamma": classes.modularity,
            **{f"W{strength}": classes.class_means[:, strength - 1] for strength in range(1, CLASSES)},
            **asdict(connectivity(classes.network.adjacency, seed=0)),
            "S_P_correlation": classes.correlation,
            "targets": len(classes.targets),
            "sampled": classes.sampled,
        }
    )
