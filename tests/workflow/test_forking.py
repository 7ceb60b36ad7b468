"""Jobs that start as forks behave as those that start afresh."""

import os
import re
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


def test_a_fork_trains_the_same_vectors_and_is_measured(project, monkeypatch):
    models = {"walks": WALKING | {"epochs": 2}, "svd": {"method": "svd", "dimensions": 8}}
    config, results = {"seeds": [0], "datasets": DATASETS, "models": models}, project.folder / "results"

    def trained(*flags):
        project.run(config, "--until", "embed", *flags)
        return {path: np.load(path)["vectors"] for path in results.glob("embeddings/*/*/*/*.npz")}

    forked = trained()
    assert len(forked) == 2
    for path in results.glob("benchmarks/embeddings/**/*.tsv"):
        assert pd.read_csv(path, sep="\t")["max_rss"][0] > 50
    monkeypatch.setenv("HOPSCOPE_FORK", "0")
    np.testing.assert_equal(trained("--forcerun", "embed", "walks", "network"), forked)


@pytest.mark.parametrize(
    ("number", "message"),
    [
        (signal.SIGKILL, "killed, probably for lack of memory"),
        (signal.SIGINT, "The run was stopped"),
        (signal.SIGTERM, "The run was stopped"),
    ],
)
def test_a_stopped_job_gives_one_message_and_leaves_no_process(project, number, message):
    config = {"seeds": [0], "datasets": DATASETS, "models": {"walks": WALKING | {"epochs": 10**6}}}
    with subprocess.Popen(
        project.command(config, "--cores", "1", "--until", "embed"),
        cwd=project.folder,
        start_new_session=True,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell ignores it
    ) as run:
        logs = project.folder / "results" / "logs" / "embeddings"
        while run.poll() is None and not any("epoch 1 " in log.read_text() for log in logs.rglob("*.log")):
            time.sleep(0.1)
        try:
            processes = psutil.Process(run.pid).children(recursive=True)
            job = processes[-1]  # the deepest: below the server, and then its watcher
            assert job.cmdline() == job.parent().cmdline()
            job.kill() if number == signal.SIGKILL else os.killpg(run.pid, number)
            printed = run.communicate(timeout=120)[1]
        except BaseException:
            os.killpg(run.pid, signal.SIGKILL)  # or the job would train for days
            raise
    assert run.returncode == 1
    assert (
        printed.count(message)
        == printed.count("hopscope stopped") + printed.count("The run was stopped")
        == 1
    )
    assert not re.search(r'Traceback|File ".*", line', printed)
    assert not any(process.is_running() for process in processes)
    assert not list(project.folder.glob("results/embeddings/**/*.npz"))
