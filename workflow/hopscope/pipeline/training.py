"""One model's training: giving it what it declares, and lining its vectors up with the network."""

import os
from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from hopscope.core.errors import InputError
from hopscope.core.ids import are_among
from hopscope.core.vectors import Vectors
from hopscope.io.vectors.matching import match, positions
from hopscope.models import registry
from hopscope.models.base import Embedding, ModelParams, Training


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


def train(method: str, params: ModelParams, training: Training, *, allow_missing: bool = False) -> Embedding:
    """A row per node, in the network's order, and then one for each other item that the model knows."""
    network, trained = training.network, registry.load(method).embed(training, params)
    if isinstance(trained, Embedding):
        return trained if trained.ids is None else _network_first(trained, network.ids)
    from hopscope.io.vectors.objects import as_vectors

    vectors = as_vectors(trained.vectors, source=trained.source)
    if vectors.ids is None and "vectors" not in params.needs:
        if len(vectors.values) != len(network.ids):
            raise InputError(
                f"{vectors.source} has {len(vectors.values):,} rows for {len(network.ids):,} nodes. "
                "Return one row per row of the adjacency matrix."
            )
        vectors = replace(vectors, ids=network.ids)
    matched = match(network, vectors, allow_missing=allow_missing or trained.allow_missing, filtered=True)
    if vectors.ids is None and not network.is_bipartite:
        return Embedding(matched.values, notes=matched.notes)
    outside = matched.outside
    ids = np.append(network.ids, np.asarray(outside.ids))
    return Embedding(np.vstack([matched.values, outside.values]), ids=ids, notes=matched.notes)


def _network_first(trained: Embedding, nodes: np.ndarray) -> Embedding:
    ids = np.asarray(trained.ids, object)
    rows = np.append(positions(nodes, ids), np.flatnonzero(~are_among(ids, nodes)))
    weights = None if trained.weights is None else trained.weights[rows]
    return replace(trained, vectors=trained.vectors[rows], ids=ids[rows], weights=weights)
