import warnings

import pandas as pd
import pytest

import hopscope
from hopscope.core.notes import listening, tell
from hopscope.core.nouns import Nouns, nouns_of


def test_a_note_is_heard_once_and_passed_on_unless_it_was_shown():
    shown = []
    with listening() as outer:
        with listening() as inner:
            tell("a", "b", "a")
        with listening(shown.append):
            tell("c")
    assert (outer, inner, shown) == (["a", "b"], ["a", "b"], ["c"])


def test_a_warning_points_at_the_users_own_line():
    baskets = {"basket": [1, 1, 2, 2, 2], "item": ["tea", "jam", "tea", "jam", "bun"]}
    with warnings.catch_warnings(record=True, action="always") as caught:
        network = hopscope.network(pd.DataFrame(baskets), where="item != bun")
    assert [warning.filename for warning in caught] == [__file__]
    assert network.notes == (str(caught[0].message),)


@pytest.mark.parametrize(
    ("columns", "nouns"),
    [
        ({"basket": "playlist_id", "item": "artistName"}, Nouns("playlist", "playlist", "artist")),
        ({"basket": "InvoiceNo", "item": 3, "user": "Customer ID"}, Nouns("customer", "invoice", "item")),
        ({"basket": "<b>", "item": "col_1"}, Nouns("basket", "basket", "item")),
    ],
)
def test_nouns_come_from_plain_column_names_only(columns, nouns):
    assert nouns_of(columns) == nouns
