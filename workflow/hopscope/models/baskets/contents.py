"""The matrix that these models share."""

import numpy as np
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.models.base import Training


def basket_contents(training: Training, dimensions: int = 1) -> tuple[np.ndarray, sparse.csr_array]:
    """The items that some basket holds, and baskets × those items with a 1 for each that it holds."""
    if training.baskets is None:
        raise InputError("This model is trained on baskets, which an undirected graph does not have.")
    held = np.flatnonzero(np.bincount(training.baskets.contents.indices))
    if dimensions > len(held):
        raise InputError(
            f"`dimensions` is {dimensions:,}, but the baskets hold only {len(held):,} items. "
            f"Set the model's `dimensions` to {len(held):,} or less."
        )
    contents = training.baskets.contents[:, held].sorted_indices()
    places = contents.indices.astype(np.int32), contents.indptr.astype(np.int32)
    ones = sparse.csr_array((np.ones(contents.nnz, np.float32), *places), shape=contents.shape)
    return training.baskets.items[held], ones
