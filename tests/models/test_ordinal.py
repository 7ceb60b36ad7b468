import numpy as np
import pytest
import torch

import hopscope
from hopscope.models.base import Training
from hopscope.models.ordinal import model
from hopscope.models.ordinal.sampling import batches, class_members, ranked_classes
from hopscope.models.ordinal.training import ordinal_loss
from hopscope.proximity.codes import P_OFFSET, SELF, UNRELATED
from hopscope.proximity.passes import pair_classes
from hopscope.proximity.settings import ProximitySettings
from tests.models.graphs import embed, grouped_network, with_stray_pairs

NETWORK = grouped_network(150)
CLASSES = pair_classes(NETWORK, ProximitySettings())


def fit(classes=CLASSES, seed=0, **params):
    params = model.Params(**{"dimensions": 16, "steps": 60, "batch_size": 64, "device": "cpu"} | params)
    return model.embed(Training(classes.network, seed, classes=classes), params)


def placement(vectors):
    result = hopscope.score(CLASSES, vectors, ids=NETWORK.ids, permutations=0, bootstrap=0)
    return result.nodes["placement"].mean()


def test_it_places_the_classes_better_than_the_svd_that_it_starts_from():
    fitted = fit()
    assert placement(fitted.vectors) > placement(embed("svd", NETWORK, dimensions=16).vectors) + 0.1
    assert fitted.losses[-1] < fitted.losses[0] / 2
    assert (fitted.vectors.shape, fitted.vectors.dtype) == ((150, 16), np.float32)


def test_a_seed_repeats_and_another_differs():
    first, again, other = (fit(seed=seed, steps=5).vectors for seed in (0, 0, 1))
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other, atol=1e-3)


def test_sampled_classes_train_every_node_rather_than_the_sample():
    sampled = pair_classes(NETWORK, ProximitySettings(targets=15))
    ((targets, _),) = batches(sampled, 1, 150, np.random.default_rng(0))
    assert sorted(targets) == list(range(150))
    assert placement(fit(sampled).vectors) == pytest.approx(placement(fit().vectors), abs=0.03)


def test_nodes_that_the_svd_leaves_at_zero_get_a_direction():
    network = with_stray_pairs(grouped_network(30), 2)
    assert not embed("svd", network, dimensions=4).vectors[-4:].any()
    vectors = fit(pair_classes(network, ProximitySettings()), dimensions=4, steps=200).vectors
    assert np.argsort(vectors @ vectors[-1])[-2] == len(vectors) - 2


def test_even_draws_give_each_member_of_a_class_equally_often():
    table, codes = ranked_classes(), CLASSES.codes[:1]
    for order, strength in np.ndindex(3, 5):
        expected = np.flatnonzero(table[order][codes[0]] == strength)
        size = max(len(expected), 1)
        draws = np.tile((np.arange(size) + 0.5) / size, (1, 3, 5, 1))
        assert sorted(class_members(codes, table, draws)[0, order, strength]) == (list(expected) or [-1])


def test_a_control_holds_no_pair_of_a_closer_order():
    linked, shared, higher = 5, P_OFFSET + 1, 1
    controls = ranked_classes()[:, [linked, shared, higher, UNRELATED, SELF]] == 0
    assert controls.astype(int).tolist() == [[0, 1, 1, 1, 0], [0, 0, 1, 1, 0], [0, 0, 0, 1, 0]]


def test_the_loss_of_one_pair_of_classes():
    vectors = torch.tensor([[2.0, 0], [0.6, 0.8], [0.8, 0.6]])
    members = torch.full((1, 3, 5, 1), -1)
    members[0, 0, 0], members[0, 0, 4] = 2, 1  # the weaker is nearer, by 0.2
    loss = ordinal_loss(vectors, torch.tensor([0]), members)
    assert loss.item() == pytest.approx(np.log1p(np.exp(0.2 / 0.05)) / 3, rel=1e-5)
