"""Synthetic listeners whose breadth is known."""

from functools import cache

import numpy as np
import pandas as pd

from hopscope.measures.diversity.references import network_of
from hopscope.models.base import Training
from hopscope.models.matrices import deepwalk_mf, svd
from tests.rows import as_interactions

GENRES, PER_GENRE = 8, 30
ITEMS = [f"i{number}" for number in range(GENRES * PER_GENRE)]
GROUPS = pd.Series(np.arange(len(ITEMS)) // PER_GENRE, ITEMS)
_POPULARITY = 1 / np.arange(1, PER_GENRE + 1)


def listen(breadth, plays, seed=0):
    """Each user has a home genre, and leaves it for any genre with the probability `breadth[user]`."""
    random = np.random.default_rng(seed)
    user = np.repeat(np.arange(len(breadth)), plays)
    home = random.integers(GENRES, size=len(breadth))[user]
    genre = np.where(random.random(len(user)) < breadth[user], random.integers(GENRES, size=len(user)), home)
    item = genre * PER_GENRE + random.choice(PER_GENRE, len(user), p=_POPULARITY / _POPULARITY.sum())
    return pd.DataFrame({"user": user, "item": pd.Categorical.from_codes(item, ITEMS)})


def two_groups(seed, *, extra_breadth=0.0, times_the_plays=1, users=100):
    """The plays, and the users' attributes. Group b differs from a as the keywords say."""
    second = np.arange(2 * users) >= users
    breadth = np.random.default_rng([seed, 1]).uniform(0.05, 0.6, 2 * users) + extra_breadth * second
    plays = listen(breadth, np.where(second, 40 * times_the_plays, 40), seed)
    return plays, pd.DataFrame({"user": np.arange(2 * users), "group": np.where(second, "b", "a")})


@cache
def trained():
    """Real embeddings, of other listeners' plays."""
    network = network_of(as_interactions(listen(np.full(2000, 0.2), 15, seed=1000), "plays"), seed=0)
    models = {"svd": (svd, 16), "svd_wide": (svd, 64), "deepwalk_mf": (deepwalk_mf, 16)}
    return {
        name: pd.DataFrame(
            model.embed(Training(network, seed=0), model.Params(dimensions=dimensions)).vectors, network.ids
        )
        for name, (model, dimensions) in models.items()
    }


def noise(seed, dimensions=32):
    return pd.DataFrame(np.random.default_rng(seed).standard_normal((len(ITEMS), dimensions)), ITEMS)


def shuffled(vectors, seed):
    return vectors.set_axis(np.random.default_rng(seed).permutation(vectors.index))


def hits_and_tail(seed, users=100):
    """Two groups with the same mix of genres, of which one plays each genre's hits and the other its tail.

    The embeddings crowd the hits of all genres together, as those trained on co-occurrence often do.
    """
    plays, by = two_groups(seed, users=users)
    codes, random = plays["item"].cat.codes.to_numpy(np.int64), np.random.default_rng(seed)
    rank = np.where(plays["user"] < users, *random.integers([[0], [5]], [[5], [PER_GENRE]], (2, len(plays))))
    plays["item"] = pd.Categorical.from_codes(codes - codes % PER_GENRE + rank, ITEMS)
    is_hit = pd.Series(np.arange(len(ITEMS)) % PER_GENRE < 5, ITEMS)
    crowded = {
        name: own.div(np.linalg.norm(own, axis=1), axis=0).assign(hit=1.0 * is_hit)
        for name, own in trained().items()
    }
    return plays, by.replace({"group": {"a": "hits", "b": "tail"}}), crowded
