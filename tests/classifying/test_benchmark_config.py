"""config/benchmark.yaml, as `hopscope init` writes it, against a local server with the reference data."""

import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml

from hopscope.cli.main import main
from hopscope.config.parsing import parse_config
from hopscope.models import registry
from hopscope.pipeline.fetching import download
from hopscope.pipeline.inputs import read_edges, read_labels
from tests.latex import typeset
from tests.workflows import Project

HOST = "https://raw.githubusercontent.com/"
COPIES = {
    "ppi": ("labelled/PPI.ungraph", "labelled/PPI.cmty"),
    "blogcatalog": ("formats/blogcatalog.mat", "formats/blogcatalog.mat"),
    "lastfm": ("labelled/lastfm_edges.csv", "labelled/lastfm_target.csv"),
    "twitch": ("labelled/twitch_edges.csv", "labelled/twitch_target.csv"),
    "facebook": ("formats/facebook_edges.csv", "labelled/facebook_target.csv"),
    "politician": ("formats/politician_edges.csv", None),
}
PUBLISHED = {"deepwalk_mf": 0.237, "prone": 0.246}  # micro-F1 on PPI, from Cen et al. (WWW 2023)


@pytest.fixture(scope="module")
def config(shared, tmp_path_factory):
    """The config, with the local server in place of its host."""
    folder = tmp_path_factory.mktemp("server")
    assert main(["init", str(folder)]) == 0
    text = (folder / "benchmark.yaml").read_text()
    for name, entry in yaml.safe_load(text)["datasets"].items():
        for source, copy in zip((entry, entry.get("labels")), COPIES[name], strict=True):
            if source and not (path := folder / source["url"].removeprefix(HOST)).exists():
                assert source["url"].startswith(HOST)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.symlink_to(shared / "data" / copy)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield yaml.safe_load(text.replace(HOST, f"http://127.0.0.1:{server.server_port}/")) | {
            "results": "results"
        }
        server.shutdown()


@pytest.fixture(scope="module")
def reduced(config):
    """Two of its networks, with only what the published figures and a leaderboard need."""
    datasets = {name: config["datasets"][name] | {"holdout": False} for name in ("ppi", "twitch")}
    models = {name: config["models"][name] | {"datasets": ["ppi"]} for name in PUBLISHED}
    models |= {"fastrp": {"method": "fastrp", "dimensions": 16}}
    del models["prone"]["datasets"]
    models["prone_grid"] = models["prone"] | {"grid": {"dimensions": [32, 128]}, "datasets": ["twitch"]}
    return config | {"datasets": datasets, "models": models, "seeds": [0], "targets": 100, "bootstrap": 20}


@pytest.fixture(scope="module")
def project(reduced, tmp_path_factory):
    finished = Project(tmp_path_factory.mktemp("benchmark"))
    finished.printed = finished.run(reduced, "--omit-from", "theorem").stdout
    return finished


def test_every_file_passes_its_checksum_and_every_labelled_node_is_in_its_graph(config, tmp_path):
    parsed = parse_config(config)
    for name, entry in parsed.datasets.items():
        files = {key: tmp_path / source.download_name() for key, source in entry.sources().items()}
        for key, source in entry.sources().items():
            files[key].parent.mkdir(exist_ok=True)
            download(source.url, source.checksum, files[key])
            assert source.checksum == f"sha256:{hashlib.sha256(files[key].read_bytes()).hexdigest()}"
        nodes = read_edges([files[""]], entry).ids
        if entry.labels:
            assert read_labels([files["labels"]], entry.labels)["id"].isin(nodes).mean() > 0.99, name
    of_graphs = {
        method
        for method in registry.BUILT_IN
        if {"baskets", "texts", "parts"}.isdisjoint(registry.load(method).Params.needs)
    }
    assert {model.method for model in parsed.models.values()} == of_graphs - {"ordinal"}


def test_ppi_gives_the_published_figures(project):
    found = project.table("classification").query("dataset == 'ppi'").set_index("model")["micro_f1"]
    assert found[list(PUBLISHED)].to_dict() == pytest.approx(PUBLISHED, abs=0.015)


def test_a_grid_does_not_make_prone_classify_worse(project):
    found = project.table("classification").query("dataset == 'twitch'").set_index("model")
    assert found["point"]["prone_grid"] == "dimensions=32"
    assert found["micro_f1"]["prone_grid"] >= found["micro_f1"]["prone"]
    assert project.table("summary").query("model == 'prone_grid'")["point"].iloc[0] == "dimensions=128"


def test_the_run_is_summed_up_across_its_datasets(project):
    board = project.table("leaderboard").query("use == 'classifying'").set_index("model")
    assert board["datasets"].to_dict() == dict.fromkeys(["deepwalk_mf", "prone_grid"], 1) | dict.fromkeys(
        ["prone", "fastrp", "majority", "degree", "propagation"], 2
    )
    assert set(board["kind"]) == {"graphs"}
    cost = project.table("cost").set_index(["dataset", "model"])
    assert len(cost) == 6
    assert (cost[["cpu_seconds", "peak_megabytes"]] > 0).all(axis=None)
    assert not cost["estimated"].any()
    results = project.folder / "results"
    for stem in ("classifying", "leaderboard"):
        assert "propagation (baseline)" in (results / "tables" / f"{stem}.tex").read_text()
    assert {"ranks-classifying.pdf", "cost.pdf"} <= {path.name for path in results.glob("summary_figures/*")}


def test_one_more_line_trains_only_that_method(project, reduced):
    planned = project.planned(reduced | {"models": reduced["models"] | {"random": {"method": "random"}}})
    assert (planned["embed"], planned["measure_classifying"]) == (2, 2)
    assert (planned["download"], planned["network"]) == (0, 0)


def test_its_tables_compile(project, tmp_path):
    text = typeset(project.folder / "results", tmp_path)
    assert "propagation (baseline)" in text
    assert "U+" not in text
