"""The ordinal loss, and the loop that lowers it."""

import logging

import numpy as np
import torch
from torch.nn.functional import normalize, softplus

from hopscope.models.base import Embedding
from hopscope.models.devices import choose_device, cpu_settings
from hopscope.models.ordinal.params import Params
from hopscope.models.ordinal.sampling import batches
from hopscope.proximity.classes import Proximities
from hopscope.proximity.settings import CLASSES

logger = logging.getLogger(__name__)

_TEMPERATURE = 0.05
_LOGGED_EVERY = 50


def train(classes: Proximities, start: np.ndarray, params: Params, seed: int) -> Embedding:
    device, random = choose_device(params.device), np.random.default_rng(seed)
    logger.info("training on %s", device)
    start, unreached = start.copy(), ~start.any(axis=1)  # a zero vector has no direction to improve
    start[unreached] = random.standard_normal((unreached.sum(), start.shape[1]))
    with cpu_settings(params.threads):
        vectors = normalize(torch.from_numpy(start).to(device)).requires_grad_()
        optimiser = torch.optim.Adam([vectors], lr=params.learning_rate, fused=True)
        losses = []
        for step, batch in enumerate(batches(classes, params.steps, params.batch_size, random), start=1):
            loss = ordinal_loss(vectors, *(torch.from_numpy(part).to(device) for part in batch))
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            losses.append(loss.item())
            if step % _LOGGED_EVERY == 0 or step == params.steps:
                logger.info("step %d of %d: loss %.6g", step, params.steps, losses[-1])
        return Embedding(normalize(vectors.detach()).cpu().numpy(), tuple(losses))


def ordinal_loss(vectors: torch.Tensor, targets: torch.Tensor, members: torch.Tensor) -> torch.Tensor:
    """The mean of softplus((cos weaker − cos stronger) / 0.05), with all class pairs and orders alike.

    `members` is targets × orders × classes × members, with -1 for a class that the target lacks.
    """
    drawn, columns = members.clamp(min=0).unique(return_inverse=True)
    cosines = normalize(vectors.index_select(0, targets)) @ normalize(vectors.index_select(0, drawn)).T
    cosines = cosines.gather(1, columns.flatten(1)).view(members.shape)
    weaker, stronger = torch.triu_indices(CLASSES, CLASSES, 1, device=vectors.device)
    gaps = cosines.index_select(2, weaker) - cosines.index_select(2, stronger)
    has_class = members[..., 0] >= 0
    has_both = has_class[..., weaker] & has_class[..., stronger]
    counts = has_both.sum(dim=0)
    by_pair = (softplus(gaps / _TEMPERATURE).mean(dim=-1) * has_both).sum(dim=0) / counts.clamp(min=1)
    return (by_pair.sum(dim=1) / (counts > 0).sum(dim=1).clamp(min=1)).mean()
