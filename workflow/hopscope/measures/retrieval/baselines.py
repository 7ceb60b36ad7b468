"""Recommenders that need no embedding, and are hard to beat."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.linalg import lapack

from hopscope.core.compute import kernel, map_in_threads, slices
from hopscope.core.errors import InputError
from hopscope.core.memory import require_memory
from hopscope.core.progress import progress
from hopscope.measures.retrieval.kernels import NEVER
from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.retrieval.ranking import Scorer, rank_catalogue
from hopscope.measures.retrieval.settings import Ease, ItemKnn, RetrievalSettings

_BLOCK_ENTRIES = 2**23


def retrieve_baselines(queries: Queries, settings: RetrievalSettings) -> pd.DataFrame:
    """The results of `rank_catalogue` for each baseline and its parameters, with `model` and `params`."""
    results, sees_one = [], settings.query == "last"
    grids = settings.baseline_grids(queries.graph, queries.repeats)
    trials = [(name, params) for name, grid in grids.items() for params in grid]
    members = queries.members(settings.query)
    sources = (queries.given - members if queries.graph else members)[:, queries.train_places]
    for name, params in progress(trials, "Trying the baselines' settings"):
        if name == "history":
            scorer, lacking = _history(queries), None
        else:
            scorer, lacking = _on_catalogue(queries, *_BUILDERS[name](queries, sources, params))
        ranked = rank_catalogue(queries, scorer, settings, lacking=lacking)
        labels = {"model": name, "params": params.model_dump_json(), "baseline": True}
        results.append(ranked.assign(**labels, query="last" if sees_one and name != "history" else ""))
        del scorer  # its matrix makes room for the next
    return pd.concat(results, ignore_index=True) if results else pd.DataFrame()


def _on_catalogue(queries: Queries, scorer: Scorer, reach: int) -> tuple[Scorer, np.ndarray]:
    """A scorer of train's items as one of the catalogue, where new items score 0, and the items it lacks."""
    columns = queries.train_columns
    if columns is None:
        return scorer, np.arange(reach, len(queries.counts))
    known = columns >= 0
    return lambda block: scorer(block).take(columns, axis=1) * known, np.flatnonzero(columns >= reach)


def _history(queries: Queries) -> Scorer:
    history = queries.history()[:, : len(queries.counts)]

    def scores(block: slice) -> np.ndarray:
        often = history[block].toarray()
        return np.where(often > 0, often, NEVER)

    return scores


def _popularity(queries: Queries, *_: object) -> tuple[Scorer, int]:
    counts = queries.train_counts.astype(np.float32)
    return lambda block: np.tile(counts, (block.stop - block.start, 1)), len(counts)


def _resource_allocation(queries: Queries, neighbours: sparse.csr_array, _: object) -> tuple[Scorer, int]:
    shares = sparse.diags_array(1 / queries.train_counts, dtype=np.float32) @ queries.train
    return _through(neighbours, shares), shares.shape[1]


def _item_knn(queries: Queries, given: sparse.csr_array, params: ItemKnn) -> tuple[Scorer, int]:
    size, roots = queries.train.shape[1], np.sqrt(queries.train_counts)
    holders = queries.train.T.tocsr()
    train = (holders.indptr, holders.indices), (queries.train.indptr, queries.train.indices)

    def nearest(block: slice) -> sparse.csr_array:
        kept = min(params.neighbours, size)
        parts = _nearest_items(block.start, block.stop, *train, roots, params.shrink, kept)
        return sparse.csr_array(parts, shape=(block.stop - block.start, size))

    similarities = sparse.vstack(list(map_in_threads(nearest, slices(size, 4096))), format="csr")
    return _through(given, similarities.T.tocsr()), size


def _through(sources: sparse.csr_array, weights: sparse.csr_array) -> Scorer:
    return lambda block: (sources[block] @ weights).toarray()


