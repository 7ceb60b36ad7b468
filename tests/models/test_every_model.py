import logging
import subprocess
import sys

import numpy as np
import pytest
from pydantic import ValidationError

from hopscope.core.errors import InputError
from hopscope.models import registry
from tests.models.graphs import (
    as_network,
    embed,
    grouped_network,
    share_nearest_in_own_group,
    with_stray_pairs,
)

METHODS = [method for method in registry.BUILT_IN if method not in ("content", "blend")]
SHORT_WALKS = {"epochs": 3, "walk_length": 20, "window": 4}
VARIANTS = {
    "svd": ("svd", {}),
    "spectral": ("spectral", {}),
    "random": ("random", {}),
    "prone": ("prone", {}),
    "fastrp": ("fastrp", {}),
    "deepwalk": ("deepwalk", SHORT_WALKS),
    "deepwalk-softmax": ("deepwalk", SHORT_WALKS | {"objective": "softmax"}),
    "deepwalk-gensim": ("deepwalk", SHORT_WALKS | {"trainer": "gensim"}),
    "node2vec": ("node2vec", SHORT_WALKS | {"p": 0.5, "q": 2}),
    "sdne": ("sdne", {"epochs": 20, "layers": [32], "batch_size": 16, "alpha": 0.5, "device": "cpu"}),
    "mf": ("deepwalk_mf", {}),
    "mf-softmax": ("deepwalk_mf", {"objective": "softmax"}),
    "mf-approximate": ("deepwalk_mf", {"form": "approximate"}),
}
every_variant = pytest.mark.parametrize(("method", "params"), VARIANTS.values(), ids=VARIANTS)
NETWORK = grouped_network(90)


@every_variant
def test_vectors_follow_the_groups_and_repeat_under_a_seed(method, params):
    weights = NETWORK.adjacency.data.copy()
    first, again = (embed(method, NETWORK, dimensions=6, **params).vectors for _ in range(2))
    assert (first.shape, first.dtype) == ((90, 6), np.float32)
    np.testing.assert_array_equal(first, again)
    np.testing.assert_array_equal(NETWORK.adjacency.data, weights)
    share = share_nearest_in_own_group(first)
    assert share < 0.5 if method == "random" else share > 0.9


@pytest.mark.parametrize("variant", ["random", "fastrp", "deepwalk", "deepwalk-gensim", "node2vec", "sdne"])
def test_another_seed_gives_other_vectors(variant):
    method, params = VARIANTS[variant]
    first, second = (embed(method, NETWORK, seed, dimensions=6, **params).vectors for seed in (0, 1))
    assert not np.allclose(first, second, atol=0.01)


@every_variant
@pytest.mark.parametrize(
    "network", [as_network([[0, 2], [2, 0]]), with_stray_pairs(grouped_network(9), 2)], ids=["pair", "pieces"]
)
def test_dimensions_may_equal_but_not_exceed_the_nodes(method, params, network):
    nodes = len(network.ids)
    vectors = embed(method, network, dimensions=nodes, **params).vectors
    assert vectors.shape == (nodes, nodes)
    assert np.isfinite(vectors).all()
    with pytest.raises(InputError, match=f"`dimensions` is {nodes + 1}, but .* only {nodes} nodes"):
        embed(method, network, dimensions=nodes + 1, **params)


@pytest.mark.parametrize("variant", ["deepwalk", "deepwalk-gensim", "sdne"])
def test_training_logs_each_epoch(variant, caplog):
    method, params = VARIANTS[variant]
    with caplog.at_level(logging.INFO, logger="hopscope"):
        embed(method, NETWORK, dimensions=4, **params | {"epochs": 2})
    epochs = [message[:12] for message in caplog.messages if message.startswith("epoch")]
    assert epochs == ["epoch 1 of 2", "epoch 2 of 2"]


@pytest.mark.parametrize(
    ("method", "params", "named"),
    [
        ("svd", {"dimensions": 0}, "dimensions"),
        ("svd", {"epochs": 3}, "epochs"),
        ("deepwalk", {"p": 2}, "p"),
        ("deepwalk", {"walk_length": 1}, "walk_length"),
        ("deepwalk", {"walk_length": 10_001}, "walk_length"),
        ("deepwalk", {"objective": "hierarchical"}, "objective"),
        ("deepwalk", {"objective": "softmax", "trainer": "compiled"}, "trainer: gensim"),
        ("node2vec", {"q": 0}, "q"),
        ("node2vec", {"p": float("inf")}, "p"),
        ("sdne", {"alpha": -1}, "alpha"),
        ("sdne", {"layers": [500, 0]}, "layers"),
        ("sdne", {"device": "gpu"}, "device"),
        ("deepwalk_mf", {"window": 0}, "window"),
        ("prone", {"steps": 1}, "steps"),
        ("fastrp", {"weights": [0, 0]}, "weights"),
    ],
)
def test_bad_parameters_are_refused(method, params, named):
    with pytest.raises(ValidationError, match=rf"(?m)^{named}\b|`{named}`"):
        registry.load(method).Params(**params)


@pytest.mark.parametrize("method", METHODS)
def test_estimates_grow_with_the_network(method):
    params = registry.load(method).Params()
    small, large = params.cost(2_000, 100_000), params.cost(60_000, 3_000_000)
    assert 0 < small.megabytes < large.megabytes < 8_000
    assert 0 < small.seconds < large.seconds


def test_checking_parameters_imports_nothing_heavy():
    program = (
        "import sys; from hopscope.models import registry\n"
        f"for method in {METHODS}: registry.load(method).Params().cost(10, 20)\n"
        "print([name for name in ('numpy', 'scipy', 'numba', 'torch', 'gensim') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
