"""Refusing work that cannot fit, before it starts."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

from hopscope.core.errors import InputError

_PROCESS = Path("/proc/self")


def require_memory(needed_bytes: float, work: str, fix: str) -> None:
    """Raise InputError, with the estimate and the `fix`, if `work` needs more memory than there is."""
    total = total_memory()
    if needed_bytes > total:
        limited = total in _cgroup_limits()
        holder = "this job or container is limited to" if limited else "this machine has"
        raise InputError(
            f"{work} would need about {needed_bytes / 1e9:,.1f} GB of memory, "
            f"and {holder} {total / 1e9:,.1f} GB. {fix}" + (" Or ask for more memory." if limited else "")
        )


def total_memory() -> int:
    """The machine's memory, or less where a container or a scheduler limits this process."""
    return min([psutil.virtual_memory().total, *_cgroup_limits()])


def _cgroup_limits() -> Iterator[int]:
    """Of this process's cgroup and all above it: Slurm limits the job, and runs it a few levels down."""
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
