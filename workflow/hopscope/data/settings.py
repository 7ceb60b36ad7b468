"""The filters between raw rows and S. By default no basket is dropped."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from hopscope.core.settings import Settings

MAX_BASKET_ITEMS = 20_000


class BasketFilters(Settings):
    min_items: PositiveInt = Field(default=1, description="Leave out baskets with fewer distinct items.")
    max_items: int | None = Field(
        default=None, ge=2, description="Leave out baskets with more distinct items."
    )


class PlaylistFilters(BasketFilters):
    max_length_sigmas: PositiveFloat | None = None
    sample: PositiveInt | None = None
    sample_seed: NonNegativeInt = 0


class SessionRules(Settings):
    """How a user's plays are divided into sessions by their times."""

    max_pause_minutes: PositiveFloat = Field(default=20.0, description="A longer pause ends a session.")
    min_play_seconds: NonNegativeFloat = Field(default=30.0, description="A shorter play counts as skipped.")
    time_marks: Literal["start", "end"] = Field(
        default="start", description="The end of a play that its time marks."
    )
    duration_unit: Literal["s", "ms"] | None = Field(default=None, description="The unit of the durations.")


class SessionFilters(BasketFilters, SessionRules):
    named_items_only: bool = False
    min_sessions: PositiveInt = 1


class TextFilters(BasketFilters):
    lowercase: bool = True
    stop_words: Literal["english"] | tuple[str, ...] = "english"


class DegreeFilter(Settings):
    degree_filter: bool = Field(default=True, description="Keep only the better-linked half of the items.")
    min_degree: PositiveInt | None = Field(
        default=None, description="Keep only items with this many links or more."
    )


class NetworkFilters(BasketFilters, DegreeFilter):
    """The filters of a network that Python or a command builds from baskets."""

    min_count: PositiveInt = Field(
        default=2, description="Two items must share this many baskets to be linked."
    )
