"""Refusing work that cannot fit, before it starts."""

import math
import resource
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

from hopscope.core.errors import InputError

_PROCESS = Path("/proc/self")


def require_memory(needed_bytes: float, work: str, fix: str) -> None:
    """Raise InputError, with the estimate and the `fix`, if `work` needs more memory than there is."""
    total, room = total_memory(), _address_space_left()
    if needed_bytes <= min(total, room):
        return
    if room < total:
        holder, more = "`ulimit -v` leaves this process", " Or raise that limit."
    elif total in _cgroup_limits():
        holder, more = "this job or container is limited to", " Or ask for more memory."
    else:
        holder, more = "this machine has", ""
    raise InputError(
        f"{work} would need about {needed_bytes / 1e9:,.1f} GB of memory, "
        f"and {holder} {min(total, room) / 1e9:,.1f} GB. {fix}{more}"
    )


def total_memory() -> int:
    """The machine's memory, or less where a container or a scheduler limits this process."""
    return min([psutil.virtual_memory().total, *_cgroup_limits()])


def _address_space_left() -> float:
    """What `ulimit -v` still allows. That limit is each process's own, and counts its libraries too."""
    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    return math.inf if limit == resource.RLIM_INFINITY else limit - psutil.Process().memory_info().vms


def _cgroup_limits() -> Iterator[int]:
    """The limits of this process's cgroup and all above it: Slurm runs a job a few levels below its own."""
    groups: dict[str, PurePosixPath] = {}
    for line in _lines(_PROCESS / "cgroup"):
        _, controllers, path = line.split(":", 2)
        groups |= dict.fromkeys(controllers.split(","), PurePosixPath(path))
    for line in _lines(_PROCESS / "mountinfo"):
        _, _, _, root, mount, *_, kind, _, options = line.split(" ")
        if kind == "cgroup2":
            group, name = groups.get(""), "memory.max"
        elif kind == "cgroup" and "memory" in options.split(","):
            group, name = groups.get("memory"), "memory.limit_in_bytes"
        else:
            continue
        own = group.relative_to(root) if group and group.is_relative_to(root) else PurePosixPath()
        for folder in (own, *own.parents):
            yield from (int(limit) for limit in _lines(Path(mount, folder, name)) if limit.isdigit())


def _lines(path: Path) -> list[str]:
    with suppress(OSError):  # not Linux, or not this user's to read
        return [line.decode(errors="surrogateescape") for line in path.read_bytes().splitlines()]
    return []
