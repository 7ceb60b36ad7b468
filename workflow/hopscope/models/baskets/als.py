"""The item factors of implicit ALS (Hu, Koren and Volinsky 2008), from the `implicit` library."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import PositiveFloat, PositiveInt

from hopscope.core.errors import InputError
from hopscope.core.notes import tell
from hopscope.models.base import Cost, Embedding, ThreadedParams, Training

if TYPE_CHECKING:
    import numpy as np
    from implicit.cpu.als import AlternatingLeastSquares
    from scipy import sparse

_LEAST_FIT = 0.05  # the mean score of the training pairs, where ALS aims at 1
_LEAST_ALIVE = 0.25  # the share of the dimensions whose singular value is over a hundredth of the first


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

    def solved_users(self, items: np.ndarray, given: sparse.csr_array) -> np.ndarray:
        import numpy as np
        from scipy import sparse
        from threadpoolctl import threadpool_limits

        with threadpool_limits(1, user_api="blas"):
            model = _untrained(self, 0)
            model.item_factors = np.ascontiguousarray(items, np.float32)
            return model.recalculate_user(np.arange(given.shape[0]), sparse.csr_matrix(given))


def embed(training: Training, params: Params) -> Embedding:
    from implicit.recommender_base import ModelFitError
    from scipy import sparse
    from threadpoolctl import threadpool_limits

    from hopscope.models.baskets.contents import basket_contents

    items, contents = basket_contents(training, params.dimensions)
    with threadpool_limits(1, user_api="blas"):
        model = _untrained(params, training.seed)
        try:
            model.fit(sparse.csr_matrix(contents), show_progress=False)
        except ModelFitError:
            raise InputError("ALS diverged. Raise `regularization`, or lower `alpha`.") from None
    if collapse := _collapse(model, contents):
        tell(
            f"The factors of ALS have collapsed at `regularization` {params.regularization:g} and `alpha` "
            f"{params.alpha:g}: {collapse}. Lower `regularization`, or raise `alpha`."
        )
    return Embedding(model.item_factors, ids=items)


def _untrained(params: Params, seed: int) -> AlternatingLeastSquares:
    from implicit.cpu.als import AlternatingLeastSquares

    return AlternatingLeastSquares(
        factors=params.dimensions,
        regularization=params.regularization,
        alpha=params.alpha,
        iterations=params.epochs,
        num_threads=params.threads,
        random_state=seed,
    )


def _collapse(model: AlternatingLeastSquares, contents: sparse.csr_array) -> str:
    """How the penalty has shrunk the factors to nothing or to a few directions, if it has."""
    import numpy as np

    users, items = model.user_factors, model.item_factors
    if np.vdot(users, contents @ items) < _LEAST_FIT * contents.nnz:
        return "they are nearly all zero"
    squares = np.linalg.eigvalsh(items.T @ items)
    alive = np.count_nonzero(squares > 1e-4 * squares.max())
    if alive < _LEAST_ALIVE * min(items.shape[1], len(users)):
        return f"they use only {alive} of their {items.shape[1]} dimensions"
    return ""
