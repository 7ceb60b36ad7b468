"""Scores with chosen values, ranked by the real comparison code."""

import json

import numpy as np
import pandas as pd

from hopscope.measures import registry
from hopscope.measures.interpretability.cautions import cautions_of
from hopscope.measures.interpretability.chance import Chance
from hopscope.measures.settings import CEILING
from hopscope.uses.reading.results import rank_models

HOSTILE = ["<script>", "$x_1$", "=1+1", "a|b", "50%_&", "</script><img src=x>", "東京"]
LONG_NAMES = [f"embeddings_of_the_whole_catalogue_{part}_trained_on_the_first_quarter" for part in "ab"]


def run(model, scores, *, chance=0.2, monotonicity=0.9, placement=None, resamples=200, **changes):
    """The rows of one score job. `scores` is I for S, P and H, or one I for all. Placement follows it."""
    noise = np.random.default_rng(list(model.encode())).normal(0, 0.005, resamples)
    rows = []
    for order, score, direction in zip("SPH", np.resize(scores, 3), np.resize(monotonicity, 3), strict=True):
        adjusted, permuted = (score - chance) / (CEILING - chance), 3 * (not np.isnan(chance))
        placed = placement or (score - np.nan_to_num(chance)) / (CEILING - np.nan_to_num(chance)) * direction
        row = (
            {"dataset": "toy", "model": model, "params": "{}", "point": "", "seed": 0, "distance": "cosine"}
            | {"order": order, "I": score, "I_std": 0.1, "significant": True, "I_replicates": score + noise}
            | {"I_chance": chance, "I_adjusted": adjusted, "monotonicity": direction, "node_share": 1.0}
            | {"placement": placed, "placement_replicates": placed + noise, "permutations": permuted}
            | {"MAP": 0.5, "MAP_chance": 0.01, "MAP_replicates": 0.5 + noise, "rank_correlation": np.nan}
            | {"targets": 2000, "sampled": False, "missing_vectors": 0, "nodes": 2000, "method": "file"}
            | {
                "I_chance_std": 0.001 if permuted else np.nan,
                **{f"targets_W{strength}": 2000 for strength in range(5)},
            }
            | {"reason": "The network has no such pairs." if np.isnan(score) else ""}
            | changes
        )
        row.setdefault("node_set", str(row["nodes"]))
        levels = Chance(
            score, placed, (chance - 0.001, chance, chance + 0.001)[:permuted], (0.001,) * permuted
        )
        found = {one.code: one.figures for one in cautions_of(order, row, levels, [])}
        rows.append(row | {"cautions": list(found), "caution_figures": json.dumps(found)})
    return rows


def ranked(*runs, select_by="merit"):
    return rank_models(pd.DataFrame([row for rows in runs for row in rows]), registry.columns()[select_by])
