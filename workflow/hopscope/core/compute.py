"""Compiled kernels and the threads that run them."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar, cast

import numba
from threadpoolctl import ThreadpoolController

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")

# Lets loops vectorise, but keeps NaN and infinity meaningful.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}


def kernel(function: Function) -> Function:
    """Compile a function with numba, without the GIL, and cache the machine code on disk.

    numba notices edits to a kernel's own file only, so a kernel calls no kernel of another file.
    """
    options: dict[str, Any] = {"nogil": True, "fastmath": _FAST_MATH, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # neither the install folder nor the user's cache folder is writable
        return cast(Function, numba.njit(**options)(function))


def thread_count() -> int:
    """The threads to use: NUMBA_NUM_THREADS or OMP_NUM_THREADS if set, else this process's cores."""
    for variable in ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS"):
        if os.environ.get(variable, "").isdigit():
            return max(1, int(os.environ[variable]))
    return int(getattr(numba.config, "NUMBA_DEFAULT_NUM_THREADS", 1))


def slices(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def map_in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield a function's results in order. BLAS keeps to one thread, so none depends on the thread count."""
    threads = thread_count()
    with _thread_pools().limit(limits=1, user_api="blas"), ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
