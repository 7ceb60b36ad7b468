"""The vectors that come in at the door, from files or from memory."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Number
from pathlib import Path
from typing import Any

import numpy as np

from hopscope.api import options
from hopscope.api.door import Door, is_path
from hopscope.core.errors import InputError
from hopscope.core.network import Network
from hopscope.core.notes import tell
from hopscope.core.table_options import TableOptions, VectorOptions
from hopscope.core.vectors import Vectors
from hopscope.io.naming import named_inputs
from hopscope.io.patterns import is_one_table, matching_files, short_names
from hopscope.io.vectors.objects import as_vectors
from hopscope.io.vectors.readers import may_hold_several, read_vectors, with_ids_from
from hopscope.io.vectors.row_ids import with_ids
from hopscope.io.vectors.users import as_users, named_users, own_users, read_user_vectors
from hopscope.uses.values import Key

_NAMED = re.compile(r"([\w.+-]+)=(.+)")
# A table's other options are those of the data, and not of the vectors.
_LAYOUT_NAMES = (
    dict.fromkeys(TableOptions.model_fields.keys() - {"encoding", "decimal", "records", "trust_ids"}, "")
    | options.VECTOR_NAMES
)


def by_name(entries: Any, parameter: str) -> dict[str, Any]:
    """A dict as it is. Of a path, a glob or a list of them, each file by as much of its path as names it."""
    if isinstance(entries, Mapping | None):
        return {str(name): one for name, one in (entries or {}).items()}
    patterns = entries if isinstance(entries, list | tuple) else [entries]
    if not all(map(is_path, patterns)):
        raise InputError(
            f'Give the {parameter} by name, such as {{"svd": first, "als": second}}, or as paths.'
        )
    found = ([one] if is_one_table(one) else matching_files(one) or [one] for one in map(os.fspath, patterns))
    files = list(dict.fromkeys(file for own in found for file in own))
    parts = [Path(name).parts for name in short_names(files)]
    # A run's embeddings share a file name, and are told apart by a folder or two.
    brief = ["/".join(part for part in own if not all(part in other for other in parts)) for own in parts]
    is_clear = all(brief) and len(set(brief)) == len(files)
    return dict(zip(brief if is_clear else short_names(files), files, strict=True))


def by_seed(entries: Any, parameter: str) -> tuple[dict[str, Any], dict[str, Key]]:
    """`by_name`, and the `Key` of each. Several vectors under one name are the seeds of one model.

    A dict has them in a list. Among paths, each is NAME=PATH, where the path may be a glob.
    """
    if isinstance(entries, Mapping | None):
        named = by_name(entries, parameter).items()
        for name, one in named:
            if isinstance(one, tuple) and len(one) == 2 and _holds_seeds(one):
                raise InputError(
                    f"{name!r} is a pair, which may be two seeds, or item and user vectors. Give seeds as a "
                    "list, and user vectors with `users` where the function takes them."
                )
        runs = [(name, run) for name, one in named for run in (one if _holds_seeds(one) else [one])]
    else:
        runs = _named_files(entries if isinstance(entries, list | tuple) else [entries], parameter)
    names, found, keys = [name for name, _ in runs], {}, {}
    for place, (name, run) in enumerate(runs):
        seed = names[:place].count(name)
        label = name if names.count(name) == 1 else f"{name}, seed {seed}"
        found[label], keys[label] = run, Key(name, seed=seed)
    return found, keys


def only_one(vectors: Any) -> dict[str, Any]:
    """One embedding, as `by_name` gives several."""
    named = by_name(vectors, "vectors") if is_path(vectors) else {"vectors": vectors}
    if len(named) > 1:
        raise InputError(f"{vectors} matches {len(named)} files. Name one.")
    return named


def item_vectors(door: Door, named: Mapping[str, Any], *, two_sided: bool = False) -> dict[str, Vectors]:
    """Each embedding of `by_name`, with the option `ids`. Only a graph can be `two_sided`."""
    return _with_ids(door, _as_given(door, named, two_sided), "ids")


def network_and_vectors(
    door: Door, graph: Any, named: Mapping[str, Any], *, degree_filter: bool = True
) -> tuple[Network, dict[str, Vectors]]:
    """`door.network` and `item_vectors` together, since `ids` may name the rows of a bare matrix."""
    ids, two_sided = door.options.get("ids"), not door.options.get("baskets")
    if ids is None or is_path(ids) or is_path(graph) or not two_sided:
        return door.network(graph, degree_filter=degree_filter), item_vectors(
            door, named, two_sided=two_sided
        )
    network, found = named_inputs(
        graph, _as_given(door, named, two_sided), ids, door.options.get("bipartite")
    )
    tell(*network.notes)
    return network, found


def user_vectors(door: Door, users: Any, models: Mapping[str, Any]) -> dict[str, Vectors]:
    """The user vectors of the `models` of `by_name` or `by_seed`, which by default are each one's own.

    `users` gives others by name, or in the models' order. None or "none" leaves a model without any.
    """
    if isinstance(users, list | tuple):
        if len(users) != len(models):
            raise InputError(
                f"`users` has {len(users)} entries for {len(models)} embeddings. Give one for each, in the "
                "same order, with none for a model that has no user vectors."
            )
        given = dict(zip(models, users, strict=True))
    elif isinstance(users, Mapping | None):
        given = by_seed(users, "users")[0]
    else:
        raise InputError('Give the users by the name of their embedding, such as {"als": users}.')
    if strays := sorted(given.keys() - models.keys()):
        raise InputError(f"`users` has {strays[0]!r}, and no embedding has that name and number of seeds.")
    found = {}
    for name, model in models.items():
        source, one = f"The users of {name!r}", given.get(name, "none")
        if name not in given:
            needs_ids = "ids" in door.options and "user_ids" not in door.options
            if own := named_users(own_users(model, _layout(door), source), needs_ids, name):
                found[name] = own
        elif is_path(one) and one != "none":
            door.files_of(one)
            found[name] = own_users(one, _layout(door), source) or read_user_vectors(one, _layout(door))
        elif one is not None and not is_path(one):
            found[name] = own_users(one, _layout(door), source) or as_users(one, _layout(door), source)
    if not found:
        door.refuse(["user_ids"], "names the rows of `users`. Give those too")
    return _with_ids(door, found, "user_ids")


def _named_files(patterns: Sequence[Any], parameter: str) -> list[tuple[str, str]]:
    """Each file with its model's name, in the order given, which a list of `users` follows."""
    pairs = [isinstance(one, str) and not matching_files(one) and _NAMED.fullmatch(one) for one in patterns]
    bare = by_name([one for one, pair in zip(patterns, pairs, strict=True) if not pair], parameter)
    names = {file: name for name, file in bare.items()}
    runs = (
        (pair[1] if pair else names[file], file)
        for one, pair in zip(patterns, pairs, strict=True)
        for file in by_name(pair[2] if pair else one, parameter).values()
    )
    return list(dict.fromkeys(runs))


