"""The real workflow on large synthetic inputs, from the input file on. Making the input is not timed."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.benchmarks import synthetic
from tests.benchmarks.timing import measured_run, run_figures
from tests.workflows import Project

SCORING_RULES = ("network", "classes", "score", "summarise", "figures", "html_report")


def exact_60k():
    return run_figures(_score(60_000, 3_000_000, "all"), *SCORING_RULES)


def sampled_million():
    small, large = (_score(nodes, 20 * nodes, 2000) for nodes in (100_000, 1_000_000))
    small_seconds, large_seconds = (
        jobs.query("rule in ('classes', 'score')")["seconds"].sum() for jobs in (small, large)
    )
    return run_figures(large, *SCORING_RULES) | {
        "time_for_ten_times_the_edges": large_seconds / small_seconds
    }


def million_playlists():
    return _network_at_two_sizes(
        lambda tenths: synthetic.playlist_rows(100_000 * tenths, 6_000_000 * tenths, 300_000),
        {"kind": "playlists"},
    )


def listening_log():
    columns = {name: name for name in ("user", "time", "item", "duration")}
    return _network_at_two_sizes(
        lambda tenths: synthetic.listening_rows(2_000_000 * tenths, 300_000),
        {"kind": "sessions", "columns": columns},
    )


def _score(nodes, edges, targets):
    with TemporaryDirectory() as name:
        folder, network = Path(name), synthetic.planted_network(nodes, edges)
        synthetic.write_edges(network, folder / "rows.csv")
        np.savez(
            folder / "vectors.npz", ids=network.ids.astype(str), vectors=synthetic.smoothed_vectors(network)
        )
        del network
        dataset = {"kind": "edges", "path": "rows.csv", "targets": targets, "min_neighbours": 5}
        models = {"smoothed": {"method": "file", "path": "vectors.npz"}}
        return measured_run(Project(folder), {"datasets": {"synthetic": dataset}, "models": models})


def _network_at_two_sizes(rows, dataset):
    config = {
        "datasets": {"synthetic": {"path": "rows.csv", **dataset}},
        "models": {"svd": {"method": "svd"}},
    }
    seconds = []
    for tenths in (1, 10):
        with TemporaryDirectory() as name:
            project = Project(Path(name))
            synthetic.write_csv(rows(tenths), project.folder / "rows.csv")
            jobs = measured_run(project, config, "--until", "network")
            funnel = project.table("datasets/synthetic/funnel")
        seconds.append(jobs["seconds"].sum())
    sizes = {"rows": funnel["rows"].max(), "pairs": funnel["edges"].max(), "edges": funnel["edges"].min()}
    return (
        sizes
        | run_figures(jobs, "baskets", "network")
        | {"time_for_ten_times_the_rows": seconds[1] / seconds[0]}
    )
