"""Exported vectors, held to `evaluate` through a real faiss index."""

import json
from itertools import product

import faiss
import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.cli.main import main
from tests.guarding.shop import (
    ITEMS,
    OWN,
    TEST,
    TRAIN,
    USERS,
    evaluated_ndcg,
    factors,
    flat_index,
    searched_ndcg,
    stored,
)


@pytest.mark.filterwarnings("ignore:.*(no (user )?vector|its last row)")
@pytest.mark.parametrize(
    ("distance", "query", "prior"),
    list(product(("cosine", "euclidean", "dot"), ("mean", "last", "user"), (0, 1.5, -0.25))),
)
def test_a_faiss_index_serves_the_ndcg_of_evaluate(distance, query, prior):
    items, users = 7 * ITEMS.drop(["f5", "f90"]) + 0.5, USERS.drop("u1") if query == "user" else None
    options = {"distance": distance, "query": query, "prior": prior}
    found = hopscope.export(TRAIN, items, users=users, **options)
    served = searched_ndcg(flat_index(found.items), found.items.index, found.queries)
    assert served == pytest.approx(evaluated_ndcg(items, users, **options), abs=1e-4)


def test_the_obvious_formula_is_another_ranking():
    plain = hopscope.export(TRAIN, ITEMS)
    items = plain.items.assign(prior=0.5 * np.log(TRAIN["film"].value_counts()))
    served = searched_ndcg(flat_index(items), items.index, plain.queries.assign(prior=1.0))
    assert abs(served - evaluated_ndcg(ITEMS, query="mean", prior=0.5)) > 0.005


def test_evaluate_takes_the_top_lists():
    lists = hopscope.export(TRAIN, ITEMS, prior=0.5).top(20)
    table = hopscope.evaluate(TRAIN, TEST, {"m": ITEMS}, lists={"top": lists}, prior=0.5, baselines={}).table
    assert table["ndcg"].tolist() == pytest.approx([table["ndcg"][0]] * 2)


def test_a_graph_is_searched_by_each_node_and_offers_no_neighbour():
    edges = pd.DataFrame({"source": ["a", "b", "c"], "target": ["b", "c", "d"]})
    vectors = {"a": [1, 0], "b": [1, 1], "c": [0, 1], "d": [1, 0.1]}
    top = hopscope.export(edges, vectors, graph=True).top(5)
    assert top.groupby("basket")["item"].agg(list).to_dict() == {
        "a": ["d", "c"],
        "b": ["d"],
        "c": ["a"],
        "d": ["a", "b"],
    }


@pytest.mark.filterwarnings("ignore:The catalogue has")
@pytest.mark.parametrize("query", ["mean", "last", "user"])
def test_the_folder_tells_a_server_how_to_make_a_query(tmp_path, query):
    users, stock = USERS if query == "user" else None, ITEMS.index.drop(OWN["u0"][-1])
    options = {"distance": "euclidean", "prior": 1, "query": query, "catalogue": stock}
    hopscope.export(TRAIN, ITEMS, users=users, **options).save(tmp_path)
    record, items = json.loads((tmp_path / "query.json").read_text()), stored(tmp_path / "items.parquet")
    assert set(items.index) == set(stock)
    if query == "user":
        q = USERS.loc["u0"].to_numpy() / record["scale"] - record["origin"]
    else:
        known = pd.concat([items.iloc[:, : record["dimensions"]], stored(tmp_path / "unoffered.parquet")])
        q = known.loc[OWN["u0"][-1 if query == "last" else 0 :]].mean().to_numpy()
    q = np.append(q, 1)
    q = np.append(q / np.sqrt(q @ record["covariance"] @ q), 1)
    np.testing.assert_allclose(stored(tmp_path / "queries.parquet").loc["u0"], q, rtol=1e-3, atol=1e-4)


def test_new_baskets_get_the_queries_that_their_items_give():
    new = hopscope.export(TRAIN, ITEMS, prior=1, given={"guest": OWN["u7"]}).queries
    assert list(new.index) == ["guest"]
    np.testing.assert_allclose(new.loc["guest"], hopscope.export(TRAIN, ITEMS, prior=1).queries.loc["u7"])


def test_the_command_writes_a_folder_and_replaces_only_its_own(shop_files, capsys):
    line = "export train.csv items.csv serve --users users.csv"
    assert main(f"{line} --top 20 --recipe float32".split()) == 0
    assert capsys.readouterr().out.startswith("Serve serve/index.faiss")
    served = searched_ndcg(
        faiss.read_index("serve/index.faiss"),
        stored("serve/items.parquet").index,
        stored("serve/queries.parquet"),
    )
    assert served == pytest.approx(
        evaluated_ndcg(ITEMS, USERS, query="user", distance="dot", prior=0), abs=1e-4
    )
    again = "evaluate train.csv test.csv serve/items.parquet --users serve/queries.parquet"
    assert main(f"{again} --lists serve/top.parquet --baseline none --format json".split()) == 0
    rows = json.loads(capsys.readouterr().out)
    assert [row["ndcg"] for row in rows if row["served"]] == pytest.approx([served] * 2, abs=1e-4)

    assert main(line.split()) == 0
    assert sorted(path.name for path in (shop_files / "serve").glob("[!.]*")) == [
        "items.parquet",
        "queries.parquet",
        "query.json",
    ]
    for refused, message in [
        ("items.csv train.csv", "is a file"),
        ("serve/items.parquet serve", "is an input"),
        ("items.csv serve --recipe SQ3", "no recipe 'SQ3'"),
        ("items.csv serve --query user", "needs user vectors"),
    ]:
        assert main(f"export train.csv {refused}".split()) == 1
        assert message in capsys.readouterr().err
    assert (shop_files / "serve/items.parquet").exists()


