"""The working tree against release e97c75f: each runs its own workflow on the same input, in turn.

Times are those of the whole Snakemake process. `speedup` is the release's time over the working tree's.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import yaml
from snakemake.utils import update_config

from hopscope.config.parsing import parse_config
from hopscope.io.store.old_defaults import missing_lines
from tests.benchmarks.synthetic import planted_network, write_edges
from tests.datasets import ROOT, SHARED
from tests.workflows import Project

RELEASE = "e97c75f"
CODE = ("config", "envs", "profiles", "scripts", "tests", "workflow")
UNSET = ("NUMBA_", "PYTHONDONTWRITEBYTECODE")  # each side keeps its own caches, as an installation does
HOPSCOPE = (sys.executable, "-c", "import sys, hopscope.cli.main as cli; sys.exit(cli.main())")
NODE2VEC = {"method": "node2vec", "walk_length": 20}


def classes_against_release():
    """60,000 nodes and 3 million edges, every node a target."""
    return _one_rule("classes", 60_000, 3_000_000, exact={"targets": "all"})


def small_classes_against_release():
    return _one_rule("classes", 5_000, 500_000, exact={"targets": "all"})


def sampled_classes_against_release():
    """Two arrays differ by design: the release took the boundaries of P from the sample."""
    return _one_rule("classes", 200_000, 4_000_000, sampled={"targets": 2000})


def walks_against_release():
    """60,000 nodes and 3 million edges."""
    return _one_rule(
        "walks",
        60_000,
        3_000_000,
        p={"model": NODE2VEC | {"p": 0.25}},
        q={"model": NODE2VEC | {"q": 4}},
        deepwalk={"model": {"method": "deepwalk"}},
    )


def example_against_release():
    """The release's config/config.yaml: first with no compiled kernel, then again into an empty folder.

    Today's defaults also train on half of the baskets. With the old ones, both sides give the same scores,
    but for SDNE's: its sums are taken in another order, and training magnifies their rounding.
    """
    figures = {}
    with _sides() as sides:
        release, now = sides
        config = yaml.safe_load((release.snakefile_folder / "config" / "config.yaml").read_text())
        for caches in ("cold", "warm"):
            for side in sides:
                shutil.rmtree(side.folder / "results", ignore_errors=True)
            costs = [_timed(side, config) for side in sides]
            figures |= _compared(caches, costs)
        update_config(config, missing_lines(parse_config(config)))
        shutil.rmtree(now.folder / "results")
        figures |= _compared("old_defaults", [costs[0], _timed(now, config)])
        old, new = (side.table("scores").set_index(["model", "point", "order"]) for side in sides)
        columns = ["I", "I_std", "I_low", "I_high", "monotonicity"]
        gaps = (new[columns] - old[columns]).abs().sort_index()
        assert old[columns].isna().sort_index().equals(new[columns].isna().sort_index())
        assert gaps.drop("sdne").max(axis=None) <= 1e-9
    return figures | {"sdne_largest_change_of_I": gaps.loc["sdne", "I"].max()}


def init_against_release():
    """From MovieTweetings's file to an exported index, against the config that 39c48cb's `init` wrote.

    The file's first 6,000 rows go first, to compile the kernels.
    """
    ratings = SHARED / "data/movietweetings/ratings.dat"
    with _sides("39c48cb") as (old, new):
        start = old.folder.parent / "start.dat"
        start.write_text("".join(ratings.read_text().splitlines(keepends=True)[:6000]))
        example = yaml.safe_load((old.snakefile_folder / "config" / "config.yaml").read_text())
        for path in (start, ratings):
            films = {"kind": "baskets", "path": str(path), "columns": {"basket": 0, "item": 1}}
            before = _timed(old, example | {"datasets": {path.stem: example["datasets"]["news"] | films}})
            (new.folder / "config.yaml").unlink(missing_ok=True)
            steps = [_cost(new, [*HOPSCOPE, *words]) for words in (["init", path], ["run", "--cores", "2"])]
        now = pd.DataFrame(steps).agg({"seconds": "sum", "cpu_seconds": "sum", "peak_gb": "max"})
        exported = pd.read_parquet(new.folder / "results/serving/ratings/items.parquet")
    return _compared("films", [before, now]) | {"exported_items": len(exported)}


def scoring_against_release():
    """The release's own benchmarks. The first `golden_run` only compiles the kernels."""
    return _own_benchmarks("golden_run", "golden_run", "score_movies", "score_facebook", "startup", "dry_run")


