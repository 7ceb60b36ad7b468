import numpy as np
import pytest
import torch

from hopscope.core.errors import InputError
from hopscope.models.sdne import training as sdne_training
from hopscope.models.sdne.model import Params
from hopscope.models.sdne.training import Autoencoder, Batches, node_losses
from tests.models.graphs import as_network, cosines, embed, grouped_network, share_nearest_in_own_group

NETWORK = grouped_network(60)
SMALL = {"dimensions": 6, "layers": [32], "batch_size": 16, "epochs": 30, "device": "cpu"}


def test_batches_average_to_the_loss_as_defined():
    weights = grouped_network(12).adjacency.toarray()
    torch.manual_seed(0)
    model = Autoencoder((12, 8, 3)).requires_grad_(False)
    first, _, second = model.encoder
    codes = second((torch.tensor(weights, dtype=torch.float32) @ first.weight + first.bias).relu())
    second_order = (((model.decoder(codes).numpy() - weights) * np.where(weights > 0, 3, 1)) ** 2).sum()
    first_order = (weights * torch.cdist(codes, codes).square().numpy()).sum()

    batches = Batches(as_network(weights).adjacency, 5, torch.device("cpu"))
    rng = np.random.default_rng(0)

    def epoch_loss(alpha):
        params = Params(alpha=alpha, beta=3)
        return sum(node_losses(model, batch, params).sum().item() for batch in batches.shuffled(rng))

    assert epoch_loss(0) == pytest.approx(second_order, rel=1e-5)
    estimate = np.mean([epoch_loss(10) for _ in range(600)])
    assert estimate - second_order == pytest.approx(10 * first_order, rel=0.03)


def test_neighbours_are_drawn_by_weight():
    adjacency = as_network([[0, 1, 9], [1, 0, 0], [9, 0, 0]]).adjacency
    batches, rng = Batches(adjacency, 3, torch.device("cpu")), np.random.default_rng(0)
    drawn = [batch.neighbour_rows for _ in range(1000) for batch in batches.shuffled(rng)]
    edge_weights = torch.cat([rows.weights[rows.columns == 0] for rows in drawn])  # node 0's neighbours'
    assert len(edge_weights) == 1000
    assert (edge_weights == 9).float().mean().item() == pytest.approx(0.9, abs=0.03)


def test_training_is_the_same_without_onednn(monkeypatch):
    usual = embed("sdne", NETWORK, **SMALL | {"epochs": 3})
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: False)
    np.testing.assert_allclose(
        embed("sdne", NETWORK, **SMALL | {"epochs": 3}).vectors, usual.vectors, atol=1e-4
    )


def test_the_loss_is_kept_per_epoch_and_falls_with_no_dimension_dead():
    embedding = embed("sdne", NETWORK, **SMALL)
    assert len(embedding.losses) == 30
    assert embedding.losses[-1] < 0.6 * embedding.losses[0]
    assert (embedding.vectors.std(axis=0) > 0).all()


def test_alpha_pulls_linked_nodes_together():
    def edge_length(alpha):
        vectors = embed("sdne", NETWORK, alpha=alpha, **SMALL).vectors
        left, right = NETWORK.adjacency.nonzero()
        return np.linalg.norm(vectors[left] - vectors[right], axis=1).mean()

    assert edge_length(2) < 0.5 * edge_length(0)


def test_weight_decay_shrinks_the_vectors():
    free, decayed = (embed("sdne", NETWORK, weight_decay=decay, **SMALL).vectors for decay in (0, 100))
    assert decayed.std(axis=0).mean() < 0.2 * free.std(axis=0).mean()


@pytest.mark.parametrize(("scale", "learning_rate"), [(1, 1), (1e25, 0.001)], ids=["rate", "overflow"])
def test_divergence_is_an_error(scale, learning_rate):
    with pytest.raises(InputError, match=r"diverged in epoch 1.*`learning_rate`"):
        embed("sdne", as_network(NETWORK.adjacency * scale), learning_rate=learning_rate, **SMALL)


def test_training_keeps_to_its_threads_and_restores_torchs_state(monkeypatch):
    seen = set()

    def watched(*arguments):
        seen.add(torch.get_num_threads())
        return node_losses(*arguments)

    monkeypatch.setattr(sdne_training, "node_losses", watched)
    threads, generator = torch.get_num_threads(), torch.get_rng_state()
    embed("sdne", NETWORK, **SMALL | {"epochs": 1, "threads": threads + 1})
    assert seen == {threads + 1}
    assert torch.get_num_threads() == threads
    assert torch.equal(torch.get_rng_state(), generator)


def test_only_cuda_asks_a_cluster_for_a_gpu():
    assert [Params(device=name).wants_gpu() for name in ("auto", "cpu", "cuda")] == [False, False, True]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="torch finds no CUDA device")
def test_a_gpu_trains_as_the_cpu_does():
    on_cpu, on_gpu = (embed("sdne", NETWORK, **SMALL | {"device": name}).vectors for name in ("cpu", "cuda"))
    assert abs(cosines(on_cpu) - cosines(on_gpu)).mean() < 0.02
    assert share_nearest_in_own_group(on_gpu) > 0.8
