"""`hopscope.embed`: any built-in model, without a config."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hopscope.api import options
from hopscope.api.door import Door, is_path, with_options
from hopscope.api.embeddings import item_vectors
from hopscope.api.held_out import dated_rows, links
from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.ids import id_array, places_among
from hopscope.core.network import Network
from hopscope.core.notes import tell
from hopscope.core.validation import unknown, validated
from hopscope.core.vectors import Vectors
from hopscope.data.baskets import arc_baskets, filtered_baskets
from hopscope.data.build import network_from
from hopscope.data.funnel import Funnel
from hopscope.data.settings import BasketFilters, NetworkFilters
from hopscope.io.store.embeddings import save_embedding
from hopscope.io.store.owned import owned_file
from hopscope.io.store.text_files import write_word2vec
from hopscope.io.texts import joined_texts, label_texts, read_texts
from hopscope.models import registry
from hopscope.models.base import Embedding, ModelParams, Training, spelled_params
from hopscope.models.outside import with_every_item

_ITEMS_ONLY = (".csv", ".parquet", ".emb", ".vec", ".txt")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Model(Vectors):
    """A trained model, which every function takes in the place of vectors.

    Attributes:
        items: a DataFrame of vectors by id. In a directed graph they are the nodes as targets.
        users: the same for the baskets, or for the nodes as sources. None if the model has none.
        params: every parameter, with the values that tuning chose.
    """

    method: str
    params: dict[str, Any]
    _users: Callable[[], Vectors | None] = field(default=type(None))

    @cached_property
    def items(self) -> pd.DataFrame:
        return _frame(self)

    @cached_property
    def users(self) -> pd.DataFrame | None:
        return _frame(users) if (users := self._users()) else None

    def save(self, path: str | Path) -> None:
        """Write the whole model as npz. A .csv, .parquet or .emb file gets the item vectors alone."""
        suffix = require_fitting_file(path, self.method)
        if suffix in _ITEMS_ONLY and self._users():
            tell(f"{path} holds the item vectors alone. A .npz file keeps those of the users or sources too.")
        with owned_file(path) as file:
            if suffix == ".csv":
                self.items.add_prefix("x").to_csv(file)
            elif suffix == ".parquet":
                pd.DataFrame({"id": self.ids, "vector": list(self.values)}).to_parquet(file)
            elif suffix in _ITEMS_ONLY:
                write_word2vec(file, self)
            else:
                users = self._users() if self.weights is None else None  # the weights give every basket's
                own = Embedding(self.values, users=users, weights=self.weights, text_ids=self.text_ids)
                save_embedding(file, np.asarray(self.ids), replace(own, chosen=self.params))

    def __repr__(self) -> str:
        count, dimensions = self.values.shape
        used = spelled_params({key: value for key, value in self.params.items() if key != "dimensions"})
        size = f"{self.method} gave {count:,} vectors of {dimensions:,} dimensions"
        return f"{size}, with {used}." if used else f"{size}."


def require_fitting_file(path: str | Path, method: str) -> str:
    """The suffix of a file that can hold the model."""
    suffix = Path(path).suffix.lower()
    if suffix in _ITEMS_ONLY and method == "graph_filter":
        raise InputError(
            f"{path}: a {suffix} file would lose the weights that graph_filter's queries need. Name a .npz "
            "file, which `hopscope export` turns into tables for serving."
        )
    return suffix


@with_options("embed")
def embed(
    data: Any, method: str = "graph_filter", *, graph: bool = False, seed: int = 0, **keywords: Any
) -> Model:
    """Train a built-in model. Further keywords are its parameters, as in a config.

    Args:
        data: a file or a DataFrame of baskets and items, or a dict of baskets.
        method: the model. `content` also needs `labels`, a table that starts with the ids, and `blend` needs
            `of`, a dict from each trained model or file of vectors to its weight.
        graph: `data` is a graph.
        seed: seeds the training.

    Example:
        >>> import hopscope
        >>> model = hopscope.embed({"ann": ["tea", "jam"], "bob": ["tea", "bun"]}, "pure_svd", dimensions=2)
        >>> model.items.shape
        (3, 2)
    """
    if method not in registry.BUILT_IN:
        raise InputError(f"method: {unknown('method', method, registry.BUILT_IN)}")
    if isinstance(seed, bool) or not isinstance(seed, int | np.integer) or not 0 <= seed < 2**31:
        raise InputError(f"`seed` must be a whole number from 0, not {seed!r}.")
    reading = options.fields_of("embed")
    values = {key: value for key, value in keywords.items() if key not in reading}
    with Door("embed", {key: keywords[key] for key in keywords.keys() & reading.keys()}) as door:
        parts = _parts(door, values) if method == "blend" else {}
        params = validated(registry.load(method).Params, values)
        for problem in params.problems():
            raise InputError(problem)
        texts = _texts(door, params)
        training = (_on_graph if door.is_graph(data, graph) else _on_rows)(door, data, params)
        training = replace(training, seed=int(seed), texts=texts, parts=parts)
        door.refuse_idle()
        if "classes" in params.needs:
            from hopscope.proximity.passes import pair_classes
            from hopscope.proximity.settings import ProximitySettings

            training = replace(training, classes=pair_classes(training.network, ProximitySettings()))
        trained = registry.embed(method, training, params)
    ids = training.network.ids if trained.ids is None else trained.ids
    items = Vectors(
        trained.vectors, ids, f"The model {method}", weights=trained.weights, text_ids=trained.text_ids
    )
    if trained.ids is None and training.baskets and training.keys is not None:
        items = with_every_item(items, training.baskets, method)
    return Model(
        **vars(items),
        method=method,
        params=params.model_dump(mode="json") | trained.chosen,
        _users=partial(_users, trained, params, training),
    )


def _on_rows(door: Door, data: Any, params: ModelParams) -> Training:
    """Only a model of the network has one built, since that takes far longer than reading the rows."""
    door.require_rows()
    rows, funnel, filters = dated_rows(door, data, "data"), Funnel(), door.settings(NetworkFilters)
    baskets = filtered_baskets(rows, filters, funnel)
    if _is_of_network(params):
        network: Network = network_from(rows, filters, funnel)
    else:
        door.refuse(
            NetworkFilters.model_fields.keys() - BasketFilters.model_fields.keys(),
            "is for a model of the network",
        )
        network = Network(np.zeros(0, object), baskets.contents[:0, :0])
    return Training(network, 0, baskets=baskets, keys=rows.ids("basket")[baskets.numbers])


def _on_graph(door: Door, data: Any, params: ModelParams) -> Training:
    door.require_graph()
    door.refuse([*NetworkFilters.model_fields, "time"], "is for baskets")
    network = links(door, data, predicting=False)
    if network.arcs is not None and _is_of_network(params) and not params.keeps_direction:
        tell("This model has no directed form, so it takes each arc both ways.")
    return Training(network, 0, baskets=None if network.arcs is None else arc_baskets(network))


def _is_of_network(params: ModelParams) -> bool:
    return {"baskets", "texts", "parts"}.isdisjoint(params.needs)


def _texts(door: Door, params: Any) -> pd.Series | None:
    if "texts" not in params.needs:
        door.refuse(["labels"], "gives the texts for `content`, and no other model reads it")
        return None
    if (labels := door.options.get("labels")) is None:
        raise InputError("`content` needs `labels`: a table with the items' ids first, and then their texts.")
    if is_path(labels):
        if not params.columns:
            return label_texts(door.labels())
        return read_texts(list(map(Path, door.files_of(labels))), door.side_layout(), 0, params.columns)
    if isinstance(table := as_pandas(labels), Mapping | pd.Series):
        table = pd.Series(table).reset_index()
    elif not isinstance(table, pd.DataFrame):
        raise InputError("`labels` must be a file, a DataFrame, or a dict from each id to its text.")
    elif table.index.name is not None:
        table = table.reset_index()
    columns = [table.columns[key] if key in range(table.shape[1]) else key for key in params.columns]
    for key in set(columns) - set(table.columns):
        raise InputError(f"columns: {unknown('column', key, map(str, table.columns))}")
    cells = table[columns or table.columns[1:]].add_prefix("text ")
    return joined_texts(cells.assign(id=id_array(table.iloc[:, 0])))


def _parts(door: Door, values: dict[str, Any]) -> dict[str, Vectors]:
    """The vectors of a blend's parts by name. `of` gets those names in the place of the models."""
    if not isinstance(values.get("of"), Mapping):
        raise InputError("`blend` needs `of`, with a weight for each trained model or file of vectors.")
    named = {
        os.fspath(one) if is_path(one) else f"{place}: {getattr(one, 'method', 'vectors')}": one
        for place, one in enumerate(values["of"], 1)
    }
    values["of"] = dict(zip(named, values["of"].values(), strict=True))
    parts = item_vectors(door, named)
    for part in parts.values():
        if part.ids is None:
            raise InputError(f"{part.source}: a blend joins vectors by id, and these have none.")
    return parts


def _users(trained: Embedding, params: ModelParams, training: Training) -> Vectors | None:
    if trained.users or not training.baskets or trained.ids is None or "baskets" not in params.needs:
        return trained.users
    given = (training.baskets.contents[:, places_among(trained.ids, training.baskets.items)] > 0).astype(
        np.float32
    )
    if trained.weights is None:
        values = params.solved_users(trained.vectors, given)
    else:
        values = (given * trained.weights) @ trained.vectors
    keys = training.network.ids if training.keys is None else training.keys
    return None if values is None else Vectors(values, keys, "The user vectors")


def _frame(vectors: Vectors) -> pd.DataFrame:
    return pd.DataFrame(vectors.values, pd.Index(vectors.ids, dtype="str", name="id"))
