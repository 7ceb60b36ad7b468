"""An export as tables, and as the files that a server reads."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from hopscope.io.store.files import save_record, save_table
from hopscope.io.store.owned import owned_folder
from hopscope.uses.serving.exported import Exported
from hopscope.uses.serving.recipes import load_faiss


def item_frame(found: Exported) -> pd.DataFrame:
    """The items that have a vector, by id, in the order of the index."""
    kept = found.points.offerable
    return pd.DataFrame(
        found.points.items[kept], pd.Index(found.queries.catalogue[kept], dtype="str", name="id")
    )


def query_frame(found: Exported) -> pd.DataFrame:
    """The queries of the baskets that have one, by id."""
    kept = found.points.answerable
    return pd.DataFrame(
        found.points.queries[kept], pd.Index(found.queries.keys[kept], dtype="str", name="id")
    )


def save_export(
    folder: str | Path,
    found: Exported,
    top: pd.DataFrame | None = None,
    inputs: Iterable[str] = (),
    **about: Any,
) -> None:
    """Write the files, in the place of an earlier export's. `about` goes into the record."""
    points = found.points
    weights = None if points.weights is None else pd.Series(points.weights, found.queries.items)
    with owned_folder(folder, "export", inputs) as new:
        _save_vectors(new / "items.parquet", item_frame(found), weights)
        _save_vectors(new / "queries.parquet", query_frame(found))
        unoffered = pd.DataFrame(points.members, found.queries.items).iloc[len(points.items) :]
        if found.settings.query != "user" and unoffered.any(axis=None):
            _save_vectors(new / "unoffered.parquet", unoffered[unoffered.any(axis=1)], weights)
        if top is not None:
            save_table(new / "top.parquet", top)
        if found.index is not None:
            (new / "index.faiss").write_bytes(load_faiss().serialize_index(found.index).tobytes())
        save_record(new / "query.json", about | _record(found))


def _save_vectors(path: Path, frame: pd.DataFrame, weights: pd.Series | None = None) -> None:
    vectors = pa.FixedSizeListArray.from_arrays(frame.to_numpy().ravel(), frame.shape[1])
    columns = {"id": pa.array(frame.index, pa.string()), "vector": vectors}
    if weights is not None:
        columns["weight"] = pa.array(weights[frame.index].to_numpy())
    pq.write_table(pa.table(columns), path)


def _record(found: Exported) -> dict[str, Any]:
    """What a server needs to make a new basket's query."""
    settings, points, width = found.settings, found.points, found.dimensions
    mean = "mean" if points.weights is None else "mean, weighted by `weight`,"
    start = {
        "mean": f"q is the {mean} of the first {width} numbers of each distinct item's vector.",
        "last": f"q is the first {width} numbers of the vector of the basket's last item.",
        "node": f"q is the first {width} numbers of the node's own vector.",
        "user": "q is the user vector"
        + (", divided by `scale`, minus `origin`." if settings.distance == "euclidean" else "."),
    }
    steps, numbers = [start[settings.query]], dict[str, Any]()
    if found.alignment and settings.query == "user":
        steps.append("Multiply q, as a row, by the matrix `rotation`.")
        numbers["rotation"] = found.alignment.rotation.tolist()
    if settings.distance == "euclidean":
        steps.append("Append 1 to q.")
        numbers |= {"scale": float(points.scale), "origin": points.origin.tolist()}
    if found.covariance is not None:
        steps.append("Divide q by the square root of q · `covariance` · q, and then append 1.")
        numbers["covariance"] = found.covariance.tolist()
    steps.append(
        "Search by inner product"
        + ("." if found.queries.repeats else ", and drop the items that were given.")
    )
    record: dict[str, Any] = {"query": settings.query, "distance": settings.distance, "prior": settings.prior}
    record |= {"half_life": settings.days, "dimensions": width, "recipe": found.recipe and found.recipe.name}
    return record | {"steps": steps} | numbers
