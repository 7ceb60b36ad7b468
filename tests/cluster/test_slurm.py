"""The shipped profiles against a real Slurm."""

import ipaddress
import json
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import networkx as nx
import pandas as pd
import psutil
import pytest
import yaml

from hopscope.measures.settings import ScoreOptions
from hopscope.models.matrices import svd
from hopscope.pipeline import resources as needs
from hopscope.uses.base import Sizes
from hopscope.uses.reading import scoring_cost
from tests.cluster.slurm import Job, jobs_in, one_node_slurm, wait_until

pytestmark = pytest.mark.cluster

ROOT = Path(__file__).parents[2]
PROFILES = ROOT / "config" / "profiles"
SLURM = ("--profile", PROFILES / "slurm", "--slurm-init-seconds-before-status-checks=1")
GENERIC = ("--profile", PROFILES / "cluster-generic")
GRAPH = nx.planted_partition_graph(6, 50, 0.25, 0.01, seed=0)
SIZE = needs.Size(GRAPH.number_of_nodes(), GRAPH.number_of_edges())
GRID = {"svd": {"method": "svd", "grid": {"dimensions": [4, 8]}}}
# Two keys name its folder, and Snakemake must hand that name to a node in one piece.
PROBE = {"probe": {"method": "python", "function": "probes:killed_once", "threads": 2}}
SCORES = "results/scores.parquet"
TIMEOUT = 1800


class Run(NamedTuple):
    folder: Path
    scores: pd.DataFrame
    jobs: list[Job]

    def jobs_of(self, *words):
        return [job for job in self.jobs if all(word in job.label for word in words)]


@contextmanager
def snakemake(folder, models, *flags):
    config = {"seeds": [0], "datasets": {"planted": {"kind": "edges", "path": "edges.txt"}}, "models": models}
    (folder / "study.yaml").write_text(yaml.safe_dump(config))
    command = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile"]
    command += ["--configfile", "study.yaml", "--seconds-between-status-checks=1", *flags]
    with (folder / "terminal.txt").open("w") as file:
        process = subprocess.Popen(command, cwd=folder, stdout=file, stderr=file)
    try:
        yield process
    finally:
        if process.poll() is None:
            for member in [*psutil.Process(process.pid).children(recursive=True), process]:
                member.kill()
            process.wait()


def terminal(folder):
    return (folder / "terminal.txt").read_text()


def finished_run(folders, models, *flags):
    folder = folders.mktemp("run")
    nx.write_edgelist(GRAPH, folder / "edges.txt", data=False)
    shutil.copy(Path(__file__).with_name("probes.py"), folder)
    with snakemake(folder, models, *flags) as process:
        assert process.wait(TIMEOUT) == 0, terminal(folder)
    return Run(folder, pd.read_parquet(folder / SCORES), jobs_in(folder))


@pytest.fixture(scope="module", autouse=True)
def daemons():
    with one_node_slurm() as processes:
        yield processes


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    return finished_run(tmp_path_factory, GRID | PROBE, "--profile", PROFILES / "laptop", SCORES)


@pytest.fixture(scope="module")
def slurm(tmp_path_factory):
    return finished_run(tmp_path_factory, GRID | PROBE, *SLURM)


@pytest.fixture(scope="module")
def generic(tmp_path_factory):
    return finished_run(tmp_path_factory, PROBE, SCORES, *GENERIC, "--groups", "embed=model", "score=model")


def test_slurm_listens_on_loopback_only(daemons):
    sockets = [found for daemon in daemons for found in psutil.Process(daemon.pid).net_connections()]
    addresses = [found.laddr.ip for found in sockets if found.status == psutil.CONN_LISTEN]
    assert addresses
    assert all(ipaddress.ip_address(address).is_loopback for address in addresses), addresses


def test_scores_are_the_users_and_equal_a_local_runs(local, slurm):
    assert not local.jobs
    assert set(slurm.scores.dataset) == {"planted"}
    assert slurm.scores.model.value_counts().to_dict() == {"svd": 6, "probe": 3}
    assert slurm.scores.I.notna().all()
    pd.testing.assert_frame_equal(slurm.scores, local.scores, check_exact=True)


