"""Listening sessions from a log of plays."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from hopscope.errors import InputError
from hopscope.network.baskets import Baskets, count_distinct, rows_with_items, size_mask, sorted_codes
from hopscope.network.funnel import Funnel
from hopscope.network.settings import SessionFilters

# Times are floats near 1e9, so a pause of exactly the limit can come out a hair longer.
_TIME_ROUNDING_SECONDS = 1e-5


def session_baskets(
    plays: pd.DataFrame, filters: SessionFilters, funnel: Funnel, named_items: Collection[str] | None = None
) -> Baskets:
    """`plays` has `item`, `time` in seconds and, optionally, `user` and `duration`."""
    plays = rows_with_items(plays, funnel, may_be_blank=("duration",))
    item, items = sorted_codes(plays["item"])
    user = sorted_codes(plays["user"])[0] if "user" in plays else np.zeros(len(plays), np.int32)
    seconds = _play_seconds(plays, filters)
    session = _number_sessions(user, plays["time"].to_numpy(), np.nan_to_num(seconds), filters)
    owner = np.empty(session.max() + 1, np.int32)
    owner[session] = user
    kept = np.ones(len(plays), bool)

    def record(step: str, fix: str) -> None:
        baskets, distinct = count_distinct(session[kept]), count_distinct(item[kept])
        funnel.record(step, fix, rows=int(kept.sum()), baskets=baskets, items=distinct)

    record(f"split at pauses over {filters.max_pause_minutes:g} min", "")
    if "duration" in plays:
        kept &= ~(seconds < filters.min_play_seconds)  # a play of unknown length is no skip
        record(f"plays of {filters.min_play_seconds:g} s or more", "Lower `min_play_seconds`.")
    if named_items is not None and filters.named_items_only:
        kept &= pd.Index(items).isin(named_items)[item]
        record("items with a name", "No item has a name in `labels`. Set `named_items_only: false`.")

    sessions = Baskets.from_codes(session[kept], item[kept], items)
    mask, step, fix = size_mask(sessions, filters)
    sessions = sessions.keep(mask, funnel, step, f"{fix} A higher `max_pause_minutes` makes sessions longer.")
    owner = owner[: len(mask)][mask]
    owners_sessions = np.bincount(owner)[owner]
    return replace(sessions, weights=1 / owners_sessions).keep(
        owners_sessions >= filters.min_sessions,
        funnel,
        f"users with {filters.min_sessions} or more sessions",
        f"The most active user has {owners_sessions.max()}. Lower `min_sessions`.",
    )


def _play_seconds(plays: pd.DataFrame, filters: SessionFilters) -> np.ndarray:
    if "duration" not in plays:
        return np.zeros(len(plays))
    durations = plays["duration"].to_numpy()
    if (durations < 0).any():
        raise InputError(f"A play lasts {np.nanmin(durations):g}. Check `columns.duration`.")
    if filters.duration_unit is None and plays["duration"].median() > 3600:
        raise InputError(
            f"The median duration is {plays['duration'].median():,.0f}, which is over an hour if it is in "
            "seconds. Set `duration_unit` to ms or s."
        )
    return durations / 1000 if filters.duration_unit == "ms" else durations


def _number_sessions(
    user: np.ndarray, time: np.ndarray, seconds: np.ndarray, filters: SessionFilters
) -> np.ndarray:
    start = time - seconds if filters.time_marks == "end" else time
    order = np.lexsort((seconds, start, user))
    pause = start[order[1:]] - (start + seconds)[order[:-1]]
    opens = (np.diff(user[order]) != 0) | (pause > 60 * filters.max_pause_minutes + _TIME_ROUNDING_SECONDS)
    session = np.zeros(len(user), np.int32)
    session[order[1:]] = np.cumsum(opens)
    return session
