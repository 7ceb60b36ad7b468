"""DeepWalk: skip-gram on weighted random walks."""

from hopscope.models.base import Embedding, Training
from hopscope.models.skipgram import SkipGramParams, train


class Params(SkipGramParams):
    pass


def embed(training: Training, params: Params) -> Embedding:
    return Embedding(train(training, params).nodes)
