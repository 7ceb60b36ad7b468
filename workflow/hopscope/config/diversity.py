"""A dataset's `diversity` block."""

from typing import Any

from pydantic import field_validator

from hopscope.io.sources import Source
from hopscope.measures.diversity.settings import DiversitySettings


class DiversityConfig(DiversitySettings):
    by: Source | None = None  # the owners' attributes

    @field_validator("by", mode="before")
    @classmethod
    def _from_path(cls, by: Any) -> Any:
        return {"path": by} if isinstance(by, str) else by
