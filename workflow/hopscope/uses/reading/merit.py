"""Merit: one figure for each score, from 0 at chance to 1, by which embeddings are ranked.

A score's merit follows from its own row. Which measures make it up depends on the network, and never on an
embedding, so no embedding can change how two others compare, and no comparisons run in a circle.
"""

from typing import Any

import numpy as np
import pandas as pd

from hopscope.measures import registry
from hopscope.measures.base import Metric, Row
from hopscope.measures.interpretability.cautions import FEW_NODES
from hopscope.proximity.settings import CLASSES


def with_merit(scores: pd.DataFrame) -> pd.DataFrame:
    """The scores with `decided_by`, `merit`, its replicates, and its spread over the permutations."""
    return scores.assign(**pd.DataFrame(map(_merit, scores.to_dict("records")), scores.index))


def most_merit(placement: Any) -> Any:
    """The merit that I can earn beside this placement: 0 at 0, and 1 only at 1.

    I is high whenever the classes differ, even the wrong way round, and it saturates before placement does.
    """
    return 1 - (1 - np.maximum(placement, 0)) ** 2


def _merit(row: Row) -> dict[str, Any]:
    main, deciding = registry.headline(), _deciding(row)
    if not deciding:
        figures, chance_std = np.full(1 + len(row[f"{main.name}_replicates"]), np.nan), np.nan
    elif deciding == [main]:
        figures = _from_chance(row, main)
        chance_std = row["I_chance_std"] * (1 - figures[0]) / _room(row, main)
        most = most_merit(np.append(row["placement"], row["placement_replicates"]))
        figures, chance_std = (
            np.where(most < figures, most, figures),
            0 if most[0] < figures[0] else chance_std,
        )
    else:
        figures, chance_std = np.mean([_from_chance(row, column) for column in deciding], axis=0), 0
    return {
        "decided_by": " and ".join(column.name for column in deciding),
        "merit": figures[0],
        "merit_replicates": figures[1:],
        "merit_chance_std": float(chance_std),
    }


def _deciding(row: Row) -> list[Metric]:
    """The headline score, if most nodes count for it and ties differ in strength; else its stand-ins."""
    classes = sum(row[f"targets_W{strength}"] > 0 for strength in range(CLASSES))
    if row["node_share"] >= FEW_NODES and classes > 2 and pd.notna(row["I"]):
        return [registry.headline()]
    stand_ins = (column for column in registry.columns().values() if row["order"] in column.stands_in)
    return [column for column in stand_ins if pd.notna(row[column.name])]


def _from_chance(row: Row, column: Metric) -> np.ndarray:
    """A column's value, then its replicates, on the scale from its chance level to its upper limit."""
    values = np.append(row[column.name], row[f"{column.name}_replicates"])
    return (values - _chance(row, column)) / _room(row, column)


def _chance(row: Row, column: Metric) -> float:
    return np.nan_to_num(row[column.chance]) if column.chance else 0.0


def _room(row: Row, column: Metric) -> float:
    return max(column.limits[1] - _chance(row, column), 1e-9)
