"""Every way in which one embedding is queried: by its item vectors, and by user vectors."""

import json
from itertools import product

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import places_among
from hopscope.io.vectors.items import item_vectors, item_weights, vectors_of_users
from hopscope.io.vectors.users import user_vectors
from hopscope.measures.retrieval.embeddings import retrieve
from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.settings import Distance
from hopscope.models import registry
from hopscope.uses.recommending import RecommendingSettings
from hopscope.uses.recommending.leaks import finds_test_items
from hopscope.uses.values import Candidate, Key

_FROM_ELSEWHERE = ("file", "python")  # hopscope cannot know what these have read


def rank_candidate(queries: Queries, candidate: Candidate, settings: RecommendingSettings) -> pd.DataFrame:
    """The results of one embedding under its key's distance, and with any user vectors as they are served."""
    ids, values = item_vectors(queries, candidate.items)
    users, results = None, []
    askers = queries.every_node
    if candidate.users is not None and (queries.directed or not (queries.graph or queries.two_sided)):
        if np.array_equal(candidate.users.values, candidate.items.values):
            raise InputError(f"{candidate.users.source}: these are the item vectors again. Give the users'.")
        users = user_vectors(askers, candidate.users)
    elif settings.query == "user" or (settings.user_factors and settings.query != "last"):
        users = solved_users(askers, candidate.key, ids, values)
    if users is not None:
        fixed = settings.model_copy(update={"prior": 0.0}) if settings.prior == "auto" else settings
        served = "dot" if "dot" in settings.user_distance else settings.user_distance[0]
        results += [
            retrieve(queries, ids, values, distance, fixed, users).assign(served=distance == served)
            for distance in dict.fromkeys(settings.user_distance)
        ]
    if users is None or settings.query != "user":
        ways = ["node", "mean"] if queries.directed else ["last" if settings.query == "last" else "mean"]
        nodes, weights = vectors_of_users(queries, candidate.items), item_weights(queries, candidate.items)
        own: list[Distance] = [] if weights is None else ["dot"]
        for way, distance in product(ways, dict.fromkeys([candidate.key.distance, *own])):
            by_items = settings.model_copy(update={"query": way})
            found = retrieve(queries, ids, values, distance, by_items, nodes, weights)
            results.append(found.assign(served=distance in own and way != "node"))
    leak = "stale" if candidate.key.seen else ""
    if not leak and candidate.key.method in _FROM_ELSEWHERE:
        learned = candidate.items.learned(ids)
        leak = "finds_test_items" if finds_test_items(queries, ids[learned], values[learned]) else ""
    return pd.concat(results, ignore_index=True).assign(leak=leak)


def solved_users(queries: Queries, key: Key, ids: np.ndarray, values: np.ndarray) -> np.ndarray | None:
    """Each query's user vector from its given items, if the workflow trained a model that can solve one."""
    if key.method == "file" or (queries.graph and not queries.directed):
        return None
    params, present = registry.load(key.method).Params(**json.loads(key.params)), ~np.isnan(values[:, 0])
    given = queries.neighbours if queries.graph else queries.given
    return params.solved_users(values[present], given[:, places_among(ids[present], queries.items)])
