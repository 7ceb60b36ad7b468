"""Who played what how often, as matrices that every embedding shares."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.interactions import Interactions

_SAMPLED_OWNERS = (500, 20_000)  # at least and at most
_SAMPLED_ENTRIES = 1_000_000


@dataclass(frozen=True, eq=False)
class Parts:
    """Owners' plays, divided by session or by context. The rows are in the order of their owners."""

    plays: sparse.csr_array
    owners: np.ndarray  # each row's position among the owners
    keys: pd.DataFrame  # what names each row, beside its owner


@dataclass(frozen=True, eq=False)
class Profiles:
    """`plays[o, i]` is how often `owners[o]` played `items[i]`."""

    owners: pd.Index
    items: pd.Index
    plays: sparse.csr_array
    sessions: Parts | None
    contexts: Parts | None

    def sample(self, seed: int) -> np.ndarray:
        """The owners that every embedding is checked on: all with two items, or as many as is quick."""
        sizes = np.diff(self.plays.indptr)
        order = np.random.default_rng(seed).permutation(np.flatnonzero(sizes >= 2))
        affordable = np.searchsorted(np.cumsum(sizes[order]), _SAMPLED_ENTRIES, side="right")
        return np.sort(order[: np.clip(affordable, *_SAMPLED_OWNERS)])

    def mainstream(self, plays: sparse.csr_array) -> np.ndarray:
        """Each row's mainstream taste: the mean, over its plays, of the log of the item's owner count."""
        popularity = np.log(np.maximum(np.bincount(self.plays.indices, minlength=len(self.items)), 1))
        totals = plays.sum(axis=1)
        return plays @ popularity / np.where(totals > 0, totals, np.nan)


def profiles_of(interactions: Interactions) -> Profiles:
    """The plays of each owner, which is a user, or a basket where there are no users."""
    rows = interactions.rows
    column = "user" if "user" in rows else "basket"
    owners, items = (pd.Index(interactions.names(name), dtype="str") for name in (column, "item"))
    owner, item, counts = interactions.codes(column), interactions.codes("item"), _counts(interactions)

    def parts(column: str, name: str) -> tuple[Parts, np.ndarray]:
        codes, names = interactions.codes(column), interactions.names(column)
        kept = codes >= 0 if rows[column].hasnans else slice(None)
        number, keys = pd.factorize(owner[kept].astype(np.int64) * len(names) + codes[kept], sort=True)
        plays = _matrix(number, item[kept], counts[kept], (len(keys), len(items)))
        return Parts(plays, keys // len(names), pd.DataFrame({name: names[keys % len(names)]})), number

    sessions = contexts = None
    if column == "user" and not rows["basket"].equals(rows["user"]):
        sessions, session = parts("basket", "session")
        if "time" in rows:
            starts = rows["time"].groupby(session).min().to_numpy()
            sessions.keys["start"] = pd.to_datetime(starts, unit="s", utc=True, errors="coerce")
    if "context" in rows:
        if rows["context"].isna().all():
            raise InputError("The context column is blank in every row. Name another, or leave it out.")
        contexts, _ = parts("context", "context")
    plays = _matrix(owner, item, counts, (len(owners), len(items)))
    return Profiles(owners, items, plays, sessions, contexts)


def kept_entries(plays: sparse.csr_array, kept: np.ndarray) -> sparse.csr_array:
    if kept.all():
        return plays
    rest = sparse.csr_array((plays.data * kept, plays.indices.copy(), plays.indptr.copy()), shape=plays.shape)
    rest.eliminate_zeros()
    return rest


def _counts(interactions: Interactions) -> np.ndarray:
    rows = interactions.rows
    if "plays" not in rows:
        return np.ones(len(rows), np.float32)
    counts = rows["plays"].to_numpy(np.float64)
    wrong = ~(np.isfinite(counts) & (counts >= 0))
    if wrong.any():
        first = int(np.argmax(wrong))
        raise InputError(
            f"{wrong.sum():,} play count(s) are negative or missing, the first being {counts[first]:g} for "
            f"the item {rows['item'].iloc[first]!r}. Correct them, or check that this is the right column."
        )
    if not counts.any():
        raise InputError("Every play count is 0. Check that this is the right column.")
    return (counts / counts.max()).astype(np.float32)  # only shares matter, and any unit then fits float32


def _matrix(
    rows: np.ndarray, items: np.ndarray, counts: np.ndarray, shape: tuple[int, int]
) -> sparse.csr_array:
    matrix = sparse.csr_array((counts, (rows.astype(np.int32, copy=False), items)), shape=shape)
    matrix.eliminate_zeros()
    return matrix
