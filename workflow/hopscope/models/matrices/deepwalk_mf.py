"""DeepWalk as matrix factorisation: U√Σ of the matrix that skip-gram fits on endless walks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hopscope.models.base import Embedding, Training, check_dimensions
from hopscope.models.matrices.walk_matrix_params import WalkMatrixParams

if TYPE_CHECKING:
    import numpy as np

    from hopscope.core.network import Network


class Params(WalkMatrixParams):
    keeps_direction = True

    def made_wrongly(self, network: Network, vectors: np.ndarray) -> bool:
        from hopscope.models.matrices.solvers import misses_an_eigenvalue
        from hopscope.models.matrices.walk_matrix import symmetric_form
        from hopscope.models.matrices.walk_matrix_approximation import misses_components

        if self.is_exact(len(network.ids)):
            return misses_an_eigenvalue(symmetric_form(network.adjacency, self), vectors)
        return misses_components(network.adjacency, self, vectors)


def embed(training: Training, params: Params) -> Embedding:
    from hopscope.models.matrices.directed import two_sided, walk_matrix
    from hopscope.models.matrices.walk_matrix import factorise_exactly
    from hopscope.models.matrices.walk_matrix_approximation import factorise_approximately

    network = training.network
    check_dimensions(params.dimensions, network)
    if network.arcs is not None:
        return two_sided(network, walk_matrix(network.arcs, params), params.dimensions, training.seed)
    factorise = factorise_exactly if params.is_exact(len(network.ids)) else factorise_approximately
    return Embedding(factorise(network.adjacency, params, training.seed))
