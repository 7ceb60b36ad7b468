"""SDNE's autoencoder, loss and training loop."""

import logging
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import nn
from torch.optim.adam import adam

from hopscope.core.errors import InputError
from hopscope.core.memory import require_memory
from hopscope.models.base import Embedding
from hopscope.models.devices import choose_device, cpu_settings
from hopscope.models.matrices.solvers import row_shares
from hopscope.models.sdne.params import Params

logger = logging.getLogger(__name__)

_DIVERGED = 10  # times the untrained network's loss


class Rows(NamedTuple):
    """Some rows of the sparse matrix, with an entry for each edge."""

    starts: torch.Tensor
    owners: torch.Tensor
    columns: torch.Tensor
    weights: torch.Tensor


class Batch(NamedTuple):
    rows: Rows
    neighbour_rows: Rows  # of one neighbour per node, drawn in proportion to the edge's weight


class SparseLinear(nn.Module):
    """A linear layer whose time grows with the edges of its input, and not with the nodes."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        dense = nn.Linear(inputs, outputs)
        self.weight, self.bias = nn.Parameter(dense.weight.detach().T.contiguous()), dense.bias

    def forward(self, rows: Rows) -> torch.Tensor:
        return self.bias + nn.functional.embedding_bag(
            rows.columns, self.weight, rows.starts, mode="sum", per_sample_weights=rows.weights
        )


class DenseLinear(nn.Linear):
    """A linear layer through oneDNN, since torch's own takes twice as long on AMD's processors."""

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        if values.is_cpu and torch.backends.mkldnn.is_available():
            return super().forward(values.to_mkldnn()).to_dense()
        return super().forward(values)


class Autoencoder(nn.Module):
    """SDNE's layers, with ReLU between. The embedding is linear: a ReLU there leaves many dimensions dead."""

    def __init__(self, widths: Sequence[int]) -> None:
        super().__init__()
        self.encoder = _perceptron(SparseLinear, widths)
        self.decoder = _perceptron(DenseLinear, widths[::-1])


class Batches:
    """Batches cut from the sparse matrix."""

    def __init__(self, adjacency: sparse.csr_array, size: int, device: torch.device) -> None:
        self._matrix = adjacency.astype(np.float32)
        self._size = size
        self._device = device
        self._running_share = np.cumsum(row_shares(adjacency).data)  # node i's edges span i to i + 1

    def shuffled(self, rng: np.random.Generator) -> Iterator[Batch]:
        for nodes in self._split(rng.permutation(self._matrix.shape[0])):
            edges = np.searchsorted(self._running_share, nodes + rng.random(len(nodes)))
            edges = edges.clip(self._matrix.indptr[nodes], self._matrix.indptr[nodes + 1] - 1)
            yield Batch(self._rows(nodes), self._rows(self._matrix.indices[edges]))

    def in_order(self) -> Iterator[Rows]:
        return map(self._rows, self._split(np.arange(self._matrix.shape[0])))

    def _split(self, nodes: np.ndarray) -> list[np.ndarray]:
        return np.array_split(nodes, -(-len(nodes) // self._size))  # even sizes: no tiny, noisy last batch

    def _rows(self, nodes: np.ndarray) -> Rows:
        part = self._matrix[nodes]
        places = (one.astype(np.int64) for one in (part.indptr[:-1], *part.tocoo().coords))
        return Rows(*(torch.from_numpy(one).to(self._device) for one in (*places, part.data)))


def node_losses(model: Autoencoder, batch: Batch, params: Params) -> torch.Tensor:
    """Each node's weighted reconstruction error, plus an unbiased estimate of α Σⱼ Sᵢⱼ‖yᵢ − yⱼ‖²."""
    rows, codes = batch.rows, model.encoder(batch.rows)
    rebuilt, gaps = model.decoder(codes), (codes - model.encoder(batch.neighbour_rows)).square().sum(dim=1)
    # Every entry first counts as one of no edge, and then the edges are put right.
    at_edges = rebuilt[rows.owners, rows.columns]
    errors = (params.beta * (at_edges - rows.weights)).square() - at_edges.square()
    of_edges = errors + params.alpha * rows.weights * gaps.index_select(0, rows.owners)
    return torch.linalg.vecdot(rebuilt, rebuilt).index_add(0, rows.owners, of_edges)


def train(adjacency: sparse.csr_array, params: Params, seed: int) -> Embedding:
    nodes = adjacency.shape[0]
    needed = params.cost(nodes, adjacency.nnz // 2).megabytes * 1e6
    require_memory(needed, f"SDNE on {nodes:,} nodes", "Lower `batch_size` or the first of `layers`.")
    device = choose_device(params.device)
    logger.info("training on %s", device)
    with cpu_settings(params.threads):
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            model = Autoencoder((nodes, *params.layers, params.dimensions)).to(device)
        batches = Batches(adjacency, params.batch_size, device)
        losses = tuple(_epoch_losses(model, batches, params, np.random.default_rng(seed)))
        with torch.no_grad():
            vectors = torch.cat([model.encoder(rows) for rows in batches.in_order()])
    return Embedding(vectors.cpu().numpy(), losses)


def _epoch_losses(
    model: Autoencoder, batches: Batches, params: Params, rng: np.random.Generator
) -> Iterator[float]:
    weights, biases = ([one for one in model.parameters() if one.ndim == axes] for axes in (2, 1))
    # Adam adds weight_decay × W to the gradient, and the gradient of ‖W‖² is 2W.
    steps = [_adam(weights, params, 2 * params.weight_decay), _adam(biases, params, 0)]

    def run_epoch(*, learn: bool) -> float:
        losses = []
        for batch in batches.shuffled(rng):
            with torch.set_grad_enabled(learn):
                per_node = node_losses(model, batch, params)
            if learn:
                model.zero_grad()
                per_node.mean().backward()
                for step in steps:
                    step()
            losses.append(per_node.detach())
        penalty = sum(weight.detach().square().sum().item() for weight in weights)
        return torch.cat(losses).mean().item() + params.weight_decay * penalty

    untrained = run_epoch(learn=False)
    for epoch in range(1, params.epochs + 1):
        loss = run_epoch(learn=True)
        logger.info("epoch %d of %d: loss %.6g", epoch, params.epochs, loss)
        if not loss < _DIVERGED * untrained:  # NaN and infinity fail too
            raise InputError(
                f"SDNE diverged in epoch {epoch}: its loss went from {untrained:.3g} to {loss:.3g}. "
                f"Lower `learning_rate` from {params.learning_rate:g}, or scale down very large edge weights."
            )
        yield loss


def _adam(tensors: list[Any], params: Params, decay: float) -> Callable[[], None]:
    """One step of Adam. The class `torch.optim.Adam` imports torch's compiler, which takes a second."""
    means, squares = ([torch.zeros_like(tensor) for tensor in tensors] for _ in range(2))
    counts = [tensor.new_zeros(()) for tensor in tensors]
    fixed: dict[str, Any] = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "amsgrad": False, "maximize": False}
    fixed |= {"lr": params.learning_rate, "weight_decay": decay, "fused": True}
    return torch.no_grad()(
        lambda: adam(tensors, [one.grad for one in tensors], means, squares, [], counts, **fixed)
    )


def _perceptron(first: Callable[[int, int], nn.Module], widths: Sequence[int]) -> nn.Sequential:
    layers = [first(*widths[:2])]
    for inputs, outputs in pairwise(widths[1:]):
        layers += [nn.ReLU(), DenseLinear(inputs, outputs)]
    return nn.Sequential(*layers)