def are_two_sided(door: Door, models: Mapping[str, Any], items: Sequence[Vectors]) -> bool:
    """Whether each model brings vectors for baskets or sources, or the weights that give them."""
    return all(
        own.weights is not None or own_users(model, _layout(door), name)
        for (name, model), own in zip(models.items(), items, strict=True)
    )


def _holds_seeds(entry: Any) -> bool:
    """Whether a list holds embeddings, and not the rows of one."""
    if not isinstance(entry, list | tuple) or not entry or isinstance(entry[0], Number):
        return False
    first = entry[0]
    if isinstance(first, list | tuple):
        return bool(first) and np.ndim(first[0]) > 0
    return getattr(first, "ndim", 2) != 1 or getattr(first, "dtype", None) == np.dtype(object)


def _as_given(door: Door, named: Mapping[str, Any], two_sided: bool) -> dict[str, Vectors]:
    """The embeddings, before the option `ids` names any rows."""
    layout, ids, files = _layout(door), door.options.get("ids"), list(filter(is_path, named.values()))
    if not named:
        door.refuse(options.VECTORS.fields, "says how to read vectors, and none are given")
    if ids is not None:
        door.refuse(["first_id"], "and `ids` both name the rows. Leave one out")
    if not is_path(ids):
        door.refuse(["ids_column"], "is a column of the file `ids`. Give that too")
    if not two_sided and layout.side in ("user", "both"):
        raise InputError("`side` must be item or left out, since only the items' vectors are used here.")
    if (
        layout.array
        and len(files) == len(named)
        and not any(may_hold_several(file, layout) for file in files)
    ):
        door.refuse(["array"], "chooses among several arrays or columns in a file, and the input has none")
    found = {}
    for name, one in named.items():
        source = "The vectors" if name == "vectors" else f"The embedding {name!r}"
        if is_path(one):
            door.files_of(one)
            own = layout if two_sided else layout.model_copy(update={"side": "item"})
            vectors = read_vectors(one, own, id_column=door.options.get("id_column"))
        else:
            side, id_column = layout.side if two_sided else "item", door.options.get("id_column")
            vectors = as_vectors(one, source=source, side=side, options=layout, id_column=id_column)
        found[name] = vectors if two_sided else replace(vectors, side=None)
    return found


def _with_ids(door: Door, embeddings: dict[str, Vectors], keyword: str) -> dict[str, Vectors]:
    """The option `keyword` names the rows of vectors that have no ids. Those of a single one must agree."""
    if (ids := door.options.get(keyword)) is None:
        return embeddings

    def named(vectors: Vectors) -> Vectors:
        if not is_path(ids):
            return with_ids(vectors, ids, f"`{keyword}`")
        door.files_of(ids)
        return with_ids_from(vectors, ids, _layout(door).encoding, door.options.get(f"{keyword}_column"))

    return {
        name: named(one) if one.ids is None or len(embeddings) == 1 else one
        for name, one in embeddings.items()
    }


def _layout(door: Door) -> VectorOptions:
    return door.settings(VectorOptions, _LAYOUT_NAMES | {"ids_column": ""})
