"""Errors, failing models and killed runs, with models that come from the user."""

import os
import re
import shutil
import signal
import socket
import subprocess
import time
from contextlib import suppress

import numpy as np
import pandas as pd
import psutil
import pytest

import hopscope
from hopscope.io.store import records
from tests.graphs import ring_world
from tests.workflows import Project, playlists_entry, write_playlists

SCORES = "results/scores.parquet"
OWN_MODELS = """
import os, pathlib, resource, time
import numpy as np

def columns(adjacency, seed, count=10):
    if os.path.exists("hang") and not os.path.lexists("hanging"):
        os.symlink(str(os.getpid()), "hanging")
        while os.path.exists("hang"):
            time.sleep(0.05)
    pathlib.Path("threads").write_text(os.environ["NUMBA_NUM_THREADS"] + os.environ["OMP_NUM_THREADS"])
    return adjacency @ np.random.default_rng(seed).standard_normal((adjacency.shape[0], count))

def failing(adjacency, cause):
    if cause == "disk":
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    if cause == "kill":
        os.kill(os.getpid(), 9)
    return np.ones(2**57) if cause == "memory" else adjacency.toarray()
"""
GRAPH, VECTORS = ring_world()
EDGES = {"ring": {"kind": "edges", "path": "ring's $(edges) [1].csv"}}
HANGING = {
    "seeds": [0],
    "datasets": EDGES,
    "models": {"ours": {"method": "python", "function": "own:columns"}},
}
TRAINING = ("--until", "embed")