def test_an_export_leaves_the_users_files_and_folder_as_they_are(shop_files, capsys):
    folder, line = shop_files / "serve", ["export", "train.csv", "items.csv", "serve"]
    folder.mkdir()
    folder.chmod(0o2750)
    mine = {"query.json": '{"match": "tea"}', "index.faiss": "mine", ".DS_Store": "x", "shrink.html": "x"}
    for name, text in mine.items():
        (folder / name).write_text(text)
    before = folder.stat()
    assert main(line) == 1
    assert "serve/query.json" in capsys.readouterr().err
    assert {path.name: path.read_text() for path in folder.iterdir()} == mine

    (folder / "query.json").unlink()
    assert main(line) == main([*line, "--prior", "1"]) == 0
    assert main([*line, "--recipe", "SQ8"]) == 1
    assert "serve/index.faiss" in capsys.readouterr().err
    assert json.loads((folder / "query.json").read_text())["prior"] == 1
    assert all((folder / name).read_text() == mine[name] for name in mine.keys() - {"query.json"})
    after = folder.stat()
    assert (after.st_ino, after.st_mode, after.st_gid) == (before.st_ino, before.st_mode, before.st_gid)


@pytest.mark.parametrize("recipe", [None, "SQ8"])
def test_an_export_of_release_0_3_is_replaced_but_not_an_index_of_the_users(tmp_path, recipe):
    hopscope.export(TRAIN, ITEMS, recipe=recipe).save(tmp_path, top=5)
    (tmp_path / ".export.hopscope").unlink()
    record = json.loads((tmp_path / "query.json").read_text()) | {"format_version": 3}
    (tmp_path / "query.json").write_text(json.dumps(record))
    (tmp_path / ".snakemake_timestamp").touch()
    if recipe is None:
        (tmp_path / "index.faiss").write_text("mine")
    hopscope.export(TRAIN, ITEMS, prior=1).save(tmp_path)
    assert json.loads((tmp_path / "query.json").read_text())["prior"] == 1
    assert not (tmp_path / "top.parquet").exists()
    assert (tmp_path / "index.faiss").exists() == (recipe is None)


@pytest.mark.filterwarnings("ignore:.*no vector")
@pytest.mark.parametrize(
    ("distance", "query", "prior", "earlier"),
    [
        ("dot", "user", 0, "model"),
        ("dot", "mean", 1, "export"),
        ("dot", "user", 1, "frame"),
        ("cosine", "mean", 1, "folder"),
        ("euclidean", "mean", 0, "folder"),
        ("euclidean", "user", 1, "model"),
    ],
)
def test_yesterdays_queries_work_on_aligned_items(tmp_path, distance, query, prior, earlier):
    (items, users), options = factors(TRAIN, seed=1), {"distance": distance, "query": query, "prior": prior}
    old = hopscope.export(TRAIN, ITEMS.iloc[:-3], users=USERS if query == "user" else None, **options)
    old.save(tmp_path)
    options["users"] = 3 * users if query == "user" else None
    target = {"export": old, "frame": old.items, "model": ITEMS.iloc[:-3], "folder": tmp_path}[earlier]
    plain, turned = (hopscope.export(TRAIN, 3 * items, align_to=to, **options) for to in (None, target))
    turned.save(tmp_path)

    def ndcg(export, queries):
        return searched_ndcg(flat_index(export.items), export.items.index, queries.queries)

    assert ndcg(turned, turned) == pytest.approx(ndcg(plain, plain), abs=1e-4)
    assert ndcg(plain, old) < 0.8 * ndcg(plain, plain)
    assert ndcg(turned, old) == pytest.approx(ndcg(plain, plain), rel=0.02)
    if (distance, query) == ("euclidean", "user"):
        record = json.loads((tmp_path / "query.json").read_text())
        q = np.append((3 * users.loc["u0"] / record["scale"] - record["origin"]) @ record["rotation"], 1)
        q = np.append(q / np.sqrt(q @ record["covariance"] @ q), 1)
        np.testing.assert_allclose(turned.queries.loc["u0"], q, rtol=1e-3, atol=1e-4)


def test_check_says_when_coordinates_have_moved_and_not_once_they_are_aligned(shop_files, capsys):
    factors(TRAIN, seed=1)[0].to_csv("tonight.csv", index_label="id")
    assert "moved" in hopscope.check(None, "items.csv", "tonight.csv", train=TRAIN).verdict.decision.codes
    assert main(["export", "train.csv", "items.csv", "serve"]) == 0
    assert main(["export", "train.csv", "tonight.csv", "serve", "--align-to", "serve"]) == 0
    assert not hopscope.check(None, "items.csv", "serve/items.parquet", train=TRAIN).moved


def test_fewer_dimensions_can_be_aligned_and_more_cannot():
    narrow = factors(TRAIN, seed=1, dimensions=6)[0]
    plain, turned = (hopscope.export(TRAIN, narrow, align_to=to) for to in (None, ITEMS))
    np.testing.assert_allclose(turned.queries @ turned.items.T, plain.queries @ plain.items.T, atol=1e-5)
    assert turned.items.shape[1] == 8
    with pytest.raises(hopscope.InputError, match="8 dimensions"):
        hopscope.export(TRAIN, ITEMS, align_to=narrow)
