"""The item factors of implicit ALS (Hu, Koren and Volinsky 2008), from the `implicit` library."""

from pydantic import PositiveFloat, PositiveInt

from hopscope.core.errors import InputError
from hopscope.models.base import Cost, Embedding, ThreadedParams, Training


class Params(ThreadedParams):
    needs = ("network", "baskets")

    dimensions: PositiveInt = 128
    epochs: PositiveInt = 15
    regularization: PositiveFloat = 30.0
    alpha: PositiveFloat = 10.0  # the weight of an item that a basket holds, where the others weigh 1

    def cost(self, nodes: int, edges: int) -> Cost:
        rows = 20 * nodes  # items and baskets
        return Cost(
            megabytes=400 + 2e-4 * edges + 1e-5 * rows * self.dimensions,
            seconds=60 + self.epochs * self.dimensions * (2e-8 * edges + 4e-9 * rows * self.dimensions),
        )


def embed(training: Training, params: Params) -> Embedding:
    from implicit.cpu.als import AlternatingLeastSquares
    from implicit.recommender_base import ModelFitError
    from scipy import sparse
    from threadpoolctl import threadpool_limits

    from hopscope.models.baskets.contents import basket_contents

    items, contents = basket_contents(training, params.dimensions)
    with threadpool_limits(1, user_api="blas"):
        model = AlternatingLeastSquares(
            factors=params.dimensions,
            regularization=params.regularization,
            alpha=params.alpha,
            iterations=params.epochs,
            num_threads=params.threads,
            random_state=training.seed,
        )
        try:
            model.fit(sparse.csr_matrix(contents), show_progress=False)
        except ModelFitError:
            raise InputError("ALS diverged. Raise `regularization`, or lower `alpha`.") from None
    return Embedding(model.item_factors, ids=items)
