from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from hopscope.core.errors import InputError
from hopscope.io.vectors.objects import as_vectors

VALUES = [[0.5, -1.25], [1.5, 0.25], [0.125, 3.0]]
IDS = ["007", "NA", "Jon Snow"]
FRAME = pd.DataFrame(VALUES, columns=["x", "y"])


def taken(vectors, **keywords):
    found = as_vectors(vectors, **keywords)
    return None if found.ids is None else found.ids.tolist(), found.values.tolist()


@pytest.mark.parametrize("vectors", [VALUES, np.array(VALUES, dtype=np.float16), FRAME, pd.DataFrame(VALUES)])
def test_vectors_without_ids(vectors):
    assert taken(vectors) == (None, VALUES)
    assert taken(vectors, ids=IDS) == (IDS, VALUES)
    assert taken(vectors, ids=np.array([7.0, 8.0, 9.5])) == (["7", "8", "9.5"], VALUES)


@pytest.mark.parametrize(
    "vectors",
    [
        dict(zip(IDS, np.array(VALUES), strict=True)),
        FRAME.set_axis(IDS),
        FRAME.assign(node=IDS),
        FRAME.assign(artist=IDS).set_axis([5, 3, 9]),
        FRAME.assign(id=IDS, genre=["pop", "rock", "folk"]),
        pd.DataFrame({"id": IDS, "vector": VALUES}),
        pd.Series(VALUES, index=IDS),
    ],
)
def test_vectors_with_ids(vectors):
    assert taken(vectors) == (IDS, VALUES)


def test_any_index_but_the_default_holds_ids():
    assert taken(FRAME.iloc[::-1]) == (["2", "1", "0"], VALUES[::-1])
    assert taken(FRAME.rename_axis("node")) == (["0", "1", "2"], VALUES)
    assert taken(pd.DataFrame([[1, 0], [2, 1]], index=[7, 9])) == (["7", "9"], [[1, 0], [2, 1]])


def test_guessing_the_id_column_is_noted():
    vectors = as_vectors(pd.DataFrame(np.column_stack([[9, 8, 7], VALUES])))
    assert (vectors.ids.tolist(), vectors.values.tolist()) == (["9", "8", "7"], VALUES)
    assert "'0'" in vectors.notes[0]


def test_gensim():
    from gensim.models import KeyedVectors

    keyed = KeyedVectors(2)
    keyed.add_vectors(IDS, np.array(VALUES))
    assert taken(keyed) == taken(SimpleNamespace(wv=keyed)) == (IDS, VALUES)


def test_torch():
    import torch

    tensor = torch.tensor(VALUES, requires_grad=True)
    for vectors in (tensor, tensor.bfloat16(), torch.nn.Embedding.from_pretrained(tensor)):
        assert taken(vectors) == (None, VALUES)
    assert taken(dict(zip(IDS, tensor, strict=True))) == (IDS, VALUES)
    assert tensor.requires_grad


@pytest.mark.parametrize(
    ("vectors", "ids", "message"),
    [
        (np.ones(3), None, r"shape is \(3,\)"),
        (np.ones((3, 0)), None, r"shape is \(3, 0\)"),
        ([[1, 2], [3]], None, "one length"),
        (np.ones((2, 2)) * 1j, None, "real numbers"),
        ([[1, 2], [3, np.inf]], None, "row 1"),
        (np.ma.masked_equal([[1, 2], [3, 4]], 4), None, "row 1"),
        ({"a": [1, 2], "b": [np.nan, np.nan]}, None, "id 'b'"),
        (pd.DataFrame({"x": [0.5, "oops"], "y": [1.5, 2.5]}, index=["a", "b"]), None, "row 1.*oops"),
        (VALUES, ["a", "b"], "2 ids.*3"),
        (VALUES, [7, "7", 8], "repeated: '7'"),
        (VALUES, {"a", "b", "c"}, "order of the rows"),
        (VALUES, "abc", "flat list"),
        (FRAME.set_axis(IDS), ["a", "b", "c"], "already have ids"),
        (None, None, "cannot be used"),
    ],
)
def test_bad_vectors_are_explained(vectors, ids, message):
    with pytest.raises(InputError, match=message):
        as_vectors(vectors, ids=ids)
