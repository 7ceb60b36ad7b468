"""node2vec: skip-gram on walks that are biased by where they came from."""

from pydantic import PositiveFloat

from hopscope.models.base import WalkSettings
from hopscope.models.walks.deepwalk import embed as embed
from hopscope.models.walks.params import SkipGramParams


class Params(SkipGramParams):
    p: PositiveFloat = 1.0
    q: PositiveFloat = 1.0

    def walk_settings(self) -> WalkSettings:
        return super().walk_settings().model_copy(update={"p": self.p, "q": self.q})
