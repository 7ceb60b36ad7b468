"""Baskets with a known structure, and baskets with none."""

import numpy as np
import pandas as pd


def shop(baskets=600, items=120, seed=0):
    """Baskets of items that lie near one place on a ring, with popular items among them."""
    random = np.random.default_rng(seed)
    near = random.integers(items, size=(baskets, 1)) + random.normal(0, 4, (baskets, 8)).round().astype(int)
    chosen = np.hstack([near % items, random.zipf(1.5, (baskets, 2)) % items])
    return pd.DataFrame({"basket": np.repeat(np.arange(baskets), 10), "item": chosen.ravel()}).astype(str)


def dealt_at_random(rows, seed=0):
    return rows.assign(item=np.random.default_rng(seed).permutation(rows["item"].tolist()))
