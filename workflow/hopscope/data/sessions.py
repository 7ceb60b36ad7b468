"""Listening sessions from a log of plays."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import are_among
from hopscope.core.interactions import Interactions
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import in_text_order, recorded, rows_with_items, with_baskets
from hopscope.data.settings import SessionFilters

# Times are floats near 1e9, so a pause of exactly the limit can come out a hair longer.
_TIME_ROUNDING_SECONDS = 1e-5


def group_sessions(
    plays: pd.DataFrame, filters: SessionFilters, funnel: Funnel, named_items: Collection[str] | None = None
) -> Interactions:
    """Divide plays into sessions, numbered from 0.

    `plays` has `item`, `time` in seconds and, optionally, `user` and `duration`.
    """
    plays = rows_with_items(plays, funnel)
    user = in_text_order(plays["user"]).codes if "user" in plays else np.zeros(len(plays), np.int32)
    seconds = _play_seconds(plays, filters)
    session = _number_sessions(user, plays["time"].to_numpy(), np.nan_to_num(seconds), filters)
    keys = pd.Categorical.from_codes(session, pd.RangeIndex(session.max() + 1).astype("str"))
    kept = with_baskets(plays.drop(columns="duration", errors="ignore"), keys)
    recorded(kept, funnel, f"split at pauses over {filters.max_pause_minutes:g} min", "")
    if "duration" in plays:
        kept = kept.subset(~(seconds < filters.min_play_seconds))  # a play of unknown length is no skip
        recorded(
            kept, funnel, f"plays of {filters.min_play_seconds:g} s or more", "Lower `min_play_seconds`."
        )
    if named_items is not None and filters.named_items_only:
        kept = kept.subset(are_among(kept.ids("item"), named_items)[kept.codes("item")])
        fix = "No item has a name in `labels`. Set `named_items_only: false`."
        recorded(kept, funnel, "items with a name", fix)
    return kept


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
