"""Recommending, diversity and the whole catalogue, on the real DAG."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import hopscope
from hopscope.models.baskets import als
from hopscope.report.figures.cost import cost_figure
from tests.datasets import ROOT
from tests.graphs import ring_world
from tests.latex import typeset
from tests.workflows import Project, playlists_entry, write_playlists

BASELINES = {"popularity": {}, "ease": {"penalty": 10}}
SERVED = {"user_factors": True, "catalogue": "stock.csv", "lists": {"live": "live.csv"}}
ALS = {"dimensions": 6, "regularization": 3, "epochs": 3}
THEIRS = {"path": "mine.csv", "train_path": "mine.csv", "users": "users.csv"}
FILES = ("mine", "users", "live", "stock")
CONFIG = {
    "select_by": "ndcg",
    "export": True,
    "datasets": {
        "lists": playlists_entry(
            "lists.csv",
            degree_filter=True,
            holdout={"share": 0.5, "k": 5, "baselines": BASELINES} | SERVED,
            diversity={"by": "owners.csv"},
        ),
        "ring": {"kind": "edges", "path": "ring.csv", "holdout": True},
    },
    "models": {
        "svd": {"method": "svd", "dimensions": 12},
        "pure": {"method": "pure_svd", "grid": {"dimensions": [2, 12]}, "datasets": ["lists"]},
        "mine": {"method": "file", "path": "mine.csv", "datasets": ["lists"], "whole_catalogue": True},
        "als": {"method": "als", "datasets": ["lists"], **ALS},
        "theirs": {"method": "file", "datasets": ["lists"], **THEIRS},
    },
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("uses")
    write_playlists(folder / "lists.csv")
    rows = pd.read_csv(folder / "lists.csv", dtype=str, keep_default_na=False)
    counts = pd.crosstab(rows["artist"], rows["playlist"]).astype(float)
    (counts @ counts.T.to_numpy() + 0.5).rename_axis("id").add_prefix("d").to_csv(folder / "mine.csv")
    counts.T.dot(counts @ counts.T).rename_axis("id").add_prefix("d").to_csv(folder / "users.csv")
    counts.index[:90].to_frame().to_csv(folder / "stock.csv", index=False)
    rows.assign(score=rows.index % 7).to_csv(folder / "live.csv", index=False)
    pd.DataFrame({"owner": range(300), "side": ["odd", "even"] * 150}).to_csv(
        folder / "owners.csv", index=False
    )
    graph = np.triu(ring_world()[0])
    first, second = np.nonzero(graph)
    edges = pd.DataFrame({"source": second, "target": first, "weight": graph[first, second]})
    edges.to_csv(folder / "ring.csv", index=False)
    finished = Project(folder)
    finished.run(CONFIG)
    return finished


def stored_vectors(project, path):
    stored = np.load(project.folder / "results/embeddings" / path / "seed=0.npz")
    return pd.DataFrame(
        np.vstack([stored["vectors"], stored["extra_vectors"]]), [*stored["ids"], *stored["extra_ids"]]
    )


def exported(project, name):
    return pd.read_csv(
        project.folder / f"results/split_exports/lists/{name}.csv", dtype=str, keep_default_na=False
    )


def test_each_use_has_a_verdict_and_a_part_of_the_report(project):
    verdicts = project.table("verdicts").set_index(["dataset", "use"])
    assert list(verdicts.loc["lists"].index) == ["reading", "recommending", "diversity"]
    assert list(verdicts.loc["ring"].index) == ["reading", "recommending"]
    assert "the 100 artists" in verdicts.loc[("lists", "reading"), "coverage"]
    assert "resource_allocation" in set(project.table("retrieval").query("dataset == 'ring'")["model"])
    assert set(project.table("diversity_conclusions")["attribute"]) == {"side"}
    assert "NDCG" in (project.folder / "results/report.html").read_text()
    assert project.planned(CONFIG) == {}


def test_the_cost_figure_gives_each_measures_title_whole(project):
    for _, rows in project.table("standings").groupby("measure"):
        points = rows.assign(quality=rows["value"], seconds=1.0, rises=True).dropna(subset="quality")
        label = cost_figure({"use": points}).axes[0].get_ylabel()
        assert label.split() == rows["measure"].iloc[0].split()


def test_every_stored_column_of_format_2_is_still_written(project):
    stored = list((ROOT / "tests/compatibility/format2/stored").glob("*.parquet"))
    assert len(stored) == 23
    for path in stored:
        if path.stem != "diversity_findings":
            assert set(pd.read_parquet(path)) - {"warnings"} <= set(project.table(path.stem)), path.stem


def test_every_table_compiles_with_its_own_signs(project, tmp_path):
    text = typeset(project.folder / "results", tmp_path)
    assert "odd minus even" in text
    assert "U+" not in text


def test_one_dataset_of_each_kind_makes_no_ranking(project):
    assert project.table("leaderboard").empty


def test_retrieval_is_that_of_evaluate_on_the_exported_split(project):
    vectors = stored_vectors(project, "lists+train/pure/dimensions=12")
    train, test, given = (exported(project, name) for name in ("train", "test", "given"))
    files = {name: pd.read_csv(project.folder / f"{name}.csv", keep_default_na=False) for name in FILES}
    items = stored_vectors(project, "lists+train/als/dimensions=6__epochs=3__regularization=3")
    held = pd.crosstab(given["basket"], given["item"]).reindex(columns=items.index, fill_value=0)
    solved = als.Params(**ALS).solved_users(items.to_numpy(), sparse.csr_array(held.to_numpy(np.float32)))
    expected = hopscope.evaluate(
        train,
        test,
        {"als": items, "pure": vectors, "theirs": files["mine"]},
        users={"als": pd.DataFrame(solved, held.index), "theirs": files["users"]},
        lists={"live": files["live"]},
        catalogue=files["stock"],
        given=given,
        k=5,
        baselines=BASELINES,
    ).table
    assert list(expected.query("served")["model"]) == ["als", "theirs", "live"]
    found = project.table("retrieval").query("dataset == 'lists' and model in @expected.model")
    for column in ("ndcg", "recall", "matched_auc", "prior"):
        np.testing.assert_allclose(found[column], expected[column], atol=1e-6)
    assert set(project.table("scores").query("selected and model == 'pure'")["point"]) == {"dimensions=12"}


def test_the_exported_split_keeps_the_users_columns_and_each_edges_direction(project):
    assert list(exported(project, "test")) == ["basket", "item", "playlist", "artist"]
    parts = [
        pd.read_csv(project.folder / f"results/split_exports/ring/{name}.csv") for name in ("train", "test")
    ]
    listed = pd.read_csv(project.folder / "ring.csv").merge(
        pd.concat(parts), on=["source", "target"], how="left"
    )
    assert (listed["weight_x"] - listed["weight_y"]).abs().lt(1e-9).all()


def test_diversity_is_that_of_the_function(project):
    plays = pd.read_csv(project.folder / "lists.csv", dtype=str, keep_default_na=False)
    point = project.table("diversity_embeddings").set_index("model")["point"]["pure"]
    expected = hopscope.diversity(plays, {"pure": stored_vectors(project, f"lists/pure/{point}")}).owners
    found = project.table("diversity").query("model == 'pure'")
    np.testing.assert_allclose(
        found[["gs", "spread", "vendi"]], expected[["gs", "spread", "vendi"]], atol=1e-6
    )


def test_a_file_has_seen_the_held_out_rows_unless_it_names_other_vectors(project):
    # The lists are the very rows of the dataset, so they hold every held-out item too.
    assert set(project.table("retrieval").query("seen")["model"]) == {"mine", "live"}
    assert "mine" not in set(project.table("verdicts").query("use == 'recommending'")["model"])
    mine = CONFIG["models"]["mine"] | {"train_path": "mine.csv", "whole_catalogue": False}
    printed = project.run(CONFIG | {"models": CONFIG["models"] | {"mine": mine}}, "--dry-run").stdout
    assert "embeddings/lists+train/mine/" in printed


def test_a_file_can_be_judged_on_the_whole_catalogue(project):
    nodes = project.table("scores").groupby(["dataset", "model"])["nodes"].first()
    assert dict(nodes["lists+catalogue"]) == {"mine": 100}
    assert nodes["lists", "mine"] < 70


def test_other_test_rows_and_another_k_train_nothing(project):
    exported(project, "test").assign(artist="NA").rename(columns={"basket": "playlist"}).to_csv(
        project.folder / "own.csv"
    )
    for holdout in ({"path": "own.csv"}, {"share": 0.5, "k": 9, "query": "last"}):
        lists = CONFIG["datasets"]["lists"] | {"holdout": holdout}
        models = {name: model for name, model in CONFIG["models"].items() if name != "theirs"}
        planned = project.planned(
            CONFIG | {"datasets": CONFIG["datasets"] | {"lists": lists}, "models": models}
        )
        assert (planned["embed"], planned["score"], planned["retrieve"]) == (0, 0, 5)
