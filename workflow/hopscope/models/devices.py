"""Where a torch model trains, and on how many threads."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from hopscope.core.errors import InputError

logger = logging.getLogger(__name__)


def choose_device(name: str) -> torch.device:
    """The device that `name` asks for: cpu, cuda, or auto for a GPU if torch can compute on one."""
    if name == "cpu":
        return torch.device("cpu")
    if not torch.cuda.is_available():
        if name == "cuda":
            raise InputError("`device` is cuda, but torch finds no GPU. Set `device` to auto or cpu.")
        return torch.device("cpu")
    try:
        # A card counts as available even if this build of torch has no kernels for it.
        square = torch.ones(2, 2, device="cuda")
        (square @ square).sum().item()
    except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
        reason = str(error).strip().partition("\n")[0]
        problem = f"torch {torch.__version__} cannot compute on the GPU ({reason})"
        if name == "cuda":
            raise InputError(
                f"`device` is cuda, but {problem}. "
                "Install a build of torch that supports the card, or set `device` to auto or cpu."
            ) from None
        logger.warning("%s, so the CPU is used", problem)
        return torch.device("cpu")
    return torch.device("cuda")


@contextmanager
def cpu_settings(threads: int) -> Iterator[None]:
    threads_before = torch.get_num_threads()
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)  # decay drives unused weights into denormals, which are slow
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads_before)