def test_heavy_jobs_are_submitted_and_tiny_ones_are_not(slurm):
    done = [job.label.split()[1].split("_")[1] for job in slurm.jobs if job.state == "COMPLETED"]
    assert sorted(done) == ["classes", *["embed"] * 3, "network", *["score"] * 3]


def test_requests_follow_the_size_of_a_network_built_in_the_same_run(slurm):
    def request(cost):
        return needs.megabytes(cost, 1), needs.minutes(cost, 1), 1

    def scoring_of(size):
        unused = dict.fromkeys(["targets", "items", "baskets", "rows", "loading", "candidates"])
        return scoring_cost(Sizes(*size, target_rows=size.nodes, threads=1, **unused), ScoreOptions())

    scoring = scoring_of(SIZE)
    assert request(scoring) != request(scoring_of(needs.network_size("not built yet")))
    for words, cost in [
        (["rule_classes"], needs.pair_classes(SIZE, SIZE.nodes)),
        (["rule_embed", "dimensions=8"], svd.Params(dimensions=8).cost(*SIZE)),
        (["rule_score", "dimensions=8"], scoring),
    ]:
        (job,) = slurm.jobs_of(*words)
        assert (job.megabytes, job.minutes, job.threads) == request(cost)


@pytest.mark.parametrize(
    ("rule", "files"),
    [
        ("network", "datasets/*/network.tsv"),
        ("classes", "datasets/*/classes.tsv"),
        ("embed", "embeddings/*/svd/*/*.tsv"),
        ("score", "scores/**/*.tsv"),
    ],
)
def test_requests_cover_the_measured_memory(slurm, rule, files):
    benchmarks = [pd.read_csv(path, sep="\t") for path in (slurm.folder / "results/benchmarks").glob(files)]
    assert pd.concat(benchmarks).max_rss.max() < min(job.megabytes for job in slurm.jobs_of(f"rule_{rule}"))


@pytest.mark.parametrize(("profile", "words"), [("slurm", ["rule_embed", "probe"]), ("generic", ["model"])])
def test_a_killed_job_is_retried_with_twice_the_memory_and_time(request, profile, words):
    run = request.getfixturevalue(profile)
    first, second = run.jobs_of(*words)
    assert (first.state, second.state) == ("CANCELLED", "COMPLETED")
    assert (second.megabytes, second.minutes) == (2 * first.megabytes, 2 * first.minutes)
    assert first.threads == second.threads == 2
    assert json.loads((run.folder / "threads.json").read_text()) == {"numba": 2, "torch": 2}


def test_the_generic_profile_with_groups_gives_a_local_runs_scores(local, generic):
    expected = local.scores[local.scores.model == "probe"].reset_index(drop=True)
    pd.testing.assert_frame_equal(generic.scores, expected, check_exact=True)
    assert len(generic.jobs) == 4  # network, classes, and two attempts at the group


def test_an_error_found_on_a_node_reaches_the_terminal(slurm):
    too_wide = {"wide": {"method": "svd", "dimensions": 1000}}
    with snakemake(slurm.folder, too_wide, *SLURM, "--retries=0") as process:
        assert process.wait(TIMEOUT) == 1
    assert jobs_in(slurm.folder)[-1].state == "FAILED"
    _, _, message = terminal(slurm.folder).rpartition("hopscope stopped: embed")
    assert "model=wide" in message.splitlines()[0]
    assert "dimensions" in message.splitlines()[1]
    assert "Traceback" not in terminal(slurm.folder)


def test_ctrl_c_cancels_the_generic_profiles_jobs(generic):
    endless = {"endless": {"method": "python", "function": "probes:never_ends"}}
    with snakemake(generic.folder, endless, *GENERIC) as process:
        wait_until((generic.folder / "started").exists, "the job to start")
        process.send_signal(signal.SIGINT)
        process.wait(TIMEOUT)
    wait_until(lambda: jobs_in(generic.folder)[-1].state == "CANCELLED", "the job to be cancelled")
