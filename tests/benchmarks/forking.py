"""What starting jobs as forks saves."""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from tests.datasets import ROOT
from tests.workflows import Project


def forking():
    """The example with and without forks. Forks go first, so any kernel to compile counts against them."""
    config, figures = yaml.safe_load((ROOT / "config" / "config.yaml").read_text()), {}
    for name, switch in {"forked": "1", "afresh": "0"}.items():
        os.environ["HOPSCOPE_FORK"] = switch
        with TemporaryDirectory() as folder:
            wall, cpu = time.perf_counter(), _cpu_seconds_of_children()
            Project(Path(folder)).run(config)
            figures[f"{name}_wall_seconds"] = time.perf_counter() - wall
            figures[f"{name}_cpu_seconds"] = _cpu_seconds_of_children() - cpu
            figures["jobs"] = len(list(Path(folder).glob("results/logs/**/*.log")))
    return figures | {
        f"{clock}_share_saved": 1 - figures[f"forked_{clock}_seconds"] / figures[f"afresh_{clock}_seconds"]
        for clock in ("wall", "cpu")
    }


def _cpu_seconds_of_children():
    times = os.times()
    return times.children_user + times.children_system