def large_inputs_against_release():
    return _own_benchmarks("golden_run", "million_playlists", "listening_log", "sampled_million")


def _own_benchmarks(*names):
    figures = {}
    with _sides() as sides:
        for name in names:
            found = []
            for side in sides:
                command = [sys.executable, "-m", "tests.benchmarks.run", name]
                folder = side.snakefile_folder
                subprocess.run(command, cwd=folder, env=_environment(side), check=True, capture_output=True)
                found.append(json.loads((folder / "results" / "bench" / f"{name}.json").read_text()))
            old, new = found
            for key in (key for key in old if key in new and key.endswith(("seconds", "job_gb"))):
                figures |= {f"{name}_{key}": new[key], f"{name}_{key}_over_release": new[key] / old[key]}
    return figures


def _one_rule(rule, nodes, edges, **cases):
    """Time the rule alone, with its kernels compiled, and compare its arrays bit for bit.

    The compiler chooses how the release rounds H's weights, so on some processors their last bit differs.
    """
    figures = {}
    with _sides() as sides:
        small, large = (sides[0].folder.parent / name for name in ("small.csv", "large.csv"))
        _apart(_write_network, 600, 6000, small)
        _apart(_write_network, nodes, edges, large)
        for case, keys in cases.items():
            dataset = {"kind": "edges"} | {key: keys[key] for key in keys.keys() - {"model"}}
            config = {
                "datasets": {path.stem: dataset | {"path": str(path)} for path in (small, large)},
                "models": {"model": keys.get("model", {"method": "svd"})},
            }
            costs, digests = [], []
            for side in sides:
                _timed(side, config | {"datasets": {"small": config["datasets"]["small"]}}, "--until", rule)
                _timed(side, config, "--until", "network", "labels")
                costs.append(_timed(side, config, "--until", rule))
                pattern = "datasets/large/classes.npz" if rule == "classes" else "walks/large/*/*.npy"
                (output,) = (side.folder / "results").glob(pattern)
                digests.append(_apart(_digests, output))
                output.unlink()
            differing = sum(digests[1][name] != digest for name, digest in digests[0].items())
            figures |= _compared(case, costs) | {f"{case}_arrays_that_differ": differing}
    return figures


@contextmanager
def _sides(release=RELEASE):
    """The release and a copy of the working tree, both without caches."""
    with TemporaryDirectory() as name:
        old, new = Path(name, "release"), Path(name, "now")
        for folder in (old, new):
            (folder / "run").mkdir(parents=True)
        Path(name, "shared").symlink_to(SHARED)
        archive = subprocess.run(["git", "archive", release], cwd=ROOT, check=True, capture_output=True)
        subprocess.run(["tar", "-x", "-C", old], input=archive.stdout, check=True)
        shutil.copy(ROOT / "Snakefile", new)
        for part in CODE:
            shutil.copytree(ROOT / part, new / part, ignore=shutil.ignore_patterns("__pycache__"))
        yield [Project(folder / "run", folder / "Snakefile") for folder in (old, new)]


def _environment(side):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(UNSET)}
    return kept | {"PYTHONPATH": str(side.snakefile_folder / "workflow")}


def _timed(side, config, *flags):
    return _cost(side, side.command(config, *flags))


def _cost(side, command):
    environment, start = _environment(side), time.perf_counter()
    with (side.folder / "printed.txt").open("w+") as printed:
        process = subprocess.Popen(command, cwd=side.folder, env=environment, stdout=printed, stderr=printed)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        printed.seek(0)
        assert process.returncode == 0, printed.read()
    return {
        "seconds": time.perf_counter() - start,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "peak_gb": usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9,
    }


def _compared(case, costs):
    old, new = costs
    return {
        **{f"{case}_release_{name}": value for name, value in old.items()},
        **{f"{case}_{name}": value for name, value in new.items()},
        f"{case}_speedup": old["seconds"] / new["seconds"],
        f"{case}_cpu_speedup": old["cpu_seconds"] / new["cpu_seconds"],
    }


def _apart(function, *arguments):
    """In a process of its own, because a child's peak memory starts at its parent's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def _write_network(nodes, edges, path):
    write_edges(planted_network(nodes, edges), path)


def _digests(path):
    arrays = np.load(path) if path.suffix == ".npz" else {"walks": np.load(path)}
    names = arrays.keys() - {"format_version"}
    return {
        name: hashlib.sha256(np.ascontiguousarray(arrays[name]).view(np.uint8)).hexdigest() for name in names
    }
