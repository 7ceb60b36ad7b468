"""DeepWalk as matrix factorisation: U√Σ of the matrix that skip-gram fits on endless walks."""

from hopscope.models.base import Embedding, Training
from hopscope.models.matrices.walk_matrix_params import WalkMatrixParams


class Params(WalkMatrixParams):
    keeps_direction = True


def embed(training: Training, params: Params) -> Embedding:
    from hopscope.models.matrices.directed import two_sided, walk_matrix
    from hopscope.models.matrices.walk_matrix import factorise_exactly
    from hopscope.models.matrices.walk_matrix_approximation import factorise_approximately

    network = training.network
    if network.arcs is not None:
        return two_sided(network, walk_matrix(network.arcs, params), params.dimensions, training.seed)
    factorise = factorise_exactly if params.is_exact(len(network.ids)) else factorise_approximately
    return Embedding(factorise(network.adjacency, params, training.seed))
