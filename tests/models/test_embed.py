import json
import pickle
import shlex

import faiss
import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.cli.main import main
from hopscope.core.errors import InputError
from hopscope.models import registry
from tests.models.shoppers import shoppers, titles, trend_followers

ROWS = shoppers(240)
TRAIN, TEST, _ = hopscope.split(ROWS)
SHORT = {"sdne": {"epochs": 1, "layers": [8]}, "ordinal": {"steps": 2}, "als": {"regularization": 3}}


@pytest.fixture(scope="module")
def models():
    own = hopscope.embed(TRAIN, dimensions=8)
    text = hopscope.embed(TRAIN, "content", labels=titles(), model="sentence-transformers/all-MiniLM-L6-v2")
    return {"filter": own, "text": text, "both": hopscope.embed(TRAIN, "blend", of={own: 0.7, text: 0.3})}


@pytest.mark.parametrize("method", sorted(set(registry.BUILT_IN) - {"content", "blend", "random"}))
def test_every_model_gives_every_item_a_vector(method):
    model = hopscope.embed(ROWS, method, dimensions=6, seed=1, **SHORT.get(method, {}))
    assert model.items.shape == (60, 6)
    assert model.params["dimensions"] == 6
    assert (model.users is None) == (method not in ("als", "graph_filter"))


def test_a_model_is_taken_wherever_vectors_are():
    model = pickle.loads(pickle.dumps(hopscope.embed(TRAIN, "als", dimensions=6, regularization=3)))
    table = hopscope.evaluate(TRAIN, TEST, {"als": model}, baselines={}).table
    assert set(table["query"]) == {"mean", "user"}
    assert hopscope.score(hopscope.network(TRAIN), model).table["I"].notna().any()
    assert len(hopscope.diversity(TRAIN, {"als": model}).owners) == 240
    tastes = {f"i{item}": item % 6 for item in range(60)}
    assert hopscope.classify(tastes, {"als": model}).table.set_index("model").loc["als", "micro_f1"] > 0.9


def test_a_saved_model_gives_the_same_table(models, tmp_path):
    trained = models | {"als": hopscope.embed(TRAIN, "als", dimensions=6, regularization=3)}
    for name, model in trained.items():
        model.save(tmp_path / f"{name}.npz")
    from_files, from_memory = (
        hopscope.evaluate(TRAIN, TEST, named, baselines={}).table
        for named in ({name: tmp_path / f"{name}.npz" for name in trained}, trained)
    )
    pd.testing.assert_frame_equal(from_files, from_memory)


def test_content_is_centred_and_knows_items_that_no_basket_holds(models):
    vectors = models["text"].items
    assert np.linalg.norm(vectors.mean()) < 0.1
    nearest = (vectors.drop("i60") @ vectors.loc["i60"]).nlargest(5).index
    assert {int(item[1:]) % 6 for item in nearest} == {0}


def test_a_blends_product_is_the_weighted_mean_of_its_parts_cosines(models):
    def cosines(name):
        vectors = models[name].items.reindex(titles()["item"], fill_value=0).to_numpy()
        units = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)
        return units @ units.T

    both = models["both"].items.loc[titles()["item"]].to_numpy()
    np.testing.assert_allclose(both @ both.T, 0.7 * cosines("filter") + 0.3 * cosines("text"), atol=1e-5)


def test_vectors_from_text_are_no_leak_but_a_blend_that_saw_the_test_is(models):
    unseen = ROWS["item"].isin([f"i{item}" for item in range(36, 60)])
    train, test, text = ROWS[~unseen], pd.concat([ROWS[unseen], TEST]), models["text"]
    train = train.drop(train.index.intersection(TEST.index))
    named = {"text": text, "copy": text.items}
    for name, rows in {"fair": train, "leaky": ROWS}.items():
        named[name] = hopscope.embed(rows, "blend", of={hopscope.embed(rows, dimensions=8): 1, text: 1})
    table = hopscope.evaluate(train, test, named, baselines={}).table
    assert set(table.query("seen")["model"]) == {"copy", "leaky"}


def searched_ndcg(folder, given, wanted):
    """What a server gets that has only the exported folder, and follows its steps."""
    record, items = json.loads((folder / "query.json").read_text()), pd.read_parquet(folder / "items.parquet")
    index, items = faiss.read_index(str(folder / "index.faiss")), items.set_index("id")
    gains, found = 1 / np.log2(np.arange(2, 22)), []
    for basket, own in wanted.astype(str).groupby("user")["item"]:
        members = items.loc[items.index.intersection(given["item"][given["user"] == basket])]
        if members.empty:
            found.append(0)
            continue
        query = np.average(np.stack(members["vector"])[:, : record["dimensions"]], 0, members.get("weight"))
        if record["prior"]:
            query = np.append(query / np.sqrt(query @ record["covariance"] @ query), 1)
        ranked = items.index[index.search(query[None].astype(np.float32), len(items))[1][0]]
        hits = ranked.difference(members.index, sort=False)[:20].isin(own)
        found.append(hits @ gains / gains[: len(own)].sum())
    return np.mean(found)


