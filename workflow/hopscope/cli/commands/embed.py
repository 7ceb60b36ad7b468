"""`hopscope embed`."""

import shlex
from argparse import ArgumentParser, Namespace
from collections import defaultdict

import yaml

import hopscope
from hopscope.api.options import LABELS, as_flags, fields_of, flag
from hopscope.cli.calling import add_options, keywords
from hopscope.core.errors import InputError
from hopscope.io.store.owned import require_replaceable_file
from hopscope.models import registry

USAGE = "DATA OUT [--method METHOD] [options]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="A table of baskets and items, or with --graph a graph.")
    parser.add_argument(
        "out",
        metavar="OUT",
        help="An .npz file for the model, or .csv, .parquet or .emb for its item vectors.",
    )
    parser.add_argument(
        "--method",
        choices=registry.BUILT_IN,
        default="graph_filter",
        help="The model. (default: graph_filter)",
    )
    parser.add_argument("--graph", action="store_true", help="DATA is a graph.")
    parser.add_argument("--seed", type=int, metavar="N", help="The seed of the training. (default: 0)")
    own = parser.add_argument_group("the model's parameters, with values as in a config")
    own.add_argument(
        "--of", action="append", metavar="FILE=WEIGHT", help="For blend. Repeat it for each part."
    )
    own.add_argument("--columns", nargs="+", type=_value, metavar="COLUMN", help="For content, in --labels.")
    for key, methods in parameters().items():
        if key not in ("of", "columns"):
            own.add_argument(flag(key), type=_value, metavar="VALUE", help=f"For {', '.join(methods)}.")
    add_options(parser, "embed")


def parameters() -> dict[str, list[str]]:
    """The models that take each parameter."""
    found = defaultdict(list)
    for method in registry.BUILT_IN:
        for key in registry.load(method).Params.model_fields:
            found[key].append(method)
    return dict(sorted(found.items()))


def run(arguments: Namespace) -> None:
    from hopscope.api.training import require_fitting_file
    from hopscope.core.words import one_line

    given = keywords(arguments, "out")
    if arguments.of:
        if not all("=" in part for part in arguments.of):
            raise InputError("Write `of` as FILE=WEIGHT, such as filter.npz=0.7.")
        given["of"] = dict(part.rsplit("=", 1) for part in arguments.of)
    require_fitting_file(arguments.out, arguments.method)
    require_replaceable_file(arguments.out, [arguments.data, *given.get("of", ())])
    model = hopscope.embed(**given)
    model.save(arguments.out)
    shared = fields_of("evaluate").keys() - LABELS.fields.keys()
    reading = {"graph": arguments.graph or arguments.directed or None}
    reading |= {key: given.get(key) for key in fields_of("embed") if key in shared}
    command = shlex.join(["hopscope", "evaluate", arguments.data, "TEST", arguments.out, *as_flags(reading)])
    print(f"{model}\nThey are in {arguments.out}.\n")
    print(f"To test them on held-out rows, run `{one_line(command)}`.")


def _value(text: str) -> object:
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError:
        return text
