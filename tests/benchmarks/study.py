"""The figures of docs/study.md that the run's own leaderboard does not hold."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
from scipy import stats

from tests.datasets import ROOT

RESULTS = ROOT / "results" / "study"
CO_OCCURRENCE = ("radio", "movies", "movielens", "citeulike")
PAPERS_MODELS = ("deepwalk", "node2vec", "sdne")


def study():
    """Runs config/study.yaml, which does nothing where its results are up to date."""
    command = [Path(sys.executable).with_name("hopscope"), "run", "config/study.yaml"]
    subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    summary, comparisons, labels = (
        pd.read_parquet(RESULTS / f"{name}.parquet").query("model != 'random'")
        for name in ("summary", "comparisons", "classification")
    )
    return _leads_of_svd(summary, comparisons) | _agreement_with_labels(summary, labels)


def _leads_of_svd(summary, comparisons):
    """Where I can rank the models: how often SVD's I clearly beats every rival's, and how often it loses."""
    told = summary.query("model == 'svd' and decided_by == 'I'")[["dataset", "order"]]
    pairs = comparisons.query("model == 'svd' and other_model != 'random'").merge(told)
    pairs["kind"] = pairs["dataset"].isin(CO_OCCURRENCE).map({True: "co_occurrence", False: "graphs"})
    figures = {}
    for name, rivals in {"paper": pairs[pairs["other_model"].isin(PAPERS_MODELS)], "all": pairs}.items():
        for (kind, order), own in rivals.groupby(["kind", "order"]):
            results = own.groupby("dataset")["verdict"].agg(set)
            figures |= {
                f"{name}_{kind}_{order}_networks": len(results),
                f"{name}_{kind}_{order}_svd_leads": sum(found == {"better"} for found in results),
                f"{name}_{kind}_{order}_svd_beaten": sum("worse" in found for found in results),
            }
    return figures


def _agreement_with_labels(summary, labels):
    """Kendall's tau between the models' order by a score and by micro-F1, over the labelled networks."""
    rows = summary.merge(labels[["dataset", "model", "micro_f1"]])
    scores = {f"I_{order}": (own, "I") for order, own in rows.query("decided_by == 'I'").groupby("order")}
    scores["verdict"] = rows.query("order == 'P'"), "overall"
    figures = {}
    for name, (own, column) in scores.items():
        taus = [stats.kendalltau(part[column], part["micro_f1"])[0] for _, part in own.groupby("dataset")]
        low, high = stats.ttest_1samp(taus, 0).confidence_interval()
        found = {"networks": len(taus), "mean": sum(taus) / len(taus), "low": low, "high": high}
        found |= {"least": min(taus), "most": max(taus)}
        figures |= {f"tau_{name}_{key}": value for key, value in found.items()}
    return figures
