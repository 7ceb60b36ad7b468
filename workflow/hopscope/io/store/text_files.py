"""A network and its vectors in the formats that other tools read."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.network import Network
from hopscope.core.vectors import Vectors
from hopscope.io.store.files import whole_file


def edge_table(network: Network) -> pd.DataFrame:
    edges = sparse.triu(network.adjacency, format="coo")
    return pd.DataFrame(
        {"source": network.ids[edges.row], "target": network.ids[edges.col], "weight": edges.data}
    )


def write_edge_list(path: Path, network: Network) -> None:
    """Each edge once. The file is for programs, so ids are exactly as they are in the network."""
    with whole_file(path) as partial:
        edge_table(network).to_csv(partial, index=False, lineterminator="\n")


def write_word2vec(path: Path, vectors: Vectors) -> None:
    count, dimensions = vectors.values.shape
    numbers = " %.9g" * dimensions
    with whole_file(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"{count} {dimensions}\n")
        for node, vector in zip(np.asarray(vectors.ids), vectors.values, strict=True):
            if "\n" in node or "\r" in node:
                raise InputError(
                    f"The id {node!r} holds a line break, which word2vec text cannot. Set `export: false`."
                )
            file.write(f"{node}{numbers % tuple(vector)}\n")
