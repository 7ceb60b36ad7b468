"""What a run gets right with no option set, on the real DAG."""

import json

import numpy as np
import pandas as pd
import pytest

from hopscope.io.vectors.readers import read_vectors
from tests.recommending.dense import tastes
from tests.workflows import Project

ROWS, PLACES = tastes(500, 120)
ROWS = ROWS.assign(basket=ROWS["basket"] + "@mailbox").rename(columns={"basket": "userId"})
SHOP = {"kind": "baskets", "path": "rows.csv", "columns": {"basket": "userId", "item": "item"}}
HOLDOUT = {"share": 0.5, "baselines": {"popularity": {}}}
CONFIG = {
    "export": True,
    "seeds": [0],
    "datasets": {"shop": SHOP | {"holdout": HOLDOUT, "diversity": True}},
    "models": {
        "svd": {"method": "svd", "dimensions": 6},
        "als": {"method": "als", "dimensions": 2, "epochs": 2},
        "theirs": {"method": "file", "path": "model.npz", "train_path": "model.npz"},
    },
}
TABLE = "outcomes/shop/recommending/table"


def save_model(folder, seed):
    """Poor vectors for both sides, under the names that implicit gives them."""
    users, random = ROWS["userId"].unique(), np.random.default_rng(seed)
    factors = {
        "user_factors": random.normal(size=(len(users), 2)),
        "item_factors": PLACES + random.normal(size=(120, 2)),
    }
    np.savez(
        folder / "model.npz", **factors, user_ids=users.astype(str).tolist(), item_ids=list(PLACES.index)
    )


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    finished = Project(tmp_path_factory.mktemp("defaults"))
    ROWS.to_csv(finished.folder / "rows.csv", index=False)
    save_model(finished.folder, 0)
    finished.run(CONFIG)
    return finished


def test_recommending_selects_and_exports_its_own_grid_point(shared, tmp_path):
    path, project = str(shared / "data/formats/europe-airports.edgelist"), Project(tmp_path)
    config = {
        "export": True,
        "seeds": [0],
        "datasets": {"air": {"kind": "edges", "path": path, "holdout": {"baselines": {}}}},
        "models": {"prone": {"method": "prone", "grid": {"dimensions": [32, 128]}}},
    }

    def exported(**options):
        project.run(config | options, "--until", "export_pick")
        return json.loads((tmp_path / "results/serving/air/query.json").read_text())["embedding"]

    assert "dimensions=32" in exported()
    assert "defaults" in exported(select_by="I")


def test_every_item_has_a_vector_though_few_are_nodes(project):
    items = ROWS["item"].nunique()
    assert project.table("scores").query("model == 'svd'")["nodes"].max() < 0.6 * items
    assert set(project.table("retrieval").query("model == 'svd'")["offerable"]) == {1}
    assert set(project.table("diversity").query("model == 'svd'")["coverage"]) == {1}
    assert len(read_vectors(project.folder / "results/exports/shop/svd.cosine.emb").values) == items
    assert len(pd.read_parquet(project.folder / "results/serving/shop/items.parquet")) == items


def test_a_models_own_user_vectors_are_tested(project):
    assert set(project.table("retrieval").query("query == 'user'")["model"]) == {"als", "theirs"}


def test_what_is_passed_on_names_no_user(project):
    results = project.folder / "results"
    for path in [results / "report.html", results / "notes.parquet", *results.glob("tables/*")]:
        text = pd.read_parquet(path).to_csv() if path.suffix == ".parquet" else path.read_text()
        assert "@mailbox" not in text, path.name


def test_a_train_path_from_before_the_split_changed_is_set_aside_until_it_is_saved_again(project):
    def seen(seed):
        datasets = {"shop": SHOP | {"holdout": HOLDOUT | {"seed": seed}}}
        project.run(
            {"datasets": datasets, "models": {"theirs": CONFIG["models"]["theirs"]}},
            f"results/{TABLE}.parquet",
        )
        return project.table(TABLE)["seen"].any()

    assert not project.table(TABLE)["seen"].any()
    assert seen(1)
    save_model(project.folder, 1)
    assert not seen(1)
