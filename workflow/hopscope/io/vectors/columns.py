"""Which column of a table of vectors holds the ids, and which are dimensions."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from hopscope.core.errors import InputError
from hopscope.core.ids import listed
from hopscope.io.columns import ID_NAMES, INDEX_NAMES, bare_name, kind_of_thing
from hopscope.io.tables.raw import column_position

_CLASS_NAMES = {"label", "class", "cluster", "community", "group", "category", "target", "degree"}


class Content(NamedTuple):
    """What a column mostly holds, the share of its values that are distinct, and a cell's length."""

    kind: Literal["real", "whole", "text"]
    distinct: float
    length: int = 0  # of the whole vector in each cell


class VectorColumns(NamedTuple):
    id: int | None
    dimensions: list[int]
    notes: tuple[str, ...]


def column_content(numbers: np.ndarray, text_count: int, distinct_count: int) -> Content:
    """What a column holds, from a sample's `numbers` (NaN for all else) and its count of words."""
    fractions = np.count_nonzero(np.isfinite(numbers) & (numbers != np.floor(numbers)))
    distinct = distinct_count / max(len(numbers), 1)
    if fractions and fractions >= text_count:
        return Content("real", distinct)
    return Content("text" if text_count * 2 >= len(numbers) else "whole", distinct)


def find_vector_columns(
    names: Sequence[str] | None,
    contents: Sequence[Content],
    id_position: int | Literal["find"] | None,
    source: str,
    array: str | None = None,
) -> VectorColumns:
    """The columns of the ids and the dimensions. `array` names one of several columns of whole vectors."""
    labels: list[object] = list(names or range(len(contents)))
    bare = [bare_name(name) for name in names] if names else ["?"] * len(contents)
    chosen = _find_id(bare, contents, labels, source) if id_position == "find" else id_position
    others = [i for i in range(len(contents)) if i != chosen]
    describing = ID_NAMES | INDEX_NAMES | _CLASS_NAMES
    # Only a name shows that a column of words is no dimension gone wrong.
    unused = [
        i
        for i in others
        if (contents[i].kind != "real" and bare[i] in describing)
        or (contents[i].kind == "text" and bare[i].isalpha() and len(bare[i]) > 1)
    ]
    if whole := _whole_vectors(names, contents, others, array, source):
        unused = [i for i in others if i not in whole]
    else:
        unused += [i for i in others if contents[i].length]
    dimensions = [i for i in others if i not in unused]
    if not dimensions:
        raise InputError(
            f"{source} has no columns of numbers. Its columns are: {listed(labels, 10)}.\n"
            "Give each dimension a column of its own, or each vector one cell, like [0.1, 0.2]. "
            "Check the `separator` (--vector-separator)."
        )
    ignored = [labels[i] for i in unused if bare[i] not in INDEX_NAMES]
    notes = []
    if ignored:
        notes.append(f"{source}: these columns are no dimensions, and were ignored: {listed(ignored, 10)}.")
    guessed = names and id_position == "find" and chosen == 0 and contents[0].kind == "whole"
    if guessed and bare[0] not in describing and not bare[0].endswith("id"):
        notes.append(f"{source}: the column {labels[0]!r} was taken as the ids.")
    return VectorColumns(chosen, dimensions, tuple(notes))


def _whole_vectors(
    names: Sequence[str] | None,
    contents: Sequence[Content],
    others: list[int],
    array: str | None,
    source: str,
) -> list[int]:
    """The one column that holds whole vectors, unless more dimensions have a column of their own."""
    singles = sum(contents[i].kind == "real" and not contents[i].length for i in others)
    found = [i for i in others if contents[i].length > singles]
    if len(found) > 1 and array is None:
        raise InputError(
            f"{source}: the columns {listed([names[i] if names else i for i in found])} each hold whole "
            "vectors. Keep one, or name it with `array` (--array)."
        )
    if len(found) > 1 and array is not None:
        return [column_position(array, names, len(contents), source)]
    return found


def _find_id(bare: list[str], contents: Sequence[Content], labels: list[object], source: str) -> int | None:
    def doubt(positions: Sequence[int]) -> InputError:
        return InputError(
            f"{source}: cannot tell whether column {' or '.join(repr(labels[i]) for i in positions[:5])} "
            "holds the ids.\nSet `id_column` (--id-column) to the column of ids, or to none if row i is "
            "node i. In Python, make the ids the DataFrame's index, or pass an array."
        )

    unreal = [i for i, content in enumerate(contents) if content.kind != "real"]
    varied = [i for i in unreal if contents[i].distinct > 0.5]
    if any(content.length for content in contents):
        # A database's table often has a serial `id` beside the item's own.
        keys = [i for i in varied if contents[i].distinct == 1 and bare[i] not in INDEX_NAMES]
        named = [i for i in keys if bare[i] == "id" or kind_of_thing(bare[i]) == "thing"]
        if len(named) > 1 and all(bare[i].endswith("id") for i in named):
            raise doubt(named)
        if (
            len(keys) == 1
            and bare[keys[0]] not in _CLASS_NAMES
            and not any(contents[i].kind == "text" for i in varied)
        ):
            return keys[0]
    for found in (
        [i for i, name in enumerate(bare) if name in ("id", "node", "nodeid")],
        [i for i in varied if bare[i] in INDEX_NAMES and contents[i].kind == "text"],
        [i for i in unreal if bare[i] in ID_NAMES or (len(bare[i]) > 2 and bare[i].endswith("id"))],
        [i for i in varied if contents[i].kind == "text"],
    ):
        if len(found) > 1:
            raise doubt(found)
        if found:
            return found[0]
    indexes = [i for i, name in enumerate(bare) if name in INDEX_NAMES]
    rest = [i for i in varied if i not in indexes and bare[i] not in _CLASS_NAMES]
    has_reals = len(unreal) < len(contents)
    unique = [i for i in rest if contents[i].distinct == 1]
    if indexes:
        if has_reals and unique:
            raise doubt([indexes[0], *unique])
        return indexes[0]
    if 0 in varied and has_reals and unique in ([], [0]):
        return 0
    if unique and (has_reals or 0 in unique):
        raise doubt(unique if has_reals else [0])
    return None
