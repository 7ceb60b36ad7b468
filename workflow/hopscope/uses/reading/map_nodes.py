"""What a map of an embedding shows: a sample of nodes, their places on a plane, and their nearest nodes."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from hopscope.core.ids import are_among
from hopscope.data.labels import labels_of
from hopscope.measures.distances import nearest_neighbours
from hopscope.measures.settings import Distance
from hopscope.measures.subject import Subject
from hopscope.proximity.classes import Proximities
from hopscope.proximity.relations import RELATION_OF_OUTCOME, RELATIONS, outcome_of_code

MAP_NODES = 3000
BEST_CONNECTED = 1000  # people search for the nodes that they know, which a uniform sample would mostly miss
_PERPLEXITY = 30


def are_users(ids: Iterable[str]) -> np.ndarray:
    """Which nodes are the users of a two-sided graph, whom no page names."""
    return np.asarray(pd.Index(ids, dtype="str").str.startswith("user:"))


def mapped_ids(classes: Proximities) -> np.ndarray:
    """The ids of the targets on the map: all of them, or the best connected and a sample of the rest."""
    network, targets = classes.network, classes.targets[~are_users(classes.network.ids[classes.targets])]
    by_degree = targets[np.argsort(-network.degrees[targets], kind="stable")]
    rest = np.random.default_rng(0).permutation(by_degree[BEST_CONNECTED:])
    return network.ids[np.concatenate([by_degree[:BEST_CONNECTED], rest])[:MAP_NODES]]


def map_table(subject: Subject, whole: Proximities, labels: pd.DataFrame) -> pd.DataFrame:
    """A row per mapped node, with its vector and its nearest of all nodes.

    The sample is drawn from the `whole` network's classes, so that every embedding has the same one.
    """
    classes, ids = subject.classes, subject.classes.network.ids
    rows = np.flatnonzero(are_among(ids[classes.targets], mapped_ids(whole)))
    nodes, listed = classes.targets[rows], np.flatnonzero(~are_users(ids))
    if subject.obstacle or not len(rows) or len(listed) < 2:
        return pd.DataFrame(columns=["id", "vector", "nearest_ids", "nearest_names", "relations"])
    distances = subject.distances if len(listed) == len(ids) else subject.distances.permuted(listed)
    near = listed[nearest_neighbours(distances, np.searchsorted(listed, nodes))]
    relations = np.array(RELATIONS, object)[RELATION_OF_OUTCOME[outcome_of_code()]]
    named, places = np.unique(near, return_inverse=True)
    return pd.DataFrame(
        {
            "id": pd.array(ids[nodes], "str"),
            "vector": list(
                (subject.vectors[nodes] / (np.abs(subject.vectors[nodes]).max() or 1)).astype(np.float32)
            ),
            "nearest_ids": list(ids[near]),
            "nearest_names": list(labels_of(ids[named], labels)["name"].to_numpy(object)[places]),
            "relations": list(relations[classes.codes[rows[:, None], near]]),
        }
    )


def lay_out(vectors: np.ndarray, distance: Distance) -> np.ndarray:
    """Each vector's x and y, from 0 to 1, by t-SNE. A dot product is no distance, so it goes by cosine."""
    if len(vectors) < 2:
        return np.full((len(vectors), 2), 0.5)
    from sklearn.manifold import TSNE  # it takes a second, which a score without a map should not wait for
    from sklearn.preprocessing import normalize

    points = vectors if distance == "euclidean" else normalize(vectors)
    # t-SNE starts from two principal components, which vectors on one line or at one point lack.
    noise = np.random.default_rng(0).normal(0, 1e-3 * (points.std(axis=0).max() or 1), (len(points), 2))
    perplexity = min(_PERPLEXITY, (len(points) - 1) / 3)
    with threadpool_limits(1):  # threads add up in another order, and t-SNE magnifies the difference
        layout = TSNE(perplexity=perplexity, max_iter=500, angle=0.8, random_state=0)
        places = layout.fit_transform(np.hstack([points, noise], dtype=np.float32)).astype(float)
    spans = np.ptp(places, axis=0)
    return (places - places.min(axis=0) - spans / 2) / (spans.max() or 1) + 0.5
