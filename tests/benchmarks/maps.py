"""What the map adds to a run."""

import os
import shutil
import time
from pathlib import Path

import yaml

from hopscope.io.store.classes import load_classes
from hopscope.io.store.files import load_arrays, load_table, save_table
from hopscope.io.store.networks import load_network
from hopscope.measures.score import score_vectors
from hopscope.measures.settings import ScoreSettings
from hopscope.uses.reading.map_data import NodeMap
from hopscope.uses.reading.map_nodes import lay_out, map_table
from tests.datasets import ROOT
from tests.workflows import Project

FOLDER = Path("results/bench/example")


def map_cost():
    """The example's CPU seconds, beside those of all that it does for the map, done once more."""
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    Project(FOLDER).run(yaml.safe_load((ROOT / "config" / "config.yaml").read_text()))
    whole, results = os.times().children_user + os.times().children_system, FOLDER / "results"
    seconds = _map_seconds(results)
    added = sum(seconds.values())
    return seconds | {
        "example_cpu_seconds": whole,
        "share_added": added / (whole - added),
        "page_megabytes": (results / "report.html").stat().st_size / 1e6,
    }


def _map_seconds(results):
    data, scratch = results / "datasets" / "news", FOLDER / "map.parquet"
    classes = load_classes(data / "classes.npz", load_network(data / "network.npz"))
    labels, scores = load_table(data / "labels.parquet"), load_table(results / "scores.parquet")
    (pick,) = load_table(results / "verdicts.parquet").query("use == 'reading'")["model"]
    lists, bare = 0, ScoreSettings(permutations=0, bootstrap=0)
    for run in scores.drop_duplicates("embedding").itertuples():
        vectors = load_arrays(results / run.embedding)["vectors"]
        subject = score_vectors(classes, vectors, run.distance, bare, cross_checks=False)[1]
        start = time.process_time()
        save_table(scratch, map_table(subject, classes, labels))
        load_table(scratch)
        lists += time.process_time() - start
        if run.selected and run.model == pick:
            leading = vectors, run.distance
    start = time.process_time()
    lay_out(*leading)  # with the import of scikit-learn
    laid_out = time.process_time()
    nearest = load_table(results / "nearest.parquet")
    for _ in ("compare", "summarise"):
        save_table(scratch, nearest)
        load_table(scratch)
    NodeMap(load_table(results / "nodes.parquet"), nearest, len(classes.targets), "word").json()
    page = time.process_time() - laid_out
    return {"lists_cpu_seconds": lists, "layout_cpu_seconds": laid_out - start, "page_cpu_seconds": page}
