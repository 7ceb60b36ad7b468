"""Whole processes: start-up, a dry run, and the example runs."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from tests.benchmarks.timing import best_seconds, measured_run, run_figures
from tests.datasets import ROOT, SHARED
from tests.workflows import Project

LIBRARIES = "numpy, scipy.sparse, scipy.stats, pandas, pyarrow, numba, pydantic"


def startup():
    hopscope, formats = Path(sys.executable).with_name("hopscope"), SHARED / "data" / "formats"

    def process(*command):
        return lambda: subprocess.run(command, check=True, capture_output=True)

    seconds = best_seconds(
        5,
        help=process(hopscope, "score", "--help"),
        imports=process(sys.executable, "-c", f"import {LIBRARIES}"),
        karate=process(hopscope, "score", formats / "karate.edgelist", formats / "karate.emb"),
    )
    ratio = seconds["karate"] / seconds["imports"]
    return {f"{name}_seconds": value for name, value in seconds.items()} | {"karate_over_imports": ratio}


def dry_run():
    model = {
        "method": "deepwalk",
        "search": "full",
        "grid": {"window": [*range(1, 21)], "epochs": [*range(1, 11)]},
    }
    config = {
        "seeds": [*range(5)],
        "datasets": {"news": {"kind": "text", "path": "builtin:news"}},
        "models": {"dw": model},
    }
    with TemporaryDirectory() as folder:
        project = Project(Path(folder))
        return {"jobs": project.planned(config).total()} | best_seconds(
            2, seconds=lambda: project.planned(config)
        )


def golden_run():
    return _example(SHARED / "examples" / "golden.yaml")


def quick_example():
    return _example(ROOT / "config" / "config.yaml")


def _example(path):
    config, runs = yaml.safe_load(path.read_text().replace("../shared", str(SHARED))), []
    with TemporaryDirectory() as folder:
        wall = best_seconds(1, wall_seconds=lambda: runs.append(measured_run(Project(Path(folder)), config)))
    return wall | run_figures(runs[0])
