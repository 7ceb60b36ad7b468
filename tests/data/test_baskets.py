import numpy as np
import pandas as pd
import pytest

from hopscope import InputError
from hopscope.core.interactions import Interactions
from hopscope.data.baskets import filtered_baskets
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import group_rows
from hopscope.data.sessions import group_sessions
from hopscope.data.settings import BasketFilters, PlaylistFilters, SessionFilters, TextFilters
from hopscope.data.text import group_sentences


def contents(baskets):
    if isinstance(baskets, Interactions):
        baskets = filtered_baskets(baskets, BasketFilters(), Funnel())
    return sorted("".join(baskets.items[row > 0]) for row in baskets.contents.toarray())


def grouped(*baskets, funnel=None):
    rows = [(f"b{number}", item) for number, basket in enumerate(baskets) for item in basket]
    return group_rows(pd.DataFrame(rows, columns=["basket", "item"]), funnel or Funnel())


def sessions(plays, named=None, **filters):
    columns = ["user", "time", "item", "duration"][: len(plays[0])]
    settings = SessionFilters(**{"min_items": 2, **filters})
    return filtered_baskets(
        group_sessions(pd.DataFrame(plays, columns=columns), settings, Funnel(), named), settings, Funnel()
    )


def test_a_key_may_span_columns_and_rows_without_an_item_go_first():
    rows = pd.DataFrame({"owner": list("11122"), "list": list("xxyxx"), "item": ["a", "b", "c", None, "d"]})
    funnel = Funnel()
    assert contents(group_rows(rows, funnel)) == ["ab", "c", "d"]
    assert list(funnel.table()["rows"]) == [5, 4, 4]
    assert list(funnel.table().iloc[-1][["baskets", "items"]]) == [3, 4]


def test_an_item_without_a_basket_is_an_error():
    with pytest.raises(InputError, match=r"1 row.* no basket.*'b'"):
        group_rows(pd.DataFrame({"basket": ["1", None], "item": ["a", "b"]}), Funnel())


def test_playlists_are_cut_at_two_sigma_with_repeats_counted():
    # Lengths 2, 3, 7, 8 have σ = 2.55. Mean + 2σ would keep all, and distinct lengths would keep the last.
    playlists = grouped("ab", "abc", "abcdefg", "aaaaaaab")
    assert contents(filtered_baskets(playlists, PlaylistFilters(max_length_sigmas=2), Funnel())) == [
        "ab",
        "abc",
    ]


def test_basket_size_counts_distinct_items():
    kept = filtered_baskets(
        grouped("aaa", "ab", "abc", "abcd"), BasketFilters(min_items=2, max_items=3), Funnel()
    )
    assert contents(kept) == ["ab", "abc"]


def test_the_sample_follows_the_seed_and_not_the_order_of_rows():
    rows = pd.DataFrame({"basket": list("0123456789"), "item": list("abcdefghij")})

    def sample(frame, seed):
        filters = PlaylistFilters(sample=4, sample_seed=seed)
        return contents(filtered_baskets(group_rows(frame, Funnel()), filters, Funnel()))

    assert len(sample(rows, 0)) == 4
    assert sample(rows, 0) == sample(rows[::-1], 0) != sample(rows, 1)


def test_by_default_every_playlist_and_every_session_is_kept():
    playlists = grouped("a", *["ab"] * 6000, "abcdefghijklmnop")
    assert len(filtered_baskets(playlists, PlaylistFilters(), Funnel()).weights) == 6002
    plays = pd.DataFrame({"user": list("uuv"), "time": [0, 1, 2], "item": list("axb")})
    kept = group_sessions(plays, SessionFilters(), Funnel(), named_items=["a"])
    assert contents(filtered_baskets(kept, SessionFilters(), Funnel())) == ["ax", "b"]


@pytest.mark.parametrize("key", ["max_length_sigmas", "min_items"])
def test_a_filter_that_leaves_nothing_names_its_key(key):
    with pytest.raises(InputError, match=f"Nothing is left.*`{key}`"):
        filtered_baskets(grouped("abc", "abd"), PlaylistFilters(**{key: 4}), Funnel())


def test_a_huge_basket_is_refused_with_its_cost():
    huge = group_rows(pd.DataFrame({"basket": "1", "item": np.arange(100_000).astype(str)}), Funnel())
    with pytest.raises(InputError, match=r"(?s)4,999,950,000 pairs, about 120 GB.*max_items"):
        filtered_baskets(huge, BasketFilters(), Funnel())


def test_a_session_ends_after_more_than_twenty_minutes_or_with_its_user():
    plays = [
        ("u", 0, "a"),
        ("u", 1200, "b"),
        ("u", 2401, "c"),
        ("u", 2402, "d"),
        ("v", 2403, "e"),
        ("v", 2404, "f"),
    ]
    assert contents(sessions(plays[::-1])) == ["ab", "cd", "ef"]


def test_a_pause_runs_from_the_end_of_a_play():
    plays = [("u", 0, "a", 600), ("u", 1800, "b", 60), ("u", 3100, "c", 900)]
    assert contents(sessions(plays)) == ["ab"]
    assert contents(sessions(plays, time_marks="end")) == ["bc"]


def test_a_skip_bridges_a_pause_before_it_is_dropped():
    plays = [("u", 0, "a", 30_000), ("u", 1000, "x", 29_999), ("u", 2000, "b", np.nan)]
    assert contents(sessions(plays, duration_unit="ms")) == ["ab"]


def test_durations_that_look_like_milliseconds_need_their_unit():
    with pytest.raises(InputError, match="duration_unit"):
        sessions([("u", 0, "a", 200_000), ("u", 300, "b", 180_000)])


def test_unnamed_items_go_before_sessions_are_sized():
    plays = [("u", 0, "a"), ("u", 1, "b"), ("u", 9000, "a"), ("u", 9001, "x")]
    assert contents(sessions(plays, named=["a", "b"], named_items_only=True)) == ["ab"]
    assert contents(sessions(plays, named=["a", "b"])) == ["ab", "ax"]


def test_users_need_enough_kept_sessions_and_weigh_one_in_all():
    baskets = [("u", "ab"), ("u", "ac"), ("u", "z"), ("v", "de"), ("v", "z")]
    plays = [(user, 9000 * number, item) for number, (user, items) in enumerate(baskets) for item in items]
    kept = sessions(plays, min_sessions=2)
    assert (contents(kept), list(kept.weights)) == (["ab", "ac"], [0.5, 0.5])
    with pytest.raises(InputError, match=r"most active user has 2.*min_sessions"):
        sessions(plays, min_sessions=3)


def test_text_becomes_lower_case_sentences_without_stop_words():
    documents = ['The Cat sat. "A dog, in 2001!" It is.', "Éclair नमस्ते"]
    assert contents(group_sentences(documents, TextFilters(), Funnel())) == ["catsat", "dog", "éclairनमस्ते"]
    kept = group_sentences(["The Cat sat"], TextFilters(lowercase=False, stop_words=["SAT"]), Funnel())
    assert list(kept.ids("item")) == ["Cat", "The"]
