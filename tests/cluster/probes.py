"""Models for `method: python` that meet a cluster job's fate on purpose."""

import json
import os
import subprocess
import time
from pathlib import Path

import numpy as np

FOR_EVER = 900


def killed_once(adjacency):
    """Has the scheduler kill its first attempt, and notes the threads that the second may use."""
    if job := os.environ.get("SLURM_JOB_ID"):
        if not Path("killed").exists():
            Path("killed").touch()
            subprocess.run(["scancel", job], check=True)
            time.sleep(FOR_EVER)
        Path("threads.json").write_text(json.dumps(_threads()))
    return adjacency @ np.random.default_rng(0).standard_normal((adjacency.shape[0], 8))


def never_ends(adjacency):
    Path("started").touch()
    time.sleep(FOR_EVER)


def _threads():
    import numba
    import torch

    return {"numba": numba.config.NUMBA_NUM_THREADS, "torch": torch.get_num_threads()}
