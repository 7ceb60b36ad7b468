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
from hopscope.comparison.margins import holds
from hopscope.config.datasets import KINDS
from hopscope.data.funnel import Funnel
from hopscope.data.halves import with_items_permuted
from hopscope.measures.bootstrap import margin
from hopscope.pipeline.inputs import read_interactions
from tests.datasets import ROOT, SHARED, svd_vectors
from tests.workflows import Project

NAMES = ("radio", "movies", "movielens", "citeulike")
FAST_MODELS = {name: {"method": name} for name in ("svd", "prone", "spectral")}
PAPERS_RIVALS = ("deepwalk", "node2vec", "sdne")
DISTANCES = ("cosine", "euclidean", "dot")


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
    """How many of 20 deals at random get a winner from `score --baskets`."""
    figures = {}
    for name in NAMES:
        rows, winners = _rows(name), 0
        for seed in range(20):
            network = _network(with_items_permuted(rows, 200 + seed))
            winners += _quietly(hopscope.score, network, _svd(network)).verdict.model is not None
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
    models = {name: {"method": name} for name in ("svd", "prone", "graph_filter")}
    configs = {"example": example} | {
        name: {"datasets": {name: _entry(name) | {"holdout": True}}, "models": models} for name in NAMES
    }
    figures = {}
    for name, config in configs.items():
        off, on = (_cpu_seconds(config | {"fresh": fresh}) for fresh in (False, True))
        figures |= {f"{name}_cpu_seconds": on, f"{name}_ratio": on / off}
    return figures


def fresh_study():
    """In how many networks SVD's I clearly beats that of the paper's other models, and who has most merit."""
    study = yaml.safe_load((ROOT / "config" / "study.yaml").read_text())
    models = {name: study["models"][name] for name in ("svd", *PAPERS_RIVALS, "deepwalk_mf")}
    models["sdne"]["datasets"] = list(NAMES[:3])
    config = {"datasets": {name: _entry(name, study) for name in NAMES}, "models": models, "seeds": [0]}
    config |= {"targets": study["targets"], "distances": list(DISTANCES)}
    (folder := ROOT / "results" / "fresh_study").mkdir(parents=True, exist_ok=True)
    project, figures = Project(folder), {}
    project.run(config, "--until", "summarise")
    runs = project.table("scores").drop_duplicates("details")
    for part, name in {"scores": "own", "fresh": "fresh"}.items():
        scores = pd.concat(
            pd.read_parquet(folder / "results" / run.details / f"{part}.parquet").assign(
                dataset=run.dataset, model=run.model
            )
            for run in runs.itertuples()
        )
        for (distance, order), rows in scores.groupby(["distance", "order"]):
            networks = [own.set_index("model") for _, own in rows.groupby("dataset")]
            counted = [one for one in networks if one.loc["svd", "node_share"] >= 0.5]
            figures |= {
                f"{name}_{distance}_{order}_networks": len(counted),
                f"{name}_{distance}_{order}_svd_leads": sum(
                    _svd_leads(one, PAPERS_RIVALS) for one in counted
                ),
                f"{name}_{distance}_{order}_svd_leads_mf": sum(
                    _svd_leads(one, ["deepwalk_mf"]) for one in counted
                ),
            }
    merits = project.table("summary").groupby(["model", "distance"])["overall_fresh"].mean()
    return figures | {f"fresh_merit_{model}_{distance}": merit for (model, distance), merit in merits.items()}


def explain_one_node():
    """The CPU of `explain` for one of Facebook's 22,470 pages, over that of `proximities`."""
    edges = pd.read_csv(SHARED / "data" / "formats" / "facebook_edges.csv")
    vectors, seconds = np.random.default_rng(0).normal(size=(22_470, 128)), []
    for call in [(hopscope.explain, edges, vectors, 5)] * 2 + [(hopscope.proximities, edges)]:
        start = time.process_time()
        _quietly(*call)
        seconds.append(time.process_time() - start)
    return {"explain_seconds": seconds[1], "share_of_proximities": seconds[1] / seconds[2]}


def _entry(name, study=None):
    """The study's entry, for reading alone. Without `study`, it has none of the study's own filters."""
    entry = (study or yaml.safe_load((ROOT / "config" / "study.yaml").read_text()))["datasets"][name]
    left_out = {"labels", "classification", "diversity", "holdout"}
    left_out |= set() if study else {"max_length_sigmas", "min_items", "sample", "min_count", "min_sessions"}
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


def _svd_leads(scores, rivals):
    svd, others = scores.loc["svd"], scores[scores.index.isin(rivals)]
    gaps = ((svd["I"] - one["I"], svd["I_replicates"] - one["I_replicates"]) for _, one in others.iterrows())
    return all(holds(gap, margin(gap, replicates)) for gap, replicates in gaps)
