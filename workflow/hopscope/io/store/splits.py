"""The held-out part of a dataset, as the queries that it gives, and the splits that came before."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from hopscope.io.store.files import load_record, save_record
from hopscope.io.store.interactions import load_interactions
from hopscope.io.store.networks import load_baskets, load_network
from hopscope.measures.retrieval.queries import Queries, basket_queries, edge_queries

_HISTORY = "history.json"  # no rule's output, since it must outlast the split that it describes


def load_queries(paths: Sequence[str]) -> Queries:
    """From the training baskets with the given and the wanted rows, or a network with the wanted edges."""
    if len(paths) == 2:
        return edge_queries(load_network(paths[0]), load_network(paths[1]))
    return basket_queries(load_baskets(paths[0]), *map(load_interactions, paths[1:]))


def record_split(train: str | Path, pairs: pd.DataFrame, *, is_users_own: bool) -> None:
    """Add the training `pairs`, just stored as `train`, to the history of that folder's splits.

    A user's own split starts the history anew, since they may well have trained on it before this run.
    """
    path = Path(train).with_name(_HISTORY)
    digest = str(pd.util.hash_pandas_object(pairs.astype("category"), index=False).sum())
    earlier = load_record(path)["splits"] if path.exists() and not is_users_own else []
    save_record(path, {"splits": [*earlier, [Path(train).stat().st_mtime, digest]]})


def predates_split(files: Sequence[str], folder: Path) -> bool:
    """Whether any file was saved while another split stood in `folder`. The first counts from any time."""
    splits = load_record(folder / _HISTORY)["splits"] if (folder / _HISTORY).exists() else []

    def split_at(time: float) -> str:
        return next((digest for since, digest in reversed(splits) if since <= time), splits[0][1])

    return bool(splits) and any(split_at(Path(file).stat().st_mtime) != splits[-1][1] for file in files)
