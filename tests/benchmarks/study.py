"""The figures of docs/study.md that the run's own leaderboard does not hold."""

import subprocess
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

import pandas as pd
import yaml
from scipy import stats

from tests.datasets import ROOT

STUDY = ROOT / "config" / "study.yaml"
CO_OCCURRENCE = ("radio", "movies", "movielens", "citeulike")
PAPERS_MODELS = ("deepwalk", "node2vec", "sdne")


def study():
    """Runs config/study.yaml, which does nothing where its results are up to date."""
    summary, comparisons, labels = _run(STUDY, "summary", "comparisons", "classification")
    pairs = _pairs_of_svd(comparisons)
    return _leads_of_svd(_decided_by_i(pairs, summary), "verdict", "I") | _agreement_with_labels(
        summary, labels
    )


def study_fresh():
    """The study's networks of co-occurrence, read on their own and on fresh baskets under each distance."""
    config = yaml.safe_load(STUDY.read_text())
    uses = dict.fromkeys(["holdout", "classification", "diversity"], False)
    config |= {
        "results": "results/study_fresh",
        "seeds": [0],
        "distances": ["cosine", "euclidean", "dot"],
        "datasets": {name: config["datasets"][name] | uses for name in CO_OCCURRENCE},
        "models": {name: config["models"][name] for name in ("svd", *PAPERS_MODELS, "deepwalk_mf", "prone")},
    }
    config["models"]["sdne"]["datasets"] = list(CO_OCCURRENCE[:3])
    with NamedTemporaryFile("w", suffix=".yaml") as file:
        yaml.safe_dump(config, file)
        summary, comparisons = _run(Path(file.name), "summary", "comparisons")
    pairs = _pairs_of_svd(comparisons)
    return (
        _leads_of_svd(_decided_by_i(pairs, summary), "verdict", "I")
        | _leads_of_svd(pairs, "merit_verdict", "own")
        | _leads_of_svd(pairs, "merit_fresh_verdict", "fresh")
        | _own_and_fresh(summary.query("distance == 'cosine'"))
        | _by_distance(summary)
    )


def _run(config, *tables):
    command = [Path(sys.executable).with_name("hopscope"), "run", config]
    subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    results = ROOT / yaml.safe_load(config.read_text())["results"]
    return [pd.read_parquet(results / f"{name}.parquet").query("model != 'random'") for name in tables]


def _pairs_of_svd(comparisons):
    pairs = comparisons.query("model == 'svd' and other_model != 'random' and distance == other_distance")
    return pairs.assign(kind=pairs["dataset"].isin(CO_OCCURRENCE).map({True: "baskets", False: "graphs"}))


def _decided_by_i(pairs, summary):
    return pairs.merge(
        summary.query("model == 'svd' and decided_by == 'I'")[["dataset", "distance", "order"]]
    )


def _leads_of_svd(pairs, column, name):
    """On how many networks SVD clearly beats every rival, and on how many it clearly loses to one."""
    figures = {}
    for rivals, rows in {"paper": pairs[pairs["other_model"].isin(PAPERS_MODELS)], "all": pairs}.items():
        for keys, own in rows.groupby(["distance", "kind", "order"]):
            results, stem = own.groupby("dataset")[column].agg(set), "_".join([name, rivals, *keys])
            figures |= {
                f"{stem}_networks": len(results),
                f"{stem}_svd_leads": sum(found == {"better"} for found in results),
                f"{stem}_svd_beaten": sum("worse" in found for found in results),
            }
    return figures


def _own_and_fresh(summary):
    """For each dataset of baskets, SVD's merit and the best model's, on the own network and a fresh one."""
    figures = {}
    for dataset, rows in summary.dropna(subset="overall_fresh").groupby("dataset"):
        merits = rows.groupby("model")[["overall", "overall_fresh"]].first()
        for name, column in {"own": merits["overall"], "fresh": merits["overall_fresh"]}.items():
            figures |= {
                f"{dataset}_{name}_svd": column["svd"],
                f"{dataset}_{name}_best_{column.idxmax()}": column.max(),
            }
        figures[f"{dataset}_tau_own_fresh"] = stats.kendalltau(*merits.to_numpy().T)[0]
    return figures


def _by_distance(summary):
    """Each distance's mean fresh merit, how often it is a model's best, and how it orders the models."""
    merits = summary.pivot_table("overall_fresh", ["dataset", "model"], "distance").dropna()
    figures = {}
    for distance, own in merits.items():
        taus = [stats.kendalltau(rows[distance], rows["cosine"])[0] for _, rows in merits.groupby("dataset")]
        figures |= {
            f"{distance}_mean_merit": own.mean(),
            f"{distance}_best_share": (merits.idxmax(axis=1) == distance).mean(),
            f"{distance}_mean_tau_with_cosine": sum(taus) / len(taus),
        }
    return figures


def _agreement_with_labels(summary, labels):
    """Kendall's tau between the models' order by a score and in classifying, over the labelled networks."""
    rows = summary.merge(
        labels.assign(figure=labels["roc_auc"].fillna(labels["micro_f1"]))[["dataset", "model", "figure"]]
    )
    scores = {f"I_{order}": (own, "I") for order, own in rows.query("decided_by == 'I'").groupby("order")}
    deciding = rows.assign(merit=rows["overall_fresh"].fillna(rows["overall"]))
    scores["verdict"] = deciding.query("order == 'P'"), "merit"
    figures = {}
    for name, (own, column) in scores.items():
        taus = [stats.kendalltau(part[column], part["figure"])[0] for _, part in own.groupby("dataset")]
        low, high = stats.ttest_1samp(taus, 0).confidence_interval()
        found = {"networks": len(taus), "mean": sum(taus) / len(taus), "low": low, "high": high}
        found |= {"least": min(taus), "most": max(taus)}
        figures |= {f"tau_{name}_{key}": value for key, value in found.items()}
    return figures
