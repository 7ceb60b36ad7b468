"""Measuring diversity: under which embedding do distances measure how broad a taste is?"""

from typing import Any

from pydantic import field_validator

from hopscope.io.sources import Source
from hopscope.measures.diversity.settings import DiversitySettings
from hopscope.uses.base import Stage, Use


class DiversityBlock(DiversitySettings):
    """A dataset's `diversity`."""

    by: Source | None = None  # the owners' attributes

    @field_validator("by", mode="before")
    @classmethod
    def _from_path(cls, by: Any) -> Any:
        return {"path": by} if isinstance(by, str) else by


class Diversity(Use):
    name = "diversity"
    title = "Measuring diversity"
    introduction = (
        "An owner is a user, or a basket where there are no users. Its diversity is how far apart its items "
        "lie in an embedding, so it can differ from one embedding to the next. ρ is a rank correlation: 1 if "
        "two measures order the owners alike, and 0 if they are unrelated."
    )
    key = "diversity"
    untested = "Diversity was not measured. It needs baskets or plays, and `diversity: true`."
    for_graphs = False
    settings = DiversitySettings
    block = DiversityBlock
    every_seed = False
    measuring = Stage(
        needs=("plays", "by"), parts=("owners", "sessions", "contexts", "halves", "checks"), rule="diversity"
    )
    comparing = Stage(needs=("plays", "labels", "by"))
    tables = {"owners": "diversity"} | {
        name: f"diversity_{name}"
        for name in (
            "sessions",
            "contexts",
            "embeddings",
            "trust",
            "agreement",
            "effects",
            "findings",
            "omitted",
        )
    }

    def sources(self, block: DiversityBlock) -> dict[str, Source]:
        return {"by": block.by} if block.by else {}


USE = Diversity()
