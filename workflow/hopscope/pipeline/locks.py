"""Lifting the locks that a killed run left. Snakemake's own never expire, since they name no owner."""

import atexit
import os
import socket
from functools import cache
from pathlib import Path

import psutil

from hopscope.io.store import records

_OWNERS = Path(".snakemake/hopscope-runs")
_LOCKS = Path(".snakemake/locks")
_CLOCK_SLACK_SECONDS = 2


@cache
def release_dead_locks(results: str) -> None:
    """Register this run before it takes a lock. Lift those on `results` if its earlier runs are all dead."""
    own = _OWNERS / f"{os.getpid()}@{socket.gethostname()}"
    reborn = own.exists()  # as in a container, where every run gets the same number
    records.save(own, {"results": results, "started": psutil.Process().create_time()})
    atexit.register(own.absolute().unlink, missing_ok=True)
    others = [
        owner
        for owner in _OWNERS.glob("*@*")
        if owner != own and records.load(owner).get("results", results) == results
    ]
    if not (others or reborn) or not all(map(_is_dead, others)):
        return
    for lock in _LOCKS.glob("*.lock"):
        if any(line.startswith(f"{results}/") for line in lock.read_text(encoding="utf-8").splitlines()):
            lock.unlink()
    for owner in others:
        owner.unlink(missing_ok=True)


def _is_dead(owner: Path) -> bool:
    """Whether a run has ended. Of one on another machine, nothing can be known."""
    pid, _, host = owner.name.partition("@")
    if host != socket.gethostname():
        return False
    try:
        process = psutil.Process(int(pid))
        started = records.load(owner).get("started", process.create_time())
        is_another = abs(process.create_time() - started) > _CLOCK_SLACK_SECONDS
        return is_another or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
