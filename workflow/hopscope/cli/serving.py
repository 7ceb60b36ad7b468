"""The held-out rows, user vectors, lists and catalogue that a command names, and their flags."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any

import numpy as np

from hopscope.api.recommending import as_queries
from hopscope.cli.flags import given, refuse
from hopscope.cli.loading import (
    files_of,
    given_file,
    load_graph,
    load_interactions,
    load_vectors,
    named_columns,
    refuse_graph_flags,
    row_options,
)
from hopscope.cli.options import ROW_KEYS, VECTOR_FLAGS
from hopscope.core.errors import InputError
from hopscope.core.interactions import Interactions
from hopscope.core.notes import tell
from hopscope.core.table_options import TableOptions, VectorOptions
from hopscope.core.vectors import Vectors
from hopscope.io.catalogues import read_catalogue
from hopscope.io.ranked_lists import read_lists
from hopscope.io.vectors.users import read_user_vectors
from hopscope.measures.retrieval.queries import Queries

_USER_LAYOUT = ("encoding", "decimal", "first_id", "raw_dimensions", *VECTOR_FLAGS.values())


def add_user_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("user vectors")
    group.add_argument(
        "--users",
        action="append",
        metavar="FILE",
        help="Each basket's own vector. Give it once for each VECTORS, in their order, or `none` for one "
        "that has no users. It may be the same saved model of implicit's.",
    )
    group.add_argument("--user-ids", metavar="FILE", help="The ids of user vectors that have none.")


def add_catalogue_flag(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--catalogue",
        metavar="FILE",
        help="The items that may be offered: those in stock, and any new ones. (default: those of TRAIN)",
    )


def load_queries(arguments: Namespace, train: str, test: str, *, graph: bool) -> Queries:
    """The queries of a split, under any --catalogue and --repeats."""
    counting: dict[str, Any] = {
        "catalogue": load_catalogue(arguments),
        "repeats": bool(vars(arguments).get("repeats")),
    }
    if graph:
        refuse(arguments, (*ROW_KEYS, "time", "plays"), "is for baskets; a graph takes --source and --target")
        parts = [replace(load_graph(arguments, pattern), notes=()) for pattern in (train, test)]
        return as_queries(*parts, graph=True, given=arguments.given, **counting)
    refuse_graph_flags(arguments)
    if starts := given_file(arguments, test):
        tell(f"Test baskets start from their rows in {starts}.")
    pairs_alone = Namespace(**vars(arguments) | {"time": None, "plays": None})  # a test needs no more
    return as_queries(
        load_interactions(arguments, train),
        load_interactions(pairs_alone, test),
        given=load_interactions(arguments, starts) if starts else None,
        **counting,
    )


def load_served(arguments: Namespace, files: dict[str, str]) -> tuple[dict[str, Vectors], dict[str, Vectors]]:
    """The item vectors of the named `files`, and the user vectors of those that --users gives any."""
    if not arguments.users:
        refuse(arguments, ["user_ids"], "names the rows of --users FILE. Give that too")
        return load_vectors(arguments, files), {}
    if len(arguments.users) != len(files):
        raise InputError(
            f"There are {len(files)} VECTORS and {len(arguments.users)} --users. Give --users once for each, "
            "in the same order, with `--users none` for a model that has no user vectors."
        )
    items = load_vectors(Namespace(**vars(arguments) | {"side": arguments.side or "item"}), files)
    options = given(
        VectorOptions, Namespace(**{key: vars(arguments)[key] for key in _USER_LAYOUT}), VECTOR_FLAGS
    )
    users = {
        name: read_user_vectors(path, options, ids_path=arguments.user_ids)
        for name, path in zip(files, arguments.users, strict=True)
        if path != "none"
    }
    return items, users


def load_lists(arguments: Namespace, pattern: str) -> Interactions:
    """Ranked lists. Under --lines they are lines too, each with its basket's key first."""
    options = row_options(arguments)
    own = options.model_copy(update={"where": ()}) if options.format == "lines" else _layout(arguments)
    return read_lists(files_of(pattern), own, named_columns(arguments))


def load_catalogue(arguments: Namespace) -> np.ndarray | None:
    pattern = vars(arguments).get("catalogue")
    return read_catalogue(files_of(pattern), _layout(arguments), arguments.item) if pattern else None


def _layout(arguments: Namespace) -> TableOptions:
    """The options of the rows that other files share. Their separator and header are their own."""
    options = row_options(arguments)
    return TableOptions(encoding=options.encoding, decimal=options.decimal)
