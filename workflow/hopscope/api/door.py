"""Where a public function's input comes in: paths and objects become the shared types, once."""

import inspect
import os
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd
from pydantic import BaseModel

from hopscope.api import options
from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.ids import listed
from hopscope.core.interactions import Interactions
from hopscope.core.network import SIDES, Network, side_of
from hopscope.core.notes import is_heard, listening, tell
from hopscope.core.nouns import Nouns, table_nouns
from hopscope.core.table_options import GraphOptions, InteractionOptions, LabelOptions, TableOptions
from hopscope.core.validation import Model, unknown, validated
from hopscope.data.build import BuiltNetwork, network_from
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import group_rows
from hopscope.data.halves import Replicability
from hopscope.data.labels import unmatched_labels
from hopscope.data.settings import NetworkFilters
from hopscope.io.files import format_suffix
from hopscope.io.graphs.objects import as_network, is_networkx
from hopscope.io.graphs.readers import read_graph
from hopscope.io.interactions import as_rows, with_columns_found
from hopscope.io.labels import as_labels, read_label_table
from hopscope.io.patterns import is_one_table, matching_files
from hopscope.io.plays import column_names_of
from hopscope.io.provenance import Provenance, provenance
from hopscope.io.side_tables import DatasetOptions
from hopscope.io.store.files import load_record, load_table
from hopscope.io.store.networks import load_replicability
from hopscope.io.tables.readers import table_format

Function = TypeVar("Function")
_FORMATS_OF = {
    "records": ("json", "jsonl", "parquet"),
    "sheet": ("xlsx",),
    "separator": ("csv", "lines"),
    "quoting": ("csv", "lines"),
}


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _as_split(data: object) -> bool | None:
    """Whether edges that `split` returned are directed. Other data gives None."""
    return data.attrs.get("directed") if isinstance(data, pd.DataFrame) else None


def with_options(name: str) -> Callable[[Function], Function]:
    """Show the `**options` of the function of that name in its signature and its help, one by one."""

    def described(function: Any) -> Any:
        signature, fields = inspect.signature(function), options.fields_of(name)
        own = [one for one in signature.parameters.values() if one.kind != one.VAR_KEYWORD]
        further = [key for key in fields if key not in signature.parameters]
        added = [
            inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=fields[key].default)
            for key in further
        ]
        function.__signature__ = signature.replace(parameters=[*own, *added])
        lines = "".join(f"\n    {key}: {fields[key].description}" for key in further)
        function.__doc__ = f"{inspect.getdoc(function)}\n\nOptions:{lines}"
        return function

    return described