def _ease(queries: Queries, given: sparse.csr_array, params: Ease) -> tuple[Scorer, int]:
    """EASE (Steck 2019). With P = (XᵀX + λ)⁻¹, an item j scores −Σᵢ P[i, j] / P[j, j] over the given i ≠ j.

    With fewer baskets than items, λP = 1 − Xᵀ(XXᵀ + λ)⁻¹X needs only the smaller inverse.
    """
    baskets, size = queries.train.shape
    if baskets < size and baskets <= params.max_items:
        train, holders = queries.train, queries.train.T.tocsr()
        inverse = _inverse_gram(train, params.penalty)
        overlaps = np.concatenate(
            [holders[part].multiply(holders[part] @ inverse).sum(axis=1) for part in _blocks(size, baskets)]
        )

        def by_baskets(block: slice) -> np.ndarray:
            scores = ((given[block] @ holders).toarray() @ inverse) @ train
            askers, own = given[block].nonzero()
            scores[askers, own] -= overlaps[own]  # an item is no reason to offer itself
            return np.divide(scores, 1 - overlaps, order="C")

        return by_baskets, size

    reach = min(size, params.max_items)
    given = given[:, :reach]
    weights = _inverse_gram(queries.train[:, :reach].T.tocsr(), params.penalty)
    weights /= -weights.diagonal()
    np.fill_diagonal(weights, 0)
    return lambda block: np.pad(given[block] @ weights, ((0, 0), (0, size - reach))), reach


def _inverse_gram(rows: sparse.csr_array, penalty: float) -> np.ndarray:
    """(rows · rowsᵀ + penalty)⁻¹, made in place in one float32 matrix."""
    size, columns = rows.shape[0], rows.T.tocsr()
    require_memory(5 * size**2, f"EASE, with a matrix of {size:,} rows,", "Lower its `max_items`.")
    matrix = np.empty((size, size), np.float32)
    for part in _blocks(size, size):
        (rows[part] @ columns).toarray(out=matrix[part])
    matrix.flat[:: size + 1] += penalty
    _, failed = lapack.spotrf(matrix.T, overwrite_a=True, clean=False)
    if failed or lapack.spotri(matrix.T, overwrite_c=True)[1]:
        raise InputError(f"EASE cannot be solved with a `penalty` as low as {penalty:g}. Raise it.")
    for part in slices(size, 256):  # LAPACK filled the lower triangle
        matrix[: part.start, part] = matrix[part, : part.start].T
        matrix[part, part] = np.tril(matrix[part, part]) + np.tril(matrix[part, part], -1).T
    return matrix


def _blocks(rows: int, width: int) -> list[slice]:
    return slices(rows, max(1, _BLOCK_ENTRIES // width))


@kernel
def _nearest_items(
    start: int,
    stop: int,
    holders: tuple[np.ndarray, np.ndarray],
    contents: tuple[np.ndarray, np.ndarray],
    roots: np.ndarray,
    shrink: float,
    kept: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The CSR parts of these items' `kept` highest similarities to other items."""
    together, met = np.zeros(len(roots), np.int32), np.empty(len(roots), np.int32)
    values, items = np.empty((stop - start) * kept, np.float32), np.empty((stop - start) * kept, np.int32)
    ends, filled = np.zeros(stop - start + 1, np.int32), 0
    for item in range(start, stop):
        count = 0
        for basket in holders[1][holders[0][item] : holders[0][item + 1]]:
            for other in contents[1][contents[0][basket] : contents[0][basket + 1]]:
                if other != item:
                    if not together[other]:
                        met[count] = other
                        count += 1
                    together[other] += 1
        similarity = np.empty(count, np.float32)
        for place in range(count):
            similarity[place] = together[met[place]] / (roots[item] * roots[met[place]] + shrink)
            together[met[place]] = 0
        bits = similarity.view(np.int32)  # in the same order, since all are positive
        bar = 0  # becomes the lowest that is kept
        for bit in range(30 if count > kept else -1, -1, -1):
            if _count_from(bits, bar | 1 << bit) >= kept:
                bar |= 1 << bit
        ties = kept - _count_from(bits, bar + 1)
        for place in range(count):
            if bits[place] > bar or (bits[place] == bar and ties > 0):
                ties -= bits[place] == bar
                values[filled], items[filled] = similarity[place], met[place]
                filled += 1
        ends[item - start + 1] = filled
    return values[:filled].copy(), items[:filled].copy(), ends


@kernel
def _count_from(values: np.ndarray, lowest: int) -> int:
    count = 0
    for place in range(len(values)):
        count += values[place] >= lowest
    return count


# From the items that make each query, each gives a scorer of train's items, and how many of them it scores.
_BUILDERS: dict[str, Callable[[Queries, sparse.csr_array, Any], tuple[Scorer, int]]] = {
    "popularity": _popularity,
    "item_knn": _item_knn,
    "ease": _ease,
    "resource_allocation": _resource_allocation,
}
