"""SDNE: an autoencoder of the network's rows that also pulls linked nodes together."""

from hopscope.models.base import Embedding, Training
from hopscope.models.sdne.params import Params


def embed(training: Training, params: Params) -> Embedding:
    from hopscope.models.sdne.training import train

    return train(training.network.adjacency, params, training.seed)
