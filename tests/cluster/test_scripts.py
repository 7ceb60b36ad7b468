"""The scripts of the `cluster-generic` profile, against stand-ins for Slurm's commands."""

import os
import subprocess

import pytest

from tests.datasets import ROOT

SQUEUE = """case "$*" in
    *"--jobs=7 --clusters=east") echo "CLUSTER: east"; echo FAILED ;;
    *"--jobs=8 --clusters=east") echo "CLUSTER: east" ;;
    *--jobs=7) echo COMPLETED ;;
    *--jobs=9) echo "slurm_load_jobs error: Socket timed out" >&2 ;;
    *"--jobs=9 --clusters=east") echo "CLUSTER: east"; echo RUNNING ;;
    *) echo "squeue: error: Invalid job id" >&2 ;;
esac"""


@pytest.fixture
def script(tmp_path, monkeypatch):
    for name, text in {"squeue": SQUEUE, "scancel": 'echo "$*"'}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), os.pathsep)
    folder = ROOT / "config/profiles/cluster-generic"
    return lambda name, *jobs: subprocess.check_output([folder / name, *jobs], text=True).splitlines()


@pytest.mark.parametrize(
    ("job", "status"),
    [
        ("7", "success"),
        ("7;east", "failed"),
        ("8", "failed"),
        ("8;east", "failed"),
        ("9", "running"),
        ("9;east", "running"),
    ],
)
def test_a_job_is_looked_up_on_its_own_cluster(script, job, status):
    assert script("status.sh", job) == [status]


def test_a_job_is_cancelled_on_its_own_cluster(script):
    assert set(script("cancel.sh", "7", "8;east")) == {"7", "--clusters=east 8"}
