"""The flags and files of one model as it is served, which `export` and `shrink` share."""

from argparse import ArgumentParser, Namespace
from typing import TypeVar

from hopscope.cli.flags import add_flags, given, refuse
from hopscope.cli.loading import (
    files_read,
    load_graph,
    load_interactions,
    load_nouns,
    named_files,
    refuse_graph_flags,
)
from hopscope.cli.options import ROW_KEYS, add_interaction_options, add_reading_options
from hopscope.cli.serving import add_catalogue_flag, add_user_flags, load_served
from hopscope.core.errors import InputError
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.core.nouns import GRAPH_NOUNS, Nouns
from hopscope.core.vectors import Vectors
from hopscope.uses.recommending import RecommendingSettings
from hopscope.uses.serving.settings import ServingSettings

Serving = TypeVar("Serving", bound=ServingSettings)


def add_model_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--graph", dest="edges", action="store_true", help="The rows are the edges of a graph."
    )
    add_catalogue_flag(parser)
    add_flags(parser, RecommendingSettings, ["repeats"])
    add_user_flags(parser)
    add_interaction_options(parser, "time")
    add_reading_options(parser, labels=False, partial=True)


def serving_settings(kind: type[Serving], arguments: Namespace) -> Serving:
    """The settings that the flags ask for, with the defaults that --users brings."""
    settings = given(kind, arguments).serving(bool(set(arguments.users or ()) - {"none"}))
    if settings.query != "last":
        refuse(arguments, ["time"], "says which item is the last, so it goes with --query last")
    return settings


def input_files(arguments: Namespace, *others: str | None) -> list[str]:
    """Every file that the command reads."""
    named = [arguments.train, arguments.vectors, arguments.given, arguments.catalogue, arguments.user_ids]
    users = [path for path in arguments.users or () if path != "none"]
    return files_read(arguments, *filter(None, [*named, *users, *others]))


def load_model(arguments: Namespace) -> tuple[Interactions | Network, tuple[Vectors, Vectors | None], Nouns]:
    """TRAIN, the item vectors with any user vectors, and the words for them."""
    if len(files := named_files([arguments.vectors])) > 1:
        raise InputError(f"{arguments.vectors} matches {len(files)} files. Name one.")
    (name,), (items, users) = files, load_served(arguments, files)
    towers = items[name], users.get(name)
    if arguments.edges:
        refuse(arguments, ROW_KEYS, "is for baskets; a graph takes --source and --target")
        return load_graph(arguments, arguments.train), towers, GRAPH_NOUNS
    refuse_graph_flags(arguments)
    return load_interactions(arguments, arguments.train), towers, load_nouns(arguments, arguments.train)
