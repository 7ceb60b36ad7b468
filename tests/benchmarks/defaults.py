"""What the defaults of recommending gain on real data."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from threadpoolctl import threadpool_limits

import hopscope
from tests.datasets import SHARED
from tests.workflows import Project


def _retrieval(dataset, models, **options):
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch))
        config = {"seeds": [0], "datasets": {"data": dataset}, "models": models, **options}
        project.run(config, "results/outcomes/data/recommending/table.parquet")
        table = project.table("outcomes/data/recommending/table")
    return table.query("entered").set_index("model")


def every_item_citeulike():
    """ProNE with a vector for every item, against item kNN."""
    folder = SHARED / "data" / "citeulike"
    holdout = {"path": str(folder / "test.csv.gz"), "baselines": {"item_knn": {}}}
    dataset = {"kind": "baskets", "path": str(folder / "train.csv.gz"), "holdout": holdout}
    rows = _retrieval(
        dataset | {"columns": {"basket": "user", "item": "article"}}, {"prone": {"method": "prone"}}
    )
    return rows["ndcg"].to_dict() | {"prone_can_offer": rows["offerable"]["prone"]}


def grid_airports():
    """The NDCG of the grid point that recommending selects, and of the one that the score I selects."""
    path = SHARED / "data" / "formats" / "europe-airports.edgelist"
    dataset = {"kind": "edges", "path": str(path), "holdout": {"baselines": {}}}
    models = {"prone": {"method": "prone", "grid": {"dimensions": [8, 32, 128]}}}
    return {
        f"selected_by_{name}": _retrieval(dataset, models, **options)["ndcg"]["prone"]
        for name, options in (("default", {}), ("I", {"select_by": "I"}))
    }


def leaks_movielens():
    """The share of `implicit`'s models that are set aside, when trained on the training rows and on all."""
    from implicit.cpu import als, bpr, lmf

    rows = pd.read_csv(SHARED / "data" / "movielens" / "ratings.csv").query("rating >= 4")
    rows = rows[["userId", "movieId"]].apply(lambda column: pd.factorize(column)[0])
    kinds = {
        "als": als.AlternatingLeastSquares,
        "bpr": bpr.BayesianPersonalizedRanking,
        "lmf": lmf.LogisticMatrixFactorization,
    }
    seen = []
    for seed in range(10):
        (train, test, _), models = hopscope.split(rows, seed=seed), {}
        for name, part in (("fair", train), ("leaky", rows)):
            matrix = sparse.csr_matrix((np.ones(len(part)), part.T.to_numpy()), rows.max() + 1)
            for kind, model in kinds.items():
                with threadpool_limits(1):
                    fitted = model(factors=32, num_threads=1, random_state=seed)
                    fitted.fit(matrix, show_progress=False)
                models[f"{name}_{kind}"] = fitted.item_factors
        seen.append(
            hopscope.evaluate(train, test, models, prior=0, baselines={}).table.set_index("model")["seen"]
        )
    return pd.DataFrame(seen).mean().to_dict()
