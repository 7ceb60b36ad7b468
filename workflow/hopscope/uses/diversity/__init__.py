"""Measuring diversity: under which embedding do distances measure how broad a taste is?"""

from hopscope.io.sources import Source
from hopscope.measures.diversity.settings import DiversitySettings
from hopscope.uses.base import Stage, Use

_TABLES = (
    *("sessions", "contexts", "embeddings", "trust", "agreement"),
    *("conclusions", "effects", "group_effects", "levels", "omitted"),
)


class DiversityBlock(DiversitySettings):
    """A dataset's `diversity`."""

    by: Source | None = None  # the owners' attributes


class Diversity(Use):
    name = "diversity"
    title = "Measuring diversity"
    question = "How diverse are each {owner}'s {item}s?"
    key = "diversity"
    for_graphs = False
    settings = DiversitySettings
    block = DiversityBlock
    chooses_point = True
    preparing = Stage(needs=("plays", "labels", "by"), parts=("references", "group_effects", "omitted"))
    measuring = Stage(
        needs=("plays", "by"),
        parts=("owners", "sessions", "contexts", "halves", "checks", "effects", "levels"),
        rule="diversity",
    )
    tables = {"owners": "diversity"} | {name: f"diversity_{name}" for name in _TABLES}

    def revision(self) -> object:
        return 3

    def sources(self, block: DiversityBlock) -> dict[str, Source]:
        return {"by": block.by} if block.by else {}


USE = Diversity()
