"""Sparse matrices with named rows or columns, as npz files that `scipy.sparse.load_npz` opens too."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from hopscope.core.network import Network
from hopscope.data.baskets import Baskets, all_baskets
from hopscope.data.halves import Replicability
from hopscope.io.store.files import load_arrays, load_record, save_arrays
from hopscope.io.store.interactions import load_interactions


def save_matrix(path: str | Path, matrix: sparse.csr_array, ids: np.ndarray, **extras: Any) -> None:
    layout = {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr, "shape": matrix.shape}
    save_arrays(path, format=b"csr", _is_array=True, **layout, ids=ids.astype(str), **extras)


def load_matrix(path: str | Path) -> tuple[sparse.csr_array, np.ndarray, dict[str, np.ndarray]]:
    """The matrix, its ids, and everything else that was stored."""
    stored = load_arrays(path)
    layout = stored.pop("data"), stored.pop("indices"), stored.pop("indptr")
    return (
        sparse.csr_array(layout, shape=tuple(stored.pop("shape"))),
        stored.pop("ids").astype(object),
        stored,
    )


def save_network(path: str | Path, network: Network, **extras: Any) -> None:
    listed = {} if network.listed_ids is None else {"listed_ids": network.listed_ids.astype(str)}
    if network.arcs is not None:
        arcs = network.arcs.tocoo()
        extras |= {"arc_ends": np.stack(arcs.coords), "arc_weights": arcs.data}
    save_matrix(
        path, network.adjacency, network.ids, numbered_nodes=network.matrix_rows or 0, **listed, **extras
    )


def load_network(path: str | Path) -> Network:
    adjacency, ids, stored = load_matrix(path)
    listed = stored["listed_ids"].astype(object) if "listed_ids" in stored else None
    arcs = None
    if "arc_ends" in stored:
        arcs = sparse.csr_array((stored["arc_weights"], tuple(stored["arc_ends"])), shape=adjacency.shape)
    numbered = int(stored["numbered_nodes"]) or None
    return Network(ids, adjacency, matrix_rows=numbered, listed_ids=listed, arcs=arcs)


def save_baskets(path: str | Path, baskets: Baskets, item_rows: np.ndarray) -> None:
    """`item_rows` counts each item's rows before any filter."""
    save_matrix(
        path,
        baskets.contents,
        baskets.items,
        weights=baskets.weights,
        numbers=baskets.numbers,
        item_rows=item_rows,
        largest_keys=np.array(baskets.largest_keys, str),
        **({} if baskets.times is None else {"times": baskets.times}),
    )


def load_baskets(path: str | Path) -> Baskets:
    contents, items, stored = load_matrix(path)
    largest_keys = tuple(map(str, stored.get("largest_keys", ())))
    times = stored["times"] if "times" in stored else _times_of_rows(Path(path), stored["numbers"])
    return Baskets(items, contents, stored["weights"], stored["numbers"], largest_keys, times)


def _times_of_rows(path: Path, numbers: np.ndarray) -> np.ndarray | None:
    """Up to format 3 baskets kept no times, which the rows that they were made from may have."""
    (name, _, part), results = path.parent.name.partition("+"), path.parent.parent.parent
    rows = results / (f"splits/{name}/train.npz" if "train" in part else f"datasets/{name}/interactions.npz")
    if not rows.exists():
        return None
    with np.load(path) as own, np.load(rows) as origin:
        if own["format_version"] > 3 or "time" not in origin:
            return None
    baskets = all_baskets(load_interactions(rows))
    return baskets.only(np.isin(baskets.numbers, numbers)).times


def load_replicability(path: str | Path) -> Replicability:
    return Replicability(**load_record(path)["replicability"])
