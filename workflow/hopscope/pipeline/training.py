"""One model's training: giving it what it declares, and lining its vectors up with the network."""

import os
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from hopscope.config.datasets import Features
from hopscope.core.errors import InputError
from hopscope.core.ids import are_among
from hopscope.core.network import Network
from hopscope.core.notes import tell
from hopscope.core.vectors import Vectors
from hopscope.io.vectors.matching import align, match
from hopscope.models import registry
from hopscope.models.base import Embedding, ModelParams, Training, spelled_params


def read_model_files(params: Any, dataset: str, files: list[str]) -> tuple[Vectors, Vectors | None]:
    """A `file` model's item vectors and any user vectors. `files` are its `input_files`."""
    from hopscope.io.vectors.readers import read_vectors
    from hopscope.io.vectors.users import named_users, own_users, read_item_vectors, read_user_vectors

    parts = defaultdict(list)
    for key, file in zip(params.input_files(dataset), files, strict=True):
        parts[key.partition(".")[0]].append(file)
    paths = {key: os.path.commonpath(own) for key, own in parts.items()}
    own = None if params.side in ("user", "both") else own_users(paths["path"], params, paths["path"])
    read = read_item_vectors if params.users or (own and not params.side) else read_vectors
    items = read(paths["path"], params, id_column=params.id_column, ids_path=paths.get("ids"))
    if "users" not in paths:
        return items, named_users(own, "ids" in paths, params.path)
    return items, read_user_vectors(paths["users"], params, ids_path=paths.get("user_ids"))


def read_features(files: list[Path], source: Features, network: Network) -> Vectors:
    """Rows without ids belong to the nodes as they do in a file of vectors."""
    from hopscope.io.vectors.readers import read_vectors

    features = read_vectors(os.path.commonpath(files), source, id_column=source.id_column)
    return match(network, features).as_vectors(network.ids) if features.ids is None else features


def train(method: str, params: ModelParams, training: Training, *, allow_missing: bool = False) -> Embedding:
    """A row per node, in the network's order, and then one for each other item that the model knows."""
    network, trained = training.network, registry.embed(method, training, params)
    if isinstance(trained, Embedding):
        if trained.chosen:
            trained = replace(trained, notes=(f"Tuning chose {spelled_params(trained.chosen)}.",))
        return trained if trained.ids is None else _network_first(trained, network.ids)
    vectors = _named(trained.vectors, trained.ids, trained.source)
    matched = match(network, vectors, allow_missing=allow_missing or trained.allow_missing, filtered=True)
    if vectors.ids is None and not network.is_bipartite:
        return Embedding(matched.values, notes=matched.notes)
    users = None
    if trained.users is not None:
        users = _named(trained.users, trained.user_ids, f"{trained.source}, for users")
    return Embedding(
        np.vstack([matched.values, matched.outside.values]),
        ids=np.append(network.ids, np.asarray(matched.outside.ids)),
        notes=matched.notes,
        # Without baskets or arcs, a second row for each node is no user's.
        users=None if users is None or users.ids is None else users,
    )


def _named(returned: object, ids: np.ndarray | None, source: str) -> Vectors:
    """Vectors in any form. Rows without ids of their own get `ids`."""
    from hopscope.io.vectors.objects import as_vectors

    vectors = as_vectors(returned, source=source)
    if vectors.ids is not None or ids is None:
        return vectors
    if len(vectors.values) != len(ids):
        raise InputError(
            f"{source} has {len(vectors.values):,} rows, and needs {len(ids):,}. Return a row for each "
            "of `items` if the function takes `baskets`, or else for each node, and then any user vectors."
        )
    return replace(vectors, ids=ids)


def train_on_half(method: str, params: ModelParams, training: Training) -> Embedding:
    """As `train`, in no more dimensions than the half has nodes. A model that refuses it gets no vectors."""
    nodes, dimensions = len(training.network.ids), getattr(params, "dimensions", None)
    if isinstance(dimensions, int) and dimensions > nodes:
        params = params.model_copy(update={"dimensions": nodes})
    try:
        return train(method, params, training, allow_missing=True)
    except InputError as error:
        tell(str(error))
        return Embedding(np.full((nodes, 1), np.nan))


def _network_first(trained: Embedding, nodes: np.ndarray) -> Embedding:
    """A node that the model has no vector for gets a row of NaN."""
    own = np.asarray(trained.ids, object)
    ids = np.append(nodes, own[~are_among(own, nodes)])
    values, rows, _ = align(ids, Vectors(trained.vectors, own, "The model"))
    weights = None if trained.weights is None else trained.weights[rows]
    return replace(trained, vectors=values, ids=ids, weights=weights)
