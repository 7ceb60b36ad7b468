"""A dataset's entry in the config, read into baskets."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from hopscope.config import datasets
from hopscope.network.baskets import (
    Baskets,
    filter_by_size,
    filter_playlists,
    group_rows,
    refuse_huge_baskets,
)
from hopscope.network.funnel import Funnel
from hopscope.network.sessions import session_baskets
from hopscope.network.text import sentence_baskets
from hopscope.readers.datasets import read_basket_lines, read_text
from hopscope.readers.tables import read_table


def read_baskets(
    files: list[Path], dataset: datasets.Dataset, named_items: Collection[str] | None, funnel: Funnel
) -> Baskets:
    match dataset:
        case datasets.TextDataset():
            baskets = sentence_baskets(read_text(files, dataset.encoding), dataset, funnel)
        case datasets.SessionsDataset():
            baskets = session_baskets(_plays(files, dataset), dataset, funnel, named_items)
        case datasets.PlaylistsDataset(columns=columns):
            playlists = group_rows(_rows(files, dataset, "playlist", columns.playlist, columns.item), funnel)
            baskets = filter_playlists(playlists, dataset, funnel)
        case datasets.BasketsDataset(columns=columns):
            grouped = group_rows(_rows(files, dataset, "basket", columns.basket, columns.item), funnel)
            baskets = filter_by_size(grouped, dataset, funnel)
        case _:
            raise TypeError(f"A dataset of kind {dataset.kind} has no baskets.")
    refuse_huge_baskets(baskets)
    return baskets


def _rows(
    files: list[Path], dataset: datasets.Dataset, name: str, key: datasets.Key, item: datasets.Column
) -> pd.DataFrame:
    if dataset.format == "lines":
        return read_basket_lines(files, dataset)
    keys = {f"{name} ({column})": column for column in key} if isinstance(key, tuple) else {name: key}
    return read_table(files, dataset, text={**keys, "item": item})


def _plays(files: list[Path], dataset: datasets.SessionsDataset) -> pd.DataFrame:
    def given(*names: str) -> dict[str, datasets.Column]:
        return dataset.columns.model_dump(include=set(names), exclude_none=True)

    return read_table(
        files, dataset, text=given("user", "item"), numbers=given("duration"), times=given("time")
    )
