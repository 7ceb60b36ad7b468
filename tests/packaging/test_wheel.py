"""The project as a user installs it, away from the checkout, with the lowest versions that it allows."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path, PurePosixPath

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import yaml
from packaging.requirements import Requirement

pytestmark = pytest.mark.packaging

ROOT = Path(__file__).parents[2]
PIP = (sys.executable, "-m", "pip")
FOLLOW_THEIR_PARENTS = {"llvmlite", "pydantic-core"}
AT_THEIR_PINS = {"torch"}  # an old one from PyPI would bring gigabytes of CUDA
# The rest of the suite starts Snakemake, a browser or the installed command, as the tests below do.
LIBRARY_TESTS = (
    *("comparison", "config", "data", "diversity", "guarding", "io", "measures", "models", "proximity"),
    *("recommending", "test_api.py"),
)


def call(*command, folder):
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("PYTHON", "GIT_"))}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=3600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def lowest_versions():
    """Each dependency at its lower bound, and what those bring with them at its pin."""
    lines = (ROOT / "envs/requirements.txt").read_text().splitlines()
    versions = dict(line.split("==") for line in lines if not line.startswith("#"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for needed in map(Requirement, project["dependencies"] + project["optional-dependencies"]["shrink"]):
        if needed.name not in AT_THEIR_PINS:
            (versions[needed.name],) = (
                rule.version for rule in needed.specifier if rule.operator in (">=", "==")
            )
    return [f"{name}=={version}" for name, version in versions.items() if name not in FOLLOW_THEIR_PARENTS]


def contents(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def place_in_wheel(path):
    if path.is_relative_to("workflow") and path.parts[1] not in ("rules", "captions"):
        return str(path.relative_to("workflow"))
    if path.parts[0] in {"Snakefile", "config", "envs", "profiles", "scripts", "workflow"}:
        return f"hopscope/bundle/{path}"
    return None


@pytest.fixture(scope="module")
def sources():
    """The files that git has or would take."""
    names = call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", folder=ROOT)
    return [PurePosixPath(name) for name in names.split("\0") if (ROOT / name).is_file()]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built by way of the source archive, which must therefore be complete too."""
    folder = tmp_path_factory.mktemp("dist")
    call(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT, folder=folder)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def hopscope(wheel, tmp_path_factory):
    """The command, in a new environment with no extras."""
    venv = tmp_path_factory.mktemp("venv")
    call(sys.executable, "-m", "venv", venv, folder=venv)
    (venv / "lowest.txt").write_text("\n".join(lowest_versions()))
    # Compiling all of torch's bytecode would take longer than the rest of the install.
    call(venv / "bin/pip", "install", "--no-compile", "--constraint", "lowest.txt", wheel, folder=venv)
    yield venv / "bin" / "hopscope"
    shutil.rmtree(venv)  # gigabytes, which pytest would keep


def test_the_wheel_holds_the_library_and_the_workflow_and_nothing_else(wheel, sources):
    packed = {name for name in contents(wheel) if ".dist-info/" not in name}
    assert packed == set(map(place_in_wheel, sources)) - {None}
    for pattern in ("bundle/Snakefile", "rules/*.smk", "captions/*", "templates/*", "slurm/config.yaml"):
        assert any(PurePosixPath(name).match(pattern) for name in packed), pattern


def test_a_git_url_gives_the_same_wheel(wheel, sources, tmp_path):
    repository = tmp_path / "repository"
    for path in sources:
        (repository / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / path, repository / path)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=Snapshot"]):
        call("git", *author, *words, folder=repository)
    call(*PIP, "wheel", "--no-deps", "--no-build-isolation", f"git+{repository.as_uri()}", folder=tmp_path)
    assert contents(next(tmp_path.glob("*.whl"))) == contents(wheel)


def test_init_writes_profiles_that_are_ready_to_use(hopscope, tmp_path):
    call(hopscope, "init", folder=tmp_path)
    assert {path.name for path in (tmp_path / "profiles").iterdir()} == {"cluster-generic", "laptop", "slurm"}
    assert os.access(tmp_path / "profiles/cluster-generic/status.sh", os.X_OK)
    assert "summarise" in call(hopscope, "run", "--profile", "profiles/laptop", "--dry-run", folder=tmp_path)


def test_score_runs_in_an_empty_folder(hopscope, tmp_path):
    graph = nx.karate_club_graph()
    nx.write_edgelist(graph, tmp_path / "karate.edgelist", data=False)
    np.save(tmp_path / "vectors.npy", nx.floyd_warshall_numpy(graph, weight=None)[:, ::4])
    printed = call(hopscope, "score", "karate.edgelist", "vectors.npy", "--format", "json", folder=tmp_path)
    records = json.loads(printed)
    assert [record["order"] for record in records] == ["S", "P", "H"]
    assert all(0 < record["I"] <= 1 for record in records)


def test_the_quick_example_runs_in_an_empty_folder(hopscope, tmp_path):
    call(hopscope, "init", folder=tmp_path)
    printed = call(hopscope, "run", folder=tmp_path)
    scores = pd.read_parquet(tmp_path / "results/scores.parquet")
    assert set(scores.model) == set(yaml.safe_load((tmp_path / "config.yaml").read_text())["models"])
    assert scores.I.between(0, 1).all()
    assert "report.html" in printed
    assert "deepwalk_mf" in (tmp_path / "results/report.html").read_text(encoding="utf-8")


def test_the_library_passes_its_tests(hopscope, tmp_path, monkeypatch):
    """Last, since it adds the test tools to the environment."""
    # Some tests run the checkout's code, and an old numba must not find a new one's kernels beside it.
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    venv = hopscope.parents[1]
    tools = ("hypothesis", "pytest", "pytest-xdist", "faiss-cpu", "polars", "pytrec-eval-terrier")
    call(venv / "bin/pip", "install", "--no-compile", "--constraint", "lowest.txt", *tools, folder=venv)
    # The extra `content` is tested at its pin alone, since it has lower bounds of its own.
    paths = ["--ignore=tests/models/test_embed.py", *(f"tests/{name}" for name in LIBRARY_TESTS)]
    call(venv / "bin/python", "-m", "pytest", "--numprocesses=2", "--dist=loadfile", *paths, folder=ROOT)
