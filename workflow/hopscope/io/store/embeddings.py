"""Embeddings as npz. A row of NaN marks a node that has no vector."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from hopscope.core.vectors import Vectors
from hopscope.io.store.files import load_arrays, save_arrays
from hopscope.models.base import Embedding


def save_embedding(path: str | Path, nodes: np.ndarray, embedding: Embedding) -> None:
    """Store an embedding. Rows past the `nodes` lie apart, so that `vectors` lines up with the network."""
    count, arrays = len(nodes), {"losses": np.array(embedding.losses)} if embedding.losses else {}
    if embedding.ids is not None and len(embedding.ids) > count:
        arrays |= {"extra_ids": embedding.ids[count:].astype(str), "extra_vectors": embedding.vectors[count:]}
    if embedding.notes:
        arrays["notes"] = np.array(embedding.notes, str)
    if embedding.weights is not None:
        arrays["query_weights"] = embedding.weights
    if embedding.text_ids is not None:
        arrays["text_ids"] = embedding.text_ids.astype(str)
    if embedding.chosen:
        arrays["chosen"] = np.array(json.dumps(embedding.chosen))
    if (users := embedding.users) is not None:
        arrays["user_vectors"] = users.values
        arrays |= {} if users.ids is None else {"user_ids": users.ids.astype(str)}
    save_arrays(path, ids=nodes.astype(str), vectors=embedding.vectors[:count], **arrays)


def stored_vectors(stored: dict[str, np.ndarray], source: str) -> Vectors:
    """The vectors among a stored embedding's arrays, in the network or not."""
    values, ids = (
        np.concatenate([stored[name], stored.get(f"extra_{name}", stored[name][:0])])
        for name in ("vectors", "ids")
    )
    has_vector = ~np.isnan(values).all(axis=1)
    weights = stored["query_weights"][has_vector] if "query_weights" in stored else None
    text_ids = stored["text_ids"].astype(object) if "text_ids" in stored else None
    return Vectors(
        values[has_vector], ids[has_vector].astype(object), source, weights=weights, text_ids=text_ids
    )


def load_all_vectors(path: str | Path) -> Vectors:
    """Every vector that there is, in the network or not."""
    stored = load_arrays(path)
    return replace(stored_vectors(stored, str(path)), notes=tuple(map(str, stored.get("notes", ()))))


def load_user_vectors(path: str | Path) -> Vectors | None:
    """The user vectors that a model brought, if it did."""
    with np.load(path) as stored:
        if "user_vectors" not in stored:
            return None
        ids = stored["user_ids"].astype(object) if "user_ids" in stored else None
        return Vectors(stored["user_vectors"], ids, f"The user vectors in {path}")
