"""One model's training: giving it what it declares, and lining its vectors up with the network."""

import logging
import os
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import are_among
from hopscope.core.vectors import Vectors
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
    from hopscope.io.vectors.matching import match
    from hopscope.io.vectors.objects import as_vectors
    from hopscope.io.vectors.sides import named_by_side

    vectors = as_vectors(trained.vectors, source=trained.source)
    if vectors.ids is None and "vectors" not in params.needs:
        if len(vectors.values) != len(network.ids):
            raise InputError(
                f"{vectors.source} has {len(vectors.values):,} rows for {len(network.ids):,} nodes. "
                "Return one row per row of the adjacency matrix."
            )
        vectors = replace(vectors, ids=network.ids)
    vectors = named_by_side(network, vectors)
    matched = match(network, vectors, allow_missing=allow_missing or trained.allow_missing, filtered=True)
    for note in matched.notes:
        logging.getLogger(__name__).warning(note)
    if vectors.ids is None:
        return Embedding(matched.values)
    extra = ~are_among(vectors.ids, network.ids)
    return Embedding(
        np.vstack([matched.values, vectors.values[extra]]), ids=np.append(network.ids, vectors.ids[extra])
    )


def _network_first(trained: Embedding, nodes: np.ndarray) -> Embedding:
    ids = pd.Index(trained.ids, dtype=object)
    rows = np.append(ids.get_indexer(nodes), np.flatnonzero(~are_among(ids, nodes)))
    return replace(trained, vectors=trained.vectors[rows], ids=ids.to_numpy(object)[rows])
