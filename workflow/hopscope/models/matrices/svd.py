"""UΣ of the truncated singular value decomposition of the network."""

from pydantic import PositiveInt

from hopscope.models.base import Cost, Embedding, ModelParams, Training


class Params(ModelParams):
    favoured_in = ("P",)
    keeps_direction = True

    dimensions: PositiveInt = 128

    def cost(self, nodes: int, edges: int) -> Cost:
        return Cost(
            megabytes=150 + 1e-4 * edges + 1e-4 * nodes * self.dimensions,
            seconds=30 + self.dimensions * (4e-7 * edges + 2e-7 * nodes * self.dimensions),
        )


def embed(training: Training, params: Params) -> Embedding:
    from hopscope.models.matrices.directed import two_sided
    from hopscope.models.matrices.solvers import leading_eigenpairs, tidy_vectors

    network = training.network
    if network.arcs is not None:
        return two_sided(network, network.arcs, params.dimensions, training.seed)
    # The network is symmetric, so its singular values are the sizes of its eigenvalues.
    values, vectors = leading_eigenpairs(network.adjacency, params.dimensions, training.seed)
    return Embedding(tidy_vectors(vectors * abs(values)))