class Door:
    """Reads one call's input under its `options`, and keeps the notes on it and the names of its files.

    The public function opens it with `with`. Notes become Python's warnings, unless a command prints them.
    """

    def __init__(self, function: str, given: Mapping[str, Any], **named: Any) -> None:
        """`given` are the function's `**options`, and `named` those that it has parameters for."""
        known = options.fields_of(function)
        if strays := [key for key in given if key not in known]:
            raise InputError(f"{strays[0]}: {unknown('keyword', strays[0], known)}")
        self.options = {key: value for key, value in {**given, **named}.items() if value is not None}
        self.files: list[str] = []
        self._headers: dict[Any, list[str]] = {}  # of the files of rows that were read
        self.run_folder: Path | None = None
        self.dated = False  # whether a column of times was found

    def __enter__(self) -> Self:
        self._warns, self._listening = not is_heard(), listening()
        self.notes = self._listening.__enter__()
        return self

    def __exit__(self, *error: Any) -> None:
        self._listening.__exit__(*error)
        for note in self.notes if self._warns else ():
            warnings.warn(note, stacklevel=3)

    def settings(self, kind: type[Model], names: Mapping[str, str] | None = None, **defaults: Any) -> Model:
        """The options that are keys of `kind`. `names` has the keyword of a key that goes by another."""
        keywords = {key: (names or {}).get(key, key) for key in kind.model_fields}
        values = {key: self.options[word] for key, word in keywords.items() if word in self.options}
        try:
            return validated(kind, defaults | values)
        except InputError as error:
            key, _, problem = str(error).partition(":")
            raise InputError(f"{keywords[key]}:{problem}" if key in keywords else error) from None

    def refuse(self, keys: Iterable[str], reason: str) -> None:
        """Stop at any of these options, since it would have no effect on the input."""
        for key in keys:
            if key in self.options:
                raise InputError(f"`{key}` {reason}.")

    def refuse_idle(self) -> None:
        """Stop at an option for a kind of file or column that was not read. Call it when all is read."""
        if not (self.dated or self.options.keys() & {"time", "where"}):
            self.refuse(options.TIME_LAYOUT, "says how times are written. Name their column with `time`")
        layout = TableOptions(format=self.options.get("table_format"))
        for key in _FORMATS_OF.keys() & self.options.keys():
            found = {
                kind
                for file in map(Path, self.files)
                for kind in (format_suffix(file), table_format(file, layout))
            }
            if not found.intersection(_FORMATS_OF[key]):
                self.refuse(
                    [key], f"is for {_FORMATS_OF[key][0]} files, and the input has none. Leave it out"
                )

    def made_from(self, *settings: BaseModel | Mapping[str, Any]) -> Provenance:
        """The files that were read, the options that are no data themselves, and the `settings` in effect."""
        plain = {
            key: one for key, one in self.options.items() if np.isscalar(one) or key in options.LAYOUT.fields
        }
        return provenance(dict.fromkeys(self.files), plain, *settings, notes=self.notes)

    def files_of(self, pattern: Any) -> list[str]:
        """The files of a path, a folder or a glob."""
        found = matching_files(os.fspath(pattern))
        self.files += found
        return found or [os.fspath(pattern)]  # the reader says what is wrong with the path

    def parts_of(self, pattern: Any) -> list[str]:
        """The files of one table."""
        files = self.files_of(pattern)
        if Path(pattern).is_dir() and len(files) > 1 and not is_one_table(pattern):
            tell(
                f"{pattern}: read {len(files):,} files as one table: {listed([Path(f).name for f in files])}."
            )
        return files

    def columns(self) -> dict[str, Any]:
        """The rows' columns by their role. None stands for one that was not named."""
        basket = self.options.get("basket")
        basket = basket[0] if isinstance(basket, list | tuple) and len(basket) == 1 else basket
        return {"basket": basket, "item": self.options.get("item")} | dict(
            self.settings(options.DetailColumns)
        )

    def row_layout(self) -> InteractionOptions:
        if not (self.options.get("lines") or self.options.get("first_field")):
            return self.settings(InteractionOptions, options.TABLE_NAMES)
        if self.options.get("table_format") != "lines":
            self.refuse(["table_format"], "and `lines` both say how the file is laid out. Leave one out")
        self.refuse(["basket", "item"], "names a column, and basket lines have none. Leave it out")
        return self.settings(InteractionOptions, options.TABLE_NAMES, format="lines")

    def side_layout(self) -> DatasetOptions:
        """The layout of a table that describes the dataset's ids, such as `labels`."""
        return self.settings(DatasetOptions, options.TABLE_NAMES).model_copy(update={"where": ()})

    def rows(self, table: Any, name: str, **columns: Any) -> pd.DataFrame:
        """Rows for `group_rows` or `group_sessions`. `name` is the parameter's, and `columns` override."""
        places, layout = self.columns() | columns, self.row_layout()
        if is_path(table):
            opened = with_columns_found(self.parts_of(table), layout, places)
            self._headers[table] = opened.names
            return opened.read()
        try:
            if (rows := as_rows(table, f"`{name}`", places, **dict(layout))).empty:
                raise InputError("there are no rows.")
            return rows
        except InputError as error:
            raise InputError(error if f"`{name}`" in str(error) else f"`{name}`: {error}") from None

    def interactions(
        self, table: Any, name: str, funnel: Funnel | None = None, **columns: Any
    ) -> Interactions:
        if isinstance(table, Interactions):
            return table
        rows = group_rows(self.rows(table, name, **columns), funnel or Funnel())
        tell(*rows.notes)
        return rows

    def column_names(self, table: Any) -> list[Any]:
        if is_path(table):
            known = self._headers.get(table)
            return column_names_of(self.files_of(table), self.row_layout()) if known is None else known
        return list(getattr(table if hasattr(table, "get_columns") else as_pandas(table), "columns", ()))

    def nouns(self, table: Any, basket: str = "basket") -> Nouns:
        return table_nouns(self.columns(), self.column_names(table), basket)

    def is_graph(self, data: Any, graph: bool) -> bool:
        """Whether the keywords call the data a graph, or it can be nothing else."""
        return bool(graph or self.options.get("directed") or _as_split(data) is not None or is_networkx(data))

    def direction(self, graph: Any) -> bool | None:
        """Whether the edges have a direction, if the options say so or `split` did."""
        return self.options.get("directed", _as_split(graph))

    def require_rows(self) -> None:
        self.refuse(
            [*options.GRAPH.fields, "directed"], "is for a graph, and baskets take `basket` and `item`"
        )

    def require_graph(self) -> None:
        self.refuse(
            [*options.ROWS.fields, "plays"], "is for baskets, and a graph takes `source` and `target`"
        )

    def graph(self, graph: Any, ids: Any = None, time: Any = None) -> Network:
        """A graph as it is. `ids` names the rows of a matrix, and `time` a file's column of times."""
        layout, columns = (
            self.settings(GraphOptions, options.TABLE_NAMES),
            self.settings(options.GraphColumns),
        )
        if is_path(graph):
            network = read_graph(self.parts_of(graph), layout, time=time, **dict(columns))
            network = self._as_run_built_it(network, graph)
        else:
            self.refuse(["source", "target", "weight"], "names a column of a file. Put it first in a table")
            counting = layout.model_dump(include={"bipartite", "where", "missing", "trust_ids"})
            network = as_network(graph, ids=ids, repeated=columns.repeated, **counting)
        tell(*network.notes)
        return network

    def network(self, graph: Any, ids: Any = None, *, degree_filter: bool = True) -> Network:
        """A graph as it is, or under `baskets` built from the rows. `degree_filter` is the default."""
        if self.options.get("baskets"):
            self.require_rows()
            return self.built(graph, degree_filter=degree_filter)
        self.refuse([*NetworkFilters.model_fields, *options.ROWS.fields], "goes with `baskets`")
        return self.graph(graph, ids)

    def built(self, baskets: Any, *, degree_filter: bool = True) -> BuiltNetwork:
        """The network of the items that share more baskets than by chance."""
        filters, funnel = self.settings(NetworkFilters, degree_filter=degree_filter), Funnel()
        built = network_from(self.interactions(baskets, "baskets", funnel), filters, funnel)
        self.options |= filters.model_dump(exclude_none=True)  # so that a report shows those in effect
        return replace(built, nouns=self.nouns(baskets))

    def labels(
        self, network: Network | None = None, items: Collection[str] = (), **by_id: Any
    ) -> pd.DataFrame:
        """Names and groups from the file `labels`, or from a dict or Series for `name` and for `group`."""
        if "labels" in self.options:
            known = items if network is None else network.ids
            side = self.options.get("side") if network and not self.options.get("baskets") else None
            if side in SIDES:
                known = [*known, *(node.partition(":")[2] for node in known)]
            self.files_of(path := self.options["labels"])
            column, separator = map(self.options.get, ("group_column", "group_separator"))
            labels = read_label_table(path, self.side_layout(), column, known, separator)
            if side in SIDES:
                labels["id"] = labels["id"].map(lambda text: text if side_of(text) else f"{side}:{text}")
        else:
            self.refuse(["group_column"], "names a column of `labels`. Give that too")
            stored = self.run_folder and self.run_folder / "labels.parquet"
            if stored and stored.exists() and all(one is None for one in by_id.values()):
                return load_table(stored)
            labels = as_labels(self.settings(LabelOptions, options.TABLE_NAMES), **by_id)
        tell(*(unmatched_labels(network.ids, labels) if network and len(labels) else ()))
        return labels

    def _as_run_built_it(self, network: Network, path: Any) -> Network:
        """The network of a finished run, with what its folder knows of the rows behind it."""
        folder = Path(path).parent
        if Path(path).name != "network.npz" or not (folder / "network.json").exists():
            return network
        self.run_folder = folder
        if not all((folder / name).exists() for name in ("funnel.parquet", "unfiltered.npz")):
            return network
        record, halved = load_record(folder / "network.json"), folder / "replicability.json"
        half = Path(f"{folder.resolve()}+fresh", "network.npz")
        return BuiltNetwork(
            **vars(network),
            funnel=load_table(folder / "funnel.parquet"),
            items=np.load(folder / "unfiltered.npz")["ids"].astype(object),
            row_share=record.get("catalogue", {}).get("row_share", np.nan),
            gamma=record["gamma"],
            replicate=partial(load_replicability, halved) if halved.exists() else Replicability,
            half=partial(self.graph, half) if half.exists() else None,
        )
