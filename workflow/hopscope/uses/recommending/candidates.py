"""Every way in which one model is queried: by its item vectors, its user vectors or its own lists."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.vectors import Vectors
from hopscope.io.vectors.items import item_vectors
from hopscope.io.vectors.users import user_vectors
from hopscope.measures.retrieval.embeddings import retrieve
from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.retrieval.settings import RetrievalSettings
from hopscope.measures.settings import Distance


def rank_vectors(
    queries: Queries,
    name: str,
    items: Vectors,
    users: Vectors | None,
    settings: RetrievalSettings,
    distances: Sequence[Distance],
    user_distances: Sequence[Distance] = ("dot",),
) -> pd.DataFrame:
    """The results of one embedding. Its `users` are served by dot, or else by their first distance."""
    ids, values = item_vectors(queries, items)
    results = []
    if users is not None:
        if np.array_equal(users.values, items.values):
            raise InputError(f"{users.source}: these are the item vectors again. Give the users' own.")
        own = user_vectors(queries, users)
        fixed = settings.model_copy(update={"prior": 0.0}) if settings.prior == "auto" else settings
        served = "dot" if "dot" in user_distances else user_distances[0]
        results += [
            retrieve(queries, ids, values, distance, fixed, own).assign(served=distance == served)
            for distance in dict.fromkeys(user_distances)
        ]
    if users is None or settings.query != "user":
        by_items = settings.model_copy(update={"query": "last" if settings.query == "last" else "mean"})
        results += [
            retrieve(queries, ids, values, distance, by_items).assign(served=False)
            for distance in dict.fromkeys(distances)
        ]
    return pd.concat(results, ignore_index=True)
