"""Diversity with no embedding: the same measures on the labels' groups, and on the network's own rows."""

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.ids import places_among
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.data.baskets import Baskets
from hopscope.data.build import filter_degrees, pairs_from_baskets
from hopscope.data.funnel import Funnel
from hopscope.data.settings import DegreeFilter
from hopscope.measures.diversity.chance import chance_test
from hopscope.measures.diversity.profiles import Profiles
from hopscope.measures.diversity.space import Space, rank_table
from hopscope.measures.diversity.values import diversity_values

MOST_PAIRS = 30_000_000
MOST_BASKET_ITEMS = 1000
_MOST_COLUMNS = 512


def reference_values(
    profiles: Profiles, owners: np.ndarray, rows: sparse.csr_array, seed: int
) -> pd.DataFrame | None:
    """The measures of `owners` with `rows` as the items' vectors, unless those are at chance."""
    random, plays = np.random.default_rng(seed), profiles.plays[owners]
    used = np.unique(plays.indices)
    used = used[np.diff(rows.indptr)[used] > 0]
    if len(used) < 2:
        return None
    space = Space.of(dense_rows(rows[used], random))
    plays = space.covered(plays[:, used])
    totals = plays.sum(axis=0, dtype=np.float64)
    if chance_test(plays, totals, space, random)["at_chance"]:
        return None
    return diversity_values(plays, space, rank_table(space, totals, random))


def network_rows(items: pd.Index, network: Network) -> sparse.csr_array:
    nodes = places_among(items, network.ids)
    kept = np.flatnonzero(nodes >= 0)
    shape = (len(items), len(network.ids))
    return sparse.csr_array((np.ones(len(kept)), (kept, nodes[kept])), shape=shape) @ network.adjacency


def network_of(interactions: Interactions, seed: int) -> Network | None:
    """The network with no degree filter, from as many baskets as MOST_PAIRS allows, if any pair recurs."""
    rows, random = interactions.rows, np.random.default_rng(seed)
    if "plays" in rows and not rows["plays"].all():
        interactions = interactions.subset(rows["plays"].to_numpy() > 0)
    counts = interactions.counts()
    order = random.permutation(counts.shape[0])
    sizes = np.minimum(np.diff(counts.indptr), MOST_BASKET_ITEMS).astype(np.int64)[order]
    kept = np.sort(order[np.cumsum(sizes * (sizes - 1) // 2) <= MOST_PAIRS])
    contents = counts[kept]
    for basket in np.flatnonzero(np.diff(contents.indptr) > MOST_BASKET_ITEMS):
        entries = np.arange(contents.indptr[basket], contents.indptr[basket + 1])
        contents.data[random.permutation(entries)[MOST_BASKET_ITEMS:]] = 0
    contents.eliminate_zeros()
    baskets, funnel = Baskets(interactions.ids("item"), contents, np.ones(len(kept)), kept), Funnel()
    try:
        pairs = pairs_from_baskets(baskets, 2, funnel)
    except InputError:
        return None
    return filter_degrees(pairs, DegreeFilter(degree_filter=False), funnel)[0]


def dense_rows(rows: sparse.csr_array, random: np.random.Generator) -> np.ndarray:
    """The rows as vectors. Wide ones are folded, which adds up to 0.04 of noise to a cosine, and no bias."""
    width = rows.shape[1]
    if width > _MOST_COLUMNS:
        places = (np.arange(width), random.permutation(width) % _MOST_COLUMNS)
        rows = rows @ sparse.csr_array((random.choice([-1.0, 1.0], width), places))
    return rows.astype(np.float32).toarray()
