"""Small seeded logs for the tests of the models of baskets."""

import numpy as np
import pandas as pd

WORDS = ["tea", "guitar", "football", "garden", "algebra", "sailing"]


def shoppers(baskets, tastes=6, items=60, size=6, seed=0):
    """Basket b mostly holds the items i with i % tastes == b % tastes, the first of them most often."""
    random, own = np.random.default_rng(seed), items // tastes
    chances = 1 / np.sqrt(np.arange(1, own + 1))
    rows = [
        (f"u{basket}", f"i{item}")
        for basket in range(baskets)
        for item in {
            *(basket % tastes + tastes * random.choice(own, size, replace=False, p=chances / chances.sum())),
            random.integers(items),
        }
    ]
    return pd.DataFrame(rows, columns=["user", "item"])


def titles(items=66):
    """A title for each item of `shoppers` that tells its taste, and for some that no basket holds."""
    return pd.DataFrame(
        {
            "item": [f"i{item}" for item in range(items)],
            "title": [f"{WORDS[item % 6]}, volume {item // 6}" for item in range(items)],
            "shelf": "books|sale",
        }
    )


def trend_followers(rows=12_000, days=200, seed=0):
    """An item appears each day, and is taken less and less over the next months."""
    random = np.random.default_rng(seed)
    day = random.uniform(0, days, rows)
    log = {"user": random.integers(1500, size=rows), "item": (day - random.exponential(30, rows)).astype(int)}
    return (
        pd.DataFrame(log)
        .drop_duplicates()
        .assign(timestamp=lambda kept: (1.6e9 + 86400 * day[kept.index]).astype(int))
    )
