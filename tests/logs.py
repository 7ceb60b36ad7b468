"""Real logs with periods, real embeddings of them, and changes to them whose effect is known."""

from functools import cache

import numpy as np
import pandas as pd

from hopscope.measures.diversity.references import network_of
from hopscope.models.base import Training
from hopscope.models.matrices import deepwalk_mf, svd
from tests.datasets import SHARED
from tests.rows import as_interactions

DATA = SHARED / "data"


@cache
def movielens():
    """Ratings by year. A basket is a user's day."""
    log = pd.read_csv(DATA / "movielens/ratings.csv", names=["user", "item", "rating", "time"], header=0)
    basket = log["user"] * 100_000 + log["time"] // 86_400
    return log.assign(period=pd.to_datetime(log["time"], unit="s").dt.year, basket=basket)


@cache
def movietweetings():
    """Ratings by week. A basket is a user."""
    log = pd.read_csv(DATA / "movietweetings/ratings.dat", sep=":", header=None, usecols=[0, 2, 6])
    log.columns = ["user", "item", "time"]
    return log.assign(period=(log["time"] - log["time"].min()) // (7 * 86_400), basket=log["user"])


def embeddings_of(rows):
    """Two factorisations of the network of `rows`, without its baskets of over 200 items."""
    rows = rows[rows.groupby("basket")["item"].transform("size") <= 200]
    network = network_of(as_interactions(rows[["basket", "item"]], "plays"), seed=0)
    return {
        name: pd.DataFrame(
            model.embed(Training(network, seed=0), model.Params(dimensions=32)).vectors, network.ids
        )
        for name, model in {"svd": svd, "deepwalk_mf": deepwalk_mf}.items()
    }


def without_taste(log, seed, chosen=None):
    """Items shuffled within each period, or among its `chosen` rows. What a period offers stays."""
    random, items = np.random.default_rng(seed), log["item"].to_numpy(copy=True)
    for rows in log.groupby("period").indices.values():
        rows = rows if chosen is None else rows[chosen[rows]]
        items[rows] = random.permutation(items[rows])
    return log.assign(item=items)


def narrowing(log, seed):
    """Own choices narrow over time: in the earlier half of the periods, a third of the rows are shuffled."""
    early = log["period"].to_numpy() < np.median(log["period"].unique())
    return without_taste(log, seed, early & (np.random.default_rng([seed, 1]).random(len(log)) < 1 / 3))


@cache
def radio():
    """The playlists' rows, and each artist's genre."""
    rows = pd.read_csv(DATA / "radio/playlists.csv.gz", dtype=str, keep_default_na=False, usecols=[0, 2])
    genres = pd.read_csv(DATA / "radio/artists.csv", index_col=0, keep_default_na=False)["genre"]
    rows.columns = ["basket", "item"]
    return rows[rows["item"] != ""], genres[genres != ""]


def radio_hits_and_tail(seed, items, playlists=300):
    """Two groups whose genres are those of real playlists, filled from each genre's top tenth or its tail."""
    random, (rows, genres) = np.random.default_rng(seed), radio()
    rows = rows.assign(genre=rows["item"].map(genres)).dropna()
    sizes = rows["basket"].value_counts()
    chosen = random.choice(sizes.index[sizes.between(10, 60)].sort_values(), 2 * playlists, replace=False)
    group = pd.Series(np.repeat(["hits", "tail"], playlists), chosen, name="group")
    plays = rows[rows["basket"].isin(chosen)].copy()
    for (name, genre), own in plays.groupby([plays["basket"].map(group), "genre"]):
        artists = rows["item"][rows["genre"] == genre].value_counts().index.intersection(items, sort=False)
        offered = artists[: len(artists) // 10 + 1] if name == "hits" else artists[len(artists) // 2 :]
        plays.loc[own.index, "item"] = random.choice(offered, len(own))
    return plays[["basket", "item"]], group
