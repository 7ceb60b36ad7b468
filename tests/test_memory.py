"""Memory limits, read from simulated /proc and cgroup files."""

import psutil
import pytest

from hopscope.core import memory
from hopscope.core.errors import InputError

V1, V2 = "cgroup cgroup rw,memory", "cgroup2 cgroup2 rw,nsdelegate"
UNLIMITED_V1 = 9223372036854771712
LIMIT = 300_000_000


@pytest.fixture
def confine(tmp_path, monkeypatch):
    def write(kind, groups, limits, root="/"):
        (tmp_path / "cgroup").write_text(groups)
        (tmp_path / "mountinfo").write_bytes(
            b"22 1 8:1 / /media/caf\xe9\\040disk rw - ext4  rw\n"
            + f"37 36 0:33 / {tmp_path}/cpu rw - cgroup cgroup rw,cpu,cpuacct\n".encode()
            + f"40 36 0:36 {root} {tmp_path}/fs rw,relatime shared:9 - {kind}\n".encode()
        )
        for folder, limit in limits.items():
            (tmp_path / "fs" / folder).mkdir(parents=True, exist_ok=True)
            name = "memory.max" if kind == V2 else "memory.limit_in_bytes"
            (tmp_path / "fs" / folder / name).write_text(f"{limit}\n")

    monkeypatch.setattr(memory, "_PROCESS", tmp_path)
    return write


@pytest.mark.parametrize(
    "layout",
    [
        pytest.param((V2, "0::/\n", {"": LIMIT}), id="container, v2"),
        pytest.param((V1, "4:memory:/docker/a\n", {"": LIMIT}, "/docker/a"), id="container, v1"),
        pytest.param(
            (V1, "4:memory:/docker/a/job\n", {"": 2 * LIMIT, "job": LIMIT}, "/docker/a"), id="job in one"
        ),
        pytest.param(
            (V2, "0::/job_7/step_0/task\n", {"job_7": LIMIT, "job_7/step_0/task": "max", "job_8": 1}),
            id="slurm, v2",
        ),
        pytest.param(
            (
                V1,
                "5:cpu,cpuacct:/other\n4:memory:/slurm/job_7/task\n0::/other\n",
                {"": UNLIMITED_V1, "slurm/job_7": LIMIT, "slurm/job_7/task": 2 * LIMIT, "other": 1},
            ),
            id="slurm, v1",
        ),
    ],
)
def test_the_tightest_limit_above_the_process_refuses_work(confine, layout):
    confine(*layout)
    memory.require_memory(LIMIT, "Work", "Do less.")
    with pytest.raises(InputError, match=r"0\.4 GB.*limited to 0\.3 GB\. Do less\. Or ask for more"):
        memory.require_memory(LIMIT + 1e8, "Work", "Do less.")


def test_without_a_limit_or_without_cgroups_it_is_the_machines_memory(confine):
    assert memory.total_memory() == psutil.virtual_memory().total
    confine(V1, "4:memory:/\n", {"": UNLIMITED_V1})
    assert memory.total_memory() == psutil.virtual_memory().total
    with pytest.raises(InputError, match=r"this machine has [\d.,]+ GB\. Do less\.$"):
        memory.require_memory(1e15, "Work", "Do less.")


def test_what_ulimit_leaves_of_the_address_space_refuses_work(monkeypatch):
    limit = psutil.Process().memory_info().vms + int(1e9)
    monkeypatch.setattr(memory.resource, "getrlimit", lambda _: (limit, limit))
    memory.require_memory(5e8, "Work", "Do less.")
    with pytest.raises(InputError, match=r"`ulimit -v` leaves this process 1\.0 GB"):
        memory.require_memory(2e9, "Work", "Do less.")