@pytest.fixture(scope="module")
def with_network(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ring")
    first, second = np.nonzero(GRAPH)
    pd.DataFrame({"source": first, "target": second, "weight": GRAPH[first, second]}).to_csv(
        folder / "ring's $(edges) [1].csv", index=False
    )
    (folder / "own.py").write_text(OWN_MODELS)
    Project(folder).run(HANGING, "--until", "network")
    return folder


@pytest.fixture
def project(with_network, tmp_path):
    return Project(shutil.copytree(with_network, tmp_path / "copy"))


def test_a_config_error_is_one_message_and_starts_no_job(project):
    shutil.rmtree(project.folder / "results")
    done = project.run(
        {"datasets": EDGES, "models": {"m": {"method": "svd", "dimension": 4}}}, succeeds=False
    )
    assert "models.m.dimension: unknown key 'dimension'. Did you mean `dimensions`?" in done.stderr
    assert len(done.stderr.splitlines()) <= 4
    assert not (project.folder / "results").exists()


def test_bad_data_reaches_the_terminal_and_leaves_no_result(tmp_path):
    project = Project(tmp_path)
    write_playlists(project.folder / "good.csv")
    (project.folder / "empty.csv").touch()
    datasets = {
        "empty": playlists_entry("empty.csv"),
        "column": playlists_entry("good.csv", columns={"playlist": "playlist", "item": "band"}),
        "filter": playlists_entry("good.csv", min_items=50),
    }
    config = {"datasets": datasets, "models": {"svd": {"method": "svd"}}}
    errors = project.run(config, "--until", "baskets", succeeds=False).stderr
    ending = errors[errors.index("hopscope stopped: ") :]
    assert "hopscope stopped: interactions dataset=column" in ending
    for expected in ("empty.csv", "'band'", "artist", "`min_items`"):
        assert expected in ending
    assert "Traceback" not in errors
    assert {path.stem for path in project.folder.glob("results/datasets/*/*")} == {"interactions"}


def test_one_failing_model_does_not_stop_the_others(project):
    pd.DataFrame(VECTORS).rename_axis("id")[::-1].to_csv(project.folder / "ring.csv")
    (project.folder / "weights").mkdir()
    (project.folder / "weights/ring.txt").write_text("1")
    own = {"method": "python", "function": "own:columns", "depends_on": ["weights", "{dataset}.csv"]}
    models = {
        "wide": {"method": "svd"},
        "theirs": {"method": "file", "path": "{dataset}.csv"},
        "ours": own | {"grid": {"count": [5, 10]}},
    }
    errors = project.run({"datasets": EDGES, "models": models}, SCORES, succeeds=False).stderr
    assert "`dimensions` is 128, but the network has only 80 nodes" in errors
    assert not (project.folder / SCORES).exists()

    config = {
        "seeds": [0],
        "datasets": EDGES,
        "models": {**models, "wide": {"method": "svd", "dimensions": 4}},
    }
    planned = project.planned(config)
    assert (planned["embed"], planned["score"]) == (1, 1)
    project.run(config, SCORES)
    scores = project.table("scores").set_index("model")
    np.testing.assert_allclose(
        scores.loc["theirs", "I"], hopscope.score(GRAPH, VECTORS).table["I"], atol=1e-6
    )
    shapes = {
        np.load(project.folder / "results" / path)["vectors"].shape
        for path in scores.loc["ours", "embedding"]
    }
    assert shapes == {(80, 5), (80, 10)}
    assert (project.folder / "threads").read_text() == "11"

    (project.folder / "weights/ring.txt").write_text("2")
    assert project.reasons(config, "--until", "embed") == {"embed": "weights/ring.txt changed"}
    (project.folder / "weights/ring.txt").write_text("1")
    (project.folder / "own.py").write_text(OWN_MODELS + "# edited")
    assert project.planned(config)["embed"] == 2


def test_a_full_disk_a_lack_of_memory_and_a_kill_each_give_one_plain_message(project):
    model = {"method": "python", "function": "own:failing", "grid": {"cause": ["disk", "memory", "kill"]}}
    errors = project.run(
        {"datasets": EDGES, "models": {"m": model}}, "--until", "embed", succeeds=False
    ).stderr
    messages = dict(re.findall(r"hopscope stopped: embed .*cause=([a-z]+).*\n(.*)", errors))
    assert messages["disk"].startswith("The disk is full")
    assert messages["memory"].startswith("The job ran out of memory")
    assert messages["kill"].startswith("The job was killed, probably for lack of memory")
    assert errors.count("hopscope stopped") == 3
    assert not re.search(r'Traceback|File ".*", line', errors)
    assert not [path for path in project.folder.glob("results/embeddings/**/*") if path.is_file()]


def killed_while_training(project, kill):
    """Start a run, `kill` it once its model hangs, and return the training job's process."""
    (project.folder / "hang").touch()
    silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    command, hanging = project.command(HANGING, *TRAINING), project.folder / "hanging"
    with subprocess.Popen(command, cwd=project.folder, start_new_session=True, **silent) as run:
        while run.poll() is None and not hanging.is_symlink():
            time.sleep(0.05)
        job = psutil.Process(int(str(hanging.readlink())))
        kill(run.pid, signal.SIGKILL)
    return job


def wait_for_end(job):
    deadline = time.monotonic() + 60
    with suppress(psutil.NoSuchProcess):
        while job.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline, "the job still runs"
            time.sleep(0.05)


def test_the_next_run_finishes_a_killed_one(project):
    killed_while_training(project, os.killpg)
    (project.folder / "hang").unlink()
    # The worst that a killed job could leave: rubbish where its result belongs, and half a file beside it.
    (folder,) = (project.folder / "results/embeddings/ring/ours").iterdir()
    for name in ("seed=0.npz", ".seed=0.77.partial.npz"):
        (folder / name).write_bytes(b"PK half a file")
    project.run(HANGING, SCORES)
    assert [np.load(path)["vectors"].shape for path in folder.iterdir()] == [(80, 10)]
    assert project.table("scores")["I"].notna().all()


def test_a_job_that_outlives_snakemake_is_kept_if_it_finishes(project):
    job = killed_while_training(project, os.kill)
    (project.folder / "hang").unlink()
    wait_for_end(job)
    assert "rule embed:" not in project.run(HANGING, *TRAINING).stderr


def test_a_job_that_outlives_snakemake_gives_way_to_the_next_run(project):
    job = killed_while_training(project, os.kill)
    try:
        project.run(HANGING, *TRAINING)  # only the first job hangs
        wait_for_end(job)
    finally:
        (project.folder / "hang").unlink()
    assert not project.planned(HANGING, *TRAINING)


def test_a_lock_is_lifted_if_its_run_is_dead_and_not_otherwise(project):
    wrapper = project.folder / "Snakefile"
    wrapper.write_text(f"include: {str(project.snakefile)!r}\nonstart:\n    os.kill(os.getpid(), 9)")
    Project(project.folder, wrapper).run(HANGING, "all", "--until", "labels", succeeds=False)
    assert list(project.folder.glob(".snakemake/locks/*.lock"))
    living = project.folder / f".snakemake/hopscope-runs/{os.getpid()}@{socket.gethostname()}"
    records.save(living, {"results": "results", "started": psutil.Process().create_time()})
    assert "LockException" in project.run(HANGING, "--until", "labels", succeeds=False).stderr
    records.save(living, {"results": "results", "started": 0})  # its number was given out again
    project.run(HANGING, "--until", "labels")
