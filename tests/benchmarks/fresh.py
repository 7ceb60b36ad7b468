"""Whether reading distances holds on baskets that a model never saw, on the four real datasets of baskets."""

import os
import time
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import yaml

import hopscope
from hopscope.config.datasets import KINDS
from hopscope.data.funnel import Funnel
from hopscope.data.halves import with_items_permuted
from hopscope.pipeline.inputs import read_interactions
from tests.datasets import ROOT, SHARED, svd_vectors
from tests.workflows import Project

NAMES = ("radio", "movies", "movielens", "citeulike")
COSTED = ("example", *NAMES)
FAST_MODELS = {name: {"method": name} for name in ("svd", "prone", "spectral")}


def fresh_noise_in_the_workflow():
    """Each dataset as it is, and five times with its items dealt at random."""
    figures = {}
    for name in NAMES:
        with TemporaryDirectory() as folder:
            rows, datasets = _rows(name), {}
            for seed in (None, *range(5)):
                key = "real" if seed is None else f"noise{seed}"
                dealt = rows if seed is None else with_items_permuted(rows, 100 + seed)
                dealt.rows.to_parquet(Path(folder, f"{key}.parquet"))
                columns = {column: column for column in dealt.rows}
                datasets[key] = {"kind": "baskets", "path": f"{key}.parquet", "columns": columns}
            project = Project(Path(folder))
            project.run({"datasets": datasets, "models": FAST_MODELS}, "--until", "summarise")
            picks = project.table("verdicts").query("use == 'reading'").set_index("dataset")["model"]
            summary = project.table("summary").groupby("dataset")[["overall", "overall_fresh"]].max()
            replicability = project.table("networks").groupby("dataset")["replicability"].first()
        best = summary.join(replicability).assign(winners=picks.notna())
        for kind, found in {"real": best.loc["real"], "noise": best.drop("real").mean()}.items():
            figures |= {f"{name}_{kind}_{key}": float(value) for key, value in found.items()}
    return figures


def fresh_noise_in_score():
    """How many of 20 deals at random get a winner from `score --baskets`, from 300 targets to be quick."""
    figures = {}
    for name in NAMES:
        rows, winners = _rows(name), 0
        for seed in range(20):
            network = _network(with_items_permuted(rows, 200 + seed))
            winners += _quietly(hopscope.score, network, _svd(network), targets=300).verdict.model is not None
        figures[f"{name}_winners_of_20"] = winners
    return figures


def fresh_decoder():
    """The mean gap between the stated and the observed share of links, among the nearest 2% of the pairs.

    Two thirds of the users give the model and its halves, and the last third is the truth.
    """
    figures = {}
    for name in NAMES:
        rows = _rows(name)
        unit = "user" if "user" in rows.rows else "basket"
        is_third = (np.random.default_rng(1).random(len(rows.names(unit))) < 1 / 3)[rows.codes(unit)]
        third = _network(rows.subset(is_third))
        with TemporaryDirectory() as folder:
            rows.subset(~is_third).rows.to_parquet(Path(folder, "rows.parquet"))
            entry = {"kind": "baskets", "path": "rows.parquet", "columns": {key: key for key in rows.rows}}
            project = Project(Path(folder))
            project.run({"datasets": {"rows": entry}, "models": FAST_MODELS}, "--until", "summarise")
            decoders, scores = project.table("decoders"), project.table("scores").drop_duplicates("model")
            gaps = [
                _gaps(
                    decoders[decoders["model"] == run.model],
                    np.load(f"{folder}/results/{run.embedding}"),
                    third,
                )
                for run in scores.itertuples()
            ]
        figures |= {f"{name}_{key}": gap for key, gap in pd.DataFrame(gaps).mean().items()}
    return figures


def fresh_cost():
    """The CPU of a whole run, over that with `fresh: false`."""
    example = yaml.safe_load((ROOT / "config" / "config.yaml").read_text())
    models = {name: {"method": name} for name in ("graph_filter", "prone")}  # as `hopscope init FILE` has
    figures = {}
    _cpu_seconds(example)  # so that neither side pays for compiling the kernels
    for name in COSTED:
        config = (
            example
            if name == "example"
            else {"datasets": {name: _entry(name) | {"holdout": True}}, "models": models}
        )
        off, on = (_cpu_seconds(config | {"fresh": fresh}) for fresh in (False, True))
        figures |= {f"{name}_cpu_seconds": on, f"{name}_ratio": on / off}
    return figures


def explain_one_node():
    """The CPU of `explain` for one of Facebook's 22,470 pages, over that of `proximities`."""
    edges = pd.read_csv(SHARED / "data" / "formats" / "facebook_edges.csv")
    vectors, seconds = np.random.default_rng(0).normal(size=(22_470, 128)), []
    for call in [(hopscope.explain, edges, vectors, 5)] * 2 + [(hopscope.proximities, edges)]:
        start = time.process_time()
        _quietly(*call)
        seconds.append(time.process_time() - start)
    return {"explain_seconds": seconds[1], "share_of_proximities": seconds[1] / seconds[2]}


def _entry(name):
    """The study's entry, for reading alone and with the default filters."""
    entry = yaml.safe_load((ROOT / "config" / "study.yaml").read_text())["datasets"][name]
    left_out = {"labels", "classification", "diversity", "holdout", "min_count", "min_sessions", "min_items"}
    return {key: value for key, value in entry.items() if key not in left_out} | {
        "path": str(ROOT / entry["path"])
    }


def _rows(name):
    """A dataset's baskets with their users, less MovieLens's sessions of hundreds of films."""
    entry = KINDS[_entry(name)["kind"]](**_entry(name))
    rows = read_interactions([Path(entry.path)], entry, None, Funnel())
    rows = rows.subset((rows.counts().sum(axis=1) <= (entry.max_items or np.inf))[rows.codes("basket")])
    return type(rows)(rows.rows.filter(["basket", "item", "user"]))


def _quietly(function, *arguments, **keywords):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return function(*arguments, **keywords)


def _network(rows):
    return _quietly(hopscope.network, rows)


def _svd(network):
    return pd.DataFrame(svd_vectors.__wrapped__(network, 64), network.ids)


def _gaps(bands, stored, third):
    vectors = pd.DataFrame(stored["vectors"], stored["ids"]).reindex(third.ids)
    known = vectors[0].notna().to_numpy()
    unit = vectors[known].to_numpy() / np.linalg.norm(vectors[known], axis=1, keepdims=True).clip(1e-30)
    upper = np.triu_indices(len(unit), 1)
    band = np.searchsorted(bands["distance_from"][1:], (1 - unit @ unit.T)[upper], side="right")
    pairs = bands.iloc[band].assign(linked=third.adjacency[known][:, known].toarray()[upper] > 0)
    near = pairs[pairs["percentile_to"] <= 2].groupby("distance_from")
    means = near[["p_direct", "p_direct_fresh", "linked"]].mean()
    return {
        key: np.average((means[key] - means["linked"]).abs(), weights=near.size())
        for key in ("p_direct", "p_direct_fresh")
    }


def _cpu_seconds(config):
    with TemporaryDirectory() as folder:
        before = os.times()
        Project(Path(folder)).run(config)
        after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system
