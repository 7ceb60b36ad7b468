"""DeepWalk: skip-gram on weighted random walks."""

from hopscope.models.base import Embedding, Training
from hopscope.models.walks.params import SkipGramParams as Params
from hopscope.models.walks.skipgram import train


def embed(training: Training, params: Params) -> Embedding:
    return Embedding(train(training, params).nodes)
