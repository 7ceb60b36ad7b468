"""What the tests and the benchmarks of the reading verdict share: junk vectors, and a check of pairs."""

import numpy as np
import pandas as pd

from hopscope.comparison.margins import holds
from hopscope.measures.score import score_vectors
from hopscope.measures.settings import ScoreSettings
from hopscope.uses.reading.differences import margin_between, over_orders, over_seeds
from hopscope.uses.reading.merit import with_merit
from hopscope.uses.reading.results import rank_models


def degree_vectors(degrees, arc=np.pi / 2):
    """The points (cos t, sin t), with t the logarithm of the degree, scaled to the `arc`."""
    logs = np.log(degrees)
    angles = arc * (logs - logs.min()) / np.ptp(logs)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def smoothed_noise(network, seed, dimensions=64):
    """Random vectors averaged twice over neighbourhoods, as random projections do."""
    steps = network.adjacency / network.adjacency.sum(axis=1)[:, None]
    return steps @ (steps @ np.random.default_rng(seed).standard_normal((len(network.ids), dimensions)))


def scored(classes, embeddings, distance="cosine", **settings):
    run = {"dataset": "graph", "params": "{}", "point": "", "seed": 0, "method": "file"}
    tables = (
        score_vectors(classes, vectors, distance, ScoreSettings(**settings))[0].assign(model=name, **run)
        for name, vectors in embeddings.items()
    )
    return pd.concat(tables, ignore_index=True)


def changed_pairs(scores, pairs):
    """The `pairs` of models that compare otherwise among all the `scores` than on their own."""
    among_all = rank_models(scores)
    changed = []
    for pair in pairs:
        own = scores[scores["model"].isin(pair)]
        alone = rank_models(own)
        same = all(
            _of_pair(getattr(alone, table), pair).equals(_of_pair(getattr(among_all, table), pair))
            for table in ("comparisons", "summary")
        )
        same &= _lead(own, pair) == _lead(scores, pair)
        first, second = alone.decision, among_all.decision
        if second.pick and second.pick.model in pair and own["node_set"].nunique() == 1:
            same &= [(one.model, one.lead) for one in first.ranked] == [
                (one.model, one.lead) for one in second.ranked if one.model in pair
            ]
        if not same:
            changed.append(pair)
    return changed


def _of_pair(table, pair):
    rows = table[table.filter(["model", "other_model"]).isin(pair).all(axis=1)]
    if "merit" in rows:  # the summary, whose other columns say who leads the whole field
        rows = rows.filter(regex="^(model|order|decided_by|merit|overall(_low|_high)?$)")
    return rows.astype(str).sort_values(list(rows.columns)).reset_index(drop=True)


def _lead(scores, pair):
    """The verdict's difference between the pair, its margin, and whether it holds."""
    embeddings = over_orders(over_seeds(with_merit(scores)))
    one, other = (next(row for row in embeddings if row["model"] == model) for model in pair)
    gap, margin = one["merit"] - other["merit"], margin_between(one, other, "merit")
    return str((gap, margin, holds(gap, margin)))
