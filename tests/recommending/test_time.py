"""Counts that decay with age, and the recommenders that use them."""

import numpy as np
import pandas as pd

from hopscope.data.baskets import all_baskets
from hopscope.data.recency import decayed_counts, half_lives
from hopscope.io.interactions import as_interactions

DAY = 86400


def test_a_basket_counts_an_item_once_at_its_latest_time():
    rows = [("b", "x", 1), ("a", "y", 5), ("a", "x", 3), ("b", "x", 5), ("c", "y", 1)]
    table = pd.DataFrame(rows, columns=["basket", "item", "time"]).eval("time = 1e9 + time * 86400")
    baskets = all_baskets(as_interactions(table, "rows", {"time": "time"}))
    assert decayed_counts(baskets.contents.indices, baskets.times, 2, 2).tolist() == [1.5, 1.25]
    assert decayed_counts(baskets.contents.indices, baskets.times, None, 2).tolist() == [2, 2]
    later = baskets.only(np.array([False, True, True]))
    assert decayed_counts(later.contents.indices, later.times, 2, 2).tolist() == [1, 0.25]


def test_half_lives_follow_the_span_of_the_log():
    assert half_lives(np.repeat([0, 256 * DAY], 5)) == [None, 64, 16, 4, 1]
    assert half_lives(np.zeros(5)) == half_lives(None) == [None]
