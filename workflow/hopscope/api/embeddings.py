"""The vectors that come in at the door, from files or from memory."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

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
from hopscope.io.vectors.users import as_side, read_user_vectors

# A table's other options are those of the data, and not of the vectors.
_LAYOUT_NAMES = (
    dict.fromkeys(TableOptions.model_fields.keys() - {"encoding", "decimal"}, "") | options.VECTOR_NAMES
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
    return dict(zip(short_names(files), files, strict=True))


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
    sides = door.options.get("bipartite"), door.options.get("side")
    network, found = named_inputs(graph, _as_given(door, named, two_sided), ids, *sides)
    tell(*network.notes)
    return network, found


def user_vectors(door: Door, users: Any, models: Mapping[str, Any]) -> dict[str, Vectors]:
    """The user vectors of `models`: by name, or a list in their order with None or "none" for no users."""
    if isinstance(users, list | tuple):
        if len(users) != len(models):
            raise InputError(
                f"`users` has {len(users)} entries for {len(models)} embeddings. Give one for each, in the "
                "same order, with none for a model that has no user vectors."
            )
        users = dict(zip(models, users, strict=True))
    if not isinstance(users, Mapping | None):
        raise InputError('Give the users by the name of their embedding, such as {"als": users}.')
    found = {}
    for name, one in (users or {}).items():
        if str(name) not in models:
            raise InputError(f"`users` has {name!r}, and no embedding has that name. Name the two alike.")
        if is_path(one) and one != "none":
            door.files_of(one)
            found[str(name)] = read_user_vectors(one, _layout(door))
        elif one is not None and not is_path(one):
            found[str(name)] = as_side(one, "user", f"The users of {name!r}")
    if not found:
        door.refuse(["user_ids"], "names the rows of `users`. Give those too")
    return _with_ids(door, found, "user_ids")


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
    if layout.array and not any(may_hold_several(file, layout) for file in files):
        door.refuse(["array"], "chooses among several arrays or columns in a file, and the input has none")
    found = {}
    for name, one in named.items():
        source = "The vectors" if name == "vectors" else f"The embedding {name!r}"
        if is_path(one):
            door.files_of(one)
            own = (
                layout.model_copy(update={"side": "item"})
                if "users" in door.options and not layout.side
                else layout
            )
            vectors = read_vectors(one, own, id_column=door.options.get("id_column"))
        else:
            vectors = as_vectors(one, source=source, side=layout.side if two_sided else "item")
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