@pytest.mark.parametrize("prior", [0, 0.5])
@pytest.mark.parametrize("name", ["filter", "text", "both", "dated"])
def test_an_index_serves_baskets_that_were_not_in_training_as_measured(models, name, prior, tmp_path):
    train, model = TRAIN, models.get(name)
    given, wanted, _ = hopscope.split(
        shoppers(40, seed=1).assign(user=lambda rows: "new " + rows["user"]), share=1
    )
    if name == "dated":
        log = trend_followers(rows=4000).astype({"user": str, "item": str})
        train, later = log[log["user"].str.len() > 2], log[log["user"].str.len() <= 2]
        given, wanted, _ = hopscope.split(later[["user", "item"]], share=1)
        model = hopscope.embed(train, dimensions=8, half_life=20)
    hopscope.export(train, model, prior=prior, recipe="float32").save(tmp_path)
    table = hopscope.evaluate(train, wanted, {name: model}, given=given, prior=prior, baselines={}).table
    (measured,) = table.query(f"distance == '{'cosine' if name in ('text', 'both') else 'dot'}'")["ndcg"]
    assert searched_ndcg(tmp_path, given, wanted) == pytest.approx(measured, abs=1e-4)


def test_check_measures_the_filter_as_it_is_served(models):
    table = hopscope.evaluate(TRAIN, TEST, {"filter": models["filter"]}, prior=0, baselines={}).table
    checked = hopscope.check(TRAIN, models["filter"], models["filter"], baskets=True, test=TEST).table
    found = checked.query("measure == 'ndcg' and by == 'all'")["candidate"].item()
    assert found == pytest.approx(table.query("served")["ndcg"].item(), abs=1e-4)


def test_shrink_starts_from_the_filter_as_it_is_served(models):
    table = hopscope.evaluate(TRAIN, TEST, {"filter": models["filter"]}, prior=0, baselines={}).table
    shrunk = hopscope.shrink(TRAIN, TEST, models["filter"]).table
    assert shrunk["ndcg"].iloc[shrunk["bytes"].argmax()] == pytest.approx(
        table.query("served")["ndcg"].item(), abs=1e-4
    )


@pytest.mark.parametrize("out", ["svd.npz", "svd.csv", "svd.parquet", "svd.emb"])
def test_the_command_writes_what_the_function_gives(out, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ROWS.to_csv("rows.csv", index=False)
    assert main(f"embed rows.csv {out} --method fastrp --dimensions 4 --weights [1,2] --seed 3".split()) == 0
    expected = hopscope.embed(ROWS, "fastrp", dimensions=4, weights=[1, 2], seed=3)
    both = hopscope.embed(ROWS, "blend", of={out: 1, expected: 1}).items.to_numpy()
    np.testing.assert_allclose(both[:, :4], both[:, 4:], atol=1e-6)


@pytest.mark.parametrize(
    ("flags", "notes"),
    [
        ("--method svd --directed", 0),
        ("--method pure_svd --graph --directed", 0),
        ("--method prone --graph --directed", 1),
        ("--method svd --graph --no-directed", 0),
        ("--method pure_svd --basket source --item target --where 'kept == 1'", 0),
    ],
)
def test_the_command_prints_one_that_evaluates_its_model(flags, notes, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pairs = [(1, one, (one + step) % 200) for one in range(200) for step in (1, 2, 3, 5)]
    pairs += [(1, one, 0) for one in range(50, 150)]
    arcs = pd.DataFrame(pairs, columns=["kept", "source", "target"])
    arcs = arcs if "kept" in flags else arcs.drop(columns="kept")
    arcs[arcs.index % 7 > 0].to_csv("train.csv", index=False)
    arcs[arcs.index % 7 == 0].to_csv("TEST", index=False)
    assert main(shlex.split(f"embed train.csv model.npz --dimensions 32 {flags}")) == 0
    printed = capsys.readouterr()
    assert printed.err.count("note:") == notes
    assert main([*shlex.split(printed.out.split("`")[1])[1:], "--baseline=none", "--format=json"]) == 0
    assert max(row["recall"] for row in json.loads(capsys.readouterr().out)) > 0.3


def test_the_command_trains_and_blends_texts_and_harms_no_file(models, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    TRAIN.to_csv("rows.csv", index=False)
    titles().to_csv("titles.csv", index=False)
    for line in [
        "filter.npz --dimensions 8",
        "text.npz --method content --labels titles.csv --columns title shelf",
        "both.npz --method blend --of filter.npz=0.7 --of text.npz=0.3",
    ]:
        assert main(f"embed rows.csv {line}".split()) == 0
    np.testing.assert_allclose(np.load("both.npz")["vectors"], models["both"].items, atol=1e-4)
    for line, named in {
        "titles.csv --method svd": "titles.csv",
        "filter.csv": "weights",
        "new.npz --epochs 3": "epochs",
        "new.npz --min-count 3": "--min-count",
        "new.npz --method content": "--labels",
        "new.npz --method blend --of filter.npz": "FILE=WEIGHT",
        "new.npz --method als --graph": "baskets",
    }.items():
        assert main(f"embed rows.csv {line}".split()) == 1
        assert named in capsys.readouterr().err
    assert pd.read_csv("titles.csv").equals(titles())
    assert not (tmp_path / "new.npz").exists()


@pytest.mark.parametrize(
    ("keywords", "named"),
    [
        ({"method": "graph_filtre"}, "graph_filter"),
        ({"method": "file"}, "method"),
        ({"dimension": 4}, "dimensions"),
        ({"seed": -1}, "seed"),
        ({"method": "content", "labels": ["tea"]}, "labels"),
        ({"method": "content", "labels": titles()[["item"]]}, "columns"),
        ({"method": "content", "labels": titles().assign(item=range(66))}, "'i0'"),
        ({"method": "content", "labels": titles(), "columns": ["name"]}, "name"),
        ({"method": "content", "labels": titles(), "model": "/no/such/folder"}, "/no/such/folder"),
    ],
)
def test_a_wrong_argument_is_named(keywords, named):
    with pytest.raises(InputError, match=named):
        hopscope.embed(ROWS, **keywords)
