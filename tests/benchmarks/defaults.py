"""What the defaults of recommending gain on real data."""

import tempfile
from pathlib import Path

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
