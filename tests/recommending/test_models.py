from importlib import import_module

import numpy as np
import pytest
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.notes import listening
from hopscope.data.baskets import filtered_baskets
from hopscope.data.funnel import Funnel
from hopscope.data.settings import BasketFilters
from hopscope.models.base import Training
from hopscope.models.baskets import als
from tests.recommending.dense import rows

RANDOM = np.random.default_rng(0)
GROUPS = {n: [str(n % 3 + 3 * item) for item in RANDOM.integers(0, 12, 6)] for n in range(150)}
BASKETS = filtered_baskets(rows(GROUPS | {"alone": ["filtered out"]}), BasketFilters(min_items=2), Funnel())
every_model = pytest.mark.parametrize("method", ["als", "item2vec", "pure_svd"])


def embed(method, seed=0, baskets=BASKETS, **params):
    model = import_module(f"hopscope.models.baskets.{method}")
    return model.embed(Training(None, seed, baskets=baskets), model.Params(**params))


@every_model
def test_every_item_with_a_count_gets_a_vector_near_its_own_group(method):
    first, again, other = (embed(method, seed, dimensions=3) for seed in (0, 0, 1))
    assert sorted(map(int, first.ids)) == list(range(36))
    assert (first.vectors.shape, first.vectors.dtype) == ((36, 3), np.float32)
    np.testing.assert_array_equal(first.vectors, again.vectors)
    assert np.allclose(first.vectors, other.vectors, atol=1e-4) == (method == "pure_svd")
    unit, group = first.vectors / np.linalg.norm(first.vectors, axis=1)[:, None], first.ids.astype(int) % 3
    assert (group[np.argsort(-unit @ unit.T)[:, :12]] == group[:, None]).all()


def test_pure_svd_is_unscaled_and_counts_an_item_once_per_basket():
    found = embed("pure_svd", dimensions=5)
    assert BASKETS.contents.max() > 1
    right = np.linalg.svd(BASKETS.contents.toarray()[:, np.isin(BASKETS.items, found.ids)] > 0)[2][:5]
    np.testing.assert_allclose(found.vectors @ found.vectors.T, right.T @ right, atol=1e-6)


@every_model
def test_too_many_dimensions_and_a_lack_of_baskets_are_refused(method):
    with pytest.raises(InputError, match=r"`dimensions` is 37, but .* only 36 items"):
        embed(method, dimensions=37)
    with pytest.raises(InputError, match="trained on baskets"):
        embed(method, baskets=None)


@pytest.mark.parametrize(
    ("regularization", "said"), [(3, ""), (70, "use only 3 of their 16"), (1000, "nearly all zero")]
)
def test_als_says_when_its_factors_have_collapsed(regularization, said):
    with listening() as notes:
        embed("als", dimensions=16, regularization=regularization)
    assert len(notes) == bool(said)
    assert said in "".join(notes)


def test_als_solves_a_user_from_the_item_factors():
    items, given = (
        RANDOM.normal(size=(30, 4)),
        sparse.csr_array(RANDOM.random((5, 30)) < 0.2, dtype=np.float32),
    )
    solved = als.Params(dimensions=4, regularization=2, alpha=7).solved_users(items, given)
    for user, held in zip(solved, given.toarray(), strict=True):
        expected = np.linalg.solve(items.T * (1 + 6 * held) @ items + 2 * np.eye(4), 7 * held @ items)
        np.testing.assert_allclose(user, expected, atol=1e-5)
