"""Jobs that start as forks behave as those that start afresh."""

import os
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import psutil
import pytest

from tests.workflows import Project, playlists_entry, write_playlists

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="jobs are forked only under Linux")
DATASETS = {"lists": playlists_entry("lists.csv")}
WALKING = {"method": "deepwalk", "dimensions": 8, "walk_length": 10}


@pytest.fixture
def project(tmp_path):
    write_playlists(tmp_path / "lists.csv")
    return Project(tmp_path)


def test_a_fork_trains_the_same_vectors_and_is_measured(project):
    models = {"walks": WALKING | {"epochs": 2}, "svd": {"method": "svd", "dimensions": 8}}
    config, results = {"datasets": DATASETS, "models": models}, project.folder / "results"

    def trained(*flags):
        project.run(config, "--until", "embed", *flags)
        return {path: np.load(path)["vectors"] for path in results.glob("embeddings/*/*/*/*.npz")}

    forked = trained()
    assert len(forked) == 2
    for path in results.glob("benchmarks/embeddings/**/*.tsv"):
        assert pd.read_csv(path, sep="\t")["max_rss"][0] > 50
    np.testing.assert_equal(trained("--no-hooks", "--forcerun", "embed"), forked)


@pytest.mark.parametrize("ending", ["the job is killed", "Ctrl-C"])
def test_a_stopped_job_fails_the_run_and_leaves_no_process(project, ending):
    config = {"datasets": DATASETS, "models": {"walks": WALKING | {"epochs": 10**6}}}
    with subprocess.Popen(
        project.command(config, "--until", "embed"),
        cwd=project.folder,
        start_new_session=True,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell ignores it
    ) as run:
        logs = project.folder / "results" / "logs" / "embeddings"
        while run.poll() is None and not any("epoch 1 " in log.read_text() for log in logs.rglob("*.log")):
            time.sleep(0.1)
        _, watcher, job = processes = psutil.Process(run.pid).children(recursive=True)
        assert job.cmdline() == watcher.cmdline()
        job.kill() if ending == "the job is killed" else os.killpg(run.pid, signal.SIGINT)
        printed = run.communicate(timeout=120)[1]
    assert run.returncode == 1
    assert ("SIGKILL" if ending == "the job is killed" else "Terminating") in printed
    assert not any(process.is_running() for process in processes)
    assert not list(project.folder.glob("results/embeddings/**/*.npz"))
