"""One model's training: giving it what it declares, and lining its vectors up with the network."""

import os
from dataclasses import replace
from typing import Any

import numpy as np

from hopscope.core.errors import InputError
from hopscope.core.ids import are_among
from hopscope.core.vectors import Vectors
from hopscope.io.vectors.matching import match, positions
from hopscope.models import registry
from hopscope.models.base import Embedding, ModelParams, Training


def read_model_files(params: Any, files: list[str]) -> Vectors:
    from hopscope.io.vectors.readers import read_vectors

    parts, ids = (files[:-1], files[-1]) if params.ids else (files, None)
    return read_vectors(os.path.commonpath(parts), params, id_column=params.id_column, ids_path=ids)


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
    return replace(trained, vectors=trained.vectors[rows], ids=ids[rows])
